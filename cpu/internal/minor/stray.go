package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// transferStray tries to move a load of a wrong path on, behind so many writes. If it goes to the cache, nothing
// younger commits until the reply. One whose address is unknown counts as a hit.
func (p *Pipeline) transferStray(o *operation, writes int) bool {
	place := p.locate(o.inst)
	if place == engine.Unmapped {
		return true
	}
	if writes > 0 {
		return false
	}
	for i := len(p.stores) - 1; i >= 0 && place == engine.Mapped; i-- {
		if s := &p.stores[i]; !s.isFence() {
			if c := p.world.StrayCoverage(s.inst, s.word); c != engine.Disjoint {
				return c == engine.Covered
			}
		}
	}
	if !p.maySend() {
		return false
	}
	signal, outcome := p.freeSignal(firstDataSignal), engine.Hit
	if place == engine.Mapped {
		outcome = p.world.Stray(o.inst, signal)
	}
	return p.expect(&o.access.replies[0], o.inst, outcome, signal)
}

// locate asks after a load of a wrong path. Its base is as the last instruction of the right path saw it, since a
// load waits for its producers to commit.
func (p *Pipeline) locate(load *engine.Inst) engine.Place {
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.leadsAstray() {
			return p.world.Locate(load, o.inst, o.word)
		}
	}
	return engine.Unknown
}

// leadsAstray reports whether this is a mispredicted conditional branch, or a CSR instruction.
func (o *operation) leadsAstray() bool {
	return o.path == rightPath && o.verdict.redirects() && (o.inst.Class == isa.Branch || o.inst.Class == isa.CSR)
}
