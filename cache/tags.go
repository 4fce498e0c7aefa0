package cache

import (
	"encoding/binary"
	"math/bits"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
)

// A block is an address divided by the size of a line.
const noBlock = ^uint64(0)

type line struct {
	block      uint64
	used       uint64            // tags.uses at its last use
	ready      event.Picoseconds // when its data is all in the array
	index      uint32            // in tags.lines
	dirty      bool
	prefetched bool // and not yet wanted
	hinted     bool // it has ever been, which a line of the L2 seldom is
}

const hintSlots = hit.Slots

// tags knows which lines a cache holds and which to evict next. It knows nothing of time.
type tags struct {
	shift uint8
	uses  uint64
	// hints spares a plain hit the search of its set. Slot block%hintSlots points at that block's line only
	// while a hit on it needs no further thought; a slot with nothing to say points at none.
	hints [hintSlots]*line
	none  line

	lines []line
	// marks has a byte for each line, a hash of its block, so that a search takes eight ways at a time.
	// Both run on past the last set, so that it always can.
	marks     []byte
	empty     int // lines
	ways      uint64
	sets      uint64
	random    bool
	generator uint8
	everHeld  blockSet
}

const (
	marksAtOnce = 8
	eachByte    = 0x0101010101010101
)

func mark(block uint64) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return block * goldenRatio >> 56
}

func (t *tags) init(config LevelConfig) {
	t.shift = uint8(bits.TrailingZeros64(uint64(config.Line)))
	t.empty, t.ways = max(1, int(config.Size/config.Line)), uint64(config.Ways)
	t.lines, t.marks = make([]line, t.empty+marksAtOnce), make([]byte, t.empty+marksAtOnce)
	t.sets = uint64(t.empty) / t.ways
	t.random, t.generator = config.Replacement == Random, 0xFF
	for i := range t.lines {
		t.lines[i].block, t.lines[i].index = noBlock, uint32(i)
	}
	t.clearHints()
}

func (t *tags) clearHints() {
	t.none.block = noBlock
	for i := range t.hints {
		t.hints[i] = &t.none
	}
}

func (t *tags) block(address uint64) uint64 { return address >> (t.shift & 63) }
func (t *tags) address(block uint64) uint64 { return block << (t.shift & 63) }

// firstWay returns the index of the first line in the set of block.
func (t *tags) firstWay(block uint64) uint64 {
	if t.sets&(t.sets-1) != 0 {
		return block % t.sets * t.ways
	}
	return block & (t.sets - 1) * t.ways
}

func (t *tags) set(block uint64) []line { return t.lines[t.firstWay(block):][:t.ways] }

// find returns the line that holds block, or nil.
func (t *tags) find(block uint64) *line {
	for i, left := t.firstWay(block), t.ways; ; i, left = i+marksAtOnce, left-marksAtOnce {
		differences := binary.LittleEndian.Uint64(t.marks[i:i+marksAtOnce]) ^ mark(block)*eachByte
		for zeros := (differences - eachByte) &^ differences & (eachByte << 7); zeros != 0; zeros &= zeros - 1 {
			if l := &t.lines[i+uint64(bits.TrailingZeros64(zeros))/8]; l.block == block {
				return l
			}
		}
		if left <= marksAtOnce {
			return nil
		}
	}
}

// findLikely is find for a block that the core has probably just used.
func (t *tags) findLikely(block uint64) *line {
	if l := t.hints[block%hintSlots]; l.block == block {
		return l
	}
	return t.find(block)
}

func (t *tags) touch(l *line) {
	t.uses++
	l.used = t.uses
}

func (t *tags) hint(l *line) { t.hints[l.block%hintSlots], l.hinted = l, true }

func (t *tags) forgetHint(l *line) {
	if slot := &t.hints[l.block%hintSlots]; l.hinted && *slot == l {
		*slot = &t.none
	}
}

func (t *tags) invalidate(l *line) {
	if l.block != noBlock {
		t.forgetHint(l)
		l.block, l.used, l.dirty = noBlock, 0, false
		t.empty++
	}
}

// victim returns the line that block would replace: the first empty way, or the policy's choice.
func (t *tags) victim(block uint64) *line {
	set := t.set(block)
	if !t.random || t.empty > 0 {
		oldest, used := leastRecent(set)
		if !t.random || used == 0 {
			return &set[oldest]
		}
	}
	way := uint32(t.generator) % uint32(t.ways)
	t.generator = t.generator>>1 ^ (t.generator&1)*0xFA
	return &set[way]
}

// leastRecent returns the first way of those used longest ago, and when that was. An empty way was last used at 0.
// Each way is packed under its time, so that the search is minima with no branch to mispredict.
func leastRecent(set []line) (way int, used uint64) {
	const wayBits = 10
	least, i := ^uint64(0), 0
	for ; i+4 <= len(set); i += 4 {
		four := (*[4]line)(set[i:])
		best := min(four[0].used*4, four[1].used*4+1, four[2].used*4+2, four[3].used*4+3)
		least = min(least, best>>2<<wayBits+best&3+uint64(i))
	}
	for ; i < len(set); i++ {
		least = min(least, set[i].used<<wayBits+uint64(i))
	}
	return int(least % (1 << wayBits)), least >> wayBits
}

// replace puts block in l, which victim chose.
func (t *tags) replace(l *line, block uint64) {
	if l.block == noBlock {
		t.empty--
	}
	t.forgetHint(l)
	l.block, l.ready, l.dirty, l.prefetched = block, 0, false, false
	t.marks[l.index] = byte(mark(block))
	if !t.everHeld.has(block) {
		t.everHeld.add(block)
	}
	t.touch(l)
}
