package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
)

// access is one trip to the cache, or two if it crosses a line. A reply is awaited with a timer if it is a hit,
// and otherwise with a signal.
type access struct {
	timers  [2]engine.Timer
	signals [2]engine.Signal
	sent    bool
	more    bool // the second part has yet to go
}

func (a *access) unsent() bool  { return !a.sent || a.more }
func (a *access) waiting() bool { return a.timers != [2]engine.Timer{} || a.missed() }
func (a *access) missed() bool  { return a.signals != [2]engine.Signal{} }

func (p *Pipeline) maySend() bool { return p.refused == 0 && int(p.accesses) < p.config.Accesses }

// send sends the next part of an access, and reports whether that was the last.
func (p *Pipeline) send(inst *engine.Inst, word engine.Word, a *access) bool {
	signal := p.freeSignal(firstDataSignal)
	q := engine.Access{Address: inst.PC, Word: word, Width: inst.Width, Signal: signal, Writes: inst.Writes()}
	answer, part := uint64(0), 0
	switch {
	case a.sent:
		answer, part = p.ask.rest.Ask(q), 1
	case q.Writes:
		answer = p.ask.write.Ask(q)
	default:
		answer = p.ask.read.Ask(q)
	}
	if !p.expect(a, part, inst, outcome(answer), signal) {
		return false
	}
	a.sent, a.more = true, outcome(answer)&crosses != 0
	return !a.more
}

// expect starts to wait for a reply, and reports false if the cache has refused instead.
func (p *Pipeline) expect(a *access, part int, inst *engine.Inst, answer outcome, signal engine.Signal) bool {
	if answer&missed != 0 {
		p.world.CountDataMiss(inst)
	}
	switch {
	case answer&refused != 0:
		p.refused = signal
		p.await(signal)
		return false
	case answer&pending != 0:
		a.signals[part] = signal
		p.await(signal)
	default:
		if a.timers[part] = p.caches.read; inst.Writes() {
			a.timers[part] = p.caches.write
		}
		if p.sentHit {
			a.timers[part]++ // the cache gives one reply at a clock edge, and the next just after it
		}
		p.sentHit = true
	}
	p.accesses++
	return true
}

func (p *Pipeline) receiveData(raised engine.Signals) {
	if p.refused != 0 && raised.Has(p.refused) {
		raised &^= 1 << p.refused
		p.refused, p.active = 0, true
	}
	// The second of two replies to one miss comes just after the edge, and so in the next cycle.
	onEdge := raised&dataSignals != 0 && !p.missReplied
	p.missReplied = onEdge && p.accesses > 1
	if p.accesses == 0 {
		return
	}
	if onEdge {
		p.delayHits()
	}
	for i := range p.inFlight {
		p.receiveReplies(&p.inFlight[i].access, raised)
	}
	for i := len(p.stores) - 1; i >= 0; i-- {
		a := &p.stores[i].access
		if p.receiveReplies(a, raised); !a.unsent() && !a.waiting() {
			p.stores = remove(p.stores, i)
		}
	}
}

// delayHits makes the hits that are due in this cycle give way to a miss's reply.
func (p *Pipeline) delayHits() {
	for i := range p.inFlight {
		p.inFlight[i].access.delayHits()
	}
	for i := range p.stores {
		p.stores[i].access.delayHits()
	}
}

func (a *access) delayHits() {
	for i := range a.timers {
		if a.timers[i] == 1 {
			a.timers[i]++
		}
	}
}

// receiveReplies relies on signal 0 never being raised.
func (p *Pipeline) receiveReplies(a *access, raised engine.Signals) {
	replies := bit(a.timers[0] == 1) + bit(a.timers[1] == 1)
	a.timers = [2]engine.Timer{max(a.timers[0]-1, 0), max(a.timers[1]-1, 0)}
	for i := 0; raised != 0 && i < len(a.signals); i++ {
		if raised.Has(a.signals[i]) {
			a.signals[i] = 0
			replies++
		}
	}
	p.accesses -= int8(replies)
	p.active = bit(p.active)|replies != 0
}
