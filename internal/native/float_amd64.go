//go:build unix && !nonative

package native

// Float works in xmm0 and xmm1, which Go does not keep across a call. As a ModRM operand, xmm0 has rax's number.
const xmm0, xmm1 = 0, 1

var floatOpcodes = [...]opcode{
	FloatAdd: 0x58, FloatSub: 0x5C, FloatMul: 0x59, FloatDiv: 0x5E, FloatSqrt: 0x51,
	FloatMulAdd: 0xA9, FloatMulSub: 0xAB, FloatNegMulAdd: 0xAD, FloatNegMulSub: 0xAF,
}

func (x amd64) Float(op FloatOp, format Format, to, a, b, c Operand) {
	const load, store, xor = 0x10, 0x11, map0F | 0x57
	scalar, other, size := prefixF3|map0F, prefixF2|map0F, opcode(0)
	if format == Double {
		scalar, other, size = other, scalar, wide
	}
	result := workplace(to)
	switch {
	case op <= FloatDiv || op == FloatSqrt:
		if op == FloatSqrt {
			b = a
		}
		x.emit(scalar|load, xmm0, a)
		x.emit(scalar|floatOpcodes[op], xmm0, b)
	case op <= FloatNegMulSub:
		x.emit(scalar|load, xmm0, a)
		x.emit(scalar|load, xmm1, b)
		x.emitVEX(prefix66|map0F38|size|floatOpcodes[op], xmm0, xmm1, c)
	case op == FloatFromOther:
		x.emit(xor, xmm0, rax)
		x.emit(other|0x5A, xmm0, a)
	case op == FloatFromInt:
		x.emit(xor, xmm0, rax)
		x.emit(scalar|wide|0x2A, xmm0, x.direct(a, 8, rax))
	case op == FloatToInt:
		x.emit(scalar|wide|0x2C, host(result), a)
		x.finish(to, result)
		return
	default:
		x.emit(scalar|load, xmm0, a)
		x.emit(scalar|0xC2, xmm0, b) // leaves all ones or all zeros
		x.immediate(int64(op-FloatEqual), 1)
		x.emit(prefix66|map0F|0x7E, xmm0, rax)
		x.operate(And, U32, to, rax, Const(1))
		return
	}
	if format == Double && to.inMemory() && to.typ == U64 {
		x.emit(scalar|store, xmm0, to)
		return
	}
	x.emit(prefix66|map0F|size|0x7E, xmm0, result)
	x.finish(to, result)
}
