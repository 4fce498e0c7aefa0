// Package bare is RISC-V with no operating system: machine and user mode, traps and interrupts, the devices of
// QEMU's virt board, and the two ways in which such a program calls its host, HTIF and semihosting.
package bare

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// Core is the timing side of the board. It is asked only while it is drained.
type Core interface {
	Now() event.Picoseconds
	Cycles() event.Cycles
	// Retired counts the instruction at which the hart has stopped.
	Retired() uint64
	// IdleUntil returns nil unless something ended the program meanwhile.
	IdleUntil(event.Picoseconds) *platform.Ending
	// ClockRead says that the program has looked at the time.
	ClockRead()
}

// Line is a source of the machine external interrupt. It returns the earliest time at which it may be high, if
// the program leaves its device alone: no later than now if it is high, and event.Never if it will not be.
type Line func() event.Picoseconds

// Options are all that a program is given.
type Options struct {
	Args           []string // with its own name first
	Grants         []sandbox.Grant
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Hosted starts it as an operating system would, with a stack, and with floating point on until it writes mtvec or mstatus.
	Hosted bool
	Random [16]byte // a hosted program's AT_RANDOM
	Warn   func(string)
}

// Stats are the board's counters.
type Stats struct {
	Exceptions uint64 `stat:"exceptions" help:"exceptions that went to the program's handler"`
	Interrupts uint64 `stat:"interrupts" help:"interrupts taken"`
	HostCalls  uint64 `stat:"host_calls" help:"calls by HTIF, semihosting or ecall that the host answered, in no time"`
}

// Board is a program, and all of the machine that lies outside the hart.
type Board struct {
	Stats Stats

	options Options
	core    Core
	hart    *riscv.Hart
	memory  *riscv.Memory
	program *elffile.File
	ending  *platform.Ending
	stdin   *bufio.Reader

	registers
	counters
	traps
	clint clint
	lines []Line
	next  event.Picoseconds // what Interrupt last returned
	htif  htif
	files
	heapStart, heapEnd uint64
}

// Start loads a program that Check has accepted into an untranslated memory, and resets the hart to its entry point.
func Start(program *elffile.File, hart *riscv.Hart, memory *riscv.Memory, core Core, options Options) (*Board, error) {
	b := &Board{options: options, core: core, hart: hart, memory: memory, program: program, stdin: bufio.NewReader(options.Stdin)}
	b.next, b.clint.core = event.Never, core
	if err := b.load(); err != nil {
		return nil, err
	}
	hart.PC = program.Entry
	hart.SetMachineMode(b)
	b.reset()
	b.mapHTIF()
	b.mapVirt()
	return b, b.openFiles()
}

// Connect wires a line to the machine external interrupt, which is pending while any line is high.
func (b *Board) Connect(line Line) { b.lines = append(b.lines, line) }

// Ending returns nil while the program lives.
func (b *Board) Ending() *platform.Ending { return b.ending }

func (b *Board) end(ending *platform.Ending) { b.ending = cmp.Or(b.ending, ending) }

// exit ends the program with a code of its own choice, of which a shell sees one byte.
func (b *Board) exit(code uint64) {
	ending := platform.Exited(int(code & 0xff))
	if code > 0xff {
		ending = &platform.Ending{Status: results.Exit, ExitStatus: max(1, ending.ExitStatus), Reason: fmt.Sprintf("exited with status %d", int32(code))}
	}
	if code != 0 && b.lacked != "" {
		b.options.Warn("the program's own handler took " + b.lacked)
	}
	if code != 0 && b.ungranted != "" {
		b.options.Warn(fmt.Sprintf("the program looked for %q, which is in no granted folder: see --dir, or dirs in an experiment", b.ungranted))
	}
	b.end(ending)
}

// fail ends the program with the status that the nearest signal would give it under Linux.
func (b *Board) fail(signal riscv.Signal, format string, values ...any) {
	b.end(&platform.Ending{Status: results.Fault, ExitStatus: 128 + int(signal), Reason: fmt.Sprintf(format, values...)})
}

// reached ends the program if the host could not get at its memory.
func (b *Board) reached(err error) bool {
	switch {
	case errors.Is(err, riscv.ErrOutOfMemory):
		reason := fmt.Sprintf("at pc %s: %v; see os.memory_limit and memory.size", b.place(b.hart.PC), err)
		b.end(&platform.Ending{Status: results.Limit, ExitStatus: 128 + int(riscv.SIGKILL), Reason: reason})
	case err != nil:
		b.fail(riscv.SIGSEGV, "a call to the host, before pc %s: %v", b.place(b.hart.PC), err)
	}
	return err == nil
}

func (b *Board) place(pc uint64) string { return b.program.Symbols.Place(pc) }
func (b *Board) isRV32() bool           { return b.wordSize() == 4 }
func (b *Board) wordSize() uint64       { return uint64(b.hart.Extensions().XLEN() / 8) }
func (b *Board) has(letter byte) bool   { return b.hart.Extensions().Letters()>>(letter-'a')&1 != 0 }
