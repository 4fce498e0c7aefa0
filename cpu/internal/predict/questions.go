package predict

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
)

// Port is how a pipeline reaches a Predictor: each method asks a question.
type Port struct {
	predict engine.Question[Branch]
	confirm engine.Question[confirm]
	correct engine.Question[correct]
	drop    engine.Question[drop]
}

// Connect defines the predictor's questions.
func (p *Predictor) Connect(w *engine.World) Port {
	port := Port{
		engine.Define(w, p, (*Branch).predict), engine.Define(w, p, (*confirm).answer),
		engine.Define(w, p, (*correct).answer), engine.Define(w, p, (*drop).answer),
	}
	if p.Bimodal == nil {
		f := &tournamentForms{p: p, t: &p.tournament}
		w.Prelude(f.prelude)
		port.predict.Native(f.askPredict)
		port.confirm.Native(f.askConfirm)
		port.correct.Native(f.askCorrect)
		port.drop.Native(f.askDrop)
	}
	return port
}

// Branch is what fetch can tell of a branch or jump.
type Branch struct {
	PC     uint64
	Offset int32 // to its target, if it holds one
	Size   uint8
	Kind   Kind
}

// BranchOf describes an instruction.
func BranchOf(inst *engine.Inst) Branch {
	return Branch{inst.PC, int32(inst.Target - inst.PC), inst.Size, KindOf(&inst.Shape)}
}

// Target returns where a direct branch or jump goes.
func (b *Branch) Target() uint64 { return b.PC + uint64(b.Offset) }

// Predict returns where fetch goes after a branch or jump, or FallThrough.
func (p *Port) Predict(inst *engine.Inst) uint64 { return p.predict.Ask(BranchOf(inst)) }

func (b *Branch) predict(p *Predictor, _ event.Cycles) uint64 {
	return p.Predict(b.PC, b.Size, b.Kind, b.Target())
}

type confirm struct{ younger uint32 }

// Confirm is Predictor.Confirm.
func (p *Port) Confirm(younger int) { p.confirm.Ask(confirm{uint32(younger)}) }

func (q *confirm) answer(p *Predictor, _ event.Cycles) uint64 {
	p.Confirm(q.younger)
	return 0
}

type correct struct {
	next    uint64
	younger uint32
	confirm bool
}

// Correct is Predictor.Correct. It may go on to confirm all that is then pending.
func (p *Port) Correct(younger int, next uint64, confirm bool) {
	p.correct.Ask(correct{next, uint32(younger), confirm})
}

func (q *correct) answer(p *Predictor, _ event.Cycles) uint64 {
	if p.Correct(q.younger, q.next); q.confirm {
		p.Confirm(0)
	}
	return 0
}

type drop struct{ youngest uint32 }

// Drop is Predictor.Drop.
func (p *Port) Drop(youngest int) { p.drop.Ask(drop{uint32(youngest)}) }

func (q *drop) answer(p *Predictor, _ event.Cycles) uint64 {
	p.Drop(q.youngest)
	return 0
}
