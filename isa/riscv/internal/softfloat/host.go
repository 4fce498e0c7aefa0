package softfloat

import "math"

// The host can only round to nearest, and tells nothing of flags. So each operation takes the host's result when
// the mode is NearestEven and the result is far from underflow and overflow, and works out whether it was exact
// from the residual. Every product is wrapped in float64(), which forbids the compiler to fuse it with a sum.

// Add returns a + b.
func (e *Env) Add(a, b uint64) uint64 {
	x, y := e.Format.toHost(a), e.Format.toHost(b)
	sum := x + y
	if result, ok := e.accept(sum, sum == 0, sumIsExact(x, y, sum)); ok {
		return result
	}
	return e.exactAdd(a, b)
}

// Mul returns a × b.
func (e *Env) Mul(a, b uint64) uint64 {
	x, y := e.Format.toHost(a), e.Format.toHost(b)
	product := float64(x * y)
	if result, ok := e.accept(product, x == 0 || y == 0, math.FMA(x, y, -product) == 0); ok {
		return result
	}
	return e.exactMul(a, b)
}

// MulAdd returns a × b + c, rounded once.
func (e *Env) MulAdd(a, b, c uint64) uint64 {
	x, y, z := e.Format.toHost(a), e.Format.toHost(b), e.Format.toHost(c)
	product := float64(x * y)
	if (x == 0 || y == 0 || midRange(product)) && math.FMA(x, y, -product) == 0 {
		sum := product + z
		if result, ok := e.accept(sum, sum == 0, sumIsExact(product, z, sum)); ok {
			return result
		}
	} else if e.Flags&Inexact != 0 { // so it does not matter whether this one is
		if result, ok := e.accept(math.FMA(x, y, z), false, false); ok {
			return result
		}
	}
	return e.exactMulAdd(a, b, c)
}

// Div returns a / b.
func (e *Env) Div(a, b uint64) uint64 {
	if x, y := e.Format.toHost(a), e.Format.toHost(b); midRange(x) {
		quotient := x / y
		if result, ok := e.accept(quotient, false, math.FMA(quotient, y, -x) == 0); ok {
			return result
		}
	}
	return e.exactDiv(a, b)
}

// Sqrt returns the square root of a.
func (e *Env) Sqrt(a uint64) uint64 {
	if x := e.Format.toHost(a); midRange(x) {
		root := math.Sqrt(x)
		if result, ok := e.accept(root, false, math.FMA(root, root, -x) == 0); ok {
			return result
		}
	}
	return e.exactSqrt(a)
}

func (f Format) toHost(v uint64) float64 {
	if f == Single {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// midRange reports whether a value is finite, and so large that no residual of it can underflow.
func midRange(v float64) bool { return math.Abs(v) >= 0x1p-900 && math.Abs(v) <= math.MaxFloat64 }

// sumIsExact relies on the difference between a sum and its larger term always being exact.
func sumIsExact(x, y, sum float64) bool { return sum-x == y && sum-y == x }

// accept converts the host's double-precision result, if it is sure to be right. trueZero says that a zero
// is not the result of underflow.
func (e *Env) accept(v float64, trueZero, exact bool) (uint64, bool) {
	result := math.Float64bits(v)
	switch {
	case e.Mode != NearestEven:
		return 0, false
	case v == 0 && trueZero:
		return e.Format.signed(result != 0, 0), true
	case e.Format == Single:
		if !NarrowsSafely(v) {
			return 0, false
		}
		result, exact = uint64(math.Float32bits(float32(v))), exact && result%(2*halfWay) == 0
	case !midRange(v):
		return 0, false
	}
	if !exact {
		e.Flags |= Inexact
	}
	return result, true
}

// halfWay is what a double holds beyond a single's precision when it lies midway between two of them.
const halfWay = 1 << (Double - Single - 1)

// NarrowsSafely reports whether a result that was rounded to a double may be rounded again, to an ordinary single.
// That goes wrong only if the first rounding has landed half way.
func NarrowsSafely(v float64) bool {
	return math.Abs(v) >= 0x1p-125 && math.Abs(v) < 0x1p127 && math.Float64bits(v)%(2*halfWay) != halfWay
}
