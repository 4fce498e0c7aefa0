// Package decode turns RISC-V instruction words into operations, text and shapes, all from one table.
package decode

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
)

// row is one instruction.
type row struct {
	op   Op
	name string
	// encoding runs from bit 31 to bit 0. Only the digits must match: d, s, t and u are rd, rs1, rs2 and rs3,
	// i and z immediates, m the rounding mode, a the ordering bits, and - is ignored.
	encoding string
	// syntax is the operands as an assembler writes them. Each name is a key of operands.
	syntax string
	class  isa.Class
	within Extensions // any one of these provides it
}

// Definition is a row, made ready for matching.
type Definition struct {
	row
	pattern
	operands []operand
	width    uint8
	double   bool // it needs D, whatever else
}

// pattern is the fixed bits of an encoding.
type pattern struct{ Mask, Match uint32 }

func (p pattern) matches(word uint32) bool { return word&p.Mask == p.Match }

func parsePattern(encoding string) pattern {
	ones := positions(encoding, '1')
	return pattern{Mask: ones | positions(encoding, '0'), Match: ones}
}

// positions returns a mask of the bits at which an encoding has a letter.
func positions(encoding string, letter rune) (mask uint32) {
	for _, c := range encoding {
		if c == letter {
			mask = mask<<1 | 1
		} else if c != ' ' {
			mask <<= 1
		}
	}
	return mask
}

// inFormat fills in the % signs of rows that are written once for two widths.
func inFormat(rows []row, suffix, bits string) []row {
	rows = slices.Clone(rows)
	for i := range rows {
		r := &rows[i]
		r.name, r.encoding = strings.Replace(r.name, "%", suffix, 1), strings.Replace(r.encoding, "%%", bits, 1)
	}
	return rows
}

// operandNames returns the words of a syntax such as "rd, imm(rs1)".
func operandNames(syntax string) []string {
	return strings.FieldsFunc(syntax, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
}

// Definitions is every 32-bit instruction of RV64, in the order of matching.
var Definitions = define(slices.Concat(
	markers, base, multiply, inFormat(atomic, "w", "10"), inFormat(atomic, "d", "11"),
	floatMoves, floatResize, inFormat(floatArithmetic, "s", "00"), inFormat(floatArithmetic, "d", "01"),
	bitManipulation, cryptography, cacheBlock, privileged,
))

func define(rows []row) []*Definition {
	definitions := make([]*Definition, len(rows))
	for i, r := range rows {
		d := &Definition{row: r, pattern: parsePattern(r.encoding)}
		for _, name := range operandNames(r.syntax) {
			d.operands = append(d.operands, operands[name])
		}
		d.width = operandWidth(r.class, d.Match)
		d.double = d.width == 8 && r.within&(F|Zfa) != 0
		definitions[i] = d
	}
	return definitions
}

// operandWidth reads the size of an access, a division or a floating-point value from the fixed bits.
func operandWidth(class isa.Class, match uint32) uint8 {
	switch class {
	case isa.Load, isa.Store, isa.Atomic:
		return 1 << (match >> 12 & 3)
	case isa.IntDiv:
		return 8 >> (match >> 3 & 1)
	case isa.FloatAdd, isa.FloatMul, isa.FloatDiv, isa.FloatSqrt, isa.FloatMisc:
		return 4 << (match >> 25 & 1)
	}
	return 0
}

// Name returns the mnemonic.
func (d *Definition) Name() string { return d.name }

// Class returns the group that a pipeline treats it with.
func (d *Definition) Class() isa.Class { return d.class }

// bucketMask covers the major opcode and funct3, which narrow the search to a few rows.
const bucketMask = 0x707c

func bucket(word uint32) uint32 { return word>>2&31 | word>>12&7<<5 }

// table is the instructions of one width.
type table struct {
	definitions []*Definition
	buckets     [256][]*Definition
	compressed  [32][]compressed // by compressedBucket
}

var rv64, rv32 = newTable(Definitions, 64), newTable(Definitions32, 32)

func tableOf(machine Extensions) *table {
	if machine&RV32 != 0 {
		return rv32
	}
	return rv64
}

func newTable(definitions []*Definition, xlen int) *table {
	t := &table{definitions: definitions}
	for _, d := range definitions {
		for funct3 := range uint32(8) {
			if word := d.Match&0x7f | funct3<<12; (word^d.Match)&d.Mask&bucketMask == 0 {
				t.buckets[bucket(word)] = append(t.buckets[bucket(word)], d)
			}
		}
	}
	for _, r := range compressedRows {
		if r.xlen == 0 || r.xlen == xlen {
			c := t.compile(r)
			for b := range uint32(len(t.compressed)) {
				if (b^compressedBucket(c.Match))&compressedBucket(c.Mask) == 0 {
					t.compressed[b] = append(t.compressed[b], c)
				}
			}
		}
	}
	return t
}

func (t *table) named(name string) *Definition {
	plain := t.definitions[len(markers):]
	return plain[slices.IndexFunc(plain, func(d *Definition) bool { return d.name == name })]
}
