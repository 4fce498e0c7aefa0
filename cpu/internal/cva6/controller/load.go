package controller

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Verdict is what became of a load. A positive one is the number of queued stores that must leave before it.
type Verdict int

// The verdicts of a load that no store holds back.
const (
	Hit    Verdict = -iota
	Missed         // Loaded follows
	Slow           // likewise, though its first line is there
)

// loadMiss is the one load that is not a plain hit.
type loadMiss struct {
	from      event.Cycles // when it starts to ask for the port; never if it is not asking
	sentUntil event.Cycles // once sent, it holds back writes to its line until this cycle
	access    isa.Access
	width     uint64
	done      uint64 // bytes, if it crosses into a second line
	line      uint64 // that it asks for
	pc        uint64
	writes    bool
	lineMask  uint64
}

// skip has the miss ask for the line that is so many bytes into its access.
func (m *loadMiss) skip(done uint64) { m.done, m.line = done, m.access.At(done)&m.lineMask }

func (m *loadMiss) inFirstLine() uint64 { return -(m.access.Address() | m.lineMask) }

// crosses reports whether a second line is still to be asked for.
func (m *loadMiss) crosses() bool { return m.done == 0 && m.inFirstLine() < m.width }

// Conflicts returns how many stores must leave the queue before a load from address.
func (c *Controller) Conflicts(address uint64) Verdict {
	return Verdict(max(c.stores.youngest[place(address)]-c.stores.oldest, 0))
}

// Start records that a load starts in this cycle, unless a queued store holds it back. If the L1D's ReadHit then
// succeeds, that is a quick way to what Load does for a Hit.
func (c *Controller) Start(now event.Cycles, address uint64) bool {
	if c.stores.youngest[place(address)] > c.stores.oldest {
		return false
	}
	c.reads[uint8(now)] = 2*now + bank(address)
	return true
}

func bank(address uint64) event.Cycles { return event.Cycles(address / wordSize % 2) }

// reading reports whether a load has the bank of address in a recent cycle. It keeps it for a second cycle
// unless another load follows.
func (c *Controller) reading(now event.Cycles, address uint64) bool {
	if c.reads[uint8(now)]>>1 != now {
		now--
	}
	return c.reads[uint8(now)] == 2*now+bank(address)
}

// Load starts a load in this cycle, unless a queued store holds it back. No miss may be under way.
func (c *Controller) Load(now event.Cycles, access isa.Access, width uint8, pc uint64) Verdict {
	address, verdict := access.Address(), Missed
	if !c.Start(now, address) {
		return c.Conflicts(address)
	}
	if c.l1d.Holds(address) {
		verdict = Slow
	}
	if verdict == Slow && (address^(address+uint64(width)-1))&c.miss.lineMask == 0 {
		at, outcome := c.l1d.Access(c.clock.Time(now), c.describe(address, width, pc, nil, 0))
		if outcome == cache.Hit && at == c.clock.Time(now+c.l1d.ReadLatency()) {
			return Hit
		} else if outcome == cache.Hit {
			c.queue.Schedule(at, event.CorePriority, c.core, c.tokens.Loaded)
			return Slow
		}
	}
	c.startMiss(now, access, width, pc, false)
	return verdict
}

// startMiss follows a look-up that began in this cycle. It takes one more to compare the tags.
func (c *Controller) startMiss(now event.Cycles, access isa.Access, width uint8, pc uint64, writes bool) {
	c.advance(now)
	m := &c.miss
	m.from, m.access, m.width, m.pc, m.writes = now+MissDelay-1, access, uint64(width), pc, writes
	m.skip(0)
	if c.next = min(c.next, m.from); !c.direct {
		c.plan(now)
	}
}

// MissDelay is the cycles from the start of a load that was not a Hit to the call of Proceed.
const MissDelay = 3

// Proceed sends the miss on its way if it can go, which saves waking up to do so.
func (c *Controller) Proceed(now event.Cycles) {
	if c.advance(now); c.miss.from != never {
		c.plan(now)
	}
}

// missReady returns the first cycle in which the miss could go, as far as is known. It waits for any write to its
// line to finish, and also for an answer while every write is unanswered, since the port then takes nothing.
func (c *Controller) missReady() event.Cycles {
	b, m := &c.buffer, &c.miss
	if m.from == never {
		return never
	}
	if b.sendsTo(m.line, m.lineMask) {
		return max(m.from, b.nextRelease+1, c.next+1)
	}
	if b.flying == b.maxFlying {
		return max(m.from, b.nextRelease-answerDelay)
	}
	return max(m.from, c.atomic.until)
}

func (c *Controller) sendMiss(now event.Cycles) {
	m := &c.miss
	m.from, m.sentUntil = never, never
	start := c.clock.Time(c.takePort(now, false) - 1)
	if c.l1d.Absent() && !c.direct { // no look-up passes that cycle, and the queue may have left it
		start += c.clock.Period
	}
	if !m.crosses() {
		if done, ok := c.l1d.Fetch(start, m.line, true); ok {
			c.readReturns(c.clock.Cycle(done))
			c.queue.Schedule(done, event.CorePriority, c.core, c.tokens.Loaded)
			return
		}
	}
	c.describe(m.access.At(m.done), 1, m.pc, c, loadEvent).Write = m.writes
	switch at, outcome := c.l1d.Access(start, &c.request); outcome {
	case cache.Hit:
		c.queue.Schedule(at, event.CorePriority, c, loadEvent)
	case cache.Refused:
		m.sentUntil = 0 // or an atomic would wait for it, and it for the atomic
		c.l1d.AwaitRoom(c, loadRoomEvent)
	}
}

func (c *Controller) readReturns(at event.Cycles) {
	c.miss.sentUntil = at + 1
	c.buffer.yieldToRead(at)
}

func (c *Controller) loadAnswered(now event.Cycles) {
	if c.readReturns(now); c.miss.crosses() {
		c.miss.skip(c.miss.inFirstLine())
		c.miss.from = now
	} else {
		c.core.Handle(c.clock.Time(now), c.tokens.Loaded)
	}
}
