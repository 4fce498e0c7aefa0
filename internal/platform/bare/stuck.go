package bare

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/results"
)

// traps is what tells a program that is stuck from one that is busy.
type traps struct {
	handling *trap      // the first since the last mret
	entered  uint64     // the instructions retired when a handler was last entered
	returned uint64     // and when one last returned
	last     trap       // exception
	before   [32]uint64 // the registers then
	repeats  int        // of that exception, with no getting past it
	storm    int        // interrupts in a row, with no instruction between their handlers and no store to a source
	served   bool       // see Served
	lacked   string     // the first instruction that trapped for want of an extension
}

// A handler may be counting its tries, so one repeat proves nothing.
const (
	mostRepeats  = 1000
	longestStorm = 100_000
)

// checkLoop ends a program that will never get over an exception.
func (b *Board) checkLoop(t *trap) {
	now := b.instructionCount()
	inHandler := b.handling != nil && b.handling.pc != t.pc
	// A handler that comes back without mret may have skipped the instruction, and a loop have reached it again.
	cameBack := b.handling == nil && now == b.returned || b.handling != nil && b.hart.X == b.before
	if b.repeats++; t.pc != b.last.pc || !inHandler && !cameBack {
		b.repeats = 0
	}
	b.last, b.before = *t, b.hart.X
	switch {
	case b.handling != nil && now == b.entered:
		b.fail(b.handling.signal(), "a trap loop: %s; and the first instruction of its handler traps too, with %s", b.describe(b.handling), b.describe(t))
	case b.repeats >= mostRepeats && inHandler:
		b.fail(b.handling.signal(), "a trap loop: %s; and its handler traps again and again, with %s", b.describe(b.handling), b.describe(t))
	case b.repeats >= mostRepeats:
		b.fail(t.signal(), "a trap loop: %s; its handler keeps coming back to it, and does not step mepc past it", b.describe(t))
	}
}

// checkStorm ends a program whose handler never clears its interrupt.
func (b *Board) checkStorm(t *trap) {
	if b.storm++; b.served || b.clint.written || b.instructionCount() != b.returned {
		b.storm, b.served, b.clint.written = 0, false, false
	}
	if b.storm >= longestStorm {
		b.fail(t.signal(), "a trap loop: %s; its handler returns with it still pending, and must clear it at its source", b.describe(t))
	}
}

// Served says that the program has written to the device behind a Line.
func (b *Board) Served() { b.served = true }

var errEnded = errors.New("the program has ended")

// CheckSpin ends a program that jumps to itself, if no interrupt can come.
func (b *Board) CheckSpin() error {
	if b.htif.flush(); b.ending == nil && b.mayBeInterrupted() {
		return nil
	}
	where := "it loops for ever at pc " + b.place(b.hart.PC) + ", where no interrupt can come"
	if b.handling != nil {
		b.fail(b.handling.signal(), "a trap whose handler never returns: %s; %s", b.describe(b.handling), where)
	}
	const timedOut = 124 // as from timeout(1)
	b.end(&platform.Ending{
		Status: results.Limit, ExitStatus: timedOut,
		Reason: where + "; to exit, use tohost, the finisher or semihosting (with picolibc, link with --crt0=semihost)",
	})
	return errEnded
}
