// Package controller is CVA6's side of its caches: the addresses in the store queue, the write buffer, the miss
// unit and the port that they share with instruction fetch.
//
// All of this depends on addresses, so it stays out of the pipeline, whose states the engine remembers. It is
// exact to the cycle, yet it runs only when somebody needs to know: the pipeline's calls leave a record of what
// it did, and the cycles in between are worked out afterwards.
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
	Loaded  uint64 // so has the answer to a load that missed, or to an atomic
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
	writeBack bool // the data cache then takes the stores itself, and the write buffer stays empty

	cursor event.Cycles // the first cycle not yet worked out
	wake   event.Cycles // the earliest event that will move the cursor
	// Bit n of these is about the cycle cursor + n.
	tagsTaken uint64 // a load or a fill has the tags
	upperBank uint64 // the load reads the data bank of the odd words

	stores storeQueue
	buffer writeBuffer
	miss   loadMiss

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
		writeBack: config.WritePolicy == cache.WriteBack, wake: never,
	}
	c.miss.from = never
	c.miss.lineMask = ^uint64(config.Line - 1)
	c.buffer.init(min(config.WriteBuffers, MaxWriteBuffers), writes)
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
		c.queue.Schedule(c.clock.Time(now+1), event.CorePriority, c.core, c.tokens.Loaded)
	default:
		c.buffer.acknowledge(token-writeEvent, now)
	}
	if c.wantsRoom && !c.buffer.full() {
		c.wantsRoom = false
		c.core.Handle(at, c.tokens.Room)
	}
	if c.wantsDrained && c.drained(now) {
		c.wantsDrained = false
		c.core.Handle(at, c.tokens.Drained)
	}
	c.plan()
}

// plan schedules an event for just after the next cycle that cannot be left until later: one in which a request
// may have to enter the event queue, or whose outcome the core waits for.
func (c *Controller) plan() {
	b, next := &c.buffer, never
	watched := c.wantsRoom || c.wantsDrained || !c.l1d.Direct()
	if watched {
		next = b.nextRelease()
	}
	if c.wantsDrained {
		next--
	}
	if watched && b.sendable != 0 && b.flying < b.maxFlying {
		if c.maySendWrite() {
			next = c.cursor
		} else {
			next = min(next, c.miss.sentUntil)
		}
	}
	if next = max(min(next, c.missReady()), c.cursor) + 1; next < c.wake && next < never/2 {
		c.wake = next
		c.queue.Schedule(c.clock.Time(next), event.CorePriority, c, wakeEvent)
	}
}

// advance works out the cycles before the given one, and passes over those in which nothing can happen.
func (c *Controller) advance(to event.Cycles) {
	b := &c.buffer
	for c.cursor < to {
		next := c.cursor
		if b.unchecked == 0 && b.checks == [2]entrySet{} && (b.sendable == 0 || b.flying == b.maxFlying) {
			b.sender.wait(b.sendable)
			next = min(b.nextRelease(), c.miss.from, to)
		}
		if next > c.cursor {
			c.tagsTaken >>= uint64(next - c.cursor)
			c.upperBank >>= uint64(next - c.cursor)
			c.cursor = next
			continue
		}
		c.step()
	}
}

// step works out the cycle at the cursor. Every decision rests on the state in which the cycle began.
func (c *Controller) step() {
	b, now := &c.buffer, c.cursor
	release := b.nextRelease() <= now && c.mayRelease()
	b.check(c.tagsTaken&1 == 0)
	switch {
	case c.miss.from <= now: // a load that missed goes first, and holds back writes while it waits
		b.sender.wait(b.sendable)
		if c.missReady() <= now {
			c.sendMiss(now)
		}
	case b.sendable != 0:
		b.sender.wait(b.sendable)
		if c.maySendWrite() {
			c.sendWrite(now)
		}
	}
	if release {
		b.release()
	}
	c.cursor++
	c.tagsTaken >>= 1
	c.upperBank >>= 1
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
	c.request = cache.Request{Address: address, Size: 1}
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
	c.request = cache.Request{Address: address, Size: 1, Unkept: true, Reply: c.core, Token: c.tokens.Fetched}
	if at, outcome := c.l1i.Access(c.clock.Time(c.takePort(now, true)-1), &c.request); outcome == cache.Hit {
		c.queue.Schedule(at, event.CorePriority, c.core, c.tokens.Fetched)
	}
	c.plan()
}

// Keep puts the line that has just been fetched in the cache.
func (c *Controller) Keep(now event.Cycles) { c.l1i.Keep(c.clock.Time(now), c.fetching) }

// Atomic performs an atomic operation once the controller is Drained. Loaded follows.
// Behind a write-through cache it goes to the next level, and the cache loses the whole set.
func (c *Controller) Atomic(now event.Cycles, access isa.Access, width uint8, writes bool) {
	const toPort = 3 // cycles through the atomic buffer and the miss unit
	c.advance(now)
	if c.writeBack {
		c.startMiss(now, access, width, 0, writes)
		return
	}
	c.l1d.EmptySet(access.Address())
	at := c.clock.Time(c.takePort(now+toPort-1, false))
	c.request = cache.Request{Address: access.Address(), Size: isa.Bytes(width), Reply: c, Token: atomicEvent}
	if done, outcome := c.l1d.Bypass(at, &c.request); outcome == cache.Hit {
		c.queue.Schedule(done, event.CorePriority, c, atomicEvent)
	}
	if writes {
		c.request.Write, c.request.Reply = true, nil
		c.l1d.Bypass(at, &c.request)
	}
}

// Idle reports whether no store is left anywhere.
func (c *Controller) Idle(now event.Cycles) bool {
	c.advance(now)
	return c.stores.oldest == c.stores.next && c.buffer.used == 0 && c.storeMisses == 0
}
