package decode

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/riscv64/riscv64asm"

	"github.com/cyclesweep/cyclesweep/isa"
)

// reading is an instruction in terms that both decoders can give.
type reading struct {
	name      string
	registers string
	immediate int32
}

func ourReading(word uint32) reading {
	i, err := Decode(word, All)
	if err != nil {
		return reading{}
	}
	r := reading{name: strings.Fields(i.Text(0))[0], immediate: i.Imm}
	for _, name := range operandNames(i.definition.syntax) {
		if number, ok := map[string]uint8{"d": i.Rd, "s1": i.Rs1, "s2": i.Rs2, "s3": i.Rs3}[name[1:]]; ok {
			r.registers += fmt.Sprintf("%c%d ", "xf"[number/FloatRegister], number%FloatRegister)
		}
	}
	return r
}

func theirReading(word uint32) reading {
	i, err := riscv64asm.Decode(binary.LittleEndian.AppendUint32(nil, word))
	if err != nil {
		return reading{}
	}
	r := reading{name: strings.ToLower(i.Op.String())}
	for _, argument := range i.Args {
		switch a := argument.(type) {
		case riscv64asm.Reg:
			r.registers += a.String() + " "
		case riscv64asm.RegOffset:
			r.registers, r.immediate = r.registers+a.OfsReg.String()+" ", a.Ofs.Imm
		case riscv64asm.RegPtr:
			r.registers += strings.Trim(a.String(), "()") + " "
		case riscv64asm.Simm:
			r.immediate = a.Imm
		case riscv64asm.Uimm:
			r.immediate = int32(a.Imm)
		}
	}
	if i.Op == riscv64asm.LUI || i.Op == riscv64asm.AUIPC {
		r.immediate <<= 12
	}
	return r
}

// isHint reports whether an instruction leaves every register as it was. The second decoder rejects these
// among the compressed ones, but the specification has them do nothing.
func isHint(i Instruction) bool {
	identity := i.Rd == i.Rs1 && i.Rs2 == 0 && i.Imm == 0 && slices.Contains([]Op{ADD, SLL, SRL, SRA}, i.Op)
	return i.Class() == isa.IntALU && (i.Rd == 0 || identity)
}

func TestEveryCompressedPatternAgreesWithASecondDecoder(t *testing.T) {
	agreed, hints := 0, 0
	for word := uint32(1); word < 1<<16; word++ { // the second decoder names zero "unimp"
		if word&3 == 3 {
			continue
		}
		if ours, theirs := ourReading(word), theirReading(word); ours == theirs {
			agreed++
		} else if i, _ := Decode(word, All); isHint(i) {
			hints++
		} else {
			t.Fatalf("%#04x is %v, and %v to the second decoder", word, ours, theirs)
		}
	}
	// Of the specification's hints: c.nop 63, c.addi 31, c.li 64, c.lui 63, c.mv 31, c.add 31, and the shifts 95 and 16.
	assert.Equal(t, []int{49151, 63 + 31 + 64 + 63 + 31 + 31 + 95 + 16}, []int{agreed + hints, hints})
}

func TestRandomWordsAgreeWithASecondDecoder(t *testing.T) {
	// It has no scalar cryptography, and checks neither rounding modes nor CSR numbers.
	const common = All &^ (Zbkb | Zbkc | Zbkx | Zknd | Zkne | Zknh)
	random := rand.New(rand.NewPCG(3, 4))
	for _, d := range Definitions {
		for range 100 {
			// One word in eight has a bit flipped, to catch a row that matches too much.
			word := (random.Uint32()&^d.Mask | d.Match) ^ 1<<random.IntN(256) | 3
			if i, err := Decode(word, common); err == nil && i.Op != M5Op {
				require.Equal(t, theirReading(word), ourReading(word), "%#08x", word)
			}
		}
	}
}

func TestRowsAreWholeAndDoNotOverlap(t *testing.T) {
	assert.Equal(t, []string{"xor before xor", "xor before xor", "zext.h before packw"}, overlapsIn(t, Definitions))
	assert.Equal(t, []string{"xor before xor", "xor before xor", "zext.h before pack"}, overlapsIn(t, Definitions32))
}

func overlapsIn(t *testing.T, definitions []*Definition) (overlaps []string) {
	for n, d := range definitions {
		assert.Len(t, strings.ReplaceAll(d.encoding, " ", ""), 32, d.name)
		for _, later := range definitions[n+1:] {
			if (d.Match^later.Match)&d.Mask&later.Mask == 0 {
				overlaps = append(overlaps, d.name+" before "+later.name)
			}
		}
	}
	return overlaps
}

func TestTextAndShape(t *testing.T) {
	const f, pc = FloatRegister, 0x1000
	type registers = [3]isa.Reg
	type results = [2]isa.Reg
	for _, c := range []struct {
		word  uint32
		text  string
		shape isa.Shape
	}{
		{0xfe0718e3, "bne a4, zero, 0xff0", isa.Shape{Class: isa.Branch, Size: 4, Target: 0xff0, Sources: registers{14}}},
		{0x022000ef, "jal ra, 0x1022", isa.Shape{Class: isa.Jump, Size: 4, Target: 0x1022, Flags: isa.Call, Results: results{1}}},
		{0x8082, "jalr zero, 0(ra)", isa.Shape{Class: isa.JumpIndirect, Size: 2, Flags: isa.Return, Sources: registers{1}}},
		{0x9082, "jalr ra, 0(ra)", isa.Shape{Class: isa.JumpIndirect, Size: 2, Flags: isa.Call, Sources: registers{1}, Results: results{1}}},
		{0x9282, "jalr ra, 0(t0)", isa.Shape{Class: isa.JumpIndirect, Size: 2, Flags: isa.Call | isa.Return, Sources: registers{5}, Results: results{1}}},
		{0xfffff537, "lui a0, 0xfffff", isa.Shape{Class: isa.IntALU, Size: 4, Results: results{10}}},
		{0xa42a, "fsd fa0, 8(sp)", isa.Shape{Class: isa.Store, Size: 2, Width: 8, Sources: registers{2, f + 10}}},
		{0x1405a52f, "lr.w.aq a0, (a1)", isa.Shape{
			Class: isa.Atomic, Size: 4, Width: 4, Flags: isa.Acquire | isa.LoadReserved, Sources: registers{11}, Results: results{10},
		}},
		{0x6ac59043, "fmadd.d ft0, fa1, fa2, fa3, rtz", isa.Shape{Class: isa.FloatMul, Size: 4, Sources: registers{f + 11, f + 12, f + 13}, Results: results{f}}},
		{0x0021d573, "csrrwi a0, frm, 3", isa.Shape{Class: isa.CSR, Size: 4, Offset: 2, Flags: isa.WritesCSR, Results: results{10}}},
		{0x00202573, "csrrs a0, frm, zero", isa.Shape{Class: isa.CSR, Size: 4, Offset: 2, Results: results{10}}},
		{0x0000100f, "fence.i", isa.Shape{Class: isa.System, Size: 4, Flags: isa.SyncsCode}},
		{0xd0057053, "fcvt.s.w ft0, a0", isa.Shape{
			Class: isa.FloatMisc, Size: 4, Flags: isa.Single | isa.Converts, Sources: registers{10}, Results: results{f},
		}},
		{0x0ac5b533, "clmulh a0, a1, a2", isa.Shape{Class: isa.Crypto, Size: 4, Flags: isa.Carryless, Sources: registers{11, 12}, Results: results{10}}},
	} {
		i, err := Decode(c.word, All)
		require.NoError(t, err)
		assert.Equal(t, c.text, i.Text(pc))
		assert.Equal(t, c.shape, i.Shape(pc), c.text)
	}
}

func FuzzDecode(f *testing.F) {
	for _, d := range Definitions[:20] {
		f.Add(d.Match, uint32(All))
	}
	f.Fuzz(func(t *testing.T, word, machine uint32) {
		i, err := Decode(word, Extensions(machine))
		shape := i.Shape(0)
		assert.Equal(t, err != nil, shape.Class == isa.Illegal)
		assert.Equal(t, Size(uint16(word)), shape.Size)
		assert.Regexp(t, `^[a-z.][a-z0-9.]*( [a-z0-9(){}, -]+)?$`, i.Text(0))
		assert.Less(t, max(i.Rd, i.Rs1, i.Rs2, i.Rs3), uint8(64))
	})
}

func TestParseExtensions(t *testing.T) {
	const gc = I | M | Zmmul | A | F | D | C
	for text, want := range map[string]Extensions{
		"rv64i": I, "RV64GC": gc, "rv64imafdc_zicsr_zifencei": gc, "rv64gczba_zbb": gc | Zba | Zbb, "rv64id": I | F | D,
		"rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0_zmmul1p0": gc, "rv64gcb_zicond_zbc_zkn": All,
		"rv64gc_zaamo_zalrsc": gc, "rv64i_zaamo_zalrsc": I | A, "rv64i_zaamo": I | Zaamo, "rv64gc_zkt_zihintntl": gc, "rv64i_zk": I | zkn | Zkr,
		"rv32e2p0_zca1p0": RV32 | I | E | C, "rv32imc_zicsr": RV32 | I | M | Zmmul | C, "rv64g_zca_zcmp": gc | Zcmp, "rv32i_zce": RV32 | I | C | Zcb | Zcmp,
		"rv64gcv1p0_zic64b1p0_za64rs_zve32x1p0_zvl128b1p0_zfhmin_sstc_sv39_supm_xtheadba": gc, "rva22u64_zkr": rva22 | Zkr,
	} {
		got, err := ParseExtensions(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	assert.Equal(t, uint64(0x112d), All.Letters())
	for text, want := range map[string]string{
		"": "must start with rv64i", "rv128gc": "must start with rv64i", "rv64mac": "must start with rv64i",
		"rv64gcy": `"y", which is no known extension`, "rv64gc_zknnh": "did you mean zknh?", "rv64gc_zcmp": "write zca for c",
		"rv64gc_zbx": `"zbx"`, "rv64gc_": `has "_" where`, "rv64gc zba": `has " zba" where`,
	} {
		_, err := ParseExtensions(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseExtensions(f *testing.F) {
	f.Add("rv64i2p1_m_zba")
	f.Fuzz(func(t *testing.T, text string) {
		if set, err := ParseExtensions(text); err == nil {
			again, err := ParseExtensions(set.ISA())
			require.NoError(t, err)
			assert.Equal(t, set, again)
		}
	})
}
