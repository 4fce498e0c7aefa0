package softfloat

import (
	"math"
	"math/bits"
)

// This file does arithmetic in integers alone, for every operand and every mode.

func (e *Env) exactAdd(a, b uint64) uint64 {
	one := uint64(e.Format.bias()) << e.Format
	return e.exactMulAdd(a, one, b)
}

func (e *Env) exactMul(a, b uint64) uint64 {
	// Adding a zero of the product's own sign changes nothing, in any mode.
	return e.exactMulAdd(a, b, (a^b)&e.Format.SignBit())
}

func (e *Env) exactMulAdd(a, b, c uint64) uint64 {
	f := e.Format
	negative := f.negative(a ^ b)
	infinite, zero := f.isInf(a) || f.isInf(b), f.isZero(a) || f.isZero(b)
	nanFactor, nanAddend := e.anyNaN(a, b), e.anyNaN(c, c)
	switch {
	case infinite && zero: // invalid even if the addend is a quiet NaN
		return e.invalid()
	case nanFactor || nanAddend:
		return f.NaN()
	case infinite && f.isInf(c) && negative != f.negative(c):
		return e.invalid()
	case infinite:
		return f.signed(negative, f.infinity())
	case zero && f.isZero(c) && negative != f.negative(c):
		return e.cancelled()
	case zero || f.isInf(c):
		return c
	}
	product := multiply(f.unpack(a), f.unpack(b))
	if f.isZero(c) {
		return e.round(product.narrow())
	}
	sum := product.add(widen(f.unpack(c)))
	if sum.high|sum.low == 0 {
		return e.cancelled()
	}
	return e.round(sum.narrow())
}

// cancelled returns the zero that opposite values add up to.
func (e *Env) cancelled() uint64 { return e.Format.signed(e.Mode == Down, 0) }

// wide is high:low × 2^(exponent-127). Its top bit is kept clear, to take the carry of an addition.
type wide struct {
	negative  bool
	exponent  int
	high, low uint64
}

func widen(n number) wide { return wide{n.negative, n.exponent + 1, n.significand >> 1, 0} }

func multiply(a, b number) wide {
	high, low := bits.Mul64(a.significand>>1, b.significand)
	return wide{a.negative != b.negative, a.exponent + b.exponent + 2, high, low}
}

// alignTo raises the exponent, leaving a sticky bit for whatever is shifted out.
func (w wide) alignTo(exponent int) wide {
	switch shift := exponent - w.exponent; {
	case shift < 64:
		w.high, w.low = w.high>>shift, w.high<<(64-shift)|w.low>>shift|sticky(w.low<<(64-shift))
	case shift < 128:
		w.high, w.low = 0, w.high>>(shift-64)|sticky(w.high<<(128-shift)|w.low)
	default:
		w.high, w.low = 0, 1
	}
	w.exponent = exponent
	return w
}

func (w wide) add(v wide) wide {
	exponent := max(w.exponent, v.exponent)
	w, v = w.alignTo(exponent), v.alignTo(exponent)
	var carry uint64
	if w.negative == v.negative {
		w.low, carry = bits.Add64(w.low, v.low, 0)
		w.high += v.high + carry
		return w
	}
	if w.high < v.high || w.high == v.high && w.low < v.low {
		w, v = v, w
	}
	w.low, carry = bits.Sub64(w.low, v.low, 0)
	w.high -= v.high + carry
	return w
}

func (w wide) narrow() number {
	if w.high == 0 {
		return normalize(w.negative, w.exponent-64, w.low)
	}
	shift := bits.LeadingZeros64(w.high)
	return number{w.negative, w.exponent - shift, w.high<<shift | w.low>>(64-shift) | sticky(w.low<<shift)}
}

func (e *Env) exactDiv(a, b uint64) uint64 {
	f := e.Format
	negative := f.negative(a ^ b)
	switch {
	case e.anyNaN(a, b):
		return f.NaN()
	case f.isInf(a) && f.isInf(b) || f.isZero(a) && f.isZero(b):
		return e.invalid()
	case f.isInf(a):
		return f.signed(negative, f.infinity())
	case f.isZero(b):
		e.Flags |= DivideByZero
		return f.signed(negative, f.infinity())
	case f.isZero(a) || f.isInf(b):
		return f.signed(negative, 0)
	}
	x, y := f.unpack(a), f.unpack(b)
	quotient, remainder := bits.Div64(x.significand>>1, 0, y.significand)
	return e.round(normalize(negative, x.exponent-y.exponent, quotient|sticky(remainder)))
}

func (e *Env) exactSqrt(a uint64) uint64 {
	f := e.Format
	switch {
	case e.anyNaN(a, a):
		return f.NaN()
	case f.isZero(a) || a == f.infinity():
		return a
	case f.negative(a):
		return e.invalid()
	}
	// The radicand is scaled by an even power of two, so that its root has 57 bits.
	n := f.unpack(a)
	scale := 49 + n.exponent&1
	square := wide{high: n.significand >> (64 - scale), low: n.significand << scale}
	estimate := uint64(math.Sqrt(math.Ldexp(float64(n.significand), scale)))
	for root := estimate + 8; ; root-- { // the estimate has 53 bits, correctly rounded
		high, low := bits.Mul64(root, root)
		if high < square.high || high == square.high && low <= square.low {
			rest := sticky((high ^ square.high) | (low ^ square.low))
			return e.round(number{exponent: n.exponent >> 1, significand: root<<7 | rest})
		}
	}
}
