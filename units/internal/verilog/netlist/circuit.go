package netlist

import (
	"math/bits"
	"slices"
)

// A Slot is where a circuit keeps one word.
type Slot uint32

const (
	zero   Slot = iota // always holds 0
	unused             // is never read
)

type opcode uint8

const (
	_        opcode = iota
	opField         // c, with a turned left by k and masked by b
	opSpread        // c, with the mask b if bit k of a is set
	opMux           // c if bit k of a is set, or else b
	opAnd           // the rest take a and b
	opOr
	opXor
	opAdd
	opSub
	opMul
	opMulHigh
	opDiv
	opLess
	opEqual
	opLeft
	opRight
	opParity
	opRead // word a of the c words that start at b, or 0 past their end
)

type operation struct {
	code        opcode
	k           uint8
	to, a, b, c Slot
}

// A Program is a compiled netlist. It never changes, so any number of circuits may share it.
type Program struct {
	// StateBits counts the registers, and the memories that are written.
	StateBits int

	ports      map[string]Slot
	operations []operation
	updates    []update
	writes     []write
	start      []uint64
}

// An update is a word of a register, and where its next value is.
type update struct{ register, next Slot }

// A write is a word of a memory's write port.
type write struct{ first, words, address, data, mask Slot }

// Port says where a port's value is. An input may be given more bits than it has, even if the circuit lacks it.
func (p *Program) Port(name string) Slot {
	if slot, found := p.ports[name]; found {
		return slot
	}
	return unused
}

// Size returns the operations in one cycle.
func (p *Program) Size() int { return len(p.operations) + len(p.updates) + len(p.writes) }

// A Circuit is a program with the values of its wires.
type Circuit struct {
	Values  []uint64
	program *Program
	next    []uint64
}

// PowerUp returns a circuit whose registers and memories have their initial values, or zero.
func (p *Program) PowerUp() *Circuit {
	return &Circuit{Values: slices.Clone(p.start), program: p, next: make([]uint64, len(p.updates))}
}

// Settle works out the outputs from the inputs and the state.
func (c *Circuit) Settle() { run(c.program.operations, c.Values) }

// Tick gives a settled circuit a rising edge of its clock.
func (c *Circuit) Tick() {
	v := c.Values
	for _, w := range c.program.writes {
		if address := v[w.address]; address < uint64(w.words) {
			word := &v[w.first+Slot(address)]
			*word ^= (*word ^ v[w.data]) & v[w.mask]
		}
	}
	for i, u := range c.program.updates {
		c.next[i] = v[u.next]
	}
	for i, u := range c.program.updates {
		v[u.register] = c.next[i]
	}
}

func run(operations []operation, v []uint64) {
	for i := range operations {
		op := &operations[i]
		a, b := v[op.a], v[op.b]
		var result uint64
		switch op.code {
		case opField:
			result = v[op.c] | bits.RotateLeft64(a, int(op.k))&b
		case opSpread:
			result = v[op.c] | -(a>>(op.k&63)&1)&b
		case opMux:
			result = b ^ -(a>>(op.k&63)&1)&(b^v[op.c])
		case opAnd:
			result = a & b
		case opOr:
			result = a | b
		case opXor:
			result = a ^ b
		case opAdd:
			result = a + b
		case opSub:
			result = a - b
		case opMul:
			result = a * b
		case opMulHigh:
			result, _ = bits.Mul64(a, b)
		case opDiv:
			if b != 0 {
				result = a / b
			}
		case opLess:
			_, result = bits.Sub64(a, b, 0)
		case opEqual:
			_, result = bits.Sub64(a^b, 1, 0)
		case opLeft:
			result = a << b
		case opRight:
			result = a >> b
		case opParity:
			result = uint64(bits.OnesCount64(a) & 1)
		case opRead:
			if a < uint64(op.c) {
				result = v[op.b+Slot(a)]
			}
		}
		v[op.to] = result
	}
}
