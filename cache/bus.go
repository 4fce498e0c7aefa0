package cache

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

type packetKind uint8

const (
	read      packetKind = iota
	store                // done when it is answered
	writeback            // done when it is accepted
)

// origin is the instruction and the byte for whose sake a line is asked for. Only prefetchers care.
type origin struct{ pc, address uint64 }

// A packet is a request on its way down a bus.
type packet struct {
	ready   event.Picoseconds
	address uint64
	size    isa.Bytes
	origin  origin
	token   uint64
	from    *station
	kind    packetKind
}

// A bus carries requests from its stations, one at a time, to a cache or to memory.
type bus struct {
	queue  *event.Queue
	clock  event.Clock
	cache  *Cache // or else
	memory dram.Memory
	// takesEarly means that the far end can be given a read ahead of the event queue.
	takesEarly bool
	alone      loneReader // the memory, if it has that shortcut

	requestTime, responseTime event.Picoseconds
	headerTime                event.Picoseconds // zero for plain wires, which are never busy
	width                     isa.Bytes
	lastSize                  isa.Bytes // nearly every packet is a line, so this spares a division
	lastTransfer              event.Picoseconds

	waiting []packet // in order of arrival
	free    event.Picoseconds
	wake    event.Picoseconds // the earliest event that will look at the waiting packets
	refused bool              // nothing moves until the far end has room
	request dram.Request
}

// The bus's events.
const (
	wakeToken uint64 = iota
	roomToken
)

func newBus(config *BusConfig, queue *event.Queue, clock event.Clock) *bus {
	b := &bus{queue: queue, clock: clock, wake: event.Never}
	if config != nil {
		b.requestTime, b.responseTime = clock.Time(config.RequestLatency), clock.Time(config.ResponseLatency)
		b.headerTime, b.width = clock.Period, config.Width
	}
	return b
}

// transferTime returns how long size bytes of data hold the bus.
func (b *bus) transferTime(size isa.Bytes) event.Picoseconds {
	if size != b.lastSize && b.width != 0 {
		b.lastSize, b.lastTransfer = size, b.clock.Time(event.Cycles((size+b.width-1)/b.width))
	}
	return b.lastTransfer
}

// direct reports whether the bus is plain wires to a memory that needs no events.
func (b *bus) direct() bool { return b.cache == nil && b.headerTime == 0 && b.memory.Immediate() }

// send puts a packet on the bus, to go from the given time.
func (s *station) send(ready event.Picoseconds, kind packetKind, address uint64, size isa.Bytes, from origin, token uint64) {
	b := s.bus
	n := len(b.waiting)
	p := grow(&b.waiting)
	p.ready, p.kind, p.address, p.size, p.origin, p.token, p.from = ready, kind, address, size, from, token, s
	at := max(ready, b.free)
	// If nothing can happen before a read's turn comes, it may as well go now and save an event.
	early := kind == read && n == 0 && b.takesEarly && at < b.queue.Next()
	if early && b.deliver(at, p) {
		b.waiting = b.waiting[:0]
	} else {
		b.wakeAt(at)
	}
}

// grow lengthens a slice, and returns the new element for its caller to fill in. Unlike append it neither clears
// nor copies one.
func grow[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = slices.Grow(*s, 1)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

func (b *bus) wakeAt(at event.Picoseconds) {
	if at < b.wake && !b.refused {
		b.wake = at
		b.queue.Schedule(at, event.CachePriority, b, wakeToken)
	}
}

// Handle sends the packets whose turn has come.
func (b *bus) Handle(now event.Picoseconds, token uint64) {
	switch {
	case token == roomToken:
		b.refused = false
	case now == b.wake:
		if b.wake = event.Never; b.alone != nil && b.readAlone(now) {
			return
		}
	default:
		return // an earlier event took this one's place
	}
	for !b.refused && b.free <= now {
		i := b.choose(now)
		if i < 0 || !b.deliver(now, &b.waiting[i]) {
			break
		}
		last := len(b.waiting) - 1
		if i < last {
			copy(b.waiting[i:], b.waiting[i+1:])
		}
		if b.waiting = b.waiting[:last]; last == 0 {
			return
		}
	}
	next := event.Never
	for i := range b.waiting {
		next = min(next, b.waiting[i].ready)
	}
	b.wakeAt(max(next, b.free))
}

// choose returns the packet to send now, or -1. Reads go before writes, except before one of their own bytes.
func (b *bus) choose(now event.Picoseconds) int {
	firstWrite := -1
	for i := range b.waiting {
		p := &b.waiting[i]
		switch {
		case p.ready > now:
		case p.kind == read:
			for j := range i {
				if w := &b.waiting[j]; w.kind != read && w.overlaps(p) {
					return j
				}
			}
			return i
		case firstWrite < 0:
			firstWrite = i
		}
	}
	return firstWrite
}

func (p *packet) overlaps(other *packet) bool {
	return p.address < other.address+uint64(other.size) && other.address < p.address+uint64(p.size)
}

// deliver hands p to the far end and reports whether it was taken. As in gem5, the packet gets there at once,
// and the bus's latency is paid on the way to the answer.
func (b *bus) deliver(at event.Picoseconds, p *packet) bool {
	edge := b.clock.Edge(at)
	var transfer event.Picoseconds
	if p.kind != read {
		transfer = b.transferTime(p.size)
	}
	var t target
	t.address, t.size, t.since, t.from, t.token, t.write = p.address, p.size, at, p.from, p.token, p.kind != read
	var done event.Picoseconds
	var answered bool
	switch {
	case b.cache == nil:
		r := &b.request
		r.Address, r.Size, r.Write, r.BusDelay = p.address, p.size, t.write, edge-at+b.requestTime+transfer
		r.Reply, r.Token = (*memoryHandler)(p.from), p.token<<sizeBits|uint64(p.size)
		var outcome dram.Outcome
		done, outcome = b.memory.Send(at, r)
		answered, b.refused = outcome == dram.Answered, outcome == dram.Refused
	case p.kind == writeback:
		b.refused = !b.cache.absorb(edge+b.requestTime, transfer, p)
	default:
		var outcome Outcome
		done, outcome = b.cache.access(edge+b.requestTime, b.cache.find(b.cache.block(p.address)), &t, p.origin)
		answered, b.refused = outcome == Hit, outcome == Refused
	}
	if b.refused {
		b.occupy(edge, 0)
		if b.cache != nil {
			b.cache.AwaitRoom(b, roomToken)
		} else {
			b.memory.AwaitRoom(b, roomToken)
		}
		return false
	}
	b.occupy(edge, transfer)
	if p.kind == writeback {
		p.from.owner.arrived(at, p.token, writeback, false)
	} else if answered {
		p.from.respond(done, &t)
	}
	return true
}

func (b *bus) occupy(edge, transfer event.Picoseconds) {
	if b.headerTime > 0 {
		b.free = edge + b.headerTime + transfer
	}
}
