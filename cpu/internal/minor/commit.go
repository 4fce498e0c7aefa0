package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// commit retires instructions in order, and returns the first. Along the way it lets a load or store go to
// memory ahead of older instructions, which takes no commit slot but needs one to be left.
func (p *Pipeline) commit() (first *engine.Inst) {
	if len(p.inFlight) == 0 || p.inFlight[0].stage != notStarted && !p.answered(&p.inFlight[0]) {
		return nil
	}
	slots, memorySlot := p.width, true
	for len(p.inFlight) > 0 && slots > 0 && !p.report.verdict.redirects() {
		head := &p.inFlight[0]
		if !memorySlot || !p.answered(head) {
			if early := p.nextForMemory(); early != nil {
				if p.fenced() {
					break
				}
				p.request(early)
				continue
			}
			if !p.finished(head) {
				break
			}
		}
		if head.path == rightPath {
			if first == nil && head.inst != fence {
				first = head.inst
			}
			if head.stage != notStarted {
				memorySlot = false
			}
			if unitOf(head.inst) != noUnit {
				slots--
			}
			p.retire(head)
		} else {
			p.world.LogDiscard(head.inst, head.row)
		}
		p.removeOldest()
	}
	return first
}

// finished reports whether the oldest instruction can leave without an answer from memory.
func (p *Pipeline) finished(o *operation) bool {
	switch {
	case o.stage != notStarted || !o.atEnd():
		return false
	case o.path != rightPath:
		return true
	case o.inst.Class == isa.Fence:
		return len(p.stores) < p.config.StoreBuffer
	default:
		return o.unit != addressUnit
	}
}

func (p *Pipeline) retire(o *operation) {
	if o.inst != fence {
		p.world.Commit(o.inst, o.row)
	}
	if o.inst.Class == isa.Store || o.inst.Class == isa.Fence {
		p.stores = append(p.stores, bufferedStore{inst: o.inst, word: o.word})
		p.active = true
	}
	if o.verdict != unremarkable {
		p.tell(o.verdict)
		p.active = true
	}
}

func (p *Pipeline) removeOldest() {
	head := &p.inFlight[0]
	if head.unit != noUnit {
		p.leaveUnit(head)
	}
	if head.path != rightPath && p.lastFence() == 0 {
		p.barrier = false
	}
	p.inFlight = remove(p.inFlight, 0)
	for i := range p.inFlight {
		p.inFlight[i].after = max(0, p.inFlight[i].after-1)
	}
}

// mustTick is gem5's guess at whether execute has work in the next cycle. Where it guesses no, and nothing else
// has moved, the clock stops until a cache replies.
func (p *Pipeline) mustTick() bool {
	if p.awaited>>firstUnitSignal != 0 || p.refusal != engine.Base || p.memoryHasWork() || p.mightIssue() {
		return true
	}
	for i := range p.inFlight {
		if u := p.inFlight[i].unit; u != noUnit && !p.units[u].frozen {
			return true
		}
	}
	if len(p.inFlight) == 0 {
		return len(p.toIssue) > 0 // only a drain can have held it back, and no reply comes at the end of that
	}
	return p.inFlight[0].stage == notStarted || p.answered(&p.inFlight[0])
}

func (p *Pipeline) mightIssue() bool {
	if len(p.toIssue) == 0 || p.toIssue[0].state == bubble {
		return false
	}
	if p.toIssue[0].state == stale {
		return true
	}
	inst := p.toIssue[0].inst
	first := unitOf(inst)
	for u := first; u != noUnit && u <= p.alike(first); u++ {
		if !p.units[u].frozen {
			return p.unreadyProducer(inst, 1) == nil
		}
	}
	return false
}
