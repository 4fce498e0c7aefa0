package sim

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/bare"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// metal is the bare platform: it runs a bare.Board on the processor, and finds the instruction at which each
// interrupt comes.
type metal struct {
	*processor
	board       *bare.Board
	interruptAt event.Cycles // when the board next has to look for one
}

const (
	barePlatform  = "bare"
	linuxPlatform = "linux"
	useBare       = "add --set platform=bare"
)

// runsBare takes every RV32 program, since Linux is simulated only on RV64. The board answers its simplest calls.
func runsBare(job *Job) bool {
	return elffile.Machine(job.ELF) == elf.EM_RISCV && (job.Machine.Platform == barePlatform || isRV32(job.ELF) ||
		job.Machine.Platform != linuxPlatform && bare.CallsHost(job.ELF))
}

func fitsBare(program []byte) bool {
	_, err := bare.Check(program)
	return err == nil && elffile.Machine(program) == elf.EM_RISCV
}

func isRV32(program []byte) bool {
	return elffile.Machine(program) == elf.EM_RISCV && elf.Class(program[elf.EI_CLASS]) == elf.ELFCLASS32
}

// checkRISCV refuses a program for another width or platform than the machine's.
func checkRISCV(job *Job) error {
	if elffile.Machine(job.ELF) != elf.EM_RISCV {
		return nil // the platform says what it is
	}
	extensions, err := riscv.ParseExtensions(job.Machine.Core.ISA)
	switch {
	case err != nil:
		return fmt.Errorf("core.isa: %w", err)
	case isRV32(job.ELF) && extensions.XLEN() == 64:
		return fmt.Errorf("a 32-bit RISC-V (RV32) program, and the machine is RV64: use --machine %s, or add --set core.isa=%s",
			rv32Preset, rv32ISA(job.ELF, extensions))
	case !isRV32(job.ELF) && extensions.XLEN() == 32:
		return errors.New("a 64-bit RISC-V (RV64) program, and the machine is RV32: use --machine cva6 or --machine minor")
	case job.Machine.Platform == linuxPlatform && bare.NeedsBoard(job.ELF):
		return errors.New("a bare-metal program, which calls its host by HTIF or semihosting, and the platform is linux: " + useBare)
	}
	return nil
}

// rv32ISA is the program's own or, failing that, the machine's at the other width.
func rv32ISA(data []byte, machine riscv.Extensions) string {
	if program, err := elffile.Parse(data); err == nil && builtFor(program).XLEN() == 32 {
		return builtFor(program).ISA()
	}
	return strings.Replace(machine.ISA(), "rv64", "rv32", 1)
}

func openBare(b *bench) (platform.Platform, error) {
	job, m := b.job, &metal{interruptAt: never}
	program, err := bare.Check(job.ELF)
	if err != nil {
		return nil, &elffile.UnfitError{Err: err}
	}
	if len(job.Env) > 0 {
		b.warn("a bare-metal program has no environment, so its variables were ignored")
	}
	if m.processor, err = newProcessor(b, program, riscv.MemoryOptions{Untranslated: true}); err != nil {
		return nil, err
	}
	var random [16]byte
	_, _ = linux.Random(job.Seed).Read(random[:]) // it cannot fail
	m.board, err = bare.Start(program, m.hart, m.memory, m, bare.Options{
		Args: append([]string{b.record.Program}, job.Args...), Grants: job.grants(), Stdin: job.Stdin, Stdout: job.Stdout, Stderr: job.Stderr,
		Hosted: !bare.CallsHost(job.ELF), Random: random, Warn: b.warn,
	})
	if err != nil {
		m.processor.Close()
		return nil, err
	}
	if err := m.mapDevices(); err != nil {
		m.Close()
		return nil, err
	}
	m.counters.include("bare", &m.board.Stats)
	return m, nil
}

const never = event.Cycles(event.Never)

func (m *metal) Advance(instructions uint64, deadline event.Cycles) (platform.Progress, error) {
	stop := m.execute(instructions, m.alarmFor(deadline))
	switch stop.Reason {
	case riscv.Ecall:
		m.thenInterrupt(m.board.Ecall)
	case riscv.Faulted:
		m.thenInterrupt(func() { m.board.Fault(stop.Fault) })
	case riscv.Deferred:
		m.thenInterrupt(m.hart.Complete)
	default:
		m.handle(&stop)
	}
	m.postponeInterrupt(deadline)
	progress := m.progress(&stop)
	if progress.Due {
		m.thenInterrupt(func() {})
		progress.Due = m.core.Now() >= deadline
	}
	if progress.Ending = cmp.Or(progress.Ending, m.board.Ending()); progress.Ending != nil && progress.Ending.ExitStatus == 0 {
		return progress, cmp.Or(m.board.Trouble(), m.calls.checkFound())
	}
	return progress, m.board.Trouble()
}

func (m *metal) alarmFor(deadline event.Cycles) event.Cycles {
	if m.offloading() != nil { // hardware that stands in for a function finishes before an interrupt is taken
		return deadline
	}
	return min(deadline, m.interruptAt)
}

// postponeInterrupt moves the alarm on if it was set for a device that turns out to be still at work.
// Letting it ring would drain the core, and so slow a program that computes while it waits.
func (m *metal) postponeInterrupt(deadline event.Cycles) {
	if m.retired < m.alarm.nextLook || m.interruptAt == never || len(m.units.Devices()) == 0 {
		return
	}
	if m.core.Approach(); m.core.Now() < m.interruptAt {
		return
	}
	if at := m.cycleOf(m.board.NextInterrupt()); min(at, deadline, m.nextOperation()) > m.core.Now() && m.offloading() == nil {
		m.interruptAt = at
		m.aim(m.alarmFor(deadline))
	}
}

func (m *metal) cycleOf(t event.Picoseconds) event.Cycles {
	if t == event.Never {
		return never
	}
	return m.bench.clock.Cycle(t)
}

// thenInterrupt does something that may have raised, enabled or postponed an interrupt, and takes one if it is due.
func (m *metal) thenInterrupt(act func()) {
	m.drained(func() {
		act()
		if m.offloading() != nil {
			m.interruptAt = 0
			return
		}
		m.interruptAt = m.cycleOf(m.board.Interrupt())
	})
}

func (m *metal) Close() {
	m.board.Close()
	m.bench.trouble = cmp.Or(m.bench.trouble, m.board.Trouble())
	m.processor.Close()
}

func (m *metal) Cycles() event.Cycles { return m.core.Now() }
func (m *metal) Retired() uint64      { return m.retired }
func (m *metal) ClockRead()           { m.readClock() }

func (m *metal) IdleUntil(t event.Picoseconds) *platform.Ending {
	m.idleUntil(m.bench.clock.Cycle(t))
	return m.ending
}
