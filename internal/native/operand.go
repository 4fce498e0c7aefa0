package native

import (
	"math/bits"
	"unsafe"
)

// RegisterCount is how many registers a compiler has. The Assembler keeps the host's others for itself.
const RegisterCount = 13

// Registers holds their values while Go runs.
type Registers [RegisterCount]uint64

// Type is the width and signedness of an Operand.
type Type uint8

// The types.
const (
	U64 Type = iota
	U32
	U16
	U8
	I32
	I16
	I8
)

// Size returns the width in bytes.
func (t Type) Size() int { return int([...]uint8{8, 4, 2, 1, 4, 2, 1}[t]) }

func (t Type) signed() bool { return t >= I32 }

// Operand is a register, a constant or a place in memory. Operands may be compared with ==.
type Operand struct {
	value int64 // a constant, or an offset
	kind  operandKind
	typ   Type
	regs  addressing
}

type operandKind uint8

const (
	constant operandKind = iota
	register
	memory
	indexedMemory
)

type addressing struct {
	base, index uint8 // a register is its own base
	shift       uint8 // of the index
}

// Reg returns a register, from 0 to RegisterCount-1.
func Reg(n int) Operand { return Operand{kind: register, regs: addressing{base: uint8(n)}} }

// Const returns a constant. Those that fit in an int32 make the shortest code.
func Const[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](value T) Operand {
	return Operand{value: int64(value)}
}

// At returns the 64 bits at a register plus an offset, which must fit in an int32.
func At[T ~int | ~int32 | ~int64 | ~uint64 | ~uintptr](base Operand, offset T) Operand {
	if base.kind != register || int64(offset) != int64(int32(offset)) {
		panic("native: an address is a register and a 32-bit offset")
	}
	return Operand{value: int64(offset), kind: memory, regs: base.regs}
}

// Indexed adds a register times 1, 2, 4 or 8 to an address from At.
func (o Operand) Indexed(index Operand, times uint8) Operand {
	if o.kind != memory || index.kind != register {
		panic("native: an index is one register, added to an address")
	}
	o.kind, o.regs.index, o.regs.shift = indexedMemory, index.regs.base, uint8(bits.TrailingZeros8(times))
	return o
}

// Plus moves an address on by so many bytes.
func (o Operand) Plus(bytes uintptr) Operand {
	o.value += int64(bytes)
	return o
}

// As gives memory another type than U64. On a register that is a source, it takes only the low part.
func (o Operand) As(t Type) Operand {
	o.typ = t
	return o
}

// IsRegister reports whether the operand is a register.
func (o Operand) IsRegister() bool { return o.kind == register }

// Constant returns the operand's value, if it is a constant.
func (o Operand) Constant() (uint64, bool) { return uint64(o.value), o.kind == constant }

// Number returns a register's index in Registers.
func (o Operand) Number() int { return int(o.regs.base) }

func (o Operand) inMemory() bool { return o.kind >= memory }

func (o Operand) isShortConstant() bool {
	return o.kind == constant && o.value == int64(int32(o.value))
}

// uses reports whether the operand's value depends on a register.
func (o Operand) uses(r Operand) bool {
	return o.kind != constant && o.regs.base == r.regs.base || o.kind == indexedMemory && o.regs.index == r.regs.base
}

// AddressOf returns where a value lives, for a register or a constant. The caller keeps the value alive.
func AddressOf[T any](p *T) uint64 {
	if escape.never {
		escape.to = unsafe.Pointer(p)
	}
	return uint64(uintptr(unsafe.Pointer(p)))
}

// escape makes the compiler put what AddressOf is given on the heap, where it cannot move.
var escape struct {
	never bool
	to    unsafe.Pointer
}
