package softfloat

// FromFormat converts a value of another format.
func (e *Env) FromFormat(from Format, v uint64) uint64 {
	switch {
	case from.signals(v):
		return e.invalid()
	case from.isNaN(v):
		return e.Format.NaN()
	case from.isInf(v):
		return e.Format.signed(from.negative(v), e.Format.infinity())
	case from.isZero(v):
		return e.Format.signed(from.negative(v), 0)
	}
	return e.round(from.unpack(v))
}

// FromInt converts a signed integer.
func (e *Env) FromInt(v int64) uint64 {
	if v < 0 {
		return e.round(normalize(true, 63, uint64(-v)))
	}
	return e.FromUint(uint64(v))
}

// FromUint converts an unsigned integer.
func (e *Env) FromUint(v uint64) uint64 {
	if v == 0 {
		return 0
	}
	return e.round(normalize(false, 63, v))
}

// ToInteger rounds to an integer between lowest and highest, in two's complement. A value beyond them gives the
// nearer bound, and a NaN the highest; both raise Invalid alone.
func (e *Env) ToInteger(v uint64, lowest int64, highest uint64) uint64 {
	f := e.Format
	if f.isZero(v) {
		return 0
	}
	n := f.unpack(v)
	negative := n.negative && !f.isNaN(v)
	magnitude, inexact := n.significand, false
	if n.exponent < 63 {
		magnitude, inexact = e.Mode.roundShift(negative, n.significand, 63-n.exponent)
	}
	limit := highest
	if negative {
		limit = uint64(-lowest)
	}
	switch {
	case n.exponent > 63 || magnitude > limit:
		e.Flags |= Invalid
		magnitude = limit
	case inexact:
		e.Flags |= Inexact
	}
	if negative {
		return -magnitude
	}
	return magnitude
}
