package dram

import (
	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// ReadAlone is a shortcut for Send and the decision that would follow it at once, when nothing else happens in this
// instant. It returns the time of the answer, before any BusDelay. It reports false, having done nothing, unless the
// read is one burst and the controller has nothing else to think about.
func (c *controller) ReadAlone(now event.Picoseconds, address uint64, size isa.Bytes) (event.Picoseconds, bool) {
	place := c.layout.Place(address)
	if c.deciding || len(c.reads)+len(c.readWaiters) > 0 || c.direction != device.RD || c.next != device.RD || c.writesDue() ||
		now < c.busFree+c.timing.CL || now > c.due || c.refreshing(now, place.Rank) ||
		address%device.BurstBytes+uint64(size) > device.BurstBytes || *c.writesLike(address) > 0 {
		return 0, false
	}
	commandAt, hit := c.access(now, place, c.closeRows)
	dataEnd := c.countRead(now, commandAt, hit)
	c.returning = append(c.returning[:0], dataEnd)
	at := dataEnd + c.FrontendLatency + c.BackendLatency
	c.stats.Reads++
	c.stats.BytesRead += uint64(size)
	c.stats.ReadTime += uint64(at - now)
	c.counts.ReadBursts++
	return at, true
}
