package riscv

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

func computeCrypto(code decode.Op, a, b uint64) uint64 {
	word := uint32(a)
	switch code {
	case decode.CLMUL:
		_, low := carrylessProduct(a, b)
		return low
	case decode.CLMULH:
		high, _ := carrylessProduct(a, b)
		return high
	case decode.CLMULR:
		high, low := carrylessProduct(a, b)
		return high<<1 | low>>63
	case decode.SHA256SIG0:
		return extend32(bits.RotateLeft32(word, -7) ^ bits.RotateLeft32(word, -18) ^ word>>3)
	case decode.SHA256SIG1:
		return extend32(bits.RotateLeft32(word, -17) ^ bits.RotateLeft32(word, -19) ^ word>>10)
	case decode.SHA256SUM0:
		return extend32(bits.RotateLeft32(word, -2) ^ bits.RotateLeft32(word, -13) ^ bits.RotateLeft32(word, -22))
	case decode.SHA256SUM1:
		return extend32(bits.RotateLeft32(word, -6) ^ bits.RotateLeft32(word, -11) ^ bits.RotateLeft32(word, -25))
	case decode.SHA512SIG0:
		return bits.RotateLeft64(a, -1) ^ bits.RotateLeft64(a, -8) ^ a>>7
	case decode.SHA512SIG1:
		return bits.RotateLeft64(a, -19) ^ bits.RotateLeft64(a, -61) ^ a>>6
	case decode.SHA512SUM0:
		return bits.RotateLeft64(a, -28) ^ bits.RotateLeft64(a, -34) ^ bits.RotateLeft64(a, -39)
	case decode.SHA512SUM1:
		return bits.RotateLeft64(a, -14) ^ bits.RotateLeft64(a, -18) ^ bits.RotateLeft64(a, -41)
	case decode.AES64ES:
		return substitute(&sbox, shiftRows(a, b))
	case decode.AES64ESM:
		return mixColumns(substitute(&sbox, shiftRows(a, b)))
	case decode.AES64DS:
		return substitute(&inverseSbox, unshiftRows(a, b))
	case decode.AES64DSM:
		return unmixColumns(substitute(&inverseSbox, unshiftRows(a, b)))
	case decode.AES64IM:
		return unmixColumns(a)
	case decode.AES64KS1I:
		return keyScheduleWord(uint32(a>>32), b) * (1<<32 + 1)
	default: // AES64KS2
		low := a>>32 ^ b&0xffffffff
		return (low^b>>32)<<32 | low
	}
}

func carrylessProduct(a, b uint64) (high, low uint64) {
	for ; b != 0; b &= b - 1 {
		shift := bits.TrailingZeros64(b)
		high, low = high^a>>(64-shift), low^a<<shift
	}
	return high, low
}

// The AES state is two registers of two columns each. A step returns the first two columns of its result.

// These select one row of both columns.
const (
	row0 = 0x000000ff000000ff << (8 * iota)
	row1
	row2
	row3
)

func shiftRows(a, b uint64) uint64 { return a&row0 | (a>>32|b<<32)&row1 | b&row2 | (b>>32|a<<32)&row3 }

func unshiftRows(a, b uint64) uint64 {
	return a&row0 | (b>>32|a<<32)&row1 | b&row2 | (a>>32|b<<32)&row3
}

func substitute(box *[256]byte, v uint64) (result uint64) {
	for at := 0; at < 64; at += 8 {
		result |= uint64(box[byte(v>>at)]) << at
	}
	return result
}

// timesX multiplies each byte by x in AES's field.
func timesX(v uint64) uint64 {
	const top = 0x8080808080808080
	return v&^top<<1 ^ v&top>>7*0x1b
}

// nextRow moves each row of both columns up by one.
func nextRow(v uint64) uint64 { return v>>8&^row3 | v<<24&row3 }

func mixColumns(v uint64) uint64 {
	pairs := v ^ nextRow(v)
	return timesX(pairs) ^ nextRow(v) ^ nextRow(nextRow(pairs))
}

// unmixColumns uses the fact that the inverse polynomial is the forward one times 4x² + 5.
func unmixColumns(v uint64) uint64 { return mixColumns(v ^ timesX(timesX(v^nextRow(nextRow(v))))) }

func keyScheduleWord(word uint32, round uint64) uint64 {
	// Round 10 is the extra step of a 256-bit key, with no rotation and no constant.
	constants := [...]uint64{0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36, 0}
	if constants[round] != 0 {
		word = bits.RotateLeft32(word, -8)
	}
	return substitute(&sbox, uint64(word))&0xffffffff ^ constants[round]
}

// The S-box is the inverse in the field, followed by an affine map.
var sbox, inverseSbox = func() (forward, inverse [256]byte) {
	var powers [255]byte // of the generator x + 1
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, power^timesX(power) {
		powers[i] = byte(power)
	}
	forward[0] = 0x63
	for i, power := range powers {
		r := powers[(len(powers)-i)%len(powers)]
		forward[power] = r ^ bits.RotateLeft8(r, 1) ^ bits.RotateLeft8(r, 2) ^ bits.RotateLeft8(r, 3) ^ bits.RotateLeft8(r, 4) ^ 0x63
	}
	for i, value := range forward {
		inverse[value] = byte(i)
	}
	return forward, inverse
}()
