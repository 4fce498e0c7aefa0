package cache

import "github.com/cyclesweep/cyclesweep/event"

// The methods here are for a core that has cache controllers of its own, as CVA6 has.

// Config returns the cache's description.
func (c *Cache) Config() DataConfig { return c.config }

// Holds reports whether the line is present, and changes nothing.
func (c *Cache) Holds(address uint64) bool {
	block := c.block(address)
	return c.hints[block%hintSlots].block == block || c.find(block) != nil
}

// Keep takes in the line that an Unkept read has just been answered with.
func (c *Cache) Keep(now event.Picoseconds, address uint64) {
	if block := c.block(address); c.find(block) == nil {
		c.hint(c.install(now, block))
	}
}

// EmptySet drops every line of the set that address falls in. The cache must be write-through.
func (c *Cache) EmptySet(address uint64) {
	set := c.set(c.block(address))
	for i := range set {
		c.invalidate(&set[i])
	}
}

// Direct reports whether Bypass answers everything as a Hit, and so may be called for a time that has passed.
func (c *Cache) Direct() bool { return c.direct }

// Bypass sends a request to the next level at the given time, without the cache's own buffers. It is never
// refused. A write counts as an access, and as written through.
func (c *Cache) Bypass(at event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if r.Write {
		c.stats.Writebacks++
		block := c.block(r.Address)
		if l := c.hints[block%hintSlots]; l.block == block {
			c.touch(l)
		} else if l = c.find(block); l != nil {
			c.touch(l)
		} else {
			c.stats.Misses++
		}
	}
	if !c.direct {
		return c.bypass.Access(at, r)
	}
	b := c.below.bus
	b.request.Address, b.request.Size, b.request.Write = r.Address, r.Size, r.Write
	done, _ := b.memory.Send(at, &b.request)
	return done, Hit
}
