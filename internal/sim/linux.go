package sim

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/bare"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// kernel is the Linux platform: it runs a linux.Process on the processor, and charges for what that decides.
type kernel struct {
	*processor
	process *linux.Process
	threads map[linux.ThreadID]*attach.Thread
	stats   kernelStats
}

type kernelStats struct {
	Syscalls        uint64 `stat:"syscalls" help:"system calls"`
	ContextSwitches uint64 `stat:"context_switches" help:"times that the core went to another thread"`
}

func openLinux(b *bench) (platform.Platform, error) {
	job, k := b.job, &kernel{threads: map[linux.ThreadID]*attach.Thread{}}
	program, err := linux.Check(job.ELF)
	if err != nil {
		if program != nil && program.Type == elf.ET_EXEC && fitsBare(job.ELF) {
			err = fmt.Errorf("%w; if it is a bare-metal program, %s", err, useBare)
		}
		return nil, &elffile.UnfitError{Err: err}
	}
	grants, err := linux.SysrootGrants(program, job.Sysroot)
	if err != nil {
		return nil, &elffile.UnfitError{Err: err}
	}
	if k.processor, err = newProcessor(b, program, riscv.MemoryOptions{}); err != nil {
		return nil, err
	}
	k.counters.include("os", &k.stats)
	grants = append(grants, job.grants()...)
	k.process, err = linux.Start(program, k.hart, k.memory, k, linux.Options{
		Config: job.Machine.OS, Args: append([]string{b.record.Program}, job.Args...), Env: job.Env, Grants: grants,
		Stdin: job.Stdin, Stdout: job.Stdout, Stderr: job.Stderr, Seed: job.Seed, Processor: k.describe(),
	})
	if err != nil {
		k.processor.Close()
		return nil, err
	}
	if err := k.mapDevices(); err != nil {
		k.Close()
		return nil, err
	}
	k.core.Resume(k.hart.PC) // a dynamic program starts in its loader
	k.calls.thread = threadID(k.process.Thread())
	return k, nil
}

func (k *kernel) describe() linux.Processor {
	machine := &k.bench.job.Machine
	geometry := func(c cache.LevelConfig) linux.Cache { return linux.Cache{Size: c.Size, Line: c.Line, Ways: c.Ways} }
	described := linux.Processor{Extensions: k.extensions, Clock: k.bench.clock, L1I: geometry(machine.L1I), L1D: geometry(machine.L1D.LevelConfig)}
	if machine.L2 != nil {
		described.L2 = geometry(machine.L2.LevelConfig)
	}
	return described
}

func (k *kernel) Advance(instructions uint64, deadline event.Cycles) (platform.Progress, error) {
	stop := k.execute(min(instructions, uint64(k.process.SliceLeft())), deadline)
	sliceOver := k.process.Retire(stop.Retired)
	switch stop.Reason {
	case riscv.Ecall: // it schedules by itself
		if k.stats.Syscalls++; k.process.ReadsClock() {
			k.readClock()
		}
		pc := k.hart.PC - 4
		k.drained(k.process.Syscall)
		k.guardDevices(pc)
		sliceOver = false
	case riscv.Faulted:
		k.drained(func() { k.process.Fault(stop.Fault) })
		if ending := k.process.Ending(); ending != nil && k.stats.Syscalls == 0 && bare.Resembles(k.program, stop.Fault) &&
			!strings.Contains(ending.Reason, useBare) {
			ending.Reason += "; it looks like a bare-metal program: " + useBare
		}
	default:
		k.handle(&stop)
	}
	if sliceOver && cmp.Or(k.ending, k.process.Ending()) == nil {
		k.drained(k.process.Preempt)
	}
	progress := k.progress(&stop)
	progress.Ending = cmp.Or(progress.Ending, k.process.Ending())
	if path := k.process.Ungranted(); path != "" && progress.Ending != nil && progress.Ending.ExitStatus != 0 {
		k.bench.warn(fmt.Sprintf("the program looked for %q, which is in no granted folder: see --dir, or dirs in an experiment", path))
	}
	if progress.Ending != nil && progress.Ending.ExitStatus == 0 {
		return progress, cmp.Or(k.process.Trouble(), k.calls.checkFound())
	}
	return progress, k.process.Trouble()
}

func (k *kernel) Close() {
	k.process.Close()
	k.bench.trouble = cmp.Or(k.bench.trouble, k.process.Trouble())
	k.processor.Close()
}

func (k *kernel) IdleUntil(t event.Picoseconds) {
	if k.idleUntil(k.bench.clock.Cycle(t)); k.ending != nil {
		k.process.Exit(uint64(k.ending.ExitStatus))
	}
}

func (k *kernel) Switching(to linux.ThreadID) {
	cost, pc := k.bench.job.Machine.OS.ContextSwitch, k.hart.PC
	k.stats.ContextSwitches++
	k.calls.thread = threadID(to)
	k.core.Stall(pc, cpu.ContextSwitch, cost.Latency)
	if len(k.threads) == 0 {
		k.adopt(k.process.Thread(), k.units.Thread())
	}
	if k.threads[to] == nil {
		k.adopt(to, k.units.NewThread())
	}
	if cost.UnitState == linux.Lazy {
		k.units.Switch(k.threads[to], cost.TrapLatency)
	} else {
		k.units.Switch(k.threads[to], 0)
		k.units.SwapNow(k.core, pc)
	}
}

// saveArea is some pages above the guest's addresses, whose frames stand for the kernel's copy of a thread's unit state.
func (k *kernel) saveArea(id linux.ThreadID) (address, size uint64) {
	size = max(1, (uint64(k.units.StateSize())+riscv.PageSize-1)/riscv.PageSize) * riscv.PageSize
	return 1<<55 + uint64(id)*size, size
}

func (k *kernel) adopt(id linux.ThreadID, thread *attach.Thread) {
	k.threads[id] = thread
	// The area is only timed, so frame 0 will do if the guest has used up its memory.
	address, size := k.saveArea(id)
	_ = k.memory.Map(address, size, riscv.Read)
	for page := address; page < address+size; page += riscv.PageSize {
		frame, _ := k.memory.Translate(page, riscv.Read)
		thread.SaveArea = append(thread.SaveArea, frame)
	}
}

func (k *kernel) Exited(id linux.ThreadID) {
	k.units.Thread().Exit()
	k.calls.threadExited(threadID(id))
	if k.threads[id] != nil {
		_ = k.memory.Unmap(k.saveArea(id)) // at worst, the pages stay
	}
	k.threads[id] = nil
}

func (k *kernel) Unsupported(number uint64, name string) {
	numbers := &k.bench.record.UnknownSyscalls
	at, _ := slices.BinarySearch(*numbers, number)
	*numbers = slices.Insert(*numbers, at, number)
	if name != "" {
		name = " (" + name + ")"
	}
	k.bench.warn(fmt.Sprintf("system call %d%s is not implemented, and returned ENOSYS", number, name))
}
