package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A slot is an instruction that has been fetched and has not issued.
type slot struct {
	inst       *engine.Inst
	prediction uint64 // of a branch or jump: a target, or predict.FallThrough
	row        engine.Row
	steps      uint8 // of the instruction, that have been decoded
}

// holdsTarget reports whether s takes a place in the queue of targets. A return does even if the stack was empty.
func (s *slot) holdsTarget() bool {
	return s.inst.Control() && (s.prediction != predict.FallThrough || s.inst.Flags&isa.Return != 0)
}

// split queues the one or two instructions that end in the latched word. What does not fit is fetched again.
func (p *Pipeline) split() turn {
	if !p.latched {
		return straightOn
	}
	start, end := p.word, p.word&^(wordSize-1)+wordSize
	if p.straddling {
		start -= 2
	}
	p.straddling = false
	queued := len(p.queue)
	for inst := p.world.At(start); ; inst = p.world.After(inst) {
		if inst.End() > end {
			p.straddling = true
			return straightOn
		}
		if len(p.queue) == p.config.InstructionQueue {
			p.nextPC = inst.PC
			return turnBack
		}
		s := slot{inst: inst}
		if inst.Control() && !p.predict(&s, len(p.queue) > queued && p.queue[queued].inst.Control()) {
			p.predictor.cancel(predictionsIn(p.queue[queued:]))
			p.queue, p.nextPC = p.queue[:queued], start
			return turnBack
		}
		p.queue = append(p.queue, s)
		if s.holdsTarget() {
			if p.targets++; s.prediction == predict.FallThrough {
				return straightOn
			}
			p.nextPC = s.prediction
			return turnToTarget
		}
		if inst.End() == end {
			return straightOn
		}
	}
}

// predict predicts a branch or jump, unless it would need a place for its target and there is none.
func (p *Pipeline) predict(s *slot, afterBranch bool) bool {
	noPlace := int(p.targets) == p.config.TargetQueue
	if noPlace && s.inst.Class != isa.Branch {
		return false
	}
	if s.prediction, p.early = p.early, 0; s.prediction == 0 {
		s.prediction = p.predictor.predict(s.inst, afterBranch)
	}
	if noPlace && s.holdsTarget() {
		p.predictor.cancel(1)
		return false
	}
	return true
}

// predictStraddler predicts a branch whose second word is being read. The RTL reads the counter of any branch that
// crosses a word in this cycle, one early, but it shows only if the same branch is about to train that counter.
func (p *Pipeline) predictStraddler() {
	if p.early != 0 {
		p.predictor.cancel(1)
		p.early = 0
	}
	if p.straddling && p.state == fetchReading && p.unresolved != 0 && p.last.Class == isa.Branch && p.last.PC == p.reading-2 {
		p.early = p.predictor.predict(p.last, false)
	}
}

func predictionsIn(slots []slot) (n int) {
	for i := range slots {
		if slots[i].inst.Control() {
			n++
		}
	}
	return n
}

// predictions counts those of the instructions that have not issued.
func (p *Pipeline) predictions() int {
	n := predictionsIn(p.queue)
	if p.decoded.inst != nil && p.decoded.inst.Control() {
		n++
	}
	if p.early != 0 {
		n++
	}
	return n
}

func (p *Pipeline) decode() {
	p.decoded, p.starved = p.queue[0], engine.Base
	p.world.LogDecode(p.decoded.row, 1)
	if first := &p.queue[0]; int(first.steps) < len(first.inst.Steps()) {
		p.decoded = slot{inst: first.inst.Steps()[first.steps], row: first.row}
		first.steps++
		return
	}
	p.queue = remove(p.queue)
	if p.decoded.holdsTarget() {
		p.targets--
	}
}

// resolve checks the prediction of the branch or jump that issued in the last cycle.
func (p *Pipeline) resolve() {
	if p.unresolved == 0 {
		return
	}
	if next, right := p.predictor.resolve(p.last, p.lastWord, p.unresolved, p.predictions()); !right {
		p.discardFetched()
		p.redirect(next, engine.Mispredict)
	}
	p.unresolved = 0
}

func (p *Pipeline) redirect(pc uint64, cause engine.Cause) {
	p.redirected, p.resume, p.starved = true, pc, cause
}

// flush carries out a redirect.
func (p *Pipeline) flush() {
	p.predictor.cancel(p.predictions())
	p.discardFetched()
	p.nextPC, p.straddling = p.resume, false
	p.redirected, p.resume = false, 0
}

func (p *Pipeline) discardFetched() {
	p.world.LogDiscard(p.decoded.inst, p.decoded.row)
	for i := range p.queue {
		p.world.LogDiscard(p.queue[i].inst, p.queue[i].row)
	}
	p.queue, p.targets, p.decoded, p.early = p.queue[:0], 0, slot{}, 0
}
