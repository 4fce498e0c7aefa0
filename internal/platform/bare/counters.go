package bare

import "math"

// counter follows a count that the core keeps, from wherever the program last set it.
type counter struct {
	value, since uint64
	stopped      bool
}

func (c *counter) at(count uint64) uint64 {
	if c.stopped || count < c.since {
		return c.value
	}
	return c.value + count - c.since
}

type counters struct {
	cycles, instructions counter
	unretired            uint64 // instructions that the core has counted, though they trapped
}

func (b *Board) cycleCount() uint64 { return uint64(b.core.Cycles()) }

// instructionCount includes the instruction that is reading or writing a counter.
func (b *Board) instructionCount() uint64 { return b.core.Retired() - b.unretired }

func (b *Board) readCounter(number uint16) (value uint64) {
	if number == mcountinhibit {
		return bitIf(b.cycles.stopped, 0) | bitIf(b.instructions.stopped, 2)
	}
	switch number &^ upperHalf {
	case mcycle, cycle:
		b.core.ClockRead()
		value = b.cycles.at(b.cycleCount())
	case minstret, instret:
		value = b.instructions.at(b.instructionCount() - 1)
	case time:
		b.core.ClockRead()
		value = b.clint.mtime()
	}
	if number&upperHalf != 0 {
		return value >> 32
	}
	return b.hart.Unsigned(value)
}

func (b *Board) writeCounter(number uint16, value uint64) {
	merged := func(old uint64) uint64 {
		switch {
		case number&upperHalf != 0:
			return value<<32 | old&math.MaxUint32
		case b.isRV32():
			return old&^math.MaxUint32 | value
		}
		return value
	}
	cycles, instructions := b.cycleCount(), b.instructionCount()
	switch number {
	case mcountinhibit:
		b.cycles = counter{b.cycles.at(cycles), cycles, value&1 != 0}
		b.instructions = counter{b.instructions.at(instructions), instructions, value&4 != 0}
	case mcycle, mcycle + upperHalf:
		b.cycles.value, b.cycles.since = merged(b.cycles.at(cycles)), cycles
	case minstret, minstret + upperHalf: // the write takes the place of this instruction's own count
		b.instructions.value, b.instructions.since = merged(b.instructions.at(instructions-1)), instructions
	}
}

func bitIf(condition bool, position uint64) uint64 {
	if condition {
		return 1 << position
	}
	return 0
}
