package riscv

import (
	"math"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/softfloat"
)

// Most floating-point instructions round to nearest, give an ordinary number, and find the inexact flag up already.
// The host's own result is then the whole answer. Such ops get quick codes, and fall back on executeFloat.

// quickCode returns the code under which a floating-point instruction is tried on the host, or else its own.
func quickCode(i decode.Instruction) decode.Op {
	double := i.Width == 8
	switch {
	case i.Rounding != 0 && i.Rounding != decode.DynamicRounding:
		return i.Op
	case i.Op >= decode.FMADD && i.Op <= decode.FDIV && !double:
		return opQuickSingle
	case i.Op >= decode.FMADD && i.Op <= decode.FNMADD:
		return opQuickMulAdd
	case i.Op >= decode.FADD && i.Op <= decode.FDIV:
		return opQuickFADD + i.Op - decode.FADD
	case (i.Op == decode.FLT || i.Op == decode.FLE) && double:
		return opQuickLess
	}
	return i.Op
}

func (h *Hart) roundsAsHostAndIsInexact() bool { return h.FCSR&(roundingMask|inexact) == inexact }

// isOrdinary reports whether a double is too far from underflow and overflow to raise their flags.
func isOrdinary(v float64) bool {
	const lowestSafe, infinite = 2, 0x7ff // exponents
	return math.Float64bits(v)<<1>>53-lowestSafe < infinite-lowestSafe
}

// tryQuick is for the quick ops that are outside the fast loop, since math.FMA may be a call.
func (h *Hart) tryQuick(p *op) bool {
	x, code := h.registers(), decode.Op(p.imm>>floatOpShift)
	if !h.roundsAsHostAndIsInexact() {
		return false
	}
	variant := uint64(code - decode.FMADD) // bit 0 negates the addend, and bit 1 the product
	if p.code == opQuickMulAdd {
		a, b, c := x[p.rs1]^variant>>1<<63, x[p.rs2], x[p.rs3]^variant<<63
		result := math.FMA(math.Float64frombits(a), math.Float64frombits(b), math.Float64frombits(c))
		if !isOrdinary(result) {
			return false
		}
		x[p.rd] = math.Float64bits(result)
		return true
	}

	a, b := widen(x[p.rs1]), widen(x[p.rs2])
	var result float64
	switch {
	case code <= decode.FNMADD: // the product of two singles is exact, so it does not matter if the host fuses
		result = widen(x[p.rs1]^variant>>1<<31)*b + widen(x[p.rs3]^variant&1<<31)
	case code == decode.FMUL:
		result = a * b
	case code == decode.FADD:
		result = a + b
	case code == decode.FSUB:
		result = a - b
	default:
		result = a / b
	}
	if !softfloat.NarrowsSafely(result) {
		return false
	}
	if code == decode.FDIV {
		h.record(1)
	}
	x[p.rd] = nanBox | uint64(math.Float32bits(float32(result)))
	return true
}

func widen(register uint64) float64 {
	return float64(math.Float32frombits(uint32(unbox(softfloat.Single, register))))
}
