package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// uncached is a Port straight onto a bus. Its user bounds what is in flight.
type uncached struct {
	below    station
	line     isa.Bytes
	inFlight []waiter // by the packet's token
	unused   []uint64
}

func (u *uncached) init(b *bus, line isa.Bytes) {
	u.below, u.line = station{bus: b, owner: u}, line
}

func (u *uncached) Line() isa.Bytes                 { return u.line }
func (u *uncached) AwaitRoom(event.Handler, uint64) {}

func (u *uncached) Access(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	slot := uint64(len(u.inFlight))
	if n := len(u.unused); n > 0 {
		slot, u.unused = u.unused[n-1], u.unused[:n-1]
	} else {
		u.inFlight = append(u.inFlight, waiter{})
	}
	u.inFlight[slot] = waiter{r.Reply, r.Token}
	kind := read
	if r.Write {
		kind = store
	}
	u.below.send(now, kind, r.Address, r.Size, origin{r.PC, r.Address}, slot)
	return 0, Pending
}

func (u *uncached) arrived(now event.Picoseconds, slot uint64, _ packetKind, _ bool) {
	u.unused = append(u.unused, slot)
	if w := u.inFlight[slot]; w.handler != nil {
		w.handler.Handle(now, w.token)
	}
}

// dma is an uncached port beside the data cache.
type dma struct {
	uncached
	data *Cache

	// What requests that were Unsnooped have found there.
	metDirty bool
	outdated map[uint64]bool // blocks that they wrote, and that the program has not dropped since
}

func newDMA(data *Cache) *dma {
	d := &dma{data: data, outdated: map[uint64]bool{}}
	d.init(data.below.bus, data.config.Line)
	return d
}

func (d *dma) Access(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if d.data.regionOf(r.Address) != nil {
		return d.data.sendDirectly(now, r.Address, r.Size, r.Write), Hit
	}
	switch l := d.data.find(d.data.block(r.Address)); {
	case l == nil:
	case !r.Unsnooped:
		now = d.data.giveUp(now, l, true, r.Write)
	case l.dirty:
		d.metDirty = true
	case r.Write:
		d.outdated[l.block] = true
	}
	return d.uncached.Access(now, r)
}

// giveUp writes a line back if it is dirty, or drops it, or both. It returns when the line has been read out.
func (c *Cache) giveUp(now event.Picoseconds, l *line, clean, drop bool) event.Picoseconds {
	if clean && l.dirty {
		now += c.readTime
		c.writeBack(now, l)
	}
	if drop {
		c.invalidate(l)
	}
	return now
}

// Manage cleans, flushes or invalidates the L1D's line at an address, as a cbo instruction does, and returns when
// the cache is done. A line that must be written back is Refused while every write buffer is taken.
//
// Deprecated: it is for the simulator.
func (h *Hierarchy) Manage(now event.Picoseconds, operation isa.BlockOperation, address uint64) (event.Picoseconds, Outcome) {
	c, clean, drop := h.L1D, operation != isa.InvalidateBlock, operation != isa.CleanBlock
	if c.passes(address) {
		return now, Hit
	}
	done := now + c.tagTime
	if l := c.find(c.block(address)); l != nil {
		if clean && l.dirty && c.writes >= c.config.WriteBuffers {
			return 0, Refused
		}
		done = c.giveUp(done, l, clean, drop)
	}
	if drop {
		delete(h.dma.outdated, c.block(address))
	}
	return done, Hit
}

// Incoherent reports whether DMA that was Unsnooped has passed a dirty line by, and whether it has overwritten a
// line that the L1D held and that Manage has not dropped since.
//
// Deprecated: it is for the simulator.
func (h *Hierarchy) Incoherent() (dirty, outdated bool) {
	return h.dma.metDirty, len(h.dma.outdated) > 0
}
