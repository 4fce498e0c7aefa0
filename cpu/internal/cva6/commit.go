package cva6

import "github.com/cyclesweep/cyclesweep/isa"

// commit ends this cycle, and decides the commits of the next.
func (p *Pipeline) commit() {
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; o.stage != floating {
			o.left = max(o.left-1, 0)
		}
	}
	p.wasFull, p.csrResult = len(p.scoreboard) == p.config.Scoreboard, 0
	for port := 0; port < p.config.CommitPorts && len(p.scoreboard) > 0; port++ {
		o := &p.scoreboard[0]
		inst, word := o.inst, o.word
		alone := inst.Class == isa.CSR || flushes(inst)
		if o.left > 0 || port > 0 && (alone || inst.Class == isa.Store) || !p.mayCommit(o) {
			return
		}
		p.world.Commit(inst, o.row)
		p.scoreboard = remove(p.scoreboard)
		p.storeCommits = p.storeCommits || inst.Class == isa.Store
		if inst.Class == isa.CSR {
			p.csrResult = inst.Results[0]
		}
		if flushes(inst) {
			p.flushBehind(inst, word)
		}
		if alone {
			return
		}
	}
}

// mayCommit reports whether the oldest instruction is finished. It is where an atomic starts.
func (p *Pipeline) mayCommit(o *operation) bool {
	if o.stage != counting && o.stage != draining {
		return o.stage == performed
	}
	switch o.inst.Class {
	case isa.Store:
		return int(p.committed) < p.config.CommittedStores
	case isa.Fence, isa.System:
		o.stage = draining
		return p.storesDone()
	case isa.Atomic:
		p.startAtomic(o)
		return false
	default:
		return true
	}
}

// startAtomic hands an atomic to the controller once the store queue is empty.
func (p *Pipeline) startAtomic(o *operation) {
	signal, ready := performedSignal, p.committed == 0
	if p.caches.writeBack { // it then takes the place of a load that missed
		signal, ready = loadedSignal, !p.awaited.Has(loadedSignal) && p.storesDone()
	}
	if ready {
		p.ask.atomic.Ask(atomic{o.word, o.inst.Flags, o.inst.Width})
		o.stage, o.signal = awaiting, signal
		p.await(signal)
	}
}

// storesDone reports whether the store queue and the write buffer are empty.
func (p *Pipeline) storesDone() bool {
	switch {
	case p.committed > 0 || p.awaited.Has(drainedSignal):
		return false
	case p.raised.Has(drainedSignal) || p.ask.drained.Ask(none{}) == 0:
		return true
	}
	p.await(drainedSignal)
	return false
}
