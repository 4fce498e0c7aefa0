package cache

import (
	"sync"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
)

// Native lets package cpu compile ReadHit and WriteHit, and warm with them.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) Native() hit.Cache {
	return hit.Cache{
		Hints: native.AddressOf(&c.hints), NoHints: native.AddressOf(noHints()), Uses: &c.uses, Quiet: &c.quietUses, Blocked: &c.blocked,
		Block: unsafe.Offsetof(c.none.block), Used: unsafe.Offsetof(c.none.used), Dirty: unsafe.Offsetof(c.none.dirty),
		LineBits: c.shift, WritesNeverHit: c.writeThrough, Through: c.through(), Prefetches: c.prefetches(),
	}
}

func (c *Cache) prefetches() bool {
	return c != nil && (c.prefetcher != nil || c.below.bus.cache.prefetches())
}

// countingMemory is one that does nothing for a write but count it, and answer after its latency.
type countingMemory interface {
	Latency() event.Picoseconds
	WriteCounts() (writes, bytes *uint64)
}

func (c *Cache) through() *hit.Through {
	const mostWays = 64 // each is a comparison in the code
	memory, counts := c.below.bus.memory.(countingMemory)
	if !counts || !c.direct || !c.writeThrough || c.bypassed || c.sets&(c.sets-1) != 0 || c.ways > mostWays {
		return nil
	}
	t := &hit.Through{
		Lines: native.AddressOf(&c.lines[0]), Sets: c.sets, Ways: c.ways, LineBytes: unsafe.Sizeof(c.none),
		Cycles: int64(c.clock.Cycle(memory.Latency())), Writebacks: &c.stats.Writebacks, Misses: &c.stats.Misses,
	}
	t.Writes, t.BytesWritten = memory.WriteCounts()
	return t
}

// noHints stands in for the hints of a blocked cache, which spares native code a test.
var noHints = sync.OnceValue(func() *[hintSlots]*line {
	empty := new(tags)
	empty.clearHints()
	return &empty.hints
})
