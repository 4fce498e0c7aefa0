package model

import (
	"strings"

	"github.com/cyclesweep/cyclesweep/units"
)

// anyRType is the encoding of a clocked module that lists no instructions. Its immediate is its funct.
const anyRType = "iiiiiii ttttt sssss iii ddddd"

// An encoding is what a model needs to know of an instruction's word. The machine checks its form.
type encoding struct {
	text          string
	reads, writes units.Registers
	fixed         uint32 // the ones, in their places in the word
	immediate     uint32 // the places of the immediate's bits
}

func readEncoding(text string) encoding {
	e := encoding{text: text}
	place := uint32(1) << 31
	for _, letter := range strings.ReplaceAll(text, " ", "") {
		switch letter {
		case '1':
			e.fixed |= place
		case 'i':
			e.immediate |= place
		case 'd':
			e.writes |= units.Rd
		case 's':
			e.reads |= units.Rs1
		case 't':
			e.reads |= units.Rs2
		case 'r':
			e.reads |= units.Rs3
		}
		place >>= 1
	}
	return e
}

// funct returns funct7 << 3 | funct3 of the word with that immediate. Register numbers count as zero.
func (e *encoding) funct(imm uint32) uint32 {
	word := e.fixed
	for places := e.immediate; places != 0; places, imm = places&(places-1), imm>>1 {
		word |= imm & 1 * (places & -places)
	}
	return word>>25<<3 | word>>12&7
}
