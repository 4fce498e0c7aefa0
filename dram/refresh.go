package dram

import (
	"math/rand/v2"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

// refresher keeps refresh off the event queue. Nothing changes a bank between two decisions, so each decision
// first books the refreshes that fell due since the last, at the times that they would have had.
type refresher struct {
	period  event.Picoseconds
	due     event.Picoseconds   // of the next refresh, for all ranks together
	ends    []event.Picoseconds // of the latest refresh, by rank
	awaited event.Picoseconds   // the end that has an event already
}

// refreshStream keeps this draw apart from the others that one seed feeds.
const refreshStream = 0x72656672657368

func newRefresher(ranks int, t device.Timing, seed uint64) refresher {
	// gem5 brings each refresh forward by tRP to close the rows, and times the next one from there.
	period := t.REFI - t.RP
	r := refresher{period: period, due: period, ends: make([]event.Picoseconds, ranks)}
	if seed != 0 {
		r.due = 1 + event.Picoseconds(rand.NewPCG(seed, refreshStream).Uint64()%uint64(period))
	}
	return r
}

// refreshUntil books every refresh that fell due before now. As in gem5, a decision wins a tie with a refresh.
func (c *controller) refreshUntil(now event.Picoseconds) {
	for c.due < now {
		punctual := true
		for rank := range c.ends {
			var start event.Picoseconds
			start, c.ends[rank] = c.channel.Refresh(c.due, int32(rank))
			punctual = punctual && start == c.due
		}
		periods := event.Picoseconds(1)
		if punctual && c.channel.Watch == nil {
			// The ranks are at rest, so of the refreshes left only the last leaves a mark.
			periods = max(1, (now-1-c.due)/c.period)
		}
		c.due += periods * c.period
		c.counts.Refreshes += uint64(periods) * uint64(len(c.ends))
	}
}

func (c *controller) refreshing(now event.Picoseconds, rank int32) bool { return now < c.ends[rank] }

// awaitRefreshEnd has the controller decide again when the first rank comes out of refresh.
func (c *controller) awaitRefreshEnd(now event.Picoseconds) {
	first := event.Never
	for _, end := range c.ends {
		if end > now {
			first = min(first, end)
		}
	}
	if first != c.awaited {
		c.awaited = first
		c.events.Schedule(first, event.MemoryPriority, c, refreshEndEvent)
	}
}
