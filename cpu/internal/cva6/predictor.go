package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// predictor is the pipeline's way to the branch predictor. A branch is resolved, and trains it, before anything
// younger issues. So the bimodal one needs no record of pending predictions, and has quicker questions of its own.
type predictor struct {
	world   *engine.World
	general predict.Port
	bimodal bool

	direction engine.Question[direction]
	jump      engine.Question[jump]
	outcome   engine.Question[outcome]
	retarget  engine.Question[retarget]
}

// bimodalPort is what those questions are put to.
type bimodalPort struct {
	*engine.Machine
	*predict.Bimodal
}

func connectPredictor(w *engine.World, to *predict.Predictor) predictor {
	b := &bimodalPort{w.Machine(), to.Bimodal}
	p := predictor{
		w, to.Connect(w), to.Bimodal != nil,
		engine.Define(w, b, (*direction).answer), engine.Define(w, b, (*jump).answer),
		engine.Define(w, b, (*outcome).answer), engine.Define(w, b, (*retarget).answer),
	}
	p.addNativeForms(to.Bimodal)
	return p
}

// predict returns a target, or predict.FallThrough. A shadowed jump cannot move the bimodal return stack.
func (p *predictor) predict(inst *engine.Inst, shadowed bool) uint64 {
	branch := predict.BranchOf(inst)
	switch {
	case !p.bimodal:
		return p.general.Predict(inst)
	case branch.Kind == 0:
		return inst.Target
	case branch.Kind == predict.Conditional:
		q := direction{pc: inst.PC}
		if inst.Target < inst.PC {
			q.backward = 1
		}
		if p.direction.Ask(q) == 0 {
			return predict.FallThrough
		}
		return inst.Target
	case shadowed:
		branch.Kind |= predict.Shadowed
	}
	return p.jump.Ask(jump(branch))
}

// cancel takes back the youngest n predictions.
func (p *predictor) cancel(n int) {
	if n > 0 && !p.bimodal {
		p.general.Drop(n)
	}
}

// resolve returns where the branch or jump that issued last went, and whether that was predicted.
// If it was not, the younger predictions are taken back.
func (p *predictor) resolve(inst *engine.Inst, word engine.Word, predicted uint64, younger int) (next uint64, right bool) {
	if predicted == predict.FallThrough && inst.Class == isa.Branch {
		predicted = inst.End()
	}
	switch {
	case inst.Class == isa.Jump:
		next = inst.Target
	case inst.Class == isa.Branch && p.bimodal:
		next = p.outcome.Ask(outcome{inst.PC, int32(predicted - inst.PC), word, inst.Size})
		return next, next == predicted
	default:
		next = p.world.Value(word)
	}

	switch right = next == predicted; {
	case p.bimodal && !right:
		p.retarget.Ask(retarget{inst.PC, word, predict.KindOf(&inst.Shape)})
	case p.bimodal:
	case right:
		p.general.Confirm(younger)
	case next == inst.End() && inst.Class == isa.Branch:
		p.general.Correct(younger, predict.FallThrough, true)
	default:
		p.general.Correct(younger, next, true)
	}
	return next, right
}

// direction answers 1 if a conditional branch is predicted taken.
type direction struct {
	pc       uint64
	backward uint8
}

func (q *direction) answer(b *bimodalPort, _ event.Cycles) uint64 {
	return b.Direction(q.pc, q.backward)
}

// jump answers with a target, or predict.FallThrough.
type jump predict.Branch

func (q *jump) answer(b *bimodalPort, _ event.Cycles) uint64 {
	return b.Jump(q.PC, q.Size, q.Kind, (*predict.Branch)(q).Target())
}

// outcome trains on a conditional branch, and answers with where it went.
type outcome struct {
	pc        uint64
	predicted int32 // from the pc
	word      engine.Word
	size      uint8
}

func (q *outcome) answer(b *bimodalPort, _ event.Cycles) uint64 {
	next := b.Word(q.word)
	b.Resolve(q.pc, next != q.pc+uint64(q.size), next != q.pc+uint64(q.predicted))
	return next
}

// retarget trains on a mispredicted jump.
type retarget struct {
	pc   uint64
	word engine.Word
	kind predict.Kind
}

func (q *retarget) answer(b *bimodalPort, _ event.Cycles) uint64 {
	b.Retarget(q.pc, q.kind, b.Word(q.word))
	return 0
}
