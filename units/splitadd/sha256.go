package splitadd

import (
	"encoding/binary"
	"math/bits"
)

// An adder is the mask of the top bit of each group, out of which no carry goes.
type adder uint32

func newAdder(groupBits int) (tops adder) {
	for top := groupBits - 1; top < 32; top += groupBits {
		tops |= 1 << top
	}
	return tops
}

// add sums all but the top bits, so that no carry leaves a group, and then XORs the top bits in.
func (a adder) add(x, y uint32) uint32 {
	tops := uint32(a)
	return (x&^tops + y&^tops) ^ (x^y)&tops
}

const blockBytes = 64

// compress is SHA-256's compression function (FIPS 180-4, section 6.2.2) with all 600 additions on the adder.
func (a adder) compress(hash *[8]uint32, block *[blockBytes]byte) {
	rotr := func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }

	var w [64]uint32
	for t := range 16 {
		w[t] = binary.BigEndian.Uint32(block[4*t:])
	}
	for t := 16; t < len(w); t++ {
		sigma0 := rotr(w[t-15], 7) ^ rotr(w[t-15], 18) ^ w[t-15]>>3
		sigma1 := rotr(w[t-2], 17) ^ rotr(w[t-2], 19) ^ w[t-2]>>10
		w[t] = a.add(a.add(w[t-16], sigma0), a.add(w[t-7], sigma1))
	}

	va, vb, vc, vd, ve, vf, vg, vh := hash[0], hash[1], hash[2], hash[3], hash[4], hash[5], hash[6], hash[7]
	for t, word := range w {
		sum0, sum1 := rotr(va, 2)^rotr(va, 13)^rotr(va, 22), rotr(ve, 6)^rotr(ve, 11)^rotr(ve, 25)
		choice, majority := ve&vf^vg&^ve, va&vb^va&vc^vb&vc
		t1 := a.add(a.add(a.add(vh, sum1), choice), a.add(roundConstants[t], word))
		t2 := a.add(sum0, majority)
		va, vb, vc, vd, ve, vf, vg, vh = a.add(t1, t2), va, vb, vc, a.add(vd, t1), ve, vf, vg
	}
	for i, v := range [8]uint32{va, vb, vc, vd, ve, vf, vg, vh} {
		hash[i] = a.add(hash[i], v)
	}
}

// The first 32 bits of the fractional parts of the cube roots of the first 64 primes.
var roundConstants = [64]uint32{
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
	0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
	0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
	0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
	0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
}
