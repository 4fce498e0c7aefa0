// Package softfloat is IEEE 754 arithmetic as RISC-V defines it: five rounding modes, five flags, tininess
// detected after rounding, and one canonical NaN. Values are raw bits, and there is no global state.
package softfloat

import "math/bits"

// Format is a precision, given as the number of fraction bits.
type Format uint8

// The formats.
const (
	Single Format = 23
	Double Format = 52
)

// SignBit returns the mask of the sign.
func (f Format) SignBit() uint64 {
	if f == Single {
		return 1 << 31
	}
	return 1 << 63
}

func (f Format) hiddenBit() uint64 { return 1 << (f & 63) }
func (f Format) infinity() uint64  { return f.SignBit() - f.hiddenBit() }
func (f Format) bias() int         { return int(f.infinity() >> (f&63 + 1)) }

// NaN returns the canonical NaN.
func (f Format) NaN() uint64 { return f.infinity() | f.hiddenBit()>>1 }

func (f Format) magnitude(v uint64) uint64 { return v &^ f.SignBit() }
func (f Format) negative(v uint64) bool    { return v&f.SignBit() != 0 }
func (f Format) isZero(v uint64) bool      { return f.magnitude(v) == 0 }
func (f Format) isInf(v uint64) bool       { return f.magnitude(v) == f.infinity() }
func (f Format) isNaN(v uint64) bool       { return f.magnitude(v) > f.infinity() }
func (f Format) signals(v uint64) bool     { return f.isNaN(v) && v&(f.hiddenBit()>>1) == 0 }

func (f Format) signed(negative bool, magnitude uint64) uint64 {
	if negative {
		return magnitude | f.SignBit()
	}
	return magnitude
}

// Mode is a rounding mode, numbered as in an instruction.
type Mode uint8

// The rounding modes.
const (
	NearestEven Mode = iota
	TowardZero
	Down
	Up
	NearestAway
)

// Flags are the accrued exceptions, laid out as in fflags.
type Flags uint8

// The flags.
const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
)

// Env is what an operation needs besides its operands. Operations only ever add to Flags.
type Env struct {
	Format Format
	Mode   Mode
	Flags  Flags
}

// number is a finite value that is not zero: significand × 2^(exponent-63), with the top bit set.
// Bit 0 is also set if any bit below it would be.
type number struct {
	negative    bool
	exponent    int
	significand uint64
}

func (f Format) unpack(v uint64) number {
	significand, exponent := v&(f.hiddenBit()-1), int(f.magnitude(v)>>f)
	if exponent == 0 {
		exponent = 1
	} else {
		significand |= f.hiddenBit()
	}
	return normalize(f.negative(v), exponent-f.bias()+63-int(f), significand)
}

func normalize(negative bool, exponent int, significand uint64) number {
	shift := bits.LeadingZeros64(significand)
	return number{negative, exponent - shift, significand << shift}
}

// roundShift divides by 2^shift, for a shift of 1 or more, and rounds to an integer.
func (m Mode) roundShift(negative bool, v uint64, shift int) (rounded uint64, inexact bool) {
	const half = 1 << 63
	kept, rest := uint64(0), sticky(v)
	if shift <= 64 {
		kept, rest = v>>shift, v<<(64-shift)
	}
	var up bool
	switch m {
	case NearestEven:
		up = rest > half || rest == half && kept&1 != 0
	case NearestAway:
		up = rest >= half
	case Down:
		up = negative && rest != 0
	case Up:
		up = !negative && rest != 0
	}
	if up {
		kept++
	}
	return kept, rest != 0
}

func sticky(lost uint64) uint64 { return min(lost, 1) }

// round packs a number into the format, and raises the flags that doing so causes.
func (e *Env) round(n number) uint64 {
	f := e.Format
	biased, shift := n.exponent+f.bias(), 63-int(f)
	significand, inexact := e.Mode.roundShift(n.negative, n.significand, shift)
	if biased < 1 {
		tiny := biased < 0 || significand < 2*f.hiddenBit()
		significand, inexact = e.Mode.roundShift(n.negative, n.significand, shift+1-biased)
		if biased = 1; tiny && inexact {
			e.Flags |= Underflow
		}
	}
	if inexact {
		e.Flags |= Inexact
	}
	// The hidden bit, and any carry out of the significand, add themselves to the exponent.
	magnitude := uint64(min(biased-1, 2*f.bias()))<<f + significand
	if magnitude >= f.infinity() {
		e.Flags |= Overflow | Inexact
		magnitude = f.infinity()
		if e.Mode == TowardZero || e.Mode == Down && !n.negative || e.Mode == Up && n.negative {
			magnitude--
		}
	}
	return f.signed(n.negative, magnitude)
}

func (e *Env) invalid() uint64 {
	e.Flags |= Invalid
	return e.Format.NaN()
}

// anyNaN reports whether an operand is a NaN, and raises Invalid if one signals.
func (e *Env) anyNaN(a, b uint64) bool {
	f := e.Format
	if !f.isNaN(a) && !f.isNaN(b) {
		return false
	}
	if f.signals(a) || f.signals(b) {
		e.Flags |= Invalid
	}
	return true
}
