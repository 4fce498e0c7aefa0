package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// memory is the state of the load-store queue that is not in the instructions themselves.
type memory struct {
	stores   []bufferedStore // oldest first
	accesses int             // that await the cache's reply
	refused  engine.Signal   // if the cache has refused an access, the signal on which it will invite another
	// barrier means that the fence issued last has neither been discarded nor left the store buffer.
	// As in gem5, no earlier one holds anything back.
	barrier   bool
	heardMiss bool // in the last cycle
	sentHit   bool // in this cycle
}

// stage is how far a load, store or atomic has come.
type stage uint8

const (
	notStarted   stage = iota
	requested          // only one instruction at a time is here
	transferring       // sent to the cache or, for a store, ready for the store buffer
)

// bufferedStore is a committed store, which keeps its place until the cache replies, or a fence behind stores.
type bufferedStore struct {
	inst   *engine.Inst
	word   engine.Word
	access access
}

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

// mustPrecede returns how many instructions must leave before inst may go to memory: all up to its
// sources' producers and the last fence.
func (p *Pipeline) mustPrecede(inst *engine.Inst) int {
	last := p.lastFence()
	for _, r := range inst.Sources {
		last = max(last, p.producer(r))
	}
	return last + 1
}

// nextForMemory returns the instruction at the end of the address unit, if it may enter the queue.
func (p *Pipeline) nextForMemory() *operation {
	if !p.units[addressUnit].frozen {
		return nil
	}
	for i := range p.inFlight {
		switch o := &p.inFlight[i]; {
		case o.stage == requested:
			return nil
		case o.unit != addressUnit:
		case o.path != abandoned && o.after == 0:
			return o
		default:
			return nil
		}
	}
	return nil
}

// request puts an instruction in the queue. Translation is free, so it may go on in the same cycle.
func (p *Pipeline) request(o *operation) {
	p.leaveUnit(o)
	o.stage, p.active = requested, true
	p.transfer(o)
}

// answered reports whether the oldest instruction is in the queue and may leave it.
func (p *Pipeline) answered(o *operation) bool {
	if o.stage != transferring || o.access.waiting() {
		return false
	}
	// A store needs room in the buffer even to be discarded, unless it was known to be unwanted before it got here.
	return o.inst.Class != isa.Store || o.access.sent || len(p.stores) < p.config.StoreBuffer
}

// survey returns the requested instruction, if any, and counts those that are transferring.
func (p *Pipeline) survey() (request *operation, transfers, writes int) {
	for i := range p.inFlight {
		switch o := &p.inFlight[i]; o.stage {
		case requested:
			request = o
		case transferring:
			transfers++
			if o.inst.Writes() {
				writes++
			}
		}
	}
	return request, transfers, writes
}

func (p *Pipeline) stepMemory() {
	if request, _, _ := p.survey(); request != nil {
		p.transfer(request)
	}
	p.drainStores()
}

// transfer moves the requested instruction on, if nothing is in its way.
func (p *Pipeline) transfer(o *operation) {
	_, transfers, writes := p.survey()
	switch {
	case p.refused != 0 || transfers == p.config.Transfers:
	case o.path == abandoned:
		o.stage, o.access.sent = transferring, true
	case o.inst.Class == isa.Store:
		o.stage = transferring
	case o.path == wrongPath:
		if o.inst.Class == isa.Load && p.transferStray(o, writes) {
			o.stage = transferring
		}
	case writes > 0 || o.inst.Class == isa.Atomic && !p.atomicMayStart(o):
	default:
		coverage := engine.Disjoint
		if !o.disjoint {
			coverage = p.coverage(o)
			o.disjoint = coverage == engine.Disjoint
		}
		if coverage == engine.Covered && o.inst.Class == isa.Load ||
			coverage == engine.Disjoint && p.maySend() && p.send(o.inst, o.word, &o.access) {
			o.stage = transferring
		}
	}
}

func (p *Pipeline) atomicMayStart(o *operation) bool {
	return o == &p.inFlight[0] && (o.inst.Flags&isa.Conditional == 0 || len(p.stores) == 0)
}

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

func (p *Pipeline) memoryHasWork() bool {
	if !p.maySend() {
		return false
	}
	request, transfers, _ := p.survey()
	return request != nil && transfers < p.config.Transfers || p.storesUnsent()
}

// memoryIdle reports whether every older load and store is done.
func (p *Pipeline) memoryIdle() bool {
	for i := range p.inFlight {
		if unitOf(p.inFlight[i].inst) == addressUnit {
			return false
		}
	}
	return len(p.stores) == 0
}
