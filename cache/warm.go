package cache

// Warm brings the tags of this cache and those below to where an access would leave them.
// It takes no time and moves no counter.
func (c *Cache) Warm(address uint64, write bool) { c.WarmFrom(0, address, write) }

// WarmFrom is Warm for the instruction at pc, whose stride the prefetchers follow. What they expect arrives at once.
//
// Deprecated: it is for the bundled cores. Use [Cache.Warm].
func (c *Cache) WarmFrom(pc, address uint64, write bool) {
	l := c.findLikely(c.block(address))
	if l != nil {
		c.touch(l)
		c.quietUses++
	} else if c.passes(address) {
		if next := c.below.bus.cache; next != nil && c.regionOf(address) == nil {
			next.WarmFrom(pc, address, write)
		}
		return
	}
	if write && c.writeThrough {
		if next := c.below.bus.cache; next != nil {
			next.WarmFrom(0, address, true) // a write buffer does not keep the pc
		}
		return
	}
	awaited, seen := 0, l == nil || l.prefetched
	if l == nil {
		awaited, l = 1, c.warmFill(address, pc)
	}
	l.dirty, l.prefetched = l.dirty || write, false
	if l.ready <= c.queue.Now() {
		c.hint(l)
	}
	if seen && c.prefetcher != nil {
		c.warmPrefetches(pc, address, awaited)
	}
}

// warmPrefetches is prefetch, with so many MSHRs taken.
func (c *Cache) warmPrefetches(pc, address uint64, awaited int) {
	for _, next := range c.expected(address, pc) {
		if awaited++; awaited >= len(c.misses) {
			return
		}
		l := c.warmFill(next, c.streamOf(pc))
		l.prefetched, c.prefetcher.askedIn[l.index] = true, 0
	}
}

// warmFill reads a missing line from below.
func (c *Cache) warmFill(address, pc uint64) *line {
	if next := c.below.bus.cache; next != nil {
		next.WarmFrom(pc, c.wanted(address), false)
	}
	return c.warmInstall(c.block(address))
}

func (c *Cache) warmInstall(block uint64) *line {
	c.intruded = true
	l := c.victim(block)
	if next := c.below.bus.cache; next != nil && l.dirty {
		next.warmWriteBack(c.address(l.block))
	} else if next != nil && l.block != noBlock {
		next.noteEviction(c.address(l.block))
	}
	c.replace(l, block)
	c.quietUses++
	return l
}

// warmWriteBack takes a dirty line from above. Only memory is below a cache that does.
func (c *Cache) warmWriteBack(address uint64) {
	l := c.find(c.block(address))
	switch {
	case l != nil:
		c.touch(l)
		c.quietUses++
	case c.writeThrough:
		return
	default:
		l = c.warmInstall(c.block(address))
	}
	l.dirty = !c.writeThrough
}
