package engine

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The questions here are for a pipeline that resolves each branch before anything younger issues, and trains the
// predictor there and then. The bimodal predictor then needs no record of its predictions, which saves most steps.

// Foresee is Predict. A shadowed jump cannot move the bimodal return stack.
func (w *World) Foresee(inst *Inst, shadowed bool) uint64 {
	kind := predict.KindOf(&inst.Shape)
	switch {
	case w.bimodal == nil:
		return w.Predict(inst)
	case kind == 0:
		return inst.Target
	case kind == predict.Conditional:
		q := step{kind: askDirection, argument: inst.PC}
		if inst.Target < inst.PC {
			q.width = 1
		}
		if w.ask(q) == 0 {
			return predict.FallThrough
		}
		return inst.Target
	case shadowed:
		kind |= predict.Shadowed
	}
	return w.ask(step{kind: askJump, argument: inst.PC, width: inst.Size, otherWidth: uint8(kind), extra: int32(inst.Target - inst.PC)})
}

// Unforesee takes back the youngest n predictions.
func (w *World) Unforesee(n int) {
	if n > 0 && w.bimodal == nil {
		w.Drop(n)
	}
}

// Resolve returns where the branch or jump that issued last went, and whether that was foreseen.
// If it was not, the younger predictions are taken back.
func (w *World) Resolve(inst *Inst, word Word, foreseen uint64, younger int) (next uint64, right bool) {
	expected := foreseen
	if foreseen == predict.FallThrough && inst.Class == isa.Branch {
		expected = inst.End()
	}
	switch {
	case inst.Class == isa.Jump:
		next = inst.Target
	case inst.Class == isa.Branch && w.bimodal != nil:
		next = w.ask(step{kind: askOutcome, word: w.place(word), argument: inst.PC, width: inst.Size, extra: int32(expected - inst.PC)})
		return next, next == expected
	default:
		next = w.Value(word)
	}

	switch right = next == expected; {
	case w.bimodal != nil && !right:
		w.ask(step{kind: doRetarget, word: w.place(word), argument: inst.PC, otherWidth: uint8(predict.KindOf(&inst.Shape))})
	case w.bimodal != nil:
	case right:
		w.Confirm(younger)
	case next == inst.End() && inst.Class == isa.Branch:
		w.Correct(younger, predict.FallThrough)
		w.Confirm(0)
	default:
		w.Correct(younger, next)
		w.Confirm(0)
	}
	return next, right
}

// resolve trains the bimodal predictor on a conditional branch, and returns where it went.
func (w *World) resolve(q *step) uint64 {
	next := w.operand(q.word)
	w.bimodal.Resolve(q.argument, next != q.argument+uint64(q.width), next != q.argument+uint64(q.extra))
	return next
}
