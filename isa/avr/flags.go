package avr

// The bits of SREG.
const (
	flagC byte = 1 << iota
	flagZ
	flagN
	flagV
	flagS
	flagH
	flagT
	flagI
)

// resultFlags gives Z, N and S for a result that did not overflow. An overflow flips V and S.
var resultFlags = func() (flags [256]byte) {
	flags[0] = flagZ
	for result := 0x80; result < len(flags); result++ {
		flags[result] = flagN | flagS
	}
	return flags
}()

const overflow = flagV | flagS

// add returns a + b + carry, and SREG after it.
func add(a, b, carry, sreg byte) (byte, byte) {
	sum := uint(a) + uint(b) + uint(carry)
	r := byte(sum)
	return r, sreg&(flagI|flagT) | byte(sum>>8) | (a^b^r)<<1&flagH | resultFlags[r] ^ ((a^r)&(b^r))>>7*overflow
}

// subtract returns a - b - borrow, and SREG after it.
func subtract(a, b, borrow, sreg byte) (byte, byte) {
	difference := uint(a) - uint(b) - uint(borrow)
	r := byte(difference)
	return r, sreg&(flagI|flagT) | byte(difference>>8)&flagC | (a^b^r)<<1&flagH | resultFlags[r] ^ ((a^r)&(a^b))>>7*overflow
}

// keepZ lets Z stay set only if it was, so that it covers all the bytes of a wider subtraction.
func keepZ(before, after byte) byte { return after & (before | ^flagZ) }

// logic returns SREG after a bitwise operation.
func logic(r, sreg byte) byte { return sreg&^(flagZ|flagN|overflow) | resultFlags[r] }

// count returns SREG after INC or DEC, which overflow at one value.
func count(r, overflowsAt, sreg byte) byte {
	if r == overflowsAt {
		return logic(r, sreg) ^ overflow
	}
	return logic(r, sreg)
}

// shiftRight returns a shifted right with top as its new bit 7, and SREG after it.
func shiftRight(a, top, sreg byte) (byte, byte) {
	r := a>>1 | top
	return r, sreg&(flagI|flagT|flagH) | a&flagC | resultFlags[r] ^ (a&1^r>>7)*overflow
}

// wordFlags returns SREG after ADIW or SBIW. The carry and the overflow are in bit 15.
func wordFlags(r, carry, overflowed uint16, sreg byte) byte {
	sreg = sreg&(flagI|flagT|flagH) | byte(carry>>15) | byte(r>>15)*(flagN|flagS) ^ byte(overflowed>>15)*overflow
	if r == 0 {
		sreg |= flagZ
	}
	return sreg
}

// multiply puts the product, shifted left if it is of fractions, in r1:r0, and returns SREG after it.
func (h *Hart) multiply(product uint16, shift uint8, sreg byte) byte {
	h.setPair(0, product<<shift)
	sreg = sreg&^(flagC|flagZ) | byte(product>>15)
	if product<<shift == 0 {
		sreg |= flagZ
	}
	return sreg
}
