package riscv

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// computeWord is compute for the instructions that work on 32 bits. Most take half of what their 64-bit form gives.
func computeWord(code decode.Op, a, b uint32) uint32 {
	pair := uint64(b)<<32 | uint64(a)
	swapped := bits.RotateLeft64(pair, 32)
	switch code {
	case decode.MULHW:
		return uint32(int64(int32(a)) * int64(int32(b)) >> 32)
	case decode.MULHSUW:
		return uint32(int64(int32(a)) * int64(b) >> 32)
	case decode.MULHUW:
		return uint32(uint64(a) * uint64(b) >> 32)
	case decode.ORCBW:
		return uint32(compute(decode.ORCB, uint64(a), 0))
	case decode.REV8W:
		return bits.ReverseBytes32(a)
	case decode.BREV8W:
		return bits.ReverseBytes32(bits.Reverse32(a))
	case decode.BCLRW, decode.BEXTW, decode.BINVW, decode.BSETW:
		return uint32(compute(code-decode.BCLRW+decode.BCLR, uint64(a), uint64(b&31)))
	case decode.XPERM4W, decode.XPERM8W:
		return uint32(compute(code-decode.XPERM4W+decode.XPERM4, uint64(a), uint64(b)))
	case decode.ZIP:
		return exchange(exchange(exchange(exchange(a, 0x0000ff00, 8), 0x00f000f0, 4), 0x0c0c0c0c, 2), 0x22222222, 1)
	case decode.UNZIP:
		return exchange(exchange(exchange(exchange(a, 0x22222222, 1), 0x0c0c0c0c, 2), 0x00f000f0, 4), 0x0000ff00, 8)
	case decode.CLMULW, decode.CLMULHW, decode.CLMULRW:
		_, product := carrylessProduct(uint64(a), uint64(b))
		return uint32(product >> [...]int{0, 32, 31}[code-decode.CLMULW])
	case decode.SHA512SUM0R:
		return uint32(computeCrypto(decode.SHA512SUM0, pair, 0))
	case decode.SHA512SUM1R:
		return uint32(computeCrypto(decode.SHA512SUM1, pair, 0))
	case decode.SHA512SIG0L:
		return uint32(computeCrypto(decode.SHA512SIG0, pair, 0))
	case decode.SHA512SIG1L:
		return uint32(computeCrypto(decode.SHA512SIG1, pair, 0))
	case decode.SHA512SIG0H:
		return uint32(computeCrypto(decode.SHA512SIG0, swapped, 0) >> 32)
	case decode.SHA512SIG1H:
		return uint32(computeCrypto(decode.SHA512SIG1, swapped, 0) >> 32)
	case decode.SM3P0:
		return a ^ bits.RotateLeft32(a, 9) ^ bits.RotateLeft32(a, 17)
	default: // SM3P1
		return a ^ bits.RotateLeft32(a, 15) ^ bits.RotateLeft32(a, 23)
	}
}

// exchange swaps the bits of a mask with those that lie a distance above them.
func exchange(v, mask uint32, distance int) uint32 {
	differing := (v ^ v>>distance) & mask
	return v ^ differing ^ differing<<distance
}

// cipherByte returns what the byte at a position adds to a word of the next round, in AES or SM4.
func cipherByte(code decode.Op, word uint32, position int) uint32 {
	through := func(box *[256]byte) uint32 { return uint32(box[byte(word>>position)]) << position }
	switch code {
	case decode.AES32ESI:
		return through(&sbox)
	case decode.AES32ESMI:
		return uint32(mixColumns(uint64(through(&sbox))))
	case decode.AES32DSI:
		return through(&inverseSbox)
	case decode.AES32DSMI:
		return uint32(unmixColumns(uint64(through(&inverseSbox))))
	}
	// SM4's words are big-endian, and the instructions take them as a little-endian load leaves them.
	v := bits.ReverseBytes32(through(&sm4Sbox))
	if code == decode.SM4KS {
		return bits.ReverseBytes32(v ^ bits.RotateLeft32(v, 13) ^ bits.RotateLeft32(v, 23))
	}
	return bits.ReverseBytes32(v ^ bits.RotateLeft32(v, 2) ^ bits.RotateLeft32(v, 10) ^ bits.RotateLeft32(v, 18) ^ bits.RotateLeft32(v, 24))
}

// SM4's S-box is the inverse in a field of its own, between two uses of one affine map.
var sm4Sbox = func() (box [256]byte) {
	const modulus = 0x1f5
	var powers [255]byte // of the generator x
	for i, power := 0, 1; i < len(powers); i, power = i+1, power<<1^power>>7*modulus {
		powers[i] = byte(power)
	}
	var inverse [256]byte
	for i, power := range powers {
		inverse[power] = powers[(len(powers)-i)%len(powers)]
	}
	affine := func(v byte) byte {
		return v ^ bits.RotateLeft8(v, 1) ^ bits.RotateLeft8(v, 3) ^ bits.RotateLeft8(v, 6) ^ bits.RotateLeft8(v, 7) ^ 0xd3
	}
	for i := range box {
		box[i] = affine(inverse[affine(byte(i))])
	}
	return box
}()
