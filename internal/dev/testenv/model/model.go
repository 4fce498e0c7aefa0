// Package model has slow, plain models of the split adder's SHA-256 and of the AES key schedules, for tests.
// They follow the papers' text, and share no code or table with the units and guests that they check.
package model

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"sync"
)

// SplitAdd adds group by group.
func SplitAdd(k int, terms ...uint32) (sum uint32) {
	for at := 0; at < 32; at += k {
		var group uint64
		for _, term := range terms {
			group += uint64(term >> at)
		}
		sum |= uint32(group%(1<<k)) << at
	}
	return sum
}

// rootFractions returns the first 32 fractional bits of the given root of each of the first 64 primes.
func rootFractions(root int64) (fractions []uint32) {
	for p := int64(2); len(fractions) < 64; p++ {
		if !big.NewInt(p).ProbablyPrime(0) {
			continue
		}
		target, found := new(big.Int).Lsh(big.NewInt(p), uint(32*root)), int64(0)
		for bit := int64(1) << 40; bit > 0; bit >>= 1 {
			if new(big.Int).Exp(big.NewInt(found|bit), big.NewInt(root), nil).Cmp(target) <= 0 {
				found |= bit
			}
		}
		fractions = append(fractions, uint32(found))
	}
	return fractions
}

var shaConstants = sync.OnceValues(func() (initial, rounds []uint32) { return rootFractions(2), rootFractions(3) })

// SplitSHA256 hashes a message with k-bit adders.
func SplitSHA256(k int, message []byte) (digest []byte) {
	initial, constants := shaConstants()
	padded := append(append([]byte{}, message...), 0x80)
	for len(padded)%64 != 56 {
		padded = append(padded, 0)
	}
	padded = binary.BigEndian.AppendUint64(padded, 8*uint64(len(message)))
	mix := func(x uint32, a, b int) uint32 { return bits.RotateLeft32(x, -a) ^ bits.RotateLeft32(x, -b) }

	hash := [8]uint32(initial)
	for ; len(padded) > 0; padded = padded[64:] {
		var w []uint32
		v := hash
		for t := range 64 {
			if t < 16 {
				w = append(w, binary.BigEndian.Uint32(padded[4*t:]))
			} else {
				w = append(w, SplitAdd(k, w[t-16], mix(w[t-15], 7, 18)^w[t-15]>>3, w[t-7], mix(w[t-2], 17, 19)^w[t-2]>>10))
			}
			temp1 := SplitAdd(k, v[7], mix(v[4], 6, 11)^bits.RotateLeft32(v[4], -25), v[4]&v[5]|^v[4]&v[6], constants[t], w[t])
			temp2 := SplitAdd(k, mix(v[0], 2, 13)^bits.RotateLeft32(v[0], -22), v[0]&v[1]|v[0]&v[2]|v[1]&v[2])
			copy(v[1:], v[:7])
			v[0], v[4] = SplitAdd(k, temp1, temp2), SplitAdd(k, v[4], temp1)
		}
		for i := range hash {
			hash[i] = SplitAdd(k, hash[i], v[i])
		}
	}
	for _, word := range hash {
		digest = binary.BigEndian.AppendUint32(digest, word)
	}
	return digest
}

func multiply(a, b byte) (product byte) {
	for ; b > 0; a, b = a<<1^a>>7*0x1b, b>>1 {
		product ^= a * (b & 1)
	}
	return product
}

func subByte(x byte) byte {
	inverse := byte(1)
	for range 7 { // x^254
		x = multiply(x, x)
		inverse = multiply(inverse, x)
	}
	spread := uint16(inverse) ^ uint16(inverse)<<1 ^ uint16(inverse)<<2 ^ uint16(inverse)<<3 ^ uint16(inverse)<<4
	return byte(spread) ^ byte(spread>>8) ^ 0x63
}

// Subkeys returns the bytes of all the subkeys under the named schedule.
func Subkeys(schedule string, key []byte) []byte {
	size, constant := len(key), byte(1)
	// chain extends the key by n bytes. Its first temporary word is made from the key's bytes at first.
	chain := func(n, first int) []byte {
		made := append([]byte{}, key...)
		for at := size; at < size+n; at += 4 {
			from, nonlinear := at-4, at%size == 0 || size == 32 && at%16 == 0
			switch {
			case at == size:
				from = first
			case nonlinear && schedule != "standard":
				from = at - map[int]int{16: 16, 24: 24, 32: 16}[size]
			}
			t := [4]byte(made[from:])
			if nonlinear {
				t = [4]byte{subByte(t[0]), subByte(t[1]), subByte(t[2]), subByte(t[3])}
			}
			if at%size == 0 {
				t, constant = [4]byte{t[1] ^ constant, t[2], t[3], t[0]}, multiply(constant, 2)
			}
			for i := range t {
				made = append(made, made[at-size+i]^t[i])
			}
		}
		return made
	}
	total, fork := 16*(size/4+7), 16*map[int]int{16: 6, 24: 7, 32: 8}[size]
	switch schedule {
	case "standard":
		return chain(total-size, size-4)
	case "pipelined":
		return chain(total-size, size/32*16)
	}
	early := chain(fork-size, size/32*16)
	return append(early, chain(total-fork, 8)[size:]...)
}

// Encrypt runs AES's cipher on each block, with any Subkeys.
func Encrypt(subkeys, blocks []byte) (out []byte) {
	for ; len(blocks) > 0; blocks = blocks[16:] {
		s := [16]byte(blocks)
		for at := 0; at < len(subkeys); at += 16 {
			var shifted [16]byte
			for i := range s {
				shifted[i] = subByte(s[(i+4*(i%4))%16])
			}
			for i := range s {
				row := func(n int) byte { return shifted[i/4*4+(i+n)%4] }
				if at == len(subkeys)-16 {
					s[i] = row(0)
				} else if at > 0 {
					s[i] = multiply(row(0), 2) ^ multiply(row(1), 3) ^ row(2) ^ row(3)
				}
				s[i] ^= subkeys[at+i]
			}
		}
		out = append(out, s[:]...)
	}
	return out
}
