package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// noteHold records why a cycle issued nothing. The gap reaches commit a few cycles later, and is charged then.
func (p *Pipeline) noteHold(hold engine.Cause) {
	if hold == engine.Fetch {
		if p.line == lineMissed || p.line == lineRefused {
			p.starved = engine.FetchMiss
		}
		if p.starved != engine.Base {
			hold = p.starved
		}
	}
	p.held = hold
}

// waitBetween names the wait for a source. Integer results come as soon as any can, so a wait for one is
// the cost of a consumer that cannot take it early.
func waitBetween(producer, consumer *engine.Inst) engine.Cause {
	if cause := producer.Latency(); cause != engine.Dependency || consumer.Class == isa.Unit {
		return cause
	}
	return consumer.Latency()
}

// blame says what a cycle that committed nothing is charged to: the oldest instruction that is wanted, and
// either what it waits for or what made it start late.
func (p *Pipeline) blame() (*engine.Inst, engine.Cause) {
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.path == rightPath && o.inst != fence {
			return o.inst, p.delay(o)
		}
	}
	if p.held == engine.Base {
		return p.expected, engine.Fetch
	}
	return p.expected, p.held
}

func (p *Pipeline) delay(o *operation) engine.Cause {
	switch {
	case o.access.missed():
		return engine.DataMiss
	case o.unit == addressUnit && o.atEnd() || o.stage == requested:
		if len(p.stores) > 0 {
			return engine.Store
		}
	case o.inst.Class == isa.Store && o.stage == transferring:
		return engine.Store
	case o.signal != 0 || o.left >= engine.Timer(p.config.Integer.Latency):
		return o.inst.Latency()
	}
	if o.late != engine.Base {
		return o.late
	}
	return o.inst.Latency()
}
