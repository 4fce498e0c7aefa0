package cache

import "github.com/cyclesweep/cyclesweep/event"

// CopyContents gives these caches the lines, and the prefetchers' strides, that others of the same Config hold.
// It takes no time and moves no counter.
//
// Deprecated: it is for the simulator.
func (h *Hierarchy) CopyContents(from *Hierarchy) {
	h.L1I.copyContents(from.L1I)
	h.L1D.copyContents(from.L1D)
	h.L2.copyContents(from.L2)
}

func (c *Cache) copyContents(from *Cache) {
	if c == nil || c.copiedAt == from.uses { // a large L2 is often idle between two short calls
		return
	}
	for i := range c.lines {
		c.forgetHint(&c.lines[i])
		c.lines[i] = from.lines[i]
		c.lines[i].ready = 0
	}
	copy(c.marks, from.marks)
	c.quietUses += from.uses - c.uses
	c.uses, c.copiedAt, c.empty = from.uses, from.uses, from.empty
	if c.prefetcher != nil {
		copy(c.prefetcher.streams, from.prefetcher.streams)
		clear(c.prefetcher.askedIn)
	}
}

// countMissTime comes before the line is taken in.
func (c *Cache) countMissTime(block uint64, waited event.Picoseconds) {
	if c.stats.MissTime += uint64(waited); !c.everHeld.has(block) {
		c.stats.FirstTouchTime += uint64(waited)
	}
}

// blockSet is a sparse set of blocks, a bit for each.
type blockSet []*[blocksInChunk / 64]uint64

const blocksInChunk = 1 << 15

func (s blockSet) has(block uint64) bool {
	chunk := block / blocksInChunk
	return chunk < uint64(len(s)) && s[chunk] != nil && s[chunk][block%blocksInChunk/64]>>(block%64)&1 != 0
}

func (s *blockSet) add(block uint64) {
	const mostChunks = 1 << 20 // past any memory: such a block is a first touch every time
	if chunk := block / blocksInChunk; chunk < mostChunks {
		if missing := int(chunk) + 1 - len(*s); missing > 0 {
			*s = append(*s, make(blockSet, missing)...)
		}
		if (*s)[chunk] == nil {
			(*s)[chunk] = new([blocksInChunk / 64]uint64)
		}
		(*s)[chunk][block%blocksInChunk/64] |= 1 << (block % 64)
	}
}
