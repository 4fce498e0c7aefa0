package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A prefetcher follows the stride of each instruction. It sees misses, and the first use of each line that it brought.
type prefetcher struct {
	config  PrefetchConfig
	streams []stream
	// interval counts from 1, and askedIn has the one in which each line was prefetched: 0 for warming.
	interval uint64
	askedIn  []uint64
	scratch  []uint64
}

// A stream keeps its stride both ways. Only the first access to each line is seen, so a stride within a line is steady
// in lines and not in bytes. A longer one that is not whole lines is steady in bytes and not in lines.
type stream struct {
	pc, address  uint64
	lines, bytes int64
	seen         int // times in a row
}

func newPrefetcher(config PrefetchConfig, lines int) *prefetcher {
	streams := max(1, config.Entries) // instruction fetch is one
	return &prefetcher{config: config, streams: make([]stream, streams), interval: 1, askedIn: make([]uint64, lines)}
}

// observe returns the bytes to step by after an access, or 0.
func (p *prefetcher) observe(pc, address uint64, lineBits uint8) int64 {
	s := &p.streams[pc/2%uint64(len(p.streams))]
	lines, bytes := int64(address>>lineBits-s.address>>lineBits), int64(address-s.address)
	stride := lines << lineBits
	switch {
	case s.pc != pc:
		*s = stream{pc: pc, address: address}
		return 0
	case lines == 0:
		return 0
	case bytes == s.bytes && max(bytes, -bytes) > 1<<lineBits:
		stride = bytes
	case lines != s.lines:
		s.seen = 0
	}
	s.address, s.lines, s.bytes = address, lines, bytes
	if s.seen++; s.seen < p.config.Confidence {
		return 0
	}
	return stride
}

// expected shows the prefetcher an access, and returns the addresses that it expects whose lines are neither here nor
// on their way. It stays within the page, since the next frame is anybody's.
func (c *Cache) expected(address, pc uint64) []uint64 {
	p, address := c.prefetcher, c.wanted(address)
	stride := p.observe(c.streamOf(pc), address, c.shift)
	p.scratch = p.scratch[:0]
	for i, next := 0, address; i < p.config.Degree && stride != 0; i++ {
		if next += uint64(stride); next>>isa.PageBits != address>>isa.PageBits {
			break
		}
		if block := c.block(next); c.find(block) == nil && c.findMiss(block) == nil {
			p.scratch = append(p.scratch, next)
		}
	}
	return p.scratch
}

// prefetch asks at the given time for the lines expected after an access. It leaves one MSHR for a real miss.
func (c *Cache) prefetch(at event.Picoseconds, address, pc uint64) {
	for _, next := range c.expected(address, pc) {
		if c.awaited+1 >= len(c.misses) {
			return
		}
		c.stats.Prefetches++
		c.fetch(at, next, c.streamOf(pc)).askedIn = c.prefetcher.interval
	}
}

// wanted returns the address that prefetchers see, here and below. Instruction fetch wants whole lines.
func (c *Cache) wanted(address uint64) uint64 {
	if c.readOnly {
		return c.address(c.block(address))
	}
	return address
}

// streamOf makes instruction fetch one stream.
func (c *Cache) streamOf(pc uint64) uint64 {
	if c.readOnly {
		return 0
	}
	return pc
}

// countUse counts the first use of a line that was prefetched in an interval.
func (c *Cache) countUse(askedIn uint64) {
	if askedIn == c.prefetcher.interval {
		c.stats.UsefulPrefetches++
	} else {
		c.stats.InheritedPrefetches++
	}
}

// EndInterval follows each reading of the counters that begins or ends a measurement, so that none of them has more
// useful prefetches than prefetches.
//
// Deprecated: it is for the simulator.
func (h *Hierarchy) EndInterval() {
	for _, c := range []*Cache{h.L1I, h.L1D, h.L2} {
		if c != nil && c.prefetcher != nil {
			c.prefetcher.interval++
		}
	}
}
