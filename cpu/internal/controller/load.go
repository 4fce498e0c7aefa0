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
	pc        uint64
	writes    bool
	lineMask  uint64
}

func (m *loadMiss) line() uint64 { return m.access.At(m.done) & m.lineMask }

// Load starts a load in this cycle, unless a queued store holds it back. No other may be under way.
func (c *Controller) Load(now event.Cycles, access isa.Access, width uint8, pc uint64) Verdict {
	address := access.Address()
	if n := c.Conflicts(address); n > 0 {
		return n
	}
	if c.buffer.used != 0 {
		if now-c.cursor > 62 {
			c.advance(now)
		}
		// It has the tags in this cycle and the next, and its bank too unless another load follows.
		cycles := uint64(3) << (uint64(now-c.cursor) & 63)
		c.tagsTaken |= cycles
		c.upperBank = c.upperBank&^cycles | cycles&-(address>>3&1)
	} else {
		c.cursor, c.tagsTaken, c.upperBank = now, 3, 3&-(address>>3&1)
	}
	if c.l1d.ReadHit(address, uint64(width)) {
		return Hit
	}
	return c.loadSlowly(now, access, width, pc)
}

func (c *Controller) loadSlowly(now event.Cycles, access isa.Access, width uint8, pc uint64) Verdict {
	address, verdict := access.Address(), Missed
	if c.l1d.Holds(address) {
		verdict = Slow
	}
	if verdict == Slow && (address^(address+uint64(width)-1))&c.miss.lineMask == 0 {
		c.request = cache.Request{Address: address, Size: isa.Bytes(width), PC: pc}
		at, outcome := c.l1d.Access(c.clock.Time(now), &c.request)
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
	m := &c.miss
	m.from, m.access, m.width, m.done, m.pc, m.writes = now+2, access, uint64(width), 0, pc, writes
	c.plan()
}

// missReady returns the first cycle in which the miss could go, as far as is known. It waits for any write to its
// line to finish, and also for an answer while every write is unanswered, since the port then takes nothing.
func (c *Controller) missReady() event.Cycles {
	b, m := &c.buffer, &c.miss
	if m.from == never {
		return never
	}
	for i := range b.flying {
		if b.entries[b.flight(i).entry].address&m.lineMask == m.line() {
			return max(m.from, b.nextRelease()+1, c.cursor+1)
		}
	}
	if b.flying == b.maxFlying {
		return max(m.from, b.nextRelease()-answerDelay)
	}
	return m.from
}

func (c *Controller) sendMiss(now event.Cycles) {
	m := &c.miss
	m.from, m.sentUntil = never, never
	c.request = cache.Request{Address: m.access.At(m.done), Size: 1, Write: m.writes, PC: m.pc, Reply: c, Token: loadEvent}
	switch at, outcome := c.l1d.Access(c.clock.Time(c.takePort(now, false)-1), &c.request); outcome {
	case cache.Hit:
		c.queue.Schedule(at, event.CorePriority, c, loadEvent)
	case cache.Refused:
		c.l1d.AwaitRoom(c, loadRoomEvent)
	}
}

func (c *Controller) loadAnswered(now event.Cycles) {
	m := &c.miss
	m.sentUntil = now + 1
	c.tagsTaken |= 1 << uint64(now-c.cursor)
	c.buffer.yieldToRead(now)
	if inLine := -(m.access.Address() | m.lineMask); m.done == 0 && inLine < m.width {
		m.done, m.from = inLine, now
		return
	}
	c.core.Handle(c.clock.Time(now), c.tokens.Loaded)
}
