package engine

import "github.com/cyclesweep/cyclesweep/event"

// wait is the engine's own question. It moves the segment later, so that its next cycle is one that brings signals.
type wait struct {
	inst  InstID // that is charged
	cause Cause
}

func (q *wait) answer(w *World, now event.Cycles) uint64 {
	w.waited = w.machine.awaitSignals(now) - now - 1
	if w.observer != nil {
		w.pass(w.byID[q.inst], q.cause, w.waited)
	} else {
		w.start += w.waited
		w.checkTime()
		w.waits.add(&w.program, *q, w.waited)
	}
	return uint64(w.machine.takeSignals())
}

// waits holds the cycles of recent waits until somebody asks. In a big program an instruction's own account is
// seldom in the host's cache.
type waits struct {
	slots [1 << 11]struct {
		wait
		cycles event.Cycles
	}
	used []InstID // the first in each slot
}

func (t *waits) add(p *program, q wait, cycles event.Cycles) {
	slot := &t.slots[int(q.inst)%len(t.slots)]
	if slot.wait != q {
		if slot.inst == 0 {
			t.used = append(t.used, q.inst)
		} else {
			p.site(p.byID[slot.inst]).Cycles[slot.cause] += slot.cycles
		}
		slot.wait, slot.cycles = q, 0
	}
	slot.cycles += cycles
}

func (t *waits) charge(p *program) {
	for _, inst := range t.used {
		slot := &t.slots[int(inst)%len(t.slots)]
		p.site(p.byID[slot.inst]).Cycles[slot.cause] += slot.cycles
		slot.wait = wait{}
	}
	t.used = t.used[:0]
}
