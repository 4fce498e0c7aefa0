package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Walk saves or restores the pipeline.
func (p *Pipeline) Walk(s *engine.State) {
	engine.Flat(s, &p.registers)
	engine.Queue(s, &p.toDecode)
	engine.Queue(s, &p.toIssue)
	engine.Queue(s, &p.inFlight)
	engine.Queue(s, &p.stores)
}

// Tidy implements engine.Pipeline.
func (p *Pipeline) Tidy(shift engine.Word) {
	if p.sentHit = false; p.line != lineRefused {
		p.wanted = 0
	}
	for _, buffer := range [...][]slot{p.toDecode, p.toIssue} {
		for i := range buffer {
			if s := &buffer[i]; s.state != live {
				s.inst, s.predicted, s.row, s.steps = nil, 0, 0, 0
			}
		}
	}
	for i := range p.inFlight {
		o := &p.inFlight[i]
		if o.path != rightPath {
			o.verdict, o.late = unremarkable, engine.Base
		}
		if o.word -= shift; !o.leadsAstray() && (o.path != rightPath || unitOf(o.inst) != addressUnit) {
			o.word = 0
		}
	}
	for i := range p.stores {
		s := &p.stores[i]
		if s.word -= shift; s.inst.Class != isa.Store {
			s.word = 0
		}
	}
}
