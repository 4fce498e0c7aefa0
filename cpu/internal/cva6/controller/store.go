package controller

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

const (
	wordSize  = 8
	places    = 1 << isa.PageBits / wordSize
	maxStores = 64 // more than any pipeline queues
)

// place returns the place of a word within its page.
func place(address uint64) uint64 { return address / wordSize % places }

// storeQueue holds the stores that have their addresses and have not reached the cache, committed or not.
// It forwards nothing, and compares only places.
type storeQueue struct {
	oldest, next int64 // numbers of stores
	done         uint8 // bytes of the oldest that have left, if it crosses into a second word
	stores       [maxStores]struct {
		access isa.Access
		pc     uint64
		width  uint8
	}
	youngest [places]int64 // the number after that of the last store to each place
}

// Queue takes in a store's address.
func (c *Controller) Queue(access isa.Access, width uint8, pc uint64) {
	q := &c.stores
	s := &q.stores[uint64(q.next)%maxStores]
	s.access, s.width, s.pc = access, width, pc
	q.next++
	q.youngest[place(uint64(access))] = q.next
}

// Unqueue drops the youngest n stores, which have not committed.
func (c *Controller) Unqueue(n int64) {
	q := &c.stores
	placeOf := func(i int64) uint64 { return place(uint64(q.stores[uint64(i)%maxStores].access)) }
	for range n {
		q.next--
		q.youngest[placeOf(q.next)] = 0
	}
	for i := q.oldest; i < q.next; i++ {
		q.youngest[placeOf(i)] = i + 1
	}
}

// Wait is the cycles after which a store is worth offering again.
type Wait int

// The waits that are not a number of cycles. A short wait is cheaper to count than to signal the end of.
const (
	Taken     Wait = 0
	UntilRoom Wait = 24 // Room follows
)

// Store offers the oldest queued store to the cache.
func (c *Controller) Store(now event.Cycles) Wait {
	q, b := &c.stores, &c.buffer
	s := &q.stores[uint64(q.oldest)%maxStores]
	address, size := s.access.Address(), s.width
	if uint8(address%wordSize)+size > wordSize {
		address = s.access.At(uint64(q.done))
		size = min(s.width-q.done, wordSize-uint8(address%wordSize))
	}
	if c.writeBack {
		if !c.storeInCache(now, address, size, s.pc) {
			return UntilRoom
		}
	} else {
		c.advance(now)
		entry, ok := b.find(address &^ (wordSize - 1))
		if !ok {
			if wait := c.roomAt(now) - now; wait < event.Cycles(UntilRoom) {
				return Wait(wait)
			}
			c.awaitRoom(now)
			return UntilRoom
		}
		if c.next == now {
			c.step()
		} else {
			b.lock()
		}
		b.merge(now, entry, address, size)
		if c.next = c.firstFrom(now + 1); !c.direct {
			c.plan(now)
		}
	}
	if q.done += size; q.done < s.width {
		return 1
	}
	q.oldest++
	q.done = 0
	return Taken
}

// roomAt returns the first cycle in which a full write buffer could have an entry free.
func (c *Controller) roomAt(now event.Cycles) event.Cycles {
	if c.buffer.flying > 0 {
		now = max(now, c.buffer.nextRelease)
	}
	return now + 1
}

// awaitRoom has Room come at roomAt, as soon as that is known.
func (c *Controller) awaitRoom(now event.Cycles) {
	at := c.roomAt(now)
	if c.wantsRoom = at > never; !c.wantsRoom {
		c.queue.Schedule(c.clock.Time(at), event.CorePriority, c.core, c.tokens.Room)
	}
}

func (c *Controller) storeInCache(now event.Cycles, address uint64, size uint8, pc uint64) bool {
	if c.l1d.WriteHit(address, uint64(size)) {
		return true
	}
	c.describe(address, size, pc, c, storeEvent).Write = true
	switch _, outcome := c.l1d.Access(c.clock.Time(now), &c.request); outcome {
	case cache.Refused:
		c.l1d.AwaitRoom(c.core, c.tokens.Room)
		return false
	case cache.Pending:
		c.storeMisses++
	}
	return true
}

// Drained reports whether every store that has left the queue will be done by the end of this cycle.
// If not, Tokens.Drained follows.
func (c *Controller) Drained(now event.Cycles) bool {
	c.advance(now)
	c.wantsDrained = !c.drained(now)
	c.plan(now)
	return !c.wantsDrained
}

func (c *Controller) drained(now event.Cycles) bool {
	b := &c.buffer
	if b.flying == 1 && b.sendable == 0 && b.nextRelease <= now {
		return b.entry(b.flight(0).entry).dirty == 0
	}
	return b.used == 0 && c.storeMisses == 0
}

// sendWrite sends the write whose turn it is, unless it is to the line of a miss.
func (c *Controller) sendWrite(now event.Cycles) {
	b := &c.buffer
	index := b.choose()
	if now < c.miss.sentUntil && b.entry(index).address&c.miss.lineMask == c.miss.line {
		return
	}
	address, size, flight := b.send(index)
	at := c.takePort(now, false)
	if !c.direct {
		c.describe(address, size, 0, c, writeEvent+flight).Write = true
		if done, outcome := c.l1d.Bypass(c.clock.Time(at), &c.request); outcome == cache.Hit { // in a scratchpad
			c.queue.Schedule(done, event.CorePriority, c, writeEvent+flight)
		}
		return
	}
	trip := &c.roundTrip
	if time := c.l1d.WriteDirectly(c.clock.Time(at), address, isa.Bytes(size)) - c.clock.Time(at); time != trip.time {
		trip.time, trip.cycles = time, c.clock.Cycle(time)
	}
	b.acknowledge(flight, at+trip.cycles)
	if now < c.miss.sentUntil && c.miss.sentUntil != never {
		b.yieldToRead(c.miss.sentUntil - 1)
	}
}

// mayRelease reports whether the oldest write, which has been answered, can finish in this cycle.
// If its line is cached it must update it, in a bank that no load is reading and no fill is writing.
func (c *Controller) mayRelease(now event.Cycles) bool {
	e := c.buffer.entry(c.buffer.flight(0).entry)
	if !c.lookedUp(now, e) {
		return false
	}
	return !c.reading(now, e.address) && now+1 != c.miss.sentUntil || e.sending&^e.dirty == 0 || !c.l1d.Holds(e.address)
}

// lookedUp reports whether an entry knows if its line is cached. It must ask again after each store, and can only
// in a cycle in which no load has the tags.
func (c *Controller) lookedUp(now event.Cycles, e *entry) bool {
	for at := now - lookUpDelay; at > e.merged; at-- {
		if c.reads[uint8(at)]>>1 != at && c.reads[uint8(at-1)]>>1 != at-1 {
			return true
		}
	}
	return false
}
