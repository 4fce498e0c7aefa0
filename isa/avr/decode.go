package avr

import "strings"

// instruction is a decoded word.
type instruction struct {
	op    op
	kind  Kind
	d     uint8  // the register that is written, stored or tested
	r     uint8  // the other register, the pointer, or a bit's mask
	k     uint16 // the constant, displacement, data address or target
	step  int8
	words uint8
}

// long reports whether a word is the first of two.
func long(word uint16) bool { return word&0xfc0f == 0x9000 || word&0xfe0c == 0x940c }

// fixedBits holds, for each definition, which bits of a word are not fields, and what they must be.
var fixedBits = func() []struct{ mask, value uint16 } {
	fixed := make([]struct{ mask, value uint16 }, len(definitions))
	for i, def := range definitions {
		for _, letter := range strings.ReplaceAll(def.encoding, " ", "") {
			f := &fixed[i]
			f.mask, f.value = f.mask<<1, f.value<<1
			if letter == '0' || letter == '1' {
				f.mask, f.value = f.mask|1, f.value|uint16(letter-'0')
			}
		}
	}
	return fixed
}()

// decode reads the instruction at pc, given its word and the one after.
func decode(pc, word, following uint16) instruction {
	for i, fixed := range fixedBits {
		if word&fixed.mask == fixed.value {
			in := definitions[i].operands(pc, word)
			if long(word) {
				in.k, in.words = following, 2
			}
			if in.op == opJMP && in.k == pc {
				in.op = opSpin
			}
			return in
		}
	}
	return instruction{op: opIllegal}
}

func (def *definition) operands(pc, word uint16) instruction {
	var fields ['z' + 1]uint16
	for _, letter := range []byte(def.encoding) {
		if letter != ' ' {
			fields[letter], word = fields[letter]<<1|word>>15, word<<1
		}
	}
	in := instruction{op: def.op, kind: def.kind, r: def.pointer, step: def.step, words: 1}
	if def.step < 0 {
		in.k-- // the access is one below the pointer
	}
	for _, letter := range def.encoding {
		switch value := fields[letter]; letter {
		case 'd':
			in.d = uint8(value)
		case 'D':
			in.d = uint8(16 + value)
		case 'p':
			in.d = uint8(2 * value)
		case 'w':
			in.d = uint8(24 + 2*value)
		case 'r':
			in.r = uint8(value)
		case 'R':
			in.r = uint8(16 + value)
		case 'P':
			in.r = uint8(2 * value)
		case 'b':
			in.r = 1 << value
		case 'K':
			in.k = value
		case 'A':
			in.k = ioStart + value
		case 'j':
			spare := 16 - strings.Count(def.encoding, "j")
			in.k = pc + 1 + uint16(int16(value<<spare)>>spare)
		}
	}
	return in
}
