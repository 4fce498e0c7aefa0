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

// waits holds the cycles of recent waits. In a big program an instruction's account is seldom in the host's cache,
// and the host can wait for many of them at once.
type waits struct {
	recent [256]struct {
		wait
		cycles event.Cycles
	}
	n int
}

func (t *waits) add(p *program, q wait, cycles event.Cycles) {
	t.recent[t.n].wait, t.recent[t.n].cycles = q, cycles
	if t.n++; t.n == len(t.recent) {
		t.charge(p)
	}
}

func (t *waits) charge(p *program) {
	for _, w := range t.recent[:t.n] {
		p.site(p.byID[w.inst]).Cycles[w.cause] += w.cycles
	}
	t.n = 0
}
