package ibex

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// access is the load, store or atomic that has yet to commit. It makes a request for each word that it touches, one a cycle.
type access struct {
	inst          *engine.Inst // nil if there is none
	word          engine.Word
	row           engine.Row
	words, unsent uint8
}

func (p *Pipeline) startAccess() {
	o := &p.executing
	words := p.memory.wordsTouched(o.inst, o.word)
	p.access = access{o.inst, o.word, o.row, words, words}
	if o.inst.Class == isa.Atomic && o.inst.Flags&(isa.LoadReserved|isa.Conditional) == 0 {
		p.access.unsent *= 2 // it reads, and then writes
	}
	if o.inst.Class != isa.Store {
		p.loaded = o.inst.Results[0]
	}
	p.continueAccess()
}

func (p *Pipeline) continueAccess() {
	a := &p.access
	if a.unsent == 0 || !p.data.hasRoom(mostRequests) {
		return
	}
	part := dataWord{
		pc: a.inst.PC, word: a.word, width: a.inst.Width, index: (2*a.words - a.unsent) % a.words,
		writes: a.inst.Writes() && a.unsent <= a.words, signal: firstDataSignal + p.data.freeSignal(),
	}
	answer := p.memory.request(part)
	if answer == missed {
		p.world.CountDataMiss(a.inst)
	}
	if p.data.send(answer) {
		a.unsent--
	}
}

// retireAccess commits an access once it has left the execute stage, and its last answer is known to come by the next cycle.
// So a hart that has stopped behind it can go on in time.
func (p *Pipeline) retireAccess() {
	if a := &p.access; a.inst != nil && p.executing.phase != accessing && p.data.answered(1) {
		p.world.Commit(a.inst, a.row)
		*a = access{}
	}
}

func (p *Pipeline) accessCause() engine.Cause {
	switch {
	case p.data.missing():
		return engine.DataMiss
	case p.loaded != 0:
		return engine.Load
	}
	return engine.Store
}
