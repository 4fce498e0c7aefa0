package dram

import (
	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

// scheduler is the controller's state between decisions. A decision books all the commands of one burst.
type scheduler struct {
	lowMark, highMark int               // of the write queue, in bursts
	lead              event.Picoseconds // a decision comes this long before the data bus is free: a PRE and an ACT
	busFree           event.Picoseconds
	deciding          bool           // a decision is on the event queue
	direction, next   device.Command // RD or WR, for this decision and the next
	run               int            // bursts since the direction changed
	makeRoom          bool           // a write is refused until some go, however few wait

	oldestFirst, closeRows, adaptive bool
	waitingBanks, soonestBanks       []uint64 // scratch: a bit for each bank, by rank
}

func newScheduler(config Config, t device.Timing) scheduler {
	c := config.Controller
	return scheduler{
		lowMark: c.WriteQueue * c.WriteLow / 100, highMark: c.WriteQueue * c.WriteHigh / 100,
		lead: t.RP + t.RCD, busFree: t.RP + t.RCD,
		direction: device.RD, next: device.RD,
		oldestFirst:  c.Scheduler == "fcfs",
		closeRows:    c.PagePolicy == "close" || c.PagePolicy == "close_adaptive",
		adaptive:     c.PagePolicy == "open_adaptive" || c.PagePolicy == "close_adaptive",
		waitingBanks: make([]uint64, config.Geometry.Ranks), soonestBanks: make([]uint64, config.Geometry.Ranks),
	}
}

// wake schedules a decision, unless one is due already or would find nothing to do.
func (c *controller) wake(now event.Picoseconds) {
	idle := len(c.reads) == 0 && !c.writesDue() && c.direction == device.RD && c.next == device.RD
	if !c.deciding && !idle {
		c.deciding = true
		c.events.Schedule(max(now, c.busFree-c.lead), event.MemoryPriority, c, decideEvent)
	}
}

// writesDue reports whether enough writes wait to turn an idle bus round for them.
func (c *controller) writesDue() bool { return len(c.writes) > c.lowMark || c.makeRoom }

func (c *controller) decide(now event.Picoseconds) {
	c.deciding = false
	c.refreshUntil(now)
	var turnGap event.Picoseconds
	if c.direction != c.next {
		c.direction, c.run = c.next, 0
		c.counts.Turnarounds++
		turnGap = c.timing.TurnTo(c.direction)
	}
	queue := c.reads
	if c.direction == device.WR {
		queue = c.writes
	}
	if len(queue) == 0 {
		if c.writesDue() {
			c.next = device.WR
			c.wake(now)
		}
		return
	}
	switch chosen := c.choose(now, queue, max(now, c.busFree+turnGap)); {
	case chosen < 0:
		c.awaitRefreshEnd(now)
	case c.direction == device.RD:
		c.scheduleRead(now, chosen)
	default:
		c.scheduleWrite(now, chosen)
	}
}

func (c *controller) scheduleRead(now event.Picoseconds, chosen int) {
	b := &c.reads[chosen]
	at, hit := c.access(now, b.place, c.policyCloses(c.reads, chosen))
	c.freeReturned(now)
	c.answer(b, c.countRead(b.queuedAt, at, hit))
	remove(&c.reads, chosen)
	if len(c.writes) > c.highMark && (c.run >= c.MinReads || len(c.reads) == 0) {
		c.next = device.WR
	}
	c.wake(now)
}

func (c *controller) scheduleWrite(now event.Picoseconds, chosen int) {
	c.counts.DeviceWrites++
	if _, hit := c.access(now, c.writes[chosen].place, c.policyCloses(c.writes, chosen)); hit {
		c.counts.WriteRowHits++
	}
	c.sumWriteQueue(now)
	*c.writesLike(c.writes[chosen].start)--
	remove(&c.writes, chosen)
	c.makeRoom = false
	if len(c.writes) == 0 || len(c.writes)+c.MinWrites < c.lowMark || len(c.reads) > 0 && c.run >= c.MinWrites {
		c.next = device.RD
	}
	c.wake(now)
	c.invite(now, &c.writeWaiters)
}

// access books the commands of one burst. It returns the time of its RD or WR, and whether its row was open.
func (c *controller) access(now event.Picoseconds, place device.Place, closeRow bool) (at event.Picoseconds, hit bool) {
	at, hit = c.channel.Access(now, c.direction, place)
	if closeRow || c.channel.Bank(place).Accesses >= c.MaxRowAccesses {
		c.channel.Close(now, place)
	}
	c.busFree = at + c.timing.Burst
	c.counts.BusTime += uint64(c.timing.Burst)
	c.run++
	return at, hit
}

// policyCloses reports whether the page policy closes the row after the chosen burst.
func (c *controller) policyCloses(queue []burst, chosen int) bool {
	if !c.adaptive {
		return c.closeRows
	}
	place, conflict := queue[chosen].place, false
	for i := range queue {
		if other := queue[i].place; i != chosen && other.SameBank(place) {
			if other.Row == place.Row {
				return false
			}
			conflict = true
		}
	}
	return conflict || c.closeRows
}
