package riscv

import (
	"math"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Native code does a floating-point op only where it can raise no flag that is not up already: see quick.go.

func (p *op) floatOp() decode.Op { return decode.Op(p.imm >> floatOpShift) }
func (p *op) rounding() uint8    { return uint8(p.imm) }

const towardZero = 1 // a rounding mode

// floatCompiler is compilerFor, for a floating-point op.
func floatCompiler(p *op) func(*block, *op) {
	nearest := p.rounding() == 0 || p.rounding() == decode.DynamicRounding
	switch code := p.floatOp(); {
	case code >= decode.FSGNJ && code <= decode.FSGNJX:
		return (*block).injectSign
	case code >= decode.FEQ && code <= decode.FLE:
		return (*block).compareFloats
	case code == decode.FMVWX:
		return (*block).moveToSingle
	case code >= decode.FCVTW && code <= decode.FCVTLU && p.rounding() == towardZero:
		return (*block).truncate
	case code >= decode.FCVTFW && code <= decode.FCVTFLU && nearest:
		return (*block).fromInteger
	case (code <= decode.FSQRT || code == decode.FCVTFF) && nearest:
		return (*block).arithmetic
	}
	return nil
}

// layout is where a format keeps its fields.
type layout struct {
	format             native.Format
	typ                native.Type
	fraction, exponent int // bits
}

var singles, doubles = layout{native.Single, native.U32, 23, 8}, layout{native.Double, native.U64, 52, 11}

func (p *op) layout() layout {
	if p.width() == 4 {
		return singles
	}
	return doubles
}

func (l layout) signBit() uint64 { return 1 << (l.fraction + l.exponent) }

// source returns a floating-point register, and leaves unless a single is boxed.
func (b *block) source(l layout, r uint8) native.Operand {
	if l == singles {
		b.leaveIf(native.NotEqual, native.At(native.Reg(rHart), 8*int(r)+4).As(native.I32), native.Const(-1))
	}
	return register(r).As(l.typ)
}

func (b *block) setFloat(l layout, rd uint8, value native.Operand) {
	if l == singles {
		b.Op(native.Or, register(rd), value, native.Const(uint64(nanBox)))
	} else {
		b.Move(register(rd), value)
	}
}

// demandFCSR leaves unless some bits of fcsr have a value.
func (b *block) demandFCSR(mask, value int) {
	b.Op32(native.And, scratch, native.At(native.Reg(rHart), unsafe.Offsetof(State{}.FCSR)).As(native.U32), native.Const(mask))
	b.leaveIf(native.NotEqual, scratch, native.Const(value))
}

var hostFloatOps = map[decode.Op]native.FloatOp{
	decode.FMADD: native.FloatMulAdd, decode.FMSUB: native.FloatMulSub, decode.FNMSUB: native.FloatNegMulAdd, decode.FNMADD: native.FloatNegMulSub,
	decode.FADD: native.FloatAdd, decode.FSUB: native.FloatSub, decode.FMUL: native.FloatMul, decode.FDIV: native.FloatDiv,
	decode.FSQRT: native.FloatSqrt, decode.FCVTFF: native.FloatFromOther,
	decode.FEQ: native.FloatEqual, decode.FLT: native.FloatLess, decode.FLE: native.FloatLessOrEqual,
}

func (b *block) arithmetic(p *op) {
	code, l, from := p.floatOp(), p.layout(), p.layout()
	if code == decode.FCVTFF {
		from = map[layout]layout{singles: doubles, doubles: singles}[l]
	}
	b.demandFCSR(roundingMask|inexact, inexact)
	x, y, z := b.source(from, p.rs1), zero, zero
	if code <= decode.FDIV {
		y = b.source(l, p.rs2)
	}
	if code <= decode.FNMADD {
		z = b.source(l, p.rs3)
	}
	b.Float(hostFloatOps[code], l.format, scratch, x, y, z)

	// As isOrdinary. A zero will do too, if it cannot have come from an underflow.
	const lowestSafe = 2
	infinite := 1<<l.exponent - 1
	b.Op(native.ShiftRight, window, scratch, native.Const(l.fraction))
	b.Op32(native.Sub, window, window, native.Const(lowestSafe))
	b.Op32(native.And, window, window, native.Const(infinite))
	if code >= decode.FDIV {
		b.leaveIf(native.AboveOrEqual, window, native.Const(infinite-lowestSafe))
	} else {
		unusual := b.Branch(native.AboveOrEqual, window, native.Const(infinite-lowestSafe))
		back, magnitude := b.Here(), native.Const(l.signBit()-1)
		b.In(native.Cold)
		b.Land(unusual)
		b.leaveIf(native.AnyBits, scratch, magnitude)
		if code != decode.FADD && code != decode.FSUB {
			b.Aim(b.Branch(native.NoBits, x, magnitude), back)
			b.leaveIf(native.AnyBits, y, magnitude)
		}
		b.Aim(b.Jump(), back)
		b.In(native.Hot)
	}
	b.setFloat(l, p.rd, scratch)
	if code == decode.FDIV || code == decode.FSQRT {
		b.Move(b.word(), native.Const(1))
		b.words++
	}
}

func (b *block) injectSign(p *op) {
	l := p.layout()
	x, y, sign := b.source(l, p.rs1), b.source(l, p.rs2), native.Const(l.signBit())
	b.Move(scratch, y) // its sign becomes whether to change that of x
	if p.floatOp() != decode.FSGNJX {
		b.Op(native.Xor, scratch, scratch, x)
	}
	if p.floatOp() == decode.FSGNJN {
		b.Op(native.Xor, scratch, scratch, native.Const(-1))
	}
	b.Op(native.And, scratch, scratch, sign)
	b.Op(native.Xor, register(p.rd), scratch, register(p.rs1))
}

func (b *block) compareFloats(p *op) {
	l := p.layout()
	x, y := b.source(l, p.rs1), b.source(l, p.rs2)
	b.Float(native.FloatUnordered, l.format, scratch, x, y, zero)
	b.leaveIf(native.NotEqual, scratch, zero)
	b.Float(hostFloatOps[p.floatOp()], l.format, register(p.rd), x, y, zero)
}

func (b *block) moveToSingle(p *op) { b.setFloat(singles, p.rd, register(p.rs1)) }

// leaveOutside leaves unless rScratch is within a range.
func (b *block) leaveOutside(least, most int64) {
	b.leaveIf(native.Less, scratch, native.Const(least))
	b.leaveIf(native.Greater, scratch, native.Const(most))
}

func (b *block) truncate(p *op) {
	l, code := p.layout(), p.floatOp()
	b.demandFCSR(inexact, inexact)
	b.Float(native.FloatToInt, l.format, scratch, b.source(l, p.rs1), zero, zero)
	limits := [...][2]int64{{math.MinInt32, math.MaxInt32}, {0, math.MaxUint32}, {math.MinInt64 + 1, math.MaxInt64 - 1}, {0, math.MaxInt64 - 1}}
	b.leaveOutside(limits[code-decode.FCVTW][0], limits[code-decode.FCVTW][1])
	if code <= decode.FCVTWU {
		b.Move(register(p.rd), scratch.As(native.I32))
	} else {
		b.Move(register(p.rd), scratch)
	}
}

// fromInteger converts the integers that the format holds exactly.
func (b *block) fromInteger(p *op) {
	l, code := p.layout(), p.floatOp()
	if p.rounding() == decode.DynamicRounding {
		b.demandFCSR(roundingMask, 0)
	}
	b.Move(scratch, register(p.rs1).As([...]native.Type{native.I32, native.U32, native.U64, native.U64}[code-decode.FCVTFW]))
	if most := int64(2) << l.fraction; code == decode.FCVTFLU {
		b.leaveOutside(0, most)
	} else if code == decode.FCVTFL || l == singles {
		b.leaveOutside(-most, most)
	}
	b.Float(native.FloatFromInt, l.format, scratch, scratch, zero, zero)
	b.setFloat(l, p.rd, scratch)
}
