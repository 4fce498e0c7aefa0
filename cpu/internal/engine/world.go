package engine

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Word is a place in the trace. It counts from an origin that the engine moves (see Pipeline.Tidy), and wraps.
type Word uint16

// MaxAge is the age up to which a Word may still be asked about. The hart overwrites older ones.
const MaxAge = isa.TraceWords - isa.MaxBatch - 2*segmentInstructions

// longestRun leaves room below event.Never for whatever one batch can add.
const longestRun = 100 * 24 * 3600 * event.Second

// ErrOutOfTime is what a run that outlasts longestRun panics with.
var ErrOutOfTime = errors.New("the run has passed 100 days of simulated time, which is the limit: raise core.clock, or shorten the latencies")

// World is all that a Tick sees: the program's code, the signals of its cycle and the answers to its questions.
// In return the pipeline says what it issues and commits.
type World struct {
	machine Machine
	program

	// The present is cycle start + elapsed, counted from the start of the segment.
	start     event.Cycles
	elapsed   int16
	waited    event.Cycles // what the last wait jumped over
	lastCycle event.Cycles

	available int    // retired by the hart and not yet issued
	inFlight  int32  // issued and not yet committed
	nextWord  Word   // what the next traced instruction gets
	nextPC    uint64 // where the program goes after the last instruction issued
	settling  bool

	memo     memo
	compiler compiler
	news     knownAnswer // that a replay has yet to find a step for
	segment  segment
	asking   operands
	offer    Question[offer]
	wait     Question[wait]
	waits    waits
	watchers

	defined   kind
	answerers [1 << 8]answerer // by kind
}

// NewWorld returns the world of a core that has not started.
func NewWorld(wiring Wiring, clock event.Clock) *World {
	w := &World{machine: Machine{Wiring: wiring, Clock: clock, origin: Word(wiring.Trace.Written)}, lastCycle: clock.Cycle(longestRun)}
	w.program = program{code: wiring.Code, byID: []*Inst{nil}, chunks: map[uint64]*chunk{}, frames: map[uint64]frame{}}
	w.memo = newMemo()
	w.offer, w.wait = Define(w, &w.machine, (*offer).answer), Define(w, w, (*wait).answer)
	define(w, valueStep, &w.machine, func(word *Word, m *Machine, _ event.Cycles) uint64 { return m.Word(*word) }).
		Native(func(word *Word, c *Coder) { c.Answer(c.Word(*word)) })
	w.compiler.init(w)
	return w
}

// Machine is for building a pipeline and defining its questions.
func (w *World) Machine() *Machine { return &w.machine }

// Signals returns those that this cycle has brought. Call it in every cycle in which one is awaited, and in no other.
func (w *World) Signals() Signals {
	w.segment.polled = true
	return w.segment.signals
}

// MayIssue reports whether the hart has run the next instruction of the right path. Until it has, the pipeline
// must hold it back: it is waiting for an older one to commit.
func (w *World) MayIssue() bool { return w.available > 0 }

// Settling reports whether the pipeline should start no more fetches, so as to become Quiet.
func (w *World) Settling() bool { return w.settling }

// Issue takes the next instruction of the right path, and returns its place in the trace if it has one.
// At most two may issue in a cycle.
func (w *World) Issue(inst *Inst) Word {
	w.available--
	w.inFlight++
	w.segment.issued++
	word := w.nextWord
	w.nextPC = w.machine.Successor(inst, word)
	if inst.Class.Traced() {
		w.nextWord++
	}
	return word
}

// Commit retires the oldest issued instruction.
func (w *World) Commit(inst *Inst, row Row) {
	w.inFlight--
	w.segment.commit(inst, w.inFlight == 0)
	if w.observer != nil {
		w.leave(inst, row, true)
	}
}

// CountFetchMiss puts a miss in the L1I on an instruction's account.
func (w *World) CountFetchMiss(inst *Inst) { w.segment.count(inst, aFetchMiss) }

// CountDataMiss does the same for the L1D.
func (w *World) CountDataMiss(inst *Inst) { w.segment.count(inst, aDataMiss) }

// Age returns how many words have been issued since this one, itself included.
func (w *World) Age(word Word) Word { return w.nextWord - word }

// Now returns the cycles run so far. A Tick must not look at it.
func (w *World) Now() event.Cycles { return w.start + event.Cycles(w.elapsed) }

// Successor returns where the program went after an instruction, which has this word if it has any.
func (m *Machine) Successor(inst *Inst, word Word) uint64 {
	switch inst.Class {
	case isa.Jump:
		return inst.Target
	case isa.Branch, isa.JumpIndirect:
		return m.Word(word)
	default:
		return inst.End()
	}
}

// pass lets n cycles go by without a Tick, and charges them.
func (w *World) pass(inst *Inst, cause Cause, n event.Cycles) {
	w.start += n
	w.checkTime()
	w.site(inst).Cycles[cause] += n
	if w.observer != nil {
		w.observer.Charge(&inst.Site, cause, n)
	}
}

// checkTime stops a run before its picoseconds overflow. No call from a pipeline can return an error, so it panics.
func (w *World) checkTime() {
	if w.start > w.lastCycle {
		panic(ErrOutOfTime)
	}
}
