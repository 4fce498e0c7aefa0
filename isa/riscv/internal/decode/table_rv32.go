package decode

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
)

// On RV32 a register holds its 32 bits sign-extended, as RV64's word instructions leave them. So most rows serve
// both widths as they are, and the others with the behaviour that is listed here.
var narrowOps = map[Op]Op{
	ADD: ADDW, SUB: SUBW, SLL: SLLW, SRL: SRLW, SRA: SRAW, MUL: MULW, ROR: RORW, ROL: ROLW,
	CLZ: CLZW, CTZ: CTZW, CPOP: CPOPW, PACK: PACKW, SH1ADD: SH1ADDW, SH2ADD: SH2ADDW, SH3ADD: SH3ADDW,
	MULH: MULHW, MULHSU: MULHSUW, MULHU: MULHUW, ORCB: ORCBW, BREV8: BREV8W, XPERM4: XPERM4W, XPERM8: XPERM8W,
	BCLR: BCLRW, BEXT: BEXTW, BINV: BINVW, BSET: BSETW, CLMUL: CLMULW, CLMULH: CLMULHW, CLMULR: CLMULRW,
}

// onlyRV32 is the instructions that RV64 lacks, or encodes otherwise.
var onlyRV32 = []row{
	{REV8W, "rev8", "0110100 11000 sssss 101 ddddd 0010011", "rd, rs1", isa.BitManip, Zbb | Zbkb},
	{PACKW, "zext.h", "0000100 00000 sssss 100 ddddd 0110011", "rd, rs1", isa.BitManip, Zbb | Zbkb},
	{ZIP, "zip", "0000100 01111 sssss 001 ddddd 0010011", "rd, rs1", isa.BitManip, Zbkb},
	{UNZIP, "unzip", "0000100 01111 sssss 101 ddddd 0010011", "rd, rs1", isa.BitManip, Zbkb},

	{AES32ESI, "aes32esi", "ii 10001 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2, bs", isa.Crypto, Zkne},
	{AES32ESMI, "aes32esmi", "ii 10011 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2, bs", isa.Crypto, Zkne},
	{AES32DSI, "aes32dsi", "ii 10101 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2, bs", isa.Crypto, Zknd},
	{AES32DSMI, "aes32dsmi", "ii 10111 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2, bs", isa.Crypto, Zknd},

	{SHA512SUM0R, "sha512sum0r", "0101000 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},
	{SHA512SUM1R, "sha512sum1r", "0101001 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},
	{SHA512SIG0L, "sha512sig0l", "0101010 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},
	{SHA512SIG1L, "sha512sig1l", "0101011 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},
	{SHA512SIG0H, "sha512sig0h", "0101110 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},
	{SHA512SIG1H, "sha512sig1h", "0101111 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.Crypto, Zknh},

	{FMVHXD, "fmvh.x.d", "11100 01 00001 sssss 000 ddddd 1010011", "rd, fs1", isa.FloatMisc, Zfa},
	{FMVPDX, "fmvp.d.x", "10110 01 ttttt sssss 000 ddddd 1010011", "fd, rs1, rs2", isa.FloatMisc, Zfa},
}

func (d *Definition) onlyRV64() bool {
	const wordImmediate, wordRegister = 0x1b, 0x3b // opcodes
	switch d.op {
	case FCVTL, FCVTLU, FCVTFL, FCVTFLU, LWU, REV8:
		return true
	}
	return d.Match&0x7f == wordImmediate || d.Match&0x7f == wordRegister || d.class == isa.Atomic && d.width == 8 ||
		slices.Contains([]string{"ld", "sd", "fmv.x.d", "fmv.d.x"}, d.name) ||
		strings.HasPrefix(d.name, "aes64") || strings.HasPrefix(d.name, "sha512")
}

// Definitions32 is Definitions for RV32.
var Definitions32 = func() []*Definition {
	const sixthShiftBit = 1 << 25
	var narrowed []*Definition
	for _, wide := range Definitions {
		if wide.onlyRV64() {
			continue
		}
		d := *wide
		if op, differs := narrowOps[d.op]; differs {
			d.op = op
		}
		if strings.HasSuffix(d.syntax, "shamt") {
			d.Mask |= sixthShiftBit
		}
		if d.class == isa.IntDiv {
			d.width = 4
		}
		narrowed = append(narrowed, &d)
	}
	return slices.Insert(narrowed, len(markers), define(onlyRV32)...)
}()
