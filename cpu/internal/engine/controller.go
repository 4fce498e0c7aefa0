package engine

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The questions of a pipeline that reaches its caches through a controller, which documents each, and those of early.go.
const (
	askLine = firstControllerKind + iota
	askLoad
	doQueue
	askStore
	askDirection
	askOutcome
	askJump
	doRetarget
	askConflicts
	askDrained
	doProceed
	doMiss
	doKeep
	doAtomic
	doUnqueue
	doEmpty
)

// UseController puts a controller between the pipeline and the caches. Its tokens are Signals.
func (w *World) UseController(writesInFlight int, tokens controller.Tokens) {
	w.controller = controller.New(w.L1I, w.L1D, w.Queue, w.clock, writesInFlight, w, tokens)
}

// ControllerIdle brings the controller up to date, and reports whether every store is done.
// It is not a question, so no Tick may use it.
func (w *World) ControllerIdle() bool {
	w.catchUp(w.Stamp())
	idle := w.controller.Idle(w.Stamp())
	w.noteDue()
	return idle
}

// HasLine looks up a virtual address in the L1I. What cannot be fetched counts as a hit.
func (w *World) HasLine(address uint64) bool {
	physical, mapped := w.Code.Physical(address)
	return !mapped || w.ask(step{kind: askLine, argument: physical}) == 0
}

// MissLine asks for a line that HasLine did not find, on behalf of inst.
func (w *World) MissLine(inst *Inst, address uint64) {
	physical, _ := w.Code.Physical(address)
	w.ask(step{kind: doMiss, argument: physical})
	w.tape.count(inst, aFetchMiss)
}

// KeepLine puts the line that has just come in the L1I.
func (w *World) KeepLine() { w.ask(step{kind: doKeep}) }

// Load starts a load, unless a queued store holds it back.
func (w *World) Load(inst *Inst, word Word) controller.Verdict {
	verdict := controller.Verdict(w.ask(w.controlledStep(askLoad, inst, word)))
	if verdict == controller.Missed {
		w.tape.count(inst, aDataMiss)
	}
	return verdict
}

// Proceed follows a load that was not a hit, after controller.MissDelay.
func (w *World) Proceed() { w.ask(step{kind: doProceed}) }

// Conflicts returns how many queued stores must leave before a load.
func (w *World) Conflicts(inst *Inst, word Word) controller.Verdict {
	return controller.Verdict(w.ask(w.controlledStep(askConflicts, inst, word)))
}

// QueueStore gives the controller a store's address.
func (w *World) QueueStore(inst *Inst, word Word) { w.ask(w.controlledStep(doQueue, inst, word)) }

// UnqueueStores takes back the youngest n of those.
func (w *World) UnqueueStores(n int) { w.ask(step{kind: doUnqueue, extra: int32(n)}) }

// EmptyL1I drops every line of the L1I. The token Fetched follows.
func (w *World) EmptyL1I() { w.ask(step{kind: doEmpty}) }

// Store offers the oldest queued store to the cache.
func (w *World) Store() controller.Wait { return controller.Wait(w.ask(step{kind: askStore})) }

// Drained reports whether every store that has left the queue is done.
func (w *World) Drained() bool { return w.ask(step{kind: askDrained}) == 0 }

// Atomic starts an atomic operation.
func (w *World) Atomic(inst *Inst, word Word) { w.ask(w.controlledStep(doAtomic, inst, word)) }

func (w *World) controlledStep(k kind, inst *Inst, word Word) step {
	return step{kind: k, word: w.place(word), width: inst.Width, extra: int32(inst.id), argument: inst.PC}
}

// store answers askStore.
func (w *World) store(now event.Cycles) uint64 {
	wait := w.controller.Store(now)
	w.noteDue()
	return uint64(wait)
}

// answerControlled is answer for the kinds above.
func (w *World) answerControlled(now event.Cycles, q *step) (answer uint64) {
	switch q.kind {
	case askDirection:
		return w.bimodal.Direction(q.argument, q.width)
	case askOutcome:
		return w.resolve(q)
	case askJump:
		return w.bimodal.Jump(q.argument, q.width, predict.Kind(q.otherWidth), q.argument+uint64(q.extra))
	case doRetarget:
		w.bimodal.Retarget(q.argument, predict.Kind(q.otherWidth), w.operand(q.word))
		return 0
	case askStore:
		return w.store(now)
	}
	c, access, usual := w.controller, isa.Access(w.operand(q.word)), true
	switch q.kind {
	case askLine:
		usual = c.Holds(now, q.argument)
	case askLoad:
		answer = uint64(c.Load(now, access, q.width, q.argument))
	case askConflicts:
		answer = uint64(c.Conflicts(access.Address()))
	case doQueue:
		c.Queue(access, q.width, q.argument)
	case askDrained:
		usual = c.Drained(now)
	case doProceed:
		c.Proceed(now)
	case doMiss:
		c.Miss(now, q.argument)
	case doKeep:
		c.Keep(now)
	case doUnqueue:
		c.Unqueue(int64(q.extra))
	case doEmpty:
		c.EmptyL1I(now)
	case doAtomic:
		c.Atomic(now, access, q.width, w.byID[q.extra].Flags)
	}
	w.noteDue()
	if !usual {
		return 1
	}
	return answer
}
