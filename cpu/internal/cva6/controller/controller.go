// Package controller is CVA6's side of its caches: the addresses in the store queue, the write buffer, the miss
// unit and the port that they share with instruction fetch.
//
// All of this depends on addresses, so it stays out of the pipeline, whose states the engine remembers. It runs
// only when somebody needs to know: the pipeline's calls leave a record of what it did, and the cycles in which
// something happened are worked out afterwards.
package controller

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

const never = event.Cycles(event.Never) / 2 // so that it can be added to

// Tokens are what the controller has the core handle.
type Tokens struct {
	Fetched uint64 // the line that fetch missed has come
	Loaded  uint64 // so has the answer to a load that missed
	Atomic  uint64 // or to an atomic, behind a write-through cache
	Room    uint64 // a store that was refused is worth offering again
	Drained uint64 // the stores that Drained found are done
}

// Controller serves one core. Within a cycle, calls come in the order Load, Store, Miss, Drained.
// The event queue must have run up to the cycle given.
type Controller struct {
	l1i, l1d  *cache.Cache
	queue     *event.Queue
	clock     event.Clock
	core      event.Handler
	tokens    Tokens
	direct    bool // writes are answered without events, so they can be sent late
	writeBack bool // the data cache then takes the stores itself, and the write buffer stays empty

	next event.Cycles // the first cycle not yet worked out in which something may happen
	wake event.Cycles // the earliest event that will work it out

	miss   loadMiss
	atomic atomic
	buffer writeBuffer
	stores storeQueue
	// reads holds, for each recent cycle in which a load started, twice that cycle plus the load's data bank.
	reads [256]event.Cycles

	roundTrip struct { // of the last write that was answered at once, to spare a division
		time   event.Picoseconds
		cycles event.Cycles
	}
	portFree      event.Cycles // when the port to memory can take another request
	fetchWentLast bool         // and so wins a tie
	fetching      uint64
	storeMisses   int // of a write-back cache
	wantsRoom     bool
	wantsDrained  bool
	request       cache.Request
}

// The controller's events. A write's answer carries its place in the ring of flights above these.
const (
	wakeEvent uint64 = iota
	loadEvent
	loadRoomEvent
	storeEvent
	atomicEvent
	writeEvent
)

// New returns an idle controller that keeps at most so many writes in flight.
func New(l1i, l1d *cache.Cache, queue *event.Queue, clock event.Clock, writes int, core event.Handler, tokens Tokens) *Controller {
	config := l1d.Config()
	c := &Controller{
		l1i: l1i, l1d: l1d, queue: queue, clock: clock, core: core, tokens: tokens,
		writeBack: config.WritePolicy == cache.WriteBack, next: never, wake: never,
	}
	c.direct = l1d.Direct() && !c.writeBack
	c.miss.from = never
	c.miss.lineMask = ^uint64(config.Line - 1)
	c.buffer.init(config.WriteBuffers, writes)
	return c
}

// Handle takes the controller's own events, and the answers of the caches.
func (c *Controller) Handle(at event.Picoseconds, token uint64) {
	now := c.clock.Cycle(at)
	c.advance(now)
	switch token {
	case wakeEvent:
		if now == c.wake {
			c.wake = never
		}
	case loadEvent:
		c.loadAnswered(now)
	case loadRoomEvent:
		c.miss.from = now
	case storeEvent:
		c.storeMisses--
	case atomicEvent:
		c.atomicAnswered(now)
	default:
		c.buffer.acknowledge(token-writeEvent, now)
	}
	c.next = c.firstFrom(now)
	if c.wantsRoom {
		c.awaitRoom(now)
	}
	if c.wantsDrained && c.drained(now) {
		c.wantsDrained = false
		c.core.Handle(at, c.tokens.Drained)
	}
	c.plan(now)
}

// plan schedules an event for just after the next cycle that cannot be left until later: one in which a request
// may have to enter the event queue, or whose outcome the core waits for.
func (c *Controller) plan(now event.Cycles) {
	var at event.Cycles
	switch {
	case c.wantsDrained:
		at = max(c.next, now+1) // it can tell a cycle ahead
	case c.direct && c.atomic.state == noAtomic:
		at = max(c.missReady(), now) + 1
	default:
		at = c.next + 1
	}
	if at < min(c.wake, never/2) {
		c.wake = at
		c.queue.Schedule(c.clock.Time(at), event.CorePriority, c, wakeEvent)
	}
}

// firstFrom returns the first cycle from now on in which something may happen.
func (c *Controller) firstFrom(now event.Cycles) event.Cycles {
	if b := &c.buffer; b.sendable == 0 || b.flying == b.maxFlying {
		if c.atomic.state != noAtomic {
			return max(now, min(b.nextRelease, c.atomicReady()))
		}
		return max(now, min(b.nextRelease, max(c.miss.from, c.atomic.until)))
	}
	return now
}

// advance works out the cycles before the given one.
func (c *Controller) advance(to event.Cycles) {
	for c.next < to {
		c.step()
	}
}

// step works out the next cycle. Every decision rests on the state in which the cycle began.
func (c *Controller) step() {
	b, now := &c.buffer, c.next
	release := b.nextRelease <= now && c.mayRelease(now)
	b.lock()
	switch {
	case c.atomic.state != noAtomic:
		c.stepAtomic(now)
	case c.miss.from <= now: // a load that missed goes first, and holds back writes while it waits
		if c.missReady() <= now {
			c.sendMiss(now)
		}
	case b.sendable != 0 && b.flying < b.maxFlying:
		c.sendWrite(now)
	}
	if release {
		b.release()
	}
	c.next = c.firstFrom(now + 1)
}

// describe fills in the request for a read.
func (c *Controller) describe(address uint64, size uint8, pc uint64, reply event.Handler, token uint64) *cache.Request {
	r := &c.request
	r.Address, r.Size, r.PC, r.Reply, r.Token = address, isa.Bytes(size), pc, reply, token
	r.Write, r.Unkept = false, false
	return r
}

// takePort returns the cycle in which a request made in this one reaches the next level.
func (c *Controller) takePort(now event.Cycles, fetch bool) event.Cycles {
	at := max(now+1, c.portFree)
	c.portFree, c.fetchWentLast = at+1, fetch
	return at
}

// Holds looks up a line of instructions. It counts only a hit, since fetch may not go on to ask for the line.
func (c *Controller) Holds(now event.Cycles, address uint64) bool {
	if !c.l1i.Holds(address) {
		return false
	}
	c.describe(address, 1, 0, nil, 0)
	c.l1i.Access(c.clock.Time(now), &c.request)
	return true
}

// Miss asks for a line of instructions. Fetched follows, and the line is thrown away unless Keep does too.
func (c *Controller) Miss(now event.Cycles, address uint64) {
	if c.fetchWentLast {
		c.advance(now)
	} else {
		c.advance(now + 1)
	}
	c.fetching = address
	start := c.clock.Time(c.takePort(now, true) - 1)
	done, known := c.l1i.Fetch(start, address, false)
	if !known {
		c.describe(address, 1, 0, c.core, c.tokens.Fetched).Unkept = true
		var outcome cache.Outcome
		done, outcome = c.l1i.Access(start, &c.request)
		known = outcome == cache.Hit // a prefetch has brought it meanwhile
	}
	if known {
		c.queue.Schedule(done, event.CorePriority, c.core, c.tokens.Fetched)
	}
	if !c.direct {
		c.plan(now)
	}
}

// Keep puts the line that has just been fetched in the cache.
func (c *Controller) Keep(now event.Cycles) { c.l1i.Keep(c.clock.Time(now), c.fetching) }

// EmptyL1I drops every line of instructions, a set a cycle. Fetched follows.
func (c *Controller) EmptyL1I(now event.Cycles) {
	config := c.l1i.Config()
	sets := event.Cycles(config.Size/config.Line) / event.Cycles(config.Ways)
	for set := range uint64(sets) {
		c.l1i.EmptySet(set * uint64(config.Line))
	}
	c.queue.Schedule(c.clock.Time(now+sets), event.CorePriority, c.core, c.tokens.Fetched)
}

// Idle reports whether no store is left anywhere.
func (c *Controller) Idle(now event.Cycles) bool {
	c.advance(now)
	return c.stores.oldest == c.stores.next && c.buffer.used == 0 && c.storeMisses == 0
}
