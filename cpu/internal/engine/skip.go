package engine

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Drop passes over all that the hart has retired since a drain. It commits nowhere, so no account counts it.
func (e *Engine) Drop() {
	e.Settle() // buffered stores still need their words of the trace
	e.firstWord = Word(e.Trace.Written)
	e.nextWord, e.lost = e.firstWord, true
}

// Skip drops n instructions at a cycle each.
func (e *Engine) Skip(n int) {
	e.Drop()
	e.Stall(e.nextPC, FastForward, event.Cycles(n))
}

// Warm is Skip, but shows the instructions to the caches and the predictor.
func (e *Engine) Warm(n int) {
	e.Settle()
	// A prefetch or write-back that landed meanwhile would do so at a place that depends on the size of the batch.
	for e.Queue.Next() != event.Never {
		e.Stall(e.nextPC, FastForward, max(0, e.clock.Cycle(e.Queue.Next())-e.start))
	}
	lineSize := uint64(e.L1I.Line())
	word, inst, line := e.firstWord, e.At(e.nextPC), ^uint64(0)
	for range n {
		if last := (inst.End() - 1) &^ (lineSize - 1); last != line {
			line = last
			if address, ok := e.Code.Physical(line); ok {
				e.L1I.WarmFrom(address, address, false)
			}
		}
		here := inst
		if here.Control() {
			inst = e.warmBranch(here, e.successor(here, word))
		} else {
			inst = e.After(here)
		}
		if here.Class.Traced() {
			if here.Class <= isa.Atomic {
				e.L1D.WarmFrom(here.PC, isa.Access(e.word(word)).Address(), here.Writes())
			}
			word++
		}
	}
	e.nextPC = inst.PC
	e.Skip(n)
}

func (e *Engine) warmBranch(branch *Inst, next uint64) *Inst {
	if next == branch.End() {
		e.predictor.Warm(branch.PC, branch.Size, predict.KindOf(&branch.Shape), branch.Target, predict.FallThrough)
		return e.After(branch)
	}
	e.predictor.Warm(branch.PC, branch.Size, predict.KindOf(&branch.Shape), branch.Target, next)
	return e.At(next)
}
