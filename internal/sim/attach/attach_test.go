package attach_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

// listed is a unit with the instructions given, each of which takes a cycle.
type listed struct {
	units.Common
	instructions []units.Instruction
}

func (l *listed) Build(h *units.Hardware) {
	for _, in := range l.instructions {
		if in.Execute == nil {
			in.Execute = func(*units.Call) {}
		}
		in.Time = func(units.Plan) {}
		h.Add(in)
	}
}

func unitOn(opcode units.Opcode, instructions ...units.Instruction) *listed {
	return &listed{units.Common{Enabled: true, Opcode: opcode}, instructions}
}

var (
	wide   = units.Instruction{Name: "wide", Encoding: "iiiiiiiiiiii 00000 001 00000"}
	narrow = units.Instruction{Name: "narrow", Encoding: "0000001 00000 sssss 001 00000", Reads: units.Rs1}
	apart  = units.Instruction{Name: "apart", Encoding: "iiiiiiiiiiii 00000 010 00000"}
)

func TestOverlappingEncodingsNameBothUnits(t *testing.T) {
	first, second := unitOn(units.Custom1, wide), unitOn(units.Custom1, apart, narrow)
	machine := map[string]units.Unit{"first": first, "second": second}
	_, err := attach.New(machine)
	assert.EqualError(t, err, "units.first (wide) and units.second (narrow) both claim the word 0x0200102b on custom-1: "+
		"give one another opcode, or set enabled: false")

	first.Enabled = false
	_, err = attach.New(machine)
	assert.NoError(t, err)

	first.Enabled, first.Opcode = true, units.Custom2
	_, err = attach.New(machine)
	assert.NoError(t, err)
}

func TestAMalformedUnitIsRefused(t *testing.T) {
	encoded := func(encoding string, reads, writes units.Registers) units.Unit {
		return unitOn(units.Custom0, units.Instruction{Name: "bad", Encoding: encoding, Reads: reads, Writes: writes})
	}
	const r4 = "rrrrr 00 ttttt sssss 000 ddddd"
	all := units.Rd | units.Rs1 | units.Rs2 | units.Rs3
	for want, unit := range map[string]units.Unit{
		"region markers":                unitOn(units.Custom3, wide),
		"wide and narrow both claim":    unitOn(units.Custom0, wide, narrow),
		`"op" is not one of`:            unitOn("op", wide),
		"needs a Name":                  unitOn(units.Custom0, units.Instruction{Encoding: wide.Encoding}),
		"has 32 bits":                   encoded(r4+" 0001011", 0, 0),
		`has a 'x'`:                     encoded("xxxxxxxxxxxx 00000 000 00000", 0, 0),
		"bits 19 to 15":                 encoded("0000000 sssss 00000 000 00000", units.Rs1, 0),
		"rs3, which is in neither":      encoded(r4, units.Rs1|units.Rs2, units.Rd),
		"reads three registers at most": encoded(r4, all, 0),
		"at most, and writes two":       encoded(r4, units.Rs3, all&^units.Rs3),
	} {
		_, err := attach.New(map[string]units.Unit{"mine": unit})
		assert.ErrorContains(t, err, "units.mine")
		assert.ErrorContains(t, err, want)
	}
}

func TestAnR4FormWithTwoResults(t *testing.T) {
	set, err := attach.New(map[string]units.Unit{"mine": unitOn(units.Custom2, units.Instruction{
		Name: "mac", Encoding: "rrrrr ii ttttt sssss 011 ddddd", Reads: units.Rs1 | units.Rs2 | units.Rs3, Writes: units.Rd | units.Rs3,
		Execute: func(c *units.Call) { c.Rd, c.Rs3 = c.Rs1*c.Rs2+c.Rs3, uint64(c.Imm) },
	})})
	require.NoError(t, err)

	decoded, err := set.Decode(0x6cc5b55b) // .insn r4 0x5b, 3, 2, a0, a1, a2, a3
	require.NoError(t, err)
	assert.Equal(t, "mac a0, a1, a2, a3, 2", decoded.String())
	assert.Equal(t, isa.Shape{Class: isa.Unit, Early: isa.UsualEarly, Sources: [3]isa.Reg{11, 12, 13}, Results: [2]isa.Reg{10, 13}}, decoded.Shape())
	assert.Empty(t, set.Used(), "decoding, perhaps on a wrong path, is no use")

	results, _, err := decoded.Execute([3]uint64{5, 6, 7}, nil)
	require.NoError(t, err)
	assert.Equal(t, [2]uint64{37, 2}, results)
	assert.Equal(t, []string{"mine"}, set.Used())
}

func TestAWordThatNothingClaims(t *testing.T) {
	disabled := unitOn(units.Custom1, wide)
	disabled.Enabled = false
	set, err := attach.New(map[string]units.Unit{"on": unitOn(units.Custom0, wide), "off": disabled})
	require.NoError(t, err)

	_, err = set.Decode(0x0000108b) // wide, with rd set
	assert.ErrorContains(t, err, "it would be wide of units.on")
	_, err = set.Decode(0x0000102b)
	assert.ErrorContains(t, err, "units.off.enabled is false")
	decoded, err := set.Decode(0x0000105b)
	assert.NoError(t, err)
	assert.Nil(t, decoded)
}

func FuzzEncoding(f *testing.F) {
	f.Add(wide.Encoding, uint8(0), uint32(0xabc))
	f.Add("iiiiiii ttttt sssss 000 iiiii", uint8(units.Rs1|units.Rs2), uint32(0x5a5))
	f.Fuzz(func(t *testing.T, pattern string, reads uint8, bits uint32) {
		encoding, err := attach.ParseEncoding(&units.Instruction{Encoding: pattern, Reads: units.Registers(reads)}, units.Custom0)
		if err != nil {
			return
		}
		imm := encoding.Imm(bits)
		word := encoding.Word(imm, [4]isa.Reg{31, 31, 31, 31})
		assert.Equal(t, encoding.Match, word&encoding.Mask)
		assert.Equal(t, imm, encoding.Imm(word))
	})
}
