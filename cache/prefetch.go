package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A prefetcher follows the stride of each instruction, in lines. It sees misses, and the first use of each
// line that it brought.
type prefetcher struct {
	config  PrefetchConfig
	streams []stream
}

type stream struct {
	pc, block uint64
	stride    int64
	seen      int // times in a row
}

func newPrefetcher(config PrefetchConfig) *prefetcher {
	return &prefetcher{config: config, streams: make([]stream, max(1, config.Entries))} // instruction fetch is one
}

// observe returns the stride to follow after an access to block, or 0.
func (p *prefetcher) observe(pc, block uint64) int64 {
	s := &p.streams[pc/2%uint64(len(p.streams))]
	stride := int64(block - s.block)
	switch {
	case s.pc != pc:
		*s = stream{pc: pc, block: block}
		return 0
	case stride == 0:
		return 0
	case stride != s.stride:
		s.stride, s.seen = stride, 0
	}
	s.block = block
	if s.seen++; s.seen < p.config.Confidence {
		return 0
	}
	return stride
}

// prefetch shows the prefetcher an access, and asks at the given time for the lines that it expects.
// It stays within the page, since the next frame is anybody's, and leaves one MSHR for a real miss.
func (c *Cache) prefetch(at event.Picoseconds, address, pc uint64) {
	if c.readOnly {
		pc = 0 // instruction fetch is one stream
	}
	block := c.block(address)
	stride := c.prefetcher.observe(pc, block)
	for i := 0; i < c.prefetcher.config.Degree && stride != 0 && c.awaited+1 < len(c.misses); i++ {
		block += uint64(stride)
		if c.address(block)>>isa.PageBits != address>>isa.PageBits {
			return
		}
		if c.find(block) == nil && c.findMiss(block) == nil {
			c.stats.Prefetches++
			c.fetch(at, block, pc)
		}
	}
}
