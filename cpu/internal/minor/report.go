package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/isa"
)

// verdict is what an instruction's commit means for the front of the pipeline.
type verdict uint8

const (
	unremarkable verdict = iota // a branch that rightly fell through too: it trains with the next that reports
	rightlyTaken
	wronglyTaken
	wronglyNotTaken
	wrongTarget
	refetches // a CSR instruction or fence.i. As in gem5, the predictions made after it are never taken back
	drops     // any other system instruction, or a restart
)

func (v verdict) redirects() bool { return v > rightlyTaken }

// report is a verdict on its way to the front.
type report struct {
	target  *engine.Inst // where fetch goes on, if it is redirected
	actual  uint64       // where a mispredicted branch went
	younger int16        // predictions made after the instruction's own
	verdict verdict
}

// judge works out an instruction's verdict as it issues, and where the right path goes after it. The hardware
// learns this only at commit, but the model must know which of the instructions in between are in the trace.
func (p *Pipeline) judge(s *slot, word engine.Word) verdict {
	inst, next := s.inst, s.inst.Target
	p.expected = p.world.After(inst)
	switch inst.Class {
	case isa.CSR:
		return refetches
	case isa.System:
		if inst.Flags&isa.SyncsCode != 0 {
			return refetches
		}
		return drops
	case isa.Branch, isa.JumpIndirect:
		next = p.world.Value(word)
	case isa.Jump:
	default:
		return unremarkable
	}
	if next == inst.End() {
		if s.predicted == 0 {
			return unremarkable
		}
		return wronglyTaken
	}
	p.expected = p.world.At(next)
	switch s.predicted {
	case p.expected.ID():
		return rightlyTaken
	case 0:
		return wronglyNotTaken
	default:
		return wrongTarget
	}
}

// tell reports on the oldest instruction as it commits.
func (p *Pipeline) tell(v verdict) {
	p.report = report{verdict: v, younger: int16(p.predictionsAfter(0))}
	if !v.redirects() {
		return
	}
	p.report.target, p.report.actual = p.expected, p.expected.PC
	if v == wronglyTaken {
		p.report.actual = predict.FallThrough
	}
	if v < refetches {
		p.changeStream(engine.Mispredict)
	} else {
		p.changeStream(engine.Serialize)
	}
}

// predictionsAfter counts the branches and jumps that are younger than the in-flight instruction at index.
func (p *Pipeline) predictionsAfter(index int) int {
	n := 0
	for i := index + 1; i < len(p.inFlight); i++ {
		if o := &p.inFlight[i]; o.path != abandoned && o.inst.Control() {
			n++
		}
	}
	for _, buffer := range [...][]slot{p.toIssue, p.toDecode} {
		for i := range buffer {
			if buffer[i].state == live && buffer[i].inst.Control() {
				n++
			}
		}
	}
	return n
}

// changeStream marks everything that has been fetched and not committed as unwanted.
func (p *Pipeline) changeStream(why engine.Cause) {
	for i := range p.inFlight {
		p.inFlight[i].path = abandoned
	}
	for _, buffer := range [...][]slot{p.toIssue, p.toDecode} {
		for i := range buffer {
			if buffer[i].state == live {
				buffer[i].state = stale
			}
		}
	}
	p.astray, p.starved, p.held = false, why, why
}

// teach passes a report on to the predictor.
func (r report) teach(predictor *predict.Port) {
	switch r.verdict {
	case rightlyTaken:
		predictor.Confirm(int(r.younger))
	case wronglyTaken, wronglyNotTaken, wrongTarget:
		predictor.Correct(int(r.younger), r.actual, r.verdict != wrongTarget)
	case drops:
		predictor.Drop(int(r.younger))
	}
}
