package engine

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Word is a place in the trace.
type Word uint32

// MaxAge is the age up to which a Word may still be asked about. The hart overwrites older ones.
const MaxAge = isa.TraceWords - isa.MaxBatch - 2*segmentInstructions

// longestRun leaves room below event.Never for whatever one batch can add.
const longestRun = 100 * 24 * 3600 * event.Second

// ErrOutOfTime is what a run that outlasts longestRun panics with.
var ErrOutOfTime = errors.New("the run has passed 100 days of simulated time, which is the limit: raise core.clock, or shorten the latencies")

// World is all that a pipeline sees of the program and the machine: the code, which is fixed, and the answers to
// its questions (questions.go). In return the pipeline says what it issues and commits.
type World struct {
	Wiring
	program
	clock      event.Clock
	lastCycle  event.Cycles
	predictor  *predict.Predictor
	bimodal    *predict.Bimodal       // if that is its kind
	controller *controller.Controller // if the pipeline has one
	located    strayLoad

	// The present is cycle start + elapsed, counted from the start of the segment.
	start   event.Cycles
	elapsed int16
	due     event.Cycles  // the first cycle that may bring an event or a signal
	signals Signals       // raised, and not yet heard
	request cache.Request // kept here so that it need not be allocated

	available int    // retired by the hart and not yet issued
	inFlight  int    // issued and not yet committed
	firstWord Word   // of the segment
	nextWord  Word   // what the next traced instruction gets
	nextPC    uint64 // where the program goes after the last instruction issued
	settling  bool

	tape     tape
	observer Observer
	auditor  Auditor
}

// NewWorld returns the world of a core that has not started.
func NewWorld(wiring Wiring, clock event.Clock, predictor *predict.Predictor) *World {
	w := &World{Wiring: wiring, clock: clock, lastCycle: clock.Cycle(longestRun), predictor: predictor, bimodal: predictor.Bimodal}
	w.program = program{code: wiring.Code, byID: []*Inst{nil}, byPC: map[uint64]*stretch{}}
	w.firstWord = Word(wiring.Trace.Written)
	w.nextWord = w.firstWord
	return w
}

// MayIssue reports whether the hart has run the next instruction of the right path. Until it has, the pipeline
// must hold it back: it is waiting for an older one to commit.
func (w *World) MayIssue() bool { return w.available > 0 }

// Settling reports whether the pipeline should start no more fetches, so as to become Quiet.
func (w *World) Settling() bool { return w.settling }

// Issue takes the next instruction of the right path, and returns its place in the trace if it has one.
func (w *World) Issue(inst *Inst) Word {
	w.available--
	w.inFlight++
	w.tape.issued++
	word := w.nextWord
	w.nextPC = w.successor(inst, word)
	if inst.Class.Traced() {
		w.nextWord++
	}
	return word
}

// Commit retires the oldest issued instruction.
func (w *World) Commit(inst *Inst, times *Times) {
	w.inFlight--
	w.tape.commit(inst)
	if w.observer != nil {
		w.observer.Leave(Passage{Site: &inst.Site, Times: *times, Left: w.Stamp(), Committed: true})
	}
}

// Discard tells an observer of an instruction that leaves without committing.
func (w *World) Discard(inst *Inst, times *Times) {
	if w.observer != nil && inst != nil {
		w.observer.Leave(Passage{Site: &inst.Site, Times: *times, Left: w.Stamp()})
	}
}

// Stamp returns the present cycle, to be put in a Times. Nothing else may depend on it.
func (w *World) Stamp() event.Cycles { return w.start + event.Cycles(w.elapsed) }

// Age returns how many words have been issued since this one, itself included.
func (w *World) Age(word Word) uint32 { return uint32(w.nextWord - word) }

func (w *World) word(word Word) uint64 { return w.Trace.Words[word%isa.TraceWords] }

func (w *World) successor(inst *Inst, word Word) uint64 {
	switch inst.Class {
	case isa.Jump:
		return inst.Target
	case isa.Branch, isa.JumpIndirect:
		return w.word(word)
	default:
		return inst.End()
	}
}

// checkTime stops a run before its picoseconds overflow. No call from a pipeline can return an error, so it panics.
func (w *World) checkTime() {
	if w.start > w.lastCycle {
		panic(ErrOutOfTime)
	}
}
