//go:build unix && !nonative

package native

import "math"

// This file has the moves, comparisons and jumps. Only Move itself may spoil the host's flags.

var loadOpcodes = [...]opcode{
	U64: wide | 0x8B, U32: 0x8B, U16: map0F | 0xB7, U8: byteRegister | map0F | 0xB6,
	I32: wide | 0x63, I16: wide | map0F | 0xBF, I8: wide | map0F | 0xBE,
}

func (x amd64) Move(to, from Operand) {
	switch {
	case to.kind != register:
		x.store(to, from)
	case from == Const(0):
		x.emit(0x33, host(to), to) // xor
	default:
		x.load(to, from)
	}
}

// load moves anything to a register.
func (x amd64) load(to, from Operand) {
	switch {
	case to == from:
	case from.inMemory():
		x.emit(loadOpcodes[from.typ]&^byteRegister, host(to), from)
	case from.kind == register:
		x.emit(loadOpcodes[from.typ], host(to), from)
	case uint64(from.value) <= math.MaxUint32:
		x.emitShort(0xB8, to)
		x.immediate(from.value, 4)
	case from.isShortConstant():
		x.emit(wide|0xC7, 0, to)
		x.immediate(from.value, 4)
	default:
		x.emitShort(wide|0xB8, to)
		x.immediate(from.value, 8)
	}
}

// store moves anything to memory.
func (x amd64) store(to, from Operand) {
	if !to.inMemory() {
		panic("native: a result cannot go to a constant")
	}
	if size := to.typ.Size(); from.isShortConstant() || from.kind == constant && size < 8 {
		x.emit(opcode(0xC7).sized(to.typ), 0, to)
		x.immediate(from.value, min(size, 4))
		return
	}
	x.emit(opcode(0x89).sized(to.typ), host(x.inRegister(from, rax)), to)
}

// inRegister returns a register with the operand's value: itself, or else the spare one.
func (x amd64) inRegister(o, spare Operand) Operand {
	if o.kind == register && o.typ == U64 {
		return o
	}
	x.load(spare, o)
	return spare
}

// direct returns a register or memory from which an instruction of so many bytes can read the operand's value.
func (x amd64) direct(o Operand, size int, spare Operand) Operand {
	if o.kind != constant && o.typ.Size() >= size {
		return o
	}
	x.load(spare, o)
	return spare
}

// workplace returns the register in which to work out a result, which finish then takes where it belongs.
func workplace(to Operand) Operand {
	if to.kind == register {
		return to
	}
	return rax
}

func (x amd64) finish(to, result Operand) {
	if to.kind == register {
		x.load(to, result)
	} else {
		x.store(to, result)
	}
}

func (x amd64) LoadAddress(to, memory Operand) {
	x.emit(wide|0x8D, host(workplace(to)), memory)
	x.finish(to, workplace(to))
}

var conditionCodes = [conditions]opcode{
	Equal: 4, NotEqual: 5, Less: 12, GreaterOrEqual: 13, Greater: 15, LessOrEqual: 14,
	Below: 2, AboveOrEqual: 3, Above: 7, BelowOrEqual: 6, NoBits: 4, AnyBits: 5,
}

// compare sets the host's flags, and returns the code under which the condition then holds.
func (x amd64) compare(c Condition, a, b Operand) opcode {
	// Narrow memory is compared in place with a constant that is positive at its width too.
	narrow := a.inMemory() && b.kind == constant && uint64(b.value) < 1<<(8*a.typ.Size()-1) &&
		(a.typ.signed() || c < Less || c >= Below)
	if !narrow {
		a = x.direct(a, 8, rax)
	}
	switch {
	case c >= NoBits && b.isShortConstant():
		x.emit(opcode(0xF7).sized(a.typ), 0, a)
		x.immediate(b.value, min(a.typ.Size(), 4))
	case c >= NoBits:
		x.emit(wide|0x85, host(x.inRegister(b, rdx)), a)
	case a.kind == register && b == Const(0):
		x.emit(wide|0x85, host(a), a)
	default:
		x.arithmetic(groupCompare, a.typ, a, b)
	}
	return conditionCodes[c]
}

func (x amd64) Set(to Operand, c Condition, a, b Operand) {
	x.emit(map0F|0x90|x.compare(c, a, b), 0, rax)
	x.finish(to, rax.As(U8))
}

func (x amd64) MoveIf(to, from Operand, c Condition, a, b Operand) {
	code := x.compare(c, a, b)
	x.emit(wide|map0F|0x40|code, host(to), x.direct(from, 8, rax))
}

func (x amd64) Branch(c Condition, a, b Operand) Link {
	x.bytes(0x0F, 0x80|byte(x.compare(c, a, b)))
	return x.link()
}

func (x amd64) Count(counter Operand, by int32, c Condition) Link {
	x.arithmetic(groups[Add], counter.typ, counter, Const(by))
	x.bytes(0x0F, 0x80|byte(conditionCodes[c]))
	return x.link()
}

func (x amd64) Jump() Link {
	x.bytes(0xE9)
	return x.link()
}

func (x amd64) Point(to Operand) Link {
	const relative = 5 // to the next instruction
	x.bytes(0x48|host(to)>>3<<2, 0x8D, host(to)&7<<3|relative)
	return x.link()
}

func (x amd64) JumpTo(address Operand) { x.emit(0xFF, 4, x.direct(address, 8, rax)) }

func (x amd64) Call() Link {
	x.bytes(0xE8)
	return x.link()
}

func (x amd64) Return() { x.bytes(0xC3) }
