//go:build unix && !nonative

package native

// group is the number of one of the eight oldest operations, which share their encodings.
type group uint8

var groups = [...]group{Add: 0, Or: 1, And: 4, Sub: 5, Xor: 6}

const groupCompare group = 7

func (x amd64) Op(op Op, to, a, b Operand)     { x.operate(op, U64, to, a, b) }
func (x amd64) Op32(op Op, to, a, b Operand)   { x.operate(op, U32, to, a, b) }
func (x amd64) OpWord(op Op, to, a, b Operand) { x.operate(op, I32, to, a, b) }

func (x amd64) operate(op Op, t Type, to, a, b Operand) {
	if op.commutes() && (to == b || a.kind == constant) {
		a, b = b, a
	}
	if t != U64 && b.kind == constant {
		b.value = int64(int32(b.value))
	}
	result := workplace(to)
	switch {
	case op <= Xor && to.inMemory() && to == a && to.typ.Size() <= t.Size():
		x.arithmetic(groups[op], to.typ, to, b)
		return
	case op == Add && to != a && a == a.As(U64) && a.kind == register && b.isShortConstant():
		x.emit(opcode(0x8D).sized(t), host(result), At(a, b.value))
	case op == Add && to != a && a == a.As(U64) && a.kind == register && b == b.As(U64) && b.kind == register:
		x.emit(opcode(0x8D).sized(t), host(result), At(a, 0).Indexed(b, 1))
	case op <= Xor || op == Mul:
		if to != a && b.uses(result) {
			result = rax
		}
		x.accumulate(op, t, result, a, b)
	case op == AndNot:
		x.emitVEX((map0F38 | 0xF2).sized(t), host(result), host(x.inRegister(b, rdx)), x.direct(a, t.Size(), rax))
	case op <= RotateRight:
		x.shift(op, t, result, a, b)
	case op <= RemSigned:
		result = x.double(op, t, a, b)
	case op == ReverseBytes:
		x.load(result, a)
		x.emitShort((map0F | 0xC8).sized(t), result)
	default:
		count := [...]opcode{0xBD, 0xBC, 0xB8}[op-LeadingZeros]
		x.emit((prefixF3 | map0F | count).sized(t), host(result), x.direct(a, t.Size(), rax))
	}
	if t == I32 {
		result = result.As(I32)
	}
	x.finish(to, result)
}

// accumulate moves a to the result, and works b into it.
func (x amd64) accumulate(op Op, t Type, result, a, b Operand) {
	switch {
	case op == Mul && b.isShortConstant():
		x.emit(opcode(0x69).sized(t), host(result), x.direct(a, t.Size(), rax))
		x.immediate(b.value, 4)
	case op == Mul:
		x.load(result, a)
		x.emit((map0F | 0xAF).sized(t), host(result), x.direct(b, t.Size(), rdx))
	default:
		x.load(result, a)
		x.arithmetic(groups[op], t, result, b)
	}
}

// arithmetic writes to op= from, at the width of a type.
func (x amd64) arithmetic(g group, t Type, to, from Operand) {
	switch size := t.Size(); {
	case from.kind == constant && fitsByte(from.value) && size > 1:
		x.emit(opcode(0x83).sized(t), uint8(g), to)
		x.immediate(from.value, 1)
	case from.isShortConstant():
		x.emit(opcode(0x81).sized(t), uint8(g), to)
		x.immediate(from.value, min(size, 4))
	case to.kind == register:
		x.emit(opcode(g<<3|3).sized(t), host(to), x.direct(from, size, rdx))
	default:
		x.emit(opcode(g<<3|1).sized(t), host(x.inRegister(from, rdx)), to)
	}
}

func (x amd64) shift(op Op, t Type, result, a, b Operand) {
	size := t.Size()
	switch {
	case b.kind == constant && op == RotateRight:
		x.emitVEX((prefixF2 | map0F3A | 0xF0).sized(t), host(result), 0, x.direct(a, size, rax))
		x.immediate(b.value&int64(8*size-1), 1)
	case b.kind == constant:
		x.load(result, a)
		x.emit(opcode(0xC1).sized(t), [...]uint8{4, 5, 7}[op-ShiftLeft], result)
		x.immediate(b.value&int64(8*size-1), 1)
	case op == RotateRight: // only cl can hold its count
		const rcx, exchange = 1, wide | 0x87
		x.load(rdx, b)
		x.load(rax, a)
		x.emit(exchange, rcx, rdx)
		x.emit(opcode(0xD3).sized(t), 1, rax)
		x.emit(loadOpcodes[U64], rcx, rdx)
		x.emit(opcode(0x8B).sized(t), host(result), rax)
	default:
		prefix := [...]opcode{prefix66, prefixF2, prefixF3}[op-ShiftLeft]
		x.emitVEX((prefix | map0F38 | 0xF7).sized(t), host(result), host(x.inRegister(b, rdx)), x.direct(a, size, rax))
	}
}

// double writes a multiplication or a division, which work in rdx and rax, and returns the one with the result.
func (x amd64) double(op Op, t Type, a, b Operand) Operand {
	x.load(rax, a)
	pushed := b.kind == constant || b.typ.Size() < t.Size()
	if pushed { // there is no third spare register
		x.load(rdx, b)
		x.emitShort(0x50, rdx)
		b = At(rsp, 0)
	}
	switch op {
	case Div, Rem:
		x.Move(rdx, Const(0))
	case DivSigned, RemSigned:
		x.emitShort(opcode(0x99).sized(t), rax) // fills rdx with the sign
	}
	x.emit(opcode(0xF7).sized(t), [...]uint8{4, 5, 6, 7, 6, 7}[op-MulHigh], b)
	if pushed {
		x.arithmetic(groups[Add], U64, rsp, Const(8))
	}
	if op == Div || op == DivSigned {
		return rax
	}
	return rdx
}
