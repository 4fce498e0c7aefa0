package cva6

import "github.com/cyclesweep/cyclesweep/cpu/internal/engine"

// Walk saves or restores the pipeline. It leaves out whatever can no longer matter.
func (p *Pipeline) Walk(s *engine.State) {
	s.Bools(&p.present, &p.latched, &p.straddling, &p.redirected, &p.wasFull, &p.memoryBusy, &p.storeCommits, &p.mustEmpty)
	engine.Number(s, &p.awaited)

	engine.Number(s, &p.nextPC)
	engine.Byte(s, &p.state)
	if p.state == fetchReading || p.state == fetchMissing {
		engine.Number(s, &p.reading)
	}
	if p.latched {
		engine.Number(s, &p.word)
	}
	engine.Number(s, &p.slow)
	engine.Number(s, &p.early)
	engine.Queue(s, &p.queue, (*slot).walk)
	engine.Number(s, &p.targets)
	p.decoded.walk(s)
	engine.Number(s, &p.resume)
	engine.Byte(s, &p.starved)

	engine.Queue(s, &p.scoreboard, (*operation).walk)
	s.Inst(&p.last)
	if engine.Number(s, &p.unresolved); p.unresolved != 0 {
		s.Word(&p.lastWord)
	}
	if engine.Number(s, &p.again); p.again > 0 {
		s.Word(&p.againWord)
	}
	engine.Byte(s, &p.refusal)
	engine.Byte(s, &p.csrResult)

	engine.Byte(s, &p.loadState)
	engine.Byte(s, &p.storeState)
	engine.Number(s, &p.conflicts)
	engine.Number(s, &p.missTimer)
	engine.Number(s, &p.speculative)
	engine.Number(s, &p.committed)
	engine.Number(s, &p.drainWait)

	engine.Byte(s, &p.amongGroups)
	engine.Byte(s, &p.amongLanes[addGroup])
	engine.Byte(s, &p.amongLanes[compareGroup])
}

func (t *slot) walk(s *engine.State) {
	if s.Inst(&t.inst); t.inst != nil && t.inst.Control() {
		engine.Number(s, &t.prediction)
	} else {
		t.prediction = 0
	}
}

func (o *operation) walk(s *engine.State) {
	s.Inst(&o.inst)
	engine.Byte(s, &o.stage)
	engine.Number(s, &o.left)
	if o.stage == awaiting {
		engine.Byte(s, &o.signal)
	}
	if o.stage == floating {
		engine.Byte(s, &o.depth)
	}
	if o.stage == queued || flushes(o.inst) {
		s.Word(&o.word)
	}
}
