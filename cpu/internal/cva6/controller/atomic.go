package controller

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

type atomicState uint8

const (
	noAtomic       atomicState = iota
	atomicAsking               // the miss unit has yet to see it
	atomicDraining             // writes go on, until the buffer is empty and no miss is out
	atomicSending
)

// atomic is the one atomic operation. It has the miss unit to itself, so a younger load's miss waits for it.
type atomic struct {
	state   atomicState
	flags   isa.Flags
	width   uint8
	address uint64
	from    event.Cycles // when it enters its state
	until   event.Cycles // no miss goes before this cycle
}

// Atomic performs an atomic operation, once the store queue is empty. Behind a write-through cache it waits for
// the write buffer and goes to the next level; the cache loses the whole set, and Tokens.Atomic follows.
// A write-back cache must be Drained, and treats it as a load that missed.
func (c *Controller) Atomic(now event.Cycles, access isa.Access, width uint8, flags isa.Flags) {
	if c.writeBack {
		c.startMiss(now, access, width, 0, flags&isa.LoadReserved == 0)
		return
	}
	c.advance(now + 1)
	c.atomic = atomic{state: atomicAsking, flags: flags, width: width, address: access.Address(), from: now + 1, until: never}
	c.next = now + 1
	c.plan(now)
}

// atomicReady returns the first cycle in which the atomic could leave its state, as far as is known.
func (c *Controller) atomicReady() event.Cycles {
	switch {
	case c.atomic.state != atomicDraining:
		return c.atomic.from
	case c.buffer.used != 0:
		return never
	default:
		return max(c.atomic.from, c.miss.sentUntil)
	}
}

// stepAtomic is the miss unit's cycle while there is an atomic.
func (c *Controller) stepAtomic(now event.Cycles) {
	a, b := &c.atomic, &c.buffer
	switch {
	case now < c.atomicReady():
		if b.sendable != 0 && b.flying < b.maxFlying {
			c.sendWrite(now)
		}
	case a.state == atomicSending:
		c.sendAtomic(now)
	case a.state == atomicDraining:
		a.state, a.from = atomicSending, now+2 // by way of the idle state
	case b.used == 0 && c.miss.sentUntil <= now:
		a.state, a.from = atomicSending, now+1
	default:
		a.state, a.from = atomicDraining, now+1
	}
}

func (c *Controller) sendAtomic(now event.Cycles) {
	a := &c.atomic
	a.state = noAtomic
	c.l1d.EmptySet(a.address)
	at := c.clock.Time(c.takePort(now, false))
	c.describe(a.address, a.width, 0, c, atomicEvent).Write = a.flags&isa.Conditional != 0
	if done, outcome := c.l1d.Bypass(at, &c.request); outcome == cache.Hit {
		c.queue.Schedule(done, event.CorePriority, c, atomicEvent)
	}
	if a.flags&(isa.LoadReserved|isa.Conditional) == 0 { // it both reads and writes
		c.request.Write, c.request.Reply = true, nil
		c.l1d.Bypass(at, &c.request)
	}
}

// atomicAnswered lets misses go again, after a cycle in a register and one in which the miss unit goes idle.
func (c *Controller) atomicAnswered(now event.Cycles) {
	c.atomic.until = now + 2
	c.core.Handle(c.clock.Time(now), c.tokens.Atomic)
}
