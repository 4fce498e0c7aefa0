package engine

import "github.com/cyclesweep/cyclesweep/cpu/internal/predict"

// Outcome is a cache's answer to an access.
type Outcome uint8

// The outcomes.
const (
	Hit     Outcome = iota // the pipeline counts the hit latency itself
	Pending                // the signal will be raised with the reply
	Refused                // the signal will be raised when it is worth trying again

	// These are added to an outcome in an answer.
	crosses = 1 << 2
	missed  = 1 << 3
)

// outcome takes a cache's answer apart, and puts a miss on the bill.
func (w *World) outcome(answer uint64, inst *Inst, miss counts) Outcome {
	if answer&missed != 0 {
		w.tape.count(inst, miss)
	}
	return Outcome(answer &^ (crosses | missed))
}

// Fetch reads the L1I at a virtual address, on behalf of inst. What cannot be fetched counts as a hit.
func (w *World) Fetch(inst *Inst, address uint64, signal Signal) Outcome {
	physical, mapped := w.Code.Physical(address)
	if !mapped {
		return Hit
	}
	return w.outcome(w.ask(step{kind: askFetch, argument: physical, signal: signal}), inst, aFetchMiss)
}

// Access sends a load, store or atomic to the L1D. If it crosses a line, only the first part goes.
func (w *World) Access(inst *Inst, word Word, signal Signal) (outcome Outcome, more bool) {
	q := w.accessStep(askRead, inst, word, signal)
	if inst.Writes() {
		q.kind = askWrite
	}
	answer := w.ask(q)
	return w.outcome(answer, inst, aDataMiss), answer&crosses != 0
}

// AccessRest sends the part of an access that is in the second line.
func (w *World) AccessRest(inst *Inst, word Word, signal Signal) Outcome {
	return w.outcome(w.ask(w.accessStep(askRest, inst, word, signal)), inst, aDataMiss)
}

func (w *World) accessStep(k kind, inst *Inst, word Word, signal Signal) step {
	q := step{kind: k, word: w.place(word), width: inst.Width, signal: signal, argument: inst.PC}
	if inst.Writes() {
		q.extra = 1
	}
	return q
}

// Value returns an issued instruction's word of the trace: where a branch went, or the work of a divide or root.
func (w *World) Value(word Word) uint64 { return w.ask(step{kind: askValue, word: w.place(word)}) }

// Predict returns where fetch goes after a branch or jump, or predict.FallThrough.
func (w *World) Predict(inst *Inst) uint64 {
	return w.ask(step{
		kind: askPrediction, argument: inst.PC, width: inst.Size,
		otherWidth: uint8(predict.KindOf(&inst.Shape)), extra: int32(inst.Target - inst.PC),
	})
}

// Confirm trains the predictor on all its pending predictions but the youngest few.
func (w *World) Confirm(younger int) { w.ask(step{kind: doConfirm, extra: int32(younger)}) }

// Correct drops the youngest predictions and puts right the one before them. Next may be predict.FallThrough.
func (w *World) Correct(younger int, next uint64) {
	w.ask(step{kind: doCorrect, extra: int32(younger), argument: next})
}

// Drop takes back the youngest predictions.
func (w *World) Drop(younger int) { w.ask(step{kind: doDrop, extra: int32(younger)}) }

// Offer offers the next instruction of the right path to its unit, before Issue. It answers as Units.Issue does.
func (w *World) Offer(done, retry Signal) Cause {
	return Cause(w.ask(step{kind: askUnit, word: w.place(w.nextWord), signal: done, width: uint8(retry)}))
}

func (w *World) place(word Word) int16 { return int16(word - w.firstWord) }
