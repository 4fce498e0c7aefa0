package riscv

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// divide returns the result of a division or a remainder, and the quotient bits that a serial divider works out.
func divide(code decode.Op, width uint8, a, b uint64) (result, work uint64) {
	signed := code == decode.DIV || code == decode.REM
	if signed {
		a, b = signExtend(a, width), signExtend(b, width)
	} else if width == 4 {
		a, b = uint64(uint32(a)), uint64(uint32(b))
	}
	quotient, remainder := ^uint64(0), a
	switch {
	case b == 0:
	case signed: // Go, like RISC-V, lets the most negative value divided by -1 wrap round
		quotient, remainder = uint64(int64(a)/int64(b)), uint64(int64(a)%int64(b))
	default:
		quotient, remainder = a/b, a%b
	}
	if code == decode.REM || code == decode.REMU {
		return signExtend(remainder, width), quotientBits(a, b, signed)
	}
	return signExtend(quotient, width), quotientBits(a, b, signed)
}

// quotientBits lines the operands up as a serial divider does, which complements a negative one without
// waiting for the carry of negating it.
func quotientBits(a, b uint64, signed bool) uint64 {
	if signed && int64(a) < 0 {
		a = ^a<<1 | 1
	}
	if signed && int64(b) < 0 {
		b = ^b
	}
	if b == 0 {
		return 0
	}
	return uint64(max(0, bits.Len64(a)-bits.Len64(b)+1))
}

// compute returns the result of an integer instruction that is too rare for the fast loop.
func compute(code decode.Op, a, b uint64) uint64 {
	switch code {
	case decode.MULH:
		high, _ := bits.Mul64(a, b)
		return high - a>>63*b - b>>63*a
	case decode.MULHSU:
		high, _ := bits.Mul64(a, b)
		return high - a>>63*b
	case decode.ROLW:
		return extend32(bits.RotateLeft32(uint32(a), int(b)))
	case decode.MAX:
		return uint64(max(int64(a), int64(b)))
	case decode.MAXU:
		return max(a, b)
	case decode.MIN:
		return uint64(min(int64(a), int64(b)))
	case decode.MINU:
		return min(a, b)
	case decode.CLZ:
		return uint64(bits.LeadingZeros64(a))
	case decode.CLZW:
		return uint64(bits.LeadingZeros32(uint32(a)))
	case decode.CTZ:
		return uint64(bits.TrailingZeros64(a))
	case decode.CTZW:
		return uint64(bits.TrailingZeros32(uint32(a)))
	case decode.CPOP:
		return uint64(bits.OnesCount64(a))
	case decode.CPOPW:
		return uint64(bits.OnesCount32(uint32(a)))
	case decode.SEXTB:
		return uint64(int8(a))
	case decode.SEXTH:
		return uint64(int16(a))
	case decode.ORCB:
		const low7 = 0x7f7f7f7f7f7f7f7f
		return ((a&low7 + low7) | a) &^ low7 >> 7 * 0xff
	case decode.REV8:
		return bits.ReverseBytes64(a)
	case decode.BREV8:
		return bits.ReverseBytes64(bits.Reverse64(a))
	case decode.BCLR:
		return a &^ (1 << (b & 63))
	case decode.BEXT:
		return a >> (b & 63) & 1
	case decode.BINV:
		return a ^ 1<<(b&63)
	case decode.BSET:
		return a | 1<<(b&63)
	case decode.CZEROEQZ:
		return a * bit(b != 0)
	case decode.CZERONEZ:
		return a * bit(b == 0)
	case decode.PACK:
		return b<<32 | a&0xffffffff
	case decode.PACKH:
		return b&0xff<<8 | a&0xff
	case decode.PACKW:
		return extend32(uint32(b<<16 | a&0xffff))
	case decode.XPERM4:
		return permute(a, b, 4)
	case decode.XPERM8:
		return permute(a, b, 8)
	}
	return computeCrypto(code, a, b)
}

func extend32(word uint32) uint64 { return uint64(int32(word)) }

// permute looks each element of indexes up in the elements of table. One that is out of range gives zero.
func permute(table, indexes, elementBits uint64) (result uint64) {
	mask := uint64(1)<<elementBits - 1
	for at := uint64(0); at < 64; at += elementBits {
		result |= table >> (indexes >> at & mask * elementBits) & mask << at
	}
	return result
}
