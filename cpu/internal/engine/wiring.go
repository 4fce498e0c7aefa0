package engine

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Wiring is what a core is connected to.
type Wiring struct {
	Queue    *event.Queue
	Code     isa.Code
	Trace    *isa.Trace
	L1I, L1D *cache.Cache
	Units    Units // may be nil if no instruction is of class isa.Unit
	// Plain turns the shortcuts off: every cycle is worked out afresh. The results are the same.
	Plain bool
}

// Units is how the core sees the machine's plug-in units.
type Units interface {
	// Issue offers the instruction with this ticket, whose register sources are ready. Instructions come in
	// program order, and the queue has run up to now.
	//
	// If the unit takes it, Issue returns Base, and core must handle the token done at the time when the
	// instruction may commit and its results may be used, which is after now. Otherwise Issue returns
	// UnitCompute or UnitTransfer, whichever the instruction waits for, and core must handle the token
	// retry at a later time, when it is worth offering again.
	Issue(ticket uint64, now event.Cycles, core event.Handler, done, retry uint64) Cause
}

// Pipeline is a cycle-by-cycle model of a core. It must be a pure state machine: what a Tick does may depend
// only on what Walk visits and on the World's answers. It never sees the time, so it counts down.
type Pipeline interface {
	// Tick runs one cycle, and says what the cycle is charged to.
	Tick() (*Inst, Cause)
	// Walk saves or restores all state. The more alike two equivalent states look, the more is replayed.
	Walk(s *State)
	// Restart drops what was fetched and goes on from pc. Everything that was issued has committed.
	Restart(pc uint64)
	// Quiet reports whether nothing is on its way to or from memory.
	Quiet() bool
}
