package decode

import (
	"math/bits"
	"strconv"
	"strings"
)

// compressedRow is one 16-bit instruction.
type compressedRow struct {
	// encoding runs from bit 15 to bit 0, with the letters of a row, and b for a field that is both rd and rs1.
	// A three-bit register field counts from x8.
	encoding string
	// expansion names the 32-bit instruction. It is empty for a reserved encoding.
	expansion string
	// immediate says where the i bits go, in the specification's notation, after a - if it is signed.
	immediate string
	rd, rs1   uint8 // where the encoding implies them
	imm       int32 // likewise
	xlen      int   // if only one width has it
	zcb       bool
}

const ra, sp = 1, 2

// The first row that matches wins.
var compressedRows = []compressedRow{
	{encoding: "000 00000000 --- 00"},
	{encoding: "000 iiiiiiii ddd 00", expansion: "addi", immediate: "5:4|9:6|2|3", rs1: sp},
	{encoding: "001 iii sss ii ddd 00", expansion: "fld", immediate: "5:3|7:6"},
	{encoding: "010 iii sss ii ddd 00", expansion: "lw", immediate: "5:3|2|6"},
	{encoding: "011 iii sss ii ddd 00", expansion: "ld", immediate: "5:3|7:6", xlen: 64},
	{encoding: "011 iii sss ii ddd 00", expansion: "flw", immediate: "5:3|2|6", xlen: 32},
	{encoding: "100 000 sss ii ddd 00", expansion: "lbu", immediate: "0|1", zcb: true},
	{encoding: "100 001 sss 0i ddd 00", expansion: "lhu", immediate: "1", zcb: true},
	{encoding: "100 001 sss 1i ddd 00", expansion: "lh", immediate: "1", zcb: true},
	{encoding: "100 010 sss ii ttt 00", expansion: "sb", immediate: "0|1", zcb: true},
	{encoding: "100 011 sss 0i ttt 00", expansion: "sh", immediate: "1", zcb: true},
	{encoding: "101 iii sss ii ttt 00", expansion: "fsd", immediate: "5:3|7:6"},
	{encoding: "110 iii sss ii ttt 00", expansion: "sw", immediate: "5:3|2|6"},
	{encoding: "111 iii sss ii ttt 00", expansion: "sd", immediate: "5:3|7:6", xlen: 64},
	{encoding: "111 iii sss ii ttt 00", expansion: "fsw", immediate: "5:3|2|6", xlen: 32},

	{encoding: "000 i bbbbb iiiii 01", expansion: "addi", immediate: "-5:0"},
	{encoding: "001 iiiiiiiiiii 01", expansion: "jal", immediate: "-11|4|9:8|10|6|7|3:1|5", rd: ra, xlen: 32},
	{encoding: "001 - 00000 ----- 01"},
	{encoding: "001 i bbbbb iiiii 01", expansion: "addiw", immediate: "-5:0", xlen: 64},
	{encoding: "010 i ddddd iiiii 01", expansion: "addi", immediate: "-5:0"},
	{encoding: "011 0 ----- 00000 01"},
	{encoding: "011 i 00010 iiiii 01", expansion: "addi", immediate: "-9|4|6|8:7|5", rd: sp, rs1: sp},
	{encoding: "011 i ddddd iiiii 01", expansion: "lui", immediate: "-17:12"},
	{encoding: "100 1 0- --- ----- 01", xlen: 32},
	{encoding: "100 i 00 bbb iiiii 01", expansion: "srli", immediate: "5:0"},
	{encoding: "100 i 01 bbb iiiii 01", expansion: "srai", immediate: "5:0"},
	{encoding: "100 i 10 bbb iiiii 01", expansion: "andi", immediate: "-5:0"},
	{encoding: "100 0 11 bbb 00 ttt 01", expansion: "sub"},
	{encoding: "100 0 11 bbb 01 ttt 01", expansion: "xor"},
	{encoding: "100 0 11 bbb 10 ttt 01", expansion: "or"},
	{encoding: "100 0 11 bbb 11 ttt 01", expansion: "and"},
	{encoding: "100 1 11 bbb 00 ttt 01", expansion: "subw", xlen: 64},
	{encoding: "100 1 11 bbb 01 ttt 01", expansion: "addw", xlen: 64},
	{encoding: "100 1 11 bbb 10 ttt 01", expansion: "mul", zcb: true},
	{encoding: "100 1 11 bbb 11 000 01", expansion: "andi", imm: 0xff, zcb: true},
	{encoding: "100 1 11 bbb 11 001 01", expansion: "sext.b", zcb: true},
	{encoding: "100 1 11 bbb 11 010 01", expansion: "zext.h", zcb: true},
	{encoding: "100 1 11 bbb 11 011 01", expansion: "sext.h", zcb: true},
	{encoding: "100 1 11 bbb 11 100 01", expansion: "add.uw", zcb: true, xlen: 64},
	{encoding: "100 1 11 bbb 11 101 01", expansion: "xori", imm: -1, zcb: true},
	{encoding: "101 iiiiiiiiiii 01", expansion: "jal", immediate: "-11|4|9:8|10|6|7|3:1|5"},
	{encoding: "110 iii sss iiiii 01", expansion: "beq", immediate: "-8|4:3|7:6|2:1|5"},
	{encoding: "111 iii sss iiiii 01", expansion: "bne", immediate: "-8|4:3|7:6|2:1|5"},

	{encoding: "000 1 ----- ----- 10", xlen: 32},
	{encoding: "000 i bbbbb iiiii 10", expansion: "slli", immediate: "5:0"},
	{encoding: "001 i ddddd iiiii 10", expansion: "fld", immediate: "5:3|8:6", rs1: sp},
	{encoding: "011 i ddddd iiiii 10", expansion: "flw", immediate: "5:2|7:6", rs1: sp, xlen: 32},
	{encoding: "01- - 00000 ----- 10"},
	{encoding: "010 i ddddd iiiii 10", expansion: "lw", immediate: "5:2|7:6", rs1: sp},
	{encoding: "011 i ddddd iiiii 10", expansion: "ld", immediate: "5:3|8:6", rs1: sp, xlen: 64},
	{encoding: "100 0 00000 00000 10"},
	{encoding: "100 0 sssss 00000 10", expansion: "jalr"},
	{encoding: "100 0 ddddd ttttt 10", expansion: "add"},
	{encoding: "100 1 00000 00000 10", expansion: "ebreak"},
	{encoding: "100 1 sssss 00000 10", expansion: "jalr", rd: ra},
	{encoding: "100 1 bbbbb ttttt 10", expansion: "add"},
	{encoding: "101 iiiiii ttttt 10", expansion: "fsd", immediate: "5:3|8:6", rs1: sp},
	{encoding: "110 iiiiii ttttt 10", expansion: "sw", immediate: "5:2|7:6", rs1: sp},
	{encoding: "111 iiiiii ttttt 10", expansion: "sd", immediate: "5:3|8:6", rs1: sp, xlen: 64},
	{encoding: "111 iiiiii ttttt 10", expansion: "fsw", immediate: "5:2|7:6", rs1: sp, xlen: 32},
}

// compressed is a compressedRow, made ready for matching.
type compressed struct {
	pattern
	template     Instruction // with the implied registers, or the first of the register file
	rd, rs1, rs2 uint32      // the masks of the fields
	scatter      []bitMove
	signed       bool
}

type bitMove struct{ from, to int }

func (t *table) compile(r compressedRow) compressed {
	both := positions(r.encoding, 'b')
	c := compressed{
		pattern: parsePattern(r.encoding),
		rd:      positions(r.encoding, 'd') | both,
		rs1:     positions(r.encoding, 's') | both,
		rs2:     positions(r.encoding, 't'),
	}
	if r.expansion != "" {
		c.template = Instruction{definition: t.named(r.expansion), Rd: r.rd, Rs1: r.rs1, Imm: r.imm, zcb: r.zcb}
	}
	switch r.expansion {
	case "fld", "flw":
		c.template.Rd = FloatRegister
	case "fsd", "fsw":
		c.template.Rs2 = FloatRegister
	}
	layout, signed := strings.CutPrefix(r.immediate, "-")
	c.scatter, c.signed = parseScatter(layout, positions(r.encoding, 'i')), signed
	return c
}

// parseScatter pairs the bits of a mask, from the top, with the positions that a layout such as "5:3|2|6" lists.
func parseScatter(layout string, sources uint32) []bitMove {
	var moves []bitMove
	for _, run := range strings.FieldsFunc(layout, func(c rune) bool { return c == '|' }) {
		ends := strings.Split(run, ":")
		high, _ := strconv.Atoi(ends[0])
		low, _ := strconv.Atoi(ends[len(ends)-1])
		for to := high; to >= low; to-- {
			from := bits.Len32(sources) - 1
			moves, sources = append(moves, bitMove{from, to}), sources&^(1<<from)
		}
	}
	return moves
}

// compressedBucket joins the quadrant and funct3.
func compressedBucket(word uint32) uint32 { return word&3 | word>>13&7<<2 }

func (t *table) expand(word uint32) Instruction {
	var i Instruction
	rows := t.compressed[compressedBucket(word)]
	for n := range rows {
		if c := &rows[n]; c.matches(word) {
			i = c.template
			i.Rd += compressedRegister(word, c.rd)
			i.Rs1 += compressedRegister(word, c.rs1)
			i.Rs2 += compressedRegister(word, c.rs2)
			i.Imm += c.immediate(word)
			break
		}
	}
	i.Word, i.Size = word, 2
	return i
}

func compressedRegister(word, mask uint32) uint8 {
	number := uint8(word & mask >> bits.TrailingZeros32(mask))
	if bits.OnesCount32(mask) == 3 {
		return 8 + number
	}
	return number
}

func (c *compressed) immediate(word uint32) (value int32) {
	for _, move := range c.scatter {
		value |= int32(word >> move.from & 1 << move.to)
	}
	if c.signed {
		unused := 31 - c.scatter[0].to
		value = value << unused >> unused
	}
	return value
}
