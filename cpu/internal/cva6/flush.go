package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A fence, an atomic or a CSR write empties the pipeline when it commits. Until then younger instructions issue in
// its shadow. They must issue again, but meanwhile they train the predictor, start misses and let fetch run on.

// repeats are the instructions that were taken from the hart in a shadow and have yet to issue again.
type repeats struct {
	again     int16
	againWord engine.Word // the next one's place in the trace
}

// flushes reports whether fetch starts again when inst commits.
func flushes(inst *engine.Inst) bool {
	return inst.Class == isa.Fence || inst.Class == isa.System || inst.Class == isa.Atomic || inst.Flags&isa.WritesCSR != 0
}

// flusher returns the oldest operation that will flush, or nil.
func (p *Pipeline) flusher() *operation {
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; flushes(o.inst) {
			return o
		}
	}
	return nil
}

// take returns the place in the trace of the instruction that is issuing.
func (p *Pipeline) take(inst *engine.Inst) engine.Word {
	if p.again == 0 {
		return p.world.Issue(inst)
	}
	word := p.againWord
	p.again, p.againWord = p.again-1, wordAfter(inst, word)
	return word
}

func wordAfter(inst *engine.Inst, word engine.Word) engine.Word {
	if inst.Class.Traced() {
		word++
	}
	return word
}

// flushBehind drops everything that is younger than an instruction that has committed. A miss goes on regardless.
func (p *Pipeline) flushBehind(inst *engine.Inst, word engine.Word) {
	p.resolve()
	for i := range p.scoreboard {
		p.world.LogDiscard(p.scoreboard[i].inst, p.scoreboard[i].row)
	}
	p.again, p.againWord = p.again+int16(len(p.scoreboard)), wordAfter(inst, word)
	p.scoreboard, p.last, p.floatUnit = p.scoreboard[:0], inst, floatUnit{}

	if p.storeState == storeTaken {
		p.speculative++
	}
	if p.speculative > 0 {
		p.ask.unqueue.Ask(unqueue{p.speculative})
	}
	p.memoryBusy, p.loadState, p.conflicts, p.storeState, p.speculative = false, loadIdle, 0, storeIdle, 0

	p.mustEmpty = p.mustEmpty || inst.Flags&isa.SyncsCode != 0
	p.redirect(inst.End(), engine.Serialize)
}
