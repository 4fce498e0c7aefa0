package dram

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

// choose returns the index of the burst to schedule, or -1 if all of them are for ranks under refresh.
// A burst is seamless if its RD or WR can go by the given time, leaving no gap on the data bus.
//
// FR-FCFS takes the oldest of the first kind that exists: a seamless row hit; a miss in a soonest bank whose
// preparation hides behind other traffic; any row hit; a miss in a soonest bank.
func (c *controller) choose(now event.Picoseconds, queue []burst, seamless event.Picoseconds) int {
	if len(queue) == 1 && !c.refreshing(now, queue[0].place.Rank) {
		return 0
	}
	oldestHit, misses := -1, false
	clear(c.waitingBanks)
	for i := range queue {
		place := queue[i].place
		switch {
		case c.refreshing(now, place.Rank):
			continue
		case c.oldestFirst:
			return i
		case c.channel.Bank(place).Row != place.Row:
			misses = true
		case c.channel.Earliest(c.direction, place) <= seamless:
			return i
		case oldestHit < 0:
			oldestHit = i
		}
		c.waitingBanks[place.Rank] |= 1 << place.Bank
	}
	if !misses {
		return oldestHit
	}
	if hidden := c.markSoonestBanks(now, seamless); !hidden && oldestHit >= 0 {
		return oldestHit
	}
	for i := range queue {
		if place := queue[i].place; c.soonestBanks[place.Rank]>>place.Bank&1 != 0 && c.channel.Bank(place).Row != place.Row {
			return i
		}
	}
	return oldestHit
}

// markSoonestBanks marks, among the waiting banks, those that could serve a new row seamlessly or, failing
// that, open one first. It reports whether the last one marked opens its row without delaying the data bus.
func (c *controller) markSoonestBanks(now, seamless event.Picoseconds) (hidden bool) {
	clear(c.soonestBanks)
	soonest, anySeamless := event.Never, false
	for rank, waiting := range c.waitingBanks {
		for ; waiting != 0; waiting &= waiting - 1 {
			place := device.Place{Rank: int32(rank), Bank: int32(bits.TrailingZeros64(waiting))}
			opens := max(now, c.channel.Earliest(device.ACT, place))
			if c.channel.Bank(place).Row != device.Closed {
				opens = max(now, c.channel.Earliest(device.PRE, place)) + c.timing.RP
			}
			isSeamless := max(opens+c.timing.RCD, c.channel.Earliest(c.direction, place)) <= seamless
			if !isSeamless && (anySeamless || opens > soonest) {
				continue
			}
			if !anySeamless && (isSeamless || opens < soonest) {
				clear(c.soonestBanks)
			}
			c.soonestBanks[rank] |= 1 << place.Bank
			soonest, anySeamless = opens, anySeamless || isSeamless
			hidden = opens <= max(now, seamless-c.timing.RCD)
		}
	}
	return hidden
}
