package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// memory is the state of the load-store queue that is not in the instructions themselves.
type memory struct {
	accesses int8          // that await the cache's reply
	refused  engine.Signal // if the cache has refused an access, the signal on which it will invite another
	// barrier means that the fence issued last has neither been discarded nor left the store buffer.
	// As in gem5, no earlier one holds anything back.
	barrier     bool
	missReplied bool // in the last cycle
	sentHit     bool // in this cycle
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
		if o.inst.Class == isa.Load && p.transferWrongPath(o, writes) {
			o.stage = transferring
		}
	case writes > 0 || o.inst.Class == isa.Atomic && !p.atomicMayStart(o):
	default:
		c := disjoint
		if !o.disjoint {
			c = p.coverage(o)
			o.disjoint = c == disjoint
		}
		if c == covered && o.inst.Class == isa.Load ||
			c == disjoint && p.maySend() && p.send(o.inst, o.word, &o.access) {
			o.stage = transferring
		}
	}
}

func (p *Pipeline) atomicMayStart(o *operation) bool {
	return o == &p.inFlight[0] && (o.inst.Flags&isa.Conditional == 0 || len(p.stores) == 0)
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
