package ibex

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

const (
	wordBytes       = 4
	fetchesInFlight = 2
	bufferWords     = 3
)

// front is the prefetch buffer.
type front struct {
	pc           uint64 // of the next instruction to hand over
	instructions port
	held         int8  // words from the one at pc on, in the buffer or on their way
	arrived      int8  // those of them that were answered before this cycle
	steps        uint8 // of the instruction at pc, that have been handed over
}

// fetch asks for the next word.
func (p *Pipeline) fetch() {
	if p.held == bufferWords || !p.instructions.hasRoom(fetchesInFlight) || p.world.Settling() {
		return
	}
	address := p.pc&^(wordBytes-1) + uint64(p.held)*wordBytes
	answer := p.memory.fetch(p.world, address, firstFetchSignal+p.instructions.freeSignal())
	if answer == missed {
		p.world.CountFetchMiss(p.world.At(p.pc))
	}
	if p.instructions.send(answer) {
		p.held++
	}
}

// redirect empties the buffer. The requests that are out keep their places until they are answered.
func (p *Pipeline) redirect(pc uint64) {
	p.pc, p.held, p.arrived, p.steps = pc, 0, 0, 0
	p.instructions.abandon()
}

// handOver fills an empty execute stage, or says why it cannot. The RTL does so at the end of the cycle before;
// doing it now keeps the pipeline from decoding what the hart has not yet run.
func (p *Pipeline) handOver() (*engine.Inst, engine.Cause) {
	if p.executing.inst != nil {
		return nil, 0
	}
	inst := p.world.At(p.pc)
	reach := int8(p.pc%wordBytes) + int8(inst.Size)
	switch {
	case p.flushing > 0:
		p.flushing--
		return inst, engine.Serialize
	case p.access.inst != nil && (!p.world.MayIssue() || p.arrived*wordBytes < reach):
		return p.access.inst, p.accessCause()
	case p.arrived*wordBytes < reach && p.instructions.missing():
		return inst, engine.FetchMiss
	case p.arrived*wordBytes < reach || !p.world.MayIssue():
		return inst, engine.Fetch
	case int(p.steps) < len(inst.Steps()):
		inst = inst.Steps()[p.steps]
		p.steps++
	default:
		p.pc, p.steps = inst.End(), 0
		p.held -= reach / wordBytes
		p.arrived -= reach / wordBytes
	}
	p.executing = operation{inst: inst, row: p.world.LogFetch(1)}
	p.world.LogDecode(p.executing.row, 0)
	if inst.Class != isa.Unit { // which issues once its unit has taken it
		p.executing.word = p.world.Issue(inst)
	}
	return nil, 0
}
