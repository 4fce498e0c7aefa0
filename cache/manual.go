package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The methods here are for a core that has cache controllers of its own, as CVA6 has.

// Config returns the cache's description.
func (c *Cache) Config() DataConfig { return c.config }

// Holds reports whether the line is present, and changes nothing. A Region's is, unless it is too slow to fetch from at that pace.
func (c *Cache) Holds(address uint64) bool {
	if c.findLikely(c.block(address)) != nil {
		return true
	}
	r := c.regionOf(address)
	return r != nil && (!c.readOnly || r.Latency <= c.ReadLatency())
}

// Keep takes in the line that an Unkept read has just been answered with.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) Keep(now event.Picoseconds, address uint64) {
	if block := c.block(address); c.find(block) == nil && !c.passes(address) {
		c.intruded = true
		c.hint(c.install(now, block))
	}
}

// EmptySet drops every line of the set that address falls in. The cache must be write-through.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) EmptySet(address uint64) {
	set := c.set(c.block(address))
	for i := range set {
		c.invalidate(&set[i])
	}
}

// Direct reports whether Bypass answers everything as a Hit, and so may be called for a time that has passed.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) Direct() bool { return c.direct }

// Fetch is a way to read a missing line without events. It returns the time of the answer, and takes the line in at
// once if it is to be kept. It reports false, having done nothing, unless the cache is Direct and has nothing else
// to think about: no dirty lines, no prefetcher and no other miss.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) Fetch(now event.Picoseconds, address uint64, keep bool) (event.Picoseconds, bool) {
	block := c.block(address)
	if !c.direct || !c.writeThrough && !c.readOnly || c.prefetcher != nil || c.awaited > 0 || c.find(block) != nil || c.passes(address) {
		return 0, false
	}
	arrival := c.sendDirectly(now+c.tagTime, c.address(block), c.config.Line, false)
	c.countMissTime(block, arrival+c.respondTime-now)
	if keep {
		l := c.install(now, block)
		l.ready = arrival + c.fillTime
		c.hint(l)
	}
	c.stats.Misses++
	return arrival + c.respondTime, true
}

// Bypass sends a request to the next level at the given time, without the cache's own buffers. It is never
// refused. A write counts as an access, and as written through.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) Bypass(at event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if r.Write {
		c.countWrite(r.Address)
	}
	if !c.direct && c.regionOf(r.Address) == nil {
		return c.bypass.Access(at, r)
	}
	return c.sendDirectly(at, r.Address, r.Size, r.Write), Hit
}

// WriteDirectly is Bypass for a write to a Direct cache.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) WriteDirectly(at event.Picoseconds, address uint64, size isa.Bytes) event.Picoseconds {
	c.countWrite(address)
	return c.sendDirectly(at, address, size, true)
}

func (c *Cache) countWrite(address uint64) {
	if c.passes(address) {
		return
	}
	c.stats.Writebacks++
	if l := c.findLikely(c.block(address)); l != nil {
		c.touch(l)
	} else {
		c.stats.Misses++
	}
}

func (c *Cache) sendDirectly(at event.Picoseconds, address uint64, size isa.Bytes, write bool) event.Picoseconds {
	if r := c.regionOf(address); r != nil {
		return at + c.clock.Time(r.Latency)
	}
	b := c.below.bus
	b.request.Address, b.request.Size, b.request.Write, b.request.BusDelay = address, size, write, 0
	done, _ := b.memory.Send(at, &b.request)
	return done
}
