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

// dma is an uncached port that keeps the data cache coherent.
type dma struct {
	uncached
	data *Cache
}

func newDMA(data *Cache) *dma {
	d := &dma{data: data}
	d.init(data.below.bus, data.config.Line)
	return d
}

func (d *dma) Access(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if d.data.regionOf(r.Address) != nil {
		return d.data.sendDirectly(now, r.Address, r.Size, r.Write), Hit
	}
	if l := d.data.find(d.data.block(r.Address)); l != nil {
		if l.dirty {
			now += d.data.readTime
			d.data.writeBack(now, l)
		}
		if r.Write {
			d.data.invalidate(l)
		}
	}
	return d.uncached.Access(now, r)
}
