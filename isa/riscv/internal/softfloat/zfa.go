package softfloat

import "math"

// constants is fli's table. Its second entry, the least normal number, and its last, the NaN, depend on the format.
var constants = [31]float64{
	-1, 0, 0x1p-16, 0x1p-15, 0x1p-8, 0x1p-7, 0.0625, 0.125, 0.25, 0.3125, 0.375, 0.4375, 0.5, 0.625, 0.75, 0.875,
	1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 8, 16, 128, 256, 0x1p15, 0x1p16, math.Inf(1),
}

// Constant returns one of the 32 values that fli loads.
func (f Format) Constant(index int) uint64 {
	switch index {
	case 1:
		return f.hiddenBit()
	case len(constants):
		return f.NaN()
	}
	return (&Env{Format: f}).FromFormat(Double, math.Float64bits(constants[index]))
}

// Comparable reports whether neither operand is a NaN. Only one that signals is invalid.
func (e *Env) Comparable(a, b uint64) bool { return !e.anyNaN(a, b) }

// Minimum is Min, except that any NaN gives a NaN.
func (e *Env) Minimum(a, b uint64) uint64 {
	if e.anyNaN(a, b) {
		return e.Format.NaN()
	}
	return e.Min(a, b)
}

// Maximum is the counterpart of Minimum.
func (e *Env) Maximum(a, b uint64) uint64 {
	if e.anyNaN(a, b) {
		return e.Format.NaN()
	}
	return e.Max(a, b)
}

// Integral rounds to a whole number in the same format, and raises the given flags if that changes the value.
func (e *Env) Integral(v uint64, ifInexact Flags) uint64 {
	f := e.Format
	if e.anyNaN(v, v) {
		return f.NaN()
	}
	n := f.unpack(v)
	if f.isZero(v) || n.exponent >= int(f) { // it has no fraction
		return v
	}
	whole, inexact := e.Mode.roundShift(n.negative, n.significand, 63-n.exponent)
	if inexact {
		e.Flags |= ifInexact
	}
	return f.signed(n.negative, e.FromUint(whole))
}

// ToWordModular raises the flags of ToInteger, but wraps round instead of saturating. An infinity or a NaN gives zero.
func (e *Env) ToWordModular(v uint64) uint32 {
	e.ToInteger(v, math.MinInt32, math.MaxInt32)
	var whole uint64
	n := e.Format.unpack(v)
	if n.exponent < 63 {
		whole = n.significand >> (63 - n.exponent)
	} else {
		whole = n.significand << (n.exponent - 63)
	}
	if n.negative {
		return uint32(-whole)
	}
	return uint32(whole)
}
