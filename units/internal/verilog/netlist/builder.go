package netlist

import (
	"math"
	"math/bits"
	"slices"
)

// builder writes operations. It works out those of constants at once, and never writes one twice.
type builder struct {
	operations []operation
	values     []uint64 // by slot, at the start
	mayBeSet   []uint64 // by slot: the bits that are not always 0
	constants  map[uint64]Slot
	written    map[operation]Slot
	asked      int
}

// tooLarge is the panic that ends a compilation at [MostOperations], from however deep in a wide cell.
type tooLarge struct{}

func newBuilder() *builder {
	return &builder{values: make([]uint64, unused+1), mayBeSet: make([]uint64, unused+1), constants: map[uint64]Slot{0: zero}, written: map[operation]Slot{}}
}

func (b *builder) variable(start, mayBeSet uint64) Slot {
	b.values, b.mayBeSet = append(b.values, start), append(b.mayBeSet, mayBeSet)
	return Slot(len(b.values) - 1)
}

func (b *builder) constant(value uint64) Slot {
	if _, found := b.constants[value]; !found {
		b.constants[value] = b.variable(value, value)
	}
	return b.constants[value]
}

func (b *builder) isConstant(s Slot) bool {
	found, ok := b.constants[b.values[s]]
	return ok && found == s
}

func (b *builder) do(code opcode, x, y Slot) Slot { return b.emit(operation{code: code, a: x, b: y}) }

func (b *builder) with(code opcode, x Slot, y uint64) Slot { return b.do(code, x, b.constant(y)) }

// choose returns ifSet or ifClear, by one bit of a word.
func (b *builder) choose(by Slot, bit uint8, ifClear, ifSet Slot) Slot {
	return b.emit(operation{code: opMux, a: by, k: bit, b: ifClear, c: ifSet})
}

func (b *builder) emit(op operation) Slot {
	if b.asked++; b.asked > MostOperations {
		panic(tooLarge{})
	}
	if same, found := b.shortcut(op); found {
		return same
	}
	if _, found := b.written[op]; !found {
		to := b.variable(0, b.reach(op))
		b.written[op] = to
		op.to = to
		b.operations = append(b.operations, op)
		return to
	}
	return b.written[op]
}

// shortcut finds a slot that already holds what an operation would give.
func (b *builder) shortcut(op operation) (Slot, bool) {
	switch {
	case op.code == opRead:
	case b.reach(op) == 0:
		return zero, true
	case b.isConstant(op.a) && b.isConstant(op.b) && b.isConstant(op.c):
		v := []uint64{b.values[op.a], b.values[op.b], b.values[op.c]}
		run([]operation{{code: op.code, k: op.k, a: 0, b: 1, c: 2}}, v)
		return b.constant(v[0]), true
	case op.code == opMux && (op.b == op.c || b.mayBeSet[op.a]>>op.k&1 == 0):
		return op.b, true
	case op.code == opField && op.k == 0 && op.c == zero && b.mayBeSet[op.a]&^b.values[op.b] == 0,
		op.b == zero && slices.Contains([]opcode{opOr, opXor, opAdd, opSub, opLeft, opRight}, op.code):
		return op.a, true
	case op.a == zero && slices.Contains([]opcode{opOr, opXor, opAdd}, op.code):
		return op.b, true
	}
	return zero, false
}

// reach returns the bits that an operation may set.
func (b *builder) reach(op operation) uint64 {
	x, y := b.mayBeSet[op.a], b.mayBeSet[op.b]
	switch op.code {
	case opField:
		return b.mayBeSet[op.c] | bits.RotateLeft64(x, int(op.k))&y
	case opSpread, opMux:
		return b.mayBeSet[op.c] | y
	case opAnd:
		return x & y
	case opOr, opXor:
		return x | y
	case opLess:
		return min(y, 1)
	case opEqual, opParity:
		return 1
	case opMul, opMulHigh:
		if x == 0 || y == 0 {
			return 0
		}
	case opLeft, opRight:
		if x == 0 {
			return 0
		}
	}
	return math.MaxUint64
}

// needed returns the operations that some slots depend on.
func (b *builder) needed(results []Slot) []operation {
	wanted := make([]bool, len(b.values))
	for _, s := range results {
		wanted[s] = true
	}
	for _, op := range slices.Backward(b.operations) {
		if wanted[op.to] {
			wanted[op.a], wanted[op.b], wanted[op.c] = true, true, true
		}
	}
	return slices.DeleteFunc(b.operations, func(op operation) bool { return !wanted[op.to] })
}

// ones returns a mask of the lowest bits.
func ones(count int) uint64 { return 1<<min(count, wordBits) - 1 }
