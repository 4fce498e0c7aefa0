package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Walk saves or restores the pipeline. It leaves out whatever can no longer matter.
func (p *Pipeline) Walk(s *engine.State) {
	s.Bools(&p.asleep, &p.active, &p.astray, &p.predicted, &p.lineStale, &p.barrier, &p.heardMiss)
	engine.Number(s, &p.awaited)
	p.report.walk(s)

	engine.Number(s, &p.nextLine)
	engine.Byte(s, &p.line)
	engine.Number(s, &p.lineTimer)
	if p.line == lineRefused {
		engine.Number(s, &p.wanted)
	}
	engine.Number(s, &p.lines)
	engine.Number(s, &p.lineEnd)
	s.Inst(&p.next)
	engine.Queue(s, &p.toDecode, (*slot).walk)
	engine.Queue(s, &p.toIssue, (*slot).walk)

	s.Inst(&p.expected)
	engine.Byte(s, &p.refusal)
	engine.Byte(s, &p.held)
	engine.Byte(s, &p.starved)
	for u := integerUnit; u < unitCount; u++ {
		s.Bools(&p.units[u].frozen)
		engine.Number(s, &p.units[u].gap)
	}
	engine.Queue(s, &p.inFlight, (*operation).walk)

	engine.Number(s, &p.accesses)
	engine.Byte(s, &p.refused)
	engine.Queue(s, &p.stores, (*bufferedStore).walk)
}

func (r *report) walk(s *engine.State) {
	engine.Byte(s, &r.verdict)
	engine.Number(s, &r.younger)
	engine.Number(s, &r.actual)
	s.Inst(&r.target)
}

func (t *slot) walk(s *engine.State) {
	engine.Byte(s, &t.state)
	engine.Number(s, &t.fences)
	if t.state == live {
		if s.Inst(&t.inst); t.inst.Control() {
			engine.Number(s, &t.prediction)
		}
	}
}

func (o *operation) walk(s *engine.State) {
	s.Inst(&o.inst)
	engine.Byte(s, &o.path)
	engine.Byte(s, &o.unit)
	engine.Number(s, &o.left)
	engine.Number(s, &o.ready)
	if o.path == rightPath {
		engine.Byte(s, &o.verdict)
		engine.Byte(s, &o.late)
		engine.Byte(s, &o.signal)
	}
	if o.leadsAstray() {
		s.Word(&o.word)
	}
	if unitOf(o.inst) == addressUnit {
		engine.Byte(s, &o.stage)
		engine.Number(s, &o.after)
		o.access.walk(s)
		if o.path == rightPath {
			s.Word(&o.word)
			s.Bools(&o.disjoint)
		}
	}
}

func (b *bufferedStore) walk(s *engine.State) {
	if s.Inst(&b.inst); b.inst.Class == isa.Store {
		s.Word(&b.word)
		b.access.walk(s)
	}
}

func (a *access) walk(s *engine.State) {
	s.Bools(&a.sent, &a.more)
	for i := range a.replies {
		engine.Number(s, &a.replies[i].timer)
		engine.Byte(s, &a.replies[i].signal)
	}
}
