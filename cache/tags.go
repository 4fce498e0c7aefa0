package cache

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/event"
)

// A block is an address divided by the size of a line.
const noBlock = ^uint64(0)

type line struct {
	block      uint64
	used       uint64            // tags.uses at its last use
	ready      event.Picoseconds // when its data is all in the array
	dirty      bool
	prefetched bool // and not yet wanted
}

const hintSlots = 1 << 12

// tags knows which lines a cache holds and which to evict next. It knows nothing of time.
type tags struct {
	shift uint8
	uses  uint64
	// hints spares a plain hit the search of its set. Slot block%hintSlots points at that block's line only
	// while a hit on it needs no further thought; a slot with nothing to say points at none.
	hints [hintSlots]*line
	none  line

	lines     []line
	empty     int // lines
	ways      uint64
	sets      uint64
	random    bool
	generator uint8
}

func (t *tags) init(config LevelConfig) {
	t.shift = uint8(bits.TrailingZeros64(uint64(config.Line)))
	t.lines = make([]line, config.Size/config.Line)
	t.empty, t.ways = len(t.lines), uint64(config.Ways)
	t.sets = uint64(len(t.lines)) / t.ways
	t.random, t.generator = config.Replacement == Random, 0xFF
	t.none.block = noBlock
	for i := range t.lines {
		t.lines[i].block = noBlock
	}
	for i := range t.hints {
		t.hints[i] = &t.none
	}
}

func (t *tags) block(address uint64) uint64 { return address >> (t.shift & 63) }
func (t *tags) address(block uint64) uint64 { return block << (t.shift & 63) }

func (t *tags) set(block uint64) []line {
	index := block & (t.sets - 1)
	if t.sets&(t.sets-1) != 0 {
		index = block % t.sets
	}
	return t.lines[index*t.ways:][:t.ways]
}

// find returns the line that holds block, or nil.
func (t *tags) find(block uint64) *line {
	if l := t.hints[block%hintSlots]; l.block == block {
		return l
	}
	set := t.set(block)
	for i := range set {
		if set[i].block == block {
			return &set[i]
		}
	}
	return nil
}

func (t *tags) touch(l *line) {
	t.uses++
	l.used = t.uses
}

func (t *tags) hint(l *line) { t.hints[l.block%hintSlots] = l }

func (t *tags) invalidate(l *line) {
	if l.block == noBlock {
		return
	}
	if slot := &t.hints[l.block%hintSlots]; *slot == l {
		*slot = &t.none
	}
	*l = line{block: noBlock}
	t.empty++
}

// victim returns the line that block would replace: the first empty way, or the policy's choice.
func (t *tags) victim(block uint64) *line {
	set := t.set(block)
	if !t.random || t.empty > 0 {
		oldest, used := 0, set[0].used // an empty way was last used at 0
		for i := range set {
			if u := set[i].used; u < used {
				oldest, used = i, u
			}
		}
		if !t.random || used == 0 {
			return &set[oldest]
		}
	}
	way := uint32(t.generator) % uint32(t.ways)
	t.generator = t.generator>>1 ^ (t.generator&1)*0xFA
	return &set[way]
}

// replace puts block in l, which victim chose.
func (t *tags) replace(l *line, block uint64) {
	t.invalidate(l)
	l.block = block
	t.empty--
	t.touch(l)
}
