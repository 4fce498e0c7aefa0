package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
)

// access is one trip to the cache, or two if it crosses a line.
type access struct {
	sent    bool
	more    bool // the second part has yet to go
	replies [2]reply
}

// reply is awaited with a timer if it is a hit, and otherwise with a signal.
type reply struct {
	timer  event.Cycles
	signal engine.Signal
}

func (a *access) unsent() bool  { return !a.sent || a.more }
func (a *access) waiting() bool { return a.replies != [2]reply{} }
func (a *access) missed() bool  { return a.replies[0].signal != 0 || a.replies[1].signal != 0 }

func (p *Pipeline) maySend() bool { return p.refused == 0 && p.accesses < p.config.Accesses }

// send sends the next part of an access, and reports whether that was the last.
func (p *Pipeline) send(inst *engine.Inst, word engine.Word, a *access) bool {
	signal := p.freeSignal(firstDataSignal)
	var outcome engine.Outcome
	more, part := false, 0
	if a.sent {
		outcome, part = p.world.AccessRest(inst, word, signal), 1
	} else {
		outcome, more = p.world.Access(inst, word, signal)
	}
	if !p.expect(&a.replies[part], inst, outcome, signal) {
		return false
	}
	a.sent, a.more = true, more
	return !more
}

// expect starts to wait for a reply, and reports false if the cache has refused instead.
func (p *Pipeline) expect(r *reply, inst *engine.Inst, outcome engine.Outcome, signal engine.Signal) bool {
	switch outcome {
	case engine.Refused:
		p.refused = signal
		p.await(signal)
		return false
	case engine.Pending:
		r.signal = signal
		p.await(signal)
	case engine.Hit:
		r.timer = p.world.L1D.ReadLatency()
		if inst.Writes() {
			r.timer = p.world.L1D.WriteLatency()
		}
		if p.sentHit {
			r.timer++ // the cache gives one reply at a clock edge, and the next just after it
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
	onEdge := raised&dataSignals != 0 && !p.heardMiss
	p.heardMiss = onEdge && p.accesses > 1
	if p.accesses == 0 {
		return
	}
	if onEdge {
		p.delayHits()
	}
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.stage != notStarted {
			p.receiveReplies(&o.access, raised)
		}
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
	for i := range a.replies {
		if a.replies[i].timer == 1 {
			a.replies[i].timer++
		}
	}
}

func (p *Pipeline) receiveReplies(a *access, raised engine.Signals) {
	for i := range a.replies {
		if r := &a.replies[i]; countDown(&r.timer) || r.signal != 0 && raised.Has(r.signal) {
			r.signal, p.active = 0, true
			p.accesses--
		}
	}
}
