package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// blameFetch explains a cycle in which there was nothing to issue.
func (p *Pipeline) blameFetch() (*engine.Inst, engine.Cause) {
	switch {
	case p.state == fetchMissing:
		return p.missing(), engine.FetchMiss
	case p.state == fetchAbandoned:
		return p.last, engine.FetchMiss
	case p.starved != engine.Base:
		return p.last, p.starved
	default:
		return p.last, engine.Fetch
	}
}

// blameOldest explains a cycle spent waiting for a commit.
func (p *Pipeline) blameOldest() (*engine.Inst, engine.Cause) {
	if len(p.scoreboard) == 0 {
		return p.last, engine.Dependency
	}
	return p.blame(&p.scoreboard[0])
}

// blame explains a cycle spent waiting for o.
func (p *Pipeline) blame(o *operation) (*engine.Inst, engine.Cause) {
	switch {
	case o.stage == queued:
		return o.inst, p.memoryCause()
	case o.stage == awaiting && o.inst.Class == isa.Load:
		return o.inst, engine.DataMiss
	default:
		return o.inst, o.inst.Latency()
	}
}

// memoryCause says why the load and store units are not taking the next access.
func (p *Pipeline) memoryCause() engine.Cause {
	switch {
	case p.loadState == loadBehindStores || p.storeState == storeWaiting:
		return engine.Store
	case p.awaited.Has(loadedSignal):
		return engine.DataMiss
	default:
		return engine.Load
	}
}
