package cva6

import "github.com/cyclesweep/cyclesweep/cpu/internal/engine"

// Walk saves or restores the pipeline.
func (p *Pipeline) Walk(s *engine.State) {
	engine.Flat(s, &p.registers)
	engine.Queue(s, &p.queue)
	engine.Queue(s, &p.scoreboard)
}

// Tidy implements engine.Pipeline.
func (p *Pipeline) Tidy(shift engine.Word) {
	if p.state != fetchReading && p.state != fetchMissing {
		p.reading = 0
	}
	if !p.latched {
		p.word = 0
	}
	if p.lastWord -= shift; p.unresolved == 0 {
		p.lastWord = 0
	}
	if p.againWord -= shift; p.again == 0 {
		p.againWord = 0
	}
	for i := range p.scoreboard {
		o := &p.scoreboard[i]
		if o.stage != floating {
			o.depth = 0
		}
		if o.word -= shift; o.stage != queued && !flushes(o.inst) {
			o.word = 0
		}
	}
}
