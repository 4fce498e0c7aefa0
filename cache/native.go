package cache

import (
	"sync"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
)

// Native lets package cpu compile ReadHit and WriteHit, and warm with them.
func (c *Cache) Native() hit.Cache {
	return hit.Cache{
		Hints: native.AddressOf(&c.hints), NoHints: native.AddressOf(noHints()), Uses: &c.uses, Quiet: &c.quietUses, Blocked: &c.blocked,
		Block: unsafe.Offsetof(c.none.block), Used: unsafe.Offsetof(c.none.used), Dirty: unsafe.Offsetof(c.none.dirty),
		LineBits: c.shift, WritesNeverHit: c.writeThrough,
	}
}

// noHints stands in for the hints of a blocked cache, which spares native code a test.
var noHints = sync.OnceValue(func() *[hintSlots]*line {
	empty := new(tags)
	empty.clearHints()
	return &empty.hints
})
