package aeskey

import (
	"encoding/binary"
	"math/bits"
)

const blockBytes = 16

// A word is a column of four bytes. The first is lowest, as a little-endian load gives them.
type word = uint32

// double multiplies each of a word's bytes by x in AES's field.
func double(w word) word { return w&0x7f7f7f7f<<1 ^ w>>7&0x01010101*0x1b }

// The S-box is the affine map of FIPS 197, section 5.1.1, on each byte's inverse.
var sbox = func() (box [256]byte) {
	var powers [255]byte // of x + 1, which generates the field
	for i, p := 0, word(1); i < len(powers); i, p = i+1, p^double(p) {
		powers[i] = byte(p)
	}
	box[0] = 0x63
	for i, p := range powers {
		inverse := powers[(255-i)%255]
		box[p] = 0x63
		for turn := range 5 {
			box[p] ^= bits.RotateLeft8(inverse, turn)
		}
	}
	return box
}()

// substitute passes row i of the word wi through the S-box.
func substitute(w0, w1, w2, w3 word) word {
	return word(sbox[byte(w0)]) | word(sbox[byte(w1>>8)])<<8 | word(sbox[byte(w2>>16)])<<16 | word(sbox[w3>>24])<<24
}

func mixColumn(w word) word {
	next := bits.RotateLeft32(w, -8)
	return double(w^next) ^ next ^ bits.RotateLeft32(w^next, 16)
}

// encrypt is FIPS 197's cipher, in place, with one round for each subkey after the first.
func encrypt(block []byte, subkeys []word) {
	var s [4]word
	for i := range s {
		s[i] = binary.LittleEndian.Uint32(block[4*i:]) ^ subkeys[i]
	}
	for at := 4; at < len(subkeys); at += 4 {
		before := s
		for i := range s {
			s[i] = substitute(before[i], before[(i+1)%4], before[(i+2)%4], before[(i+3)%4])
			if at+4 < len(subkeys) {
				s[i] = mixColumn(s[i])
			}
			s[i] ^= subkeys[at+i]
		}
	}
	for i, column := range s {
		binary.LittleEndian.PutUint32(block[4*i:], column)
	}
}
