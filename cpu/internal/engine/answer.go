package engine

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// kind says what a step asks or does. The World's method that asks it fills in the operands.
type kind uint8

const (
	end kind = iota
	askFetch
	askRead
	askWrite
	askCoverage
	askApart
	askValue
	askPrediction
	doConfirm
	doSleep
	hear // signals that came in its cycle

	// Replay has no quick way for the rest.
	askRest
	askPlace
	askStrayCoverage
	askStray
	askUnit
	doCorrect
	doDrop
	begin
	fork
	interruption
	firstControllerKind // controller.go has the rest
)

// answer puts one question to the machine, whose events have run up to its cycle.
func (w *World) answer(q *step) uint64 {
	now := w.when(q)
	switch q.kind {
	case askFetch:
		return w.fetch(q)
	case askRead, askWrite, askRest:
		return w.access(q)
	case askPlace:
		return uint64(w.locate(q))
	case askStrayCoverage:
		return uint64(w.strayCoverage(q))
	case askStray:
		return w.stray(q)
	case askCoverage:
		return uint64(w.coverage(q))
	case askApart:
		return w.nearStores(q)
	case askValue:
		return w.operand(q.word)
	case askPrediction:
		return w.predictor.Predict(q.argument, q.width, predict.Kind(q.otherWidth), q.argument+uint64(q.extra))
	case askUnit:
		w.catchUp(now)
		wait := w.Units.Issue(w.operand(q.word), now, w, 1<<q.signal, 1<<q.width)
		w.noteDue()
		return uint64(wait)
	case doConfirm:
		w.predictor.Confirm(uint32(q.extra))
	case doCorrect:
		w.predictor.Correct(uint32(q.extra), q.argument)
	case doDrop:
		w.predictor.Drop(uint32(q.extra))
	case doSleep:
		signals, slept := w.sleep(q)
		w.site(w.byID[q.extra]).Cycles[q.width] += slept
		return uint64(signals)
	default:
		return w.answerControlled(now, q)
	}
	return 0
}

func (w *World) when(q *step) event.Cycles { return w.start + event.Cycles(q.cycle) }

// operand returns the word of the trace at a place in the segment.
func (w *World) operand(place int16) uint64 { return w.word(w.firstWord + Word(place)) }

// pass moves the segment n cycles later, on behalf of the instruction with this id.
func (w *World) pass(id int32, cause Cause, n event.Cycles) {
	w.start += n
	w.checkTime()
	if w.observer != nil {
		w.observer.Charge(&w.byID[id].Site, cause, n)
	}
	if w.auditor != nil {
		w.auditor.Charge(&w.byID[id].Site, cause, n)
	}
}

func (w *World) fetch(q *step) uint64 {
	r := &w.request
	r.Address, r.Size, r.Write, r.PC = q.argument, 1, false, q.argument
	return w.send(w.L1I, q, w.L1I.ReadLatency())
}

func (w *World) access(q *step) uint64 {
	access, line := isa.Access(w.operand(q.word)), uint64(w.L1D.Line())
	first := min(uint64(q.width), line-access.Address()&(line-1))
	var answer uint64
	r := &w.request
	r.Address, r.Size, r.Write, r.PC = access.Address(), isa.Bytes(first), q.extra != 0, q.argument
	if q.kind == askRest {
		r.Address, r.Size = access.At(first), isa.Bytes(q.width)-r.Size
	} else if first < uint64(q.width) {
		answer = crosses
	}
	latency := w.L1D.ReadLatency()
	if r.Write {
		latency = w.L1D.WriteLatency()
	}
	return answer | w.send(w.L1D, q, latency)
}

// send gives w.request to a cache. A hit that takes longer than usual comes back as a signal, like a miss.
func (w *World) send(to *cache.Cache, q *step, usual event.Cycles) (answer uint64) {
	r, now := &w.request, w.when(q)
	r.Reply, r.Token = w, 1<<q.signal
	switch done, how := to.Access(w.catchUp(now), r); {
	case how == cache.Refused:
		to.AwaitRoom(w, r.Token)
		answer = uint64(Refused)
	case how == cache.Pending:
		answer = uint64(Pending) | missed
	case done > w.clock.Time(now+usual):
		w.Queue.Schedule(done, event.CorePriority, w, r.Token)
		answer = uint64(Pending)
	}
	w.noteDue()
	return answer
}
