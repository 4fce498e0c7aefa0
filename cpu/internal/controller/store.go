package controller

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// MaxStores is the most stores that can be queued.
const MaxStores = 64

const wordSize = 8

// storeQueue holds the stores that have their addresses and have not reached the cache, committed or not.
type storeQueue struct {
	oldest, next uint8 // indices that wrap
	done         uint8 // bytes of the oldest that have left, if it crosses into a second word
	widths       [MaxStores]uint8
	accesses     [MaxStores]isa.Access
	pcs          [MaxStores]uint64
}

// Queue takes in a store's address.
func (c *Controller) Queue(access isa.Access, width uint8, pc uint64) {
	q := &c.stores
	q.accesses[q.next%MaxStores], q.widths[q.next%MaxStores], q.pcs[q.next%MaxStores] = access, width, pc
	q.next++
}

// Conflicts returns how many stores must leave the queue before a load from address. The queue forwards
// nothing, and compares only the words' places within their pages.
func (c *Controller) Conflicts(address uint64) Verdict {
	const compared = 1<<isa.PageBits - wordSize
	q := &c.stores
	for i := q.next; i != q.oldest; i-- {
		if (uint64(q.accesses[(i-1)%MaxStores])^address)&compared == 0 {
			return Verdict(i - q.oldest)
		}
	}
	return 0
}

// Store offers the oldest queued store to the cache, and reports whether it has left. If not, Room follows.
func (c *Controller) Store(now event.Cycles) bool {
	q := &c.stores
	i := q.oldest % MaxStores
	address := q.accesses[i].At(uint64(q.done))
	size := min(q.widths[i]-q.done, wordSize-uint8(address%wordSize))
	if c.writeBack {
		if !c.storeInCache(now, address, size, q.pcs[i]) {
			return false
		}
	} else if !c.storeInBuffer(now, address, size) {
		return false
	}
	if q.done += size; q.done < q.widths[i] {
		c.queue.Schedule(c.clock.Time(now+1), event.CorePriority, c.core, c.tokens.Room)
		return false
	}
	q.oldest++
	q.done = 0
	return true
}

func (c *Controller) storeInBuffer(now event.Cycles, address uint64, size uint8) bool {
	c.advance(now)
	entry, ok := c.buffer.place(address &^ (wordSize - 1))
	if !ok {
		c.wantsRoom = true
		c.plan()
		return false
	}
	c.advance(now + 1)
	c.buffer.merge(entry, address&^(wordSize-1), uint8(1<<size-1)<<(address%wordSize))
	if !c.l1d.Direct() {
		c.plan()
	}
	return true
}

func (c *Controller) storeInCache(now event.Cycles, address uint64, size uint8, pc uint64) bool {
	if c.l1d.WriteHit(address, uint64(size)) {
		return true
	}
	c.request = cache.Request{Address: address, Size: isa.Bytes(size), Write: true, PC: pc, Reply: c, Token: storeEvent}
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
	c.plan()
	return !c.wantsDrained
}

func (c *Controller) drained(now event.Cycles) bool {
	b := &c.buffer
	if b.flying == 1 && b.sendable|b.unchecked == 0 && b.nextRelease() <= now && c.cursor <= now {
		return b.entries[b.flight(0).entry].dirty == 0
	}
	return b.used == 0 && c.storeMisses == 0
}

// maySendWrite reports whether there is a free flight, and the chosen write is not to the line of a miss.
func (c *Controller) maySendWrite() bool {
	b := &c.buffer
	return b.flying < b.maxFlying &&
		(c.cursor >= c.miss.sentUntil || b.entries[b.sender.peek(b.sendable)].address&c.miss.lineMask != c.miss.line())
}

func (c *Controller) sendWrite(now event.Cycles) {
	b, r := &c.buffer, &c.request
	place := b.send(r)
	r.Write, r.Reply, r.Token = true, c, writeEvent+place
	at := c.takePort(now, false)
	if done, outcome := c.l1d.Bypass(c.clock.Time(at), r); outcome == cache.Hit {
		b.acknowledge(place, c.clock.Cycle(done))
	}
}

// mayRelease reports whether the oldest write, which has been answered, can finish in the cycle at the cursor.
// It must know whether its line is cached, and if so update it, in a bank that no load is reading.
func (c *Controller) mayRelease() bool {
	b := &c.buffer
	index := b.flight(0).entry
	e := &b.entries[index]
	if b.unchecked.has(index) {
		return false
	}
	bankTaken := c.tagsTaken&1 != 0 && (c.upperBank^e.address>>3)&1 == 0 || c.cursor+1 == c.miss.sentUntil
	return !bankTaken || e.sending&^e.dirty == 0 || !c.l1d.Holds(e.address)
}
