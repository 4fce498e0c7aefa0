package softfloat

// Equal compares quietly: only a signalling NaN is invalid.
func (e *Env) Equal(a, b uint64) bool { return !e.anyNaN(a, b) && (a == b || e.Format.isZero(a|b)) }

// Less is invalid for any NaN.
func (e *Env) Less(a, b uint64) bool {
	return e.ordered(a, b) && e.Format.toHost(a) < e.Format.toHost(b)
}

// LessOrEqual is invalid for any NaN.
func (e *Env) LessOrEqual(a, b uint64) bool {
	return e.ordered(a, b) && e.Format.toHost(a) <= e.Format.toHost(b)
}

func (e *Env) ordered(a, b uint64) bool {
	if e.Format.isNaN(a) || e.Format.isNaN(b) {
		e.Flags |= Invalid
		return false
	}
	return true
}

// Min returns the lesser operand, taking -0 as less than +0 and preferring any number to a NaN.
func (e *Env) Min(a, b uint64) uint64 { return e.choose(a, b, true) }

// Max is the counterpart of Min.
func (e *Env) Max(a, b uint64) uint64 { return e.choose(a, b, false) }

func (e *Env) choose(a, b uint64, lesser bool) uint64 {
	f := e.Format
	if e.anyNaN(a, b) {
		switch {
		case !f.isNaN(a):
			return a
		case !f.isNaN(b):
			return b
		}
		return f.NaN()
	}
	// Raw bits sort as the values do, but in reverse once a sign is set.
	if less := (a < b) != f.negative(a|b); less == lesser {
		return a
	}
	return b
}

// Classify returns the mask of fclass: bits 0 to 7 run from negative to positive infinity, and bits 8 and 9
// are a signalling and a quiet NaN.
func (f Format) Classify(v uint64) uint64 {
	var distance int // from zero, in classes
	switch {
	case f.signals(v):
		return 1 << 8
	case f.isNaN(v):
		return 1 << 9
	case f.isInf(v):
		distance = 3
	case f.magnitude(v) >= f.hiddenBit():
		distance = 2
	case !f.isZero(v):
		distance = 1
	}
	if f.negative(v) {
		return 1 << (3 - distance)
	}
	return 1 << (4 + distance)
}
