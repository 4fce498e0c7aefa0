package attach

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

const (
	opcodeBits = 7
	opcodeMask = 1<<opcodeBits - 1
)

var opcodes = map[units.Opcode]uint32{units.Custom0: 0x0b, units.Custom1: 0x2b, units.Custom2: 0x5b, units.Custom3: 0x7b}

// registerFields lists the fields in the order of a Call's registers.
var registerFields = [...]struct {
	field  units.Registers
	name   string
	letter rune
	shift  int
}{{units.Rd, "rd", 'd', 7}, {units.Rs1, "rs1", 's', 15}, {units.Rs2, "rs2", 't', 20}, {units.Rs3, "rs3", 'r', 27}}

// Encoding is the set of words that an instruction claims: those that equal Match wherever Mask has a one.
type Encoding struct {
	Match, Mask uint32
	immediate   uint32 // the bits that make up Imm
}

// ParseEncoding reads an instruction's encoding, and checks it against the registers that it reads and writes.
func ParseEncoding(in *units.Instruction, opcode units.Opcode) (Encoding, error) {
	major, ok := opcodes[opcode]
	if !ok {
		return Encoding{}, fmt.Errorf("the opcode %q is not one of custom-0 to custom-3", opcode)
	}
	pattern := []rune(strings.ReplaceAll(in.Encoding, " ", ""))
	if len(pattern) != 32-opcodeBits {
		return Encoding{}, fmt.Errorf("the encoding %q has %d bits: give bits 31 to 7, without the opcode", in.Encoding, len(pattern))
	}
	masks := map[rune]uint32{}
	for i, letter := range pattern {
		if !strings.ContainsRune("01dstri", letter) {
			return Encoding{}, fmt.Errorf("the encoding %q has a %q: use 0, 1, d, s, t, r and i", in.Encoding, letter)
		}
		masks[letter] |= 1 << (31 - i)
	}
	for _, f := range registerFields {
		switch used := (in.Reads|in.Writes)&f.field != 0; {
		case used && masks[f.letter] != 31<<f.shift:
			return Encoding{}, fmt.Errorf("it uses %s, so just bits %d to %d of its encoding must be %q", f.name, f.shift+4, f.shift, f.letter)
		case !used && masks[f.letter] != 0:
			return Encoding{}, fmt.Errorf("its encoding has %s, which is in neither Reads nor Writes", f.name)
		}
	}
	if bits.OnesCount8(uint8(in.Reads)) > 3 || bits.OnesCount8(uint8(in.Writes)) > 2 {
		return Encoding{}, errors.New("an instruction reads three registers at most, and writes two")
	}
	return Encoding{Match: masks['1'] | major, Mask: masks['0'] | masks['1'] | opcodeMask, immediate: masks['i']}, nil
}

// Imm gathers a word's immediate.
func (e Encoding) Imm(word uint32) (imm uint32) {
	for bit := 31; bit >= opcodeBits; bit-- {
		if e.immediate>>bit&1 != 0 {
			imm = imm<<1 | word>>bit&1
		}
	}
	return imm
}

// Word assembles an instruction from its immediate and whichever of rd, rs1, rs2 and rs3 it has.
func (e Encoding) Word(imm uint32, registers [4]isa.Reg) uint32 {
	word := e.Match
	for i, f := range registerFields {
		word |= uint32(registers[i]) << f.shift &^ (e.Mask | e.immediate)
	}
	for bit := opcodeBits; bit < 32; bit++ {
		if e.immediate>>bit&1 != 0 {
			word, imm = word|imm&1<<bit, imm>>1
		}
	}
	return word
}

// overlap returns a word that both encodings claim, if there is one.
func (e Encoding) overlap(other Encoding) (word uint32, found bool) {
	return e.Match | other.Match, (e.Match^other.Match)&e.Mask&other.Mask == 0
}
