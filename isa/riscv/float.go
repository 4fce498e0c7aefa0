package riscv

import (
	"fmt"
	"math"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/softfloat"
)

// nanBox is the upper half of a register that holds a single.
const nanBox = 0xffffffff << 32

// The bits of fclass for the numbers that are finite and not zero.
const negativeNumber, positiveNumber = 0b11 << 1, 0b11 << 5

func isFloat(code decode.Op) bool { return code >= decode.FMADD && code <= decode.FMVWX }

// A floating-point op keeps its decode.Op above its rounding mode, since its code may be a quick one.
const floatOpShift = 8

// Above that again is the index of fli's constant.
const floatConstantShift = 16

// unbox reads a register in a format. A single that is not boxed reads as the canonical NaN.
func unbox(format softfloat.Format, register uint64) uint64 {
	switch {
	case format == softfloat.Double:
		return register
	case register < nanBox:
		return softfloat.Single.NaN()
	}
	return register &^ nanBox
}

func (h *Hart) executeFloat(p *op) error {
	e := softfloat.Env{Format: softfloat.Double, Mode: softfloat.Mode(p.imm), Flags: softfloat.Flags(h.FCSR & flagsMask)}
	if e.Mode == decode.DynamicRounding {
		if e.Mode = softfloat.Mode(h.FCSR & roundingMask >> roundingShift); e.Mode > softfloat.NearestAway {
			return fmt.Errorf("frm holds the reserved rounding mode %d", e.Mode)
		}
	}
	x := h.registers()
	a, b, c := x[p.rs1], x[p.rs2], x[p.rs3]
	raw, box := a, uint64(0)
	if p.width() == 4 {
		e.Format = softfloat.Single
		a, b, c = unbox(softfloat.Single, a), unbox(softfloat.Single, b), unbox(softfloat.Single, c)
		box = nanBox
	}
	sign := e.Format.SignBit()
	var result uint64
	switch decode.Op(p.imm >> floatOpShift) {
	case decode.FADD:
		result = box | e.Add(a, b)
	case decode.FSUB:
		result = box | e.Add(a, b^sign)
	case decode.FMUL:
		result = box | e.Mul(a, b)
	case decode.FDIV:
		result = box | e.Div(a, b)
		h.record(bit((e.Format.Classify(a)|e.Format.Classify(b))&^(negativeNumber|positiveNumber) == 0))
	case decode.FSQRT:
		result = box | e.Sqrt(a)
		h.record(bit(e.Format.Classify(a)&positiveNumber != 0))
	case decode.FMADD:
		result = box | e.MulAdd(a, b, c)
	case decode.FMSUB:
		result = box | e.MulAdd(a, b, c^sign)
	case decode.FNMSUB:
		result = box | e.MulAdd(a^sign, b, c)
	case decode.FNMADD:
		result = box | e.MulAdd(a^sign, b, c^sign)
	case decode.FSGNJ:
		result = box | a&^sign | b&sign
	case decode.FSGNJN:
		result = box | a&^sign | ^b&sign
	case decode.FSGNJX:
		result = box | (a ^ b&sign)
	case decode.FMIN:
		result = box | e.Min(a, b)
	case decode.FMAX:
		result = box | e.Max(a, b)
	case decode.FEQ:
		result = bit(e.Equal(a, b))
	case decode.FLT:
		result = bit(e.Less(a, b))
	case decode.FLE:
		result = bit(e.LessOrEqual(a, b))
	case decode.FCLASS:
		result = e.Format.Classify(a)
	case decode.FCVTW:
		result = e.ToInteger(a, math.MinInt32, math.MaxInt32)
	case decode.FCVTWU:
		result = extend32(uint32(e.ToInteger(a, 0, math.MaxUint32)))
	case decode.FCVTL:
		result = e.ToInteger(a, math.MinInt64, math.MaxInt64)
	case decode.FCVTLU:
		result = e.ToInteger(a, 0, math.MaxUint64)
	case decode.FCVTFW:
		result = box | e.FromInt(int64(int32(raw)))
	case decode.FCVTFWU:
		result = box | e.FromUint(uint64(uint32(raw)))
	case decode.FCVTFL:
		result = box | e.FromInt(int64(raw))
	case decode.FCVTFLU:
		result = box | e.FromUint(raw)
	case decode.FCVTFF:
		other := softfloat.Single + softfloat.Double - e.Format
		result = box | e.FromFormat(other, unbox(other, raw))
	case decode.FLI:
		result = box | e.Format.Constant(int(p.imm>>floatConstantShift))
	case decode.FMINM:
		result = box | e.Minimum(a, b)
	case decode.FMAXM:
		result = box | e.Maximum(a, b)
	case decode.FLTQ:
		result = bit(e.Comparable(a, b) && e.Less(a, b))
	case decode.FLEQ:
		result = bit(e.Comparable(a, b) && e.LessOrEqual(a, b))
	case decode.FROUND:
		result = box | e.Integral(a, 0)
	case decode.FROUNDNX:
		result = box | e.Integral(a, softfloat.Inexact)
	case decode.FCVTMOD:
		result = extend32(e.ToWordModular(a))
	case decode.FMVHXD:
		result = extend32(uint32(a >> 32))
	case decode.FMVPDX:
		result = b<<32 | a&math.MaxUint32
	case decode.FMVWX:
		result = nanBox | raw
	}
	x[p.rd] = result
	h.FCSR |= uint32(e.Flags)
	return nil
}
