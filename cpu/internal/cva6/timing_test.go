package cva6_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
)

// Registers. s0 points at the data, and s1 counts the passes. Floating-point a2 is a double, a3 a single and a4 zero.
const (
	ra, s0, s1         = 1, 8, 9
	a0, a1, a2, a3, a4 = 10, 11, 12, 13, 14
)

type code = []uint32

func rType(opcode, funct3, funct7, rd, rs1, rs2 uint32) code {
	return code{funct7<<25 | rs2<<20 | rs1<<15 | funct3<<12 | rd<<7 | opcode}
}

func iType(opcode, funct3, rd, rs1, immediate uint32) code {
	return code{immediate<<20 | rs1<<15 | funct3<<12 | rd<<7 | opcode}
}

func addi(rd, rs, n uint32) code         { return iType(0x13, 0, rd, rs, n) }
func mul(rd uint32) code                 { return rType(0x33, 0, 1, rd, a2, a2) }
func div(rd, rs1, rs2 uint32) code       { return rType(0x33, 5, 1, rd, rs1, rs2) }
func ld(rd, offset uint32) code          { return iType(0x03, 3, rd, s0, offset) }
func store(funct3, offset uint32) code   { return rType(0x23, funct3, offset>>5, offset&31, s0, 0) }
func sd(offset uint32) code              { return store(3, offset) }
func float(funct7, rd, rs uint32) code   { return rType(0x53, 0, funct7, rd, rs, rs) }
func root(funct7, rd, rs uint32) code    { return rType(0x53, 0, funct7, rd, rs, 0) }
func toFloat(funct7, rd, rs uint32) code { return rType(0x53, 0, funct7, rd, rs, 2) }
func keccak(funct3, rd, imm uint32) code { return iType(0x0b, funct3, rd, 0, imm) }
func join(parts ...code) code            { return slices.Concat(parts...) }

var (
	nop     = addi(0, 0, 0)
	fence   = code{0x0ff0000f}
	rdcycle = code{0xc0002073}
	skipOne = code{0x0080006f, 0} // j over a word
	amoadd  = rType(0x2f, 3, 0, a0, s0, 0)
)

// stores returns n stores to as many words.
func stores(n uint32) (c code) {
	for i := range n {
		c = append(c, sd(8*i)...)
	}
	return c
}

// measure runs body between two rdcycles, twice, and measures the second pass. The first instruction of the body
// can issue in cycle 0. The second rdcycle commits 2 cycles after it issues, and at least 1 after the body.
func measure(t *testing.T, body code, settings string) measurement {
	padding := slices.Repeat(nop, 16) // keeps fetch from running ahead into lines that it has not seen
	pass := join(fence, rdcycle, body, rdcycle, padding, addi(s1, s1, 0xFFF))
	back := -uint32(4 * len(pass))
	bnez := rType(0x63, 1, back>>12&1<<6|back>>5&63, back&30|back>>11&1, s1, 0)
	program := join(addi(s1, 0, 2), addi(a3, 0, 1024), addi(a4, 0, 1), toFloat(0x69, a2, a3), toFloat(0x68, a3, a3),
		pass, bnez, code{0x73})
	return newRig(t, strings.Fields(settings)...).assemble(t, program).run(t)
}

type timed struct {
	name     string
	body     code
	settings string
	cycles   event.Cycles
}

func check(t *testing.T, cases []timed) {
	for _, c := range cases {
		assert.Equal(t, c.cycles, measure(t, c.body, c.settings).cycles, "%s %s", c.name, c.settings)
	}
}

func TestEachClassTakesItsLatency(t *testing.T) {
	// Each body is an instruction and one that reads its result, which issues after the latency.
	useInteger, useFloat := addi(a1, a0, 0), rType(0x53, 0, 0x71, a1, a0, 0)
	const afterInteger, afterFloat = 3, 4
	for key, c := range map[string]struct {
		body           code
		latency, after event.Cycles
	}{
		"bit_manip":         {join(rType(0x33, 7, 0x20, a0, a2, a2), useInteger), 1, afterInteger},
		"crypto":            {join(rType(0x33, 0, 0x19, a0, a2, a2), useInteger), 1, afterInteger},
		"multiply":          {join(mul(a0), useInteger), 2, afterInteger},
		"divide":            {join(div(a0, a3, a4), useInteger), 2, 11 + 1 + afterInteger},
		"float_add":         {join(float(0x01, a0, a2), useFloat), 4, afterFloat},
		"float_mul":         {join(float(0x09, a0, a2), useFloat), 4, afterFloat},
		"float_div":         {join(float(0x0d, a0, a2), useFloat), 23, afterFloat},
		"float_sqrt":        {join(root(0x2d, a0, a2), useFloat), 23, afterFloat},
		"float_add_single":  {join(float(0x00, a0, a3), useFloat), 3, afterFloat},
		"float_mul_single":  {join(float(0x08, a0, a3), useFloat), 3, afterFloat},
		"float_div_single":  {join(float(0x0c, a0, a3), useFloat), 13, afterFloat},
		"float_sqrt_single": {join(root(0x2c, a0, a3), useFloat), 13, afterFloat},
		"float_special":     {join(float(0x0d, a0, a4), useFloat), 4, afterFloat},
		"float_convert":     {join(toFloat(0x69, a0, a3), useFloat), 3, afterFloat},
		"float_misc":        {float(0x11, a0, a2), 2, 2},
	} {
		check(t, []timed{{key, c.body, "", c.latency + c.after}, {key, c.body, "core.cva6.latency." + key + "=40", 40 + c.after}})
	}
}

func TestIssueAndCommit(t *testing.T) {
	behindSlow := join(float(0x0d, a0, a2), slices.Repeat(nop, 7))
	check(t, []timed{
		{"nothing", nil, "", 2},
		{"a chain", join(addi(a0, a2, 0), addi(a1, a0, 0), addi(a2, a1, 0)), "", 3 + 2},
		{"one register twice", join(addi(a0, a2, 0), addi(a0, a2, 0)), "", 3 + 2},
		{"the port after a multiply", join(mul(a0), nop), "", 3 + 2},
		{"two multiplies", join(mul(a0), mul(a1)), "", 3 + 2},
		{"two float divides", join(float(0x0d, a0, a2), float(0x0d, a1, a2)), "", 23 + 20 + 2},
		{"a full scoreboard", behindSlow, "", 24 + 3 + 1},
		{"a full scoreboard", behindSlow, "core.cva6.commit_ports=1", 24 + 7 + 1},
		{"three nops", slices.Repeat(nop, 3), "core.cva6.scoreboard=1", 1 + 3*3 + 2},
		{"a fence", fence, "", 2 + 5 + 2},
		{"a write to fcsr", iType(0x73, 1, 0, a2, 3), "", 2 + 5 + 2},
		{"a write to fcsr from an immediate", iType(0x73, 5, 0, 0, 3), "", 2 + 5 + 2},
		{"a carry-less multiply", join(rType(0x33, 1, 5, a0, a2, a2), addi(a1, a0, 0)), "core.cva6.latency.multiply=9", 9 + 3},
		{"two results for one port", join(float(0x01, a0, a2), float(0x00, a1, a3)), "", 4 + 1 + 2},
	})
}

func TestFetch(t *testing.T) {
	// Jumps issue two cycles apart, except those that were queued during a divide, which ends in cycle 14.
	jumps := join(div(a0, a3, a4), slices.Repeat(skipOne, 8))
	const unhidden, roomy = 14 + 2*8 + 2, "core.cva6.target_queue=16 core.cva6.instruction_queue="
	check(t, []timed{
		{"jumps", jumps, "", unhidden - 1},
		{"jumps", jumps, "core.cva6.target_queue=3", unhidden - 1 - 2},
		{"jumps", jumps, roomy + "2", unhidden},
		{"jumps", jumps, roomy + "4", unhidden - 2*2},
		{"jumps", jumps, roomy + "16", unhidden - 8},
	})
	// A slow look-up is paid once a line. The queue hides one cycle.
	nops := slices.Repeat(nop, 40)
	check(t, []timed{{"ten lines", nops, "", 40 + 2}, {"ten lines", nops, "l1i.data_latency=3", 40 + 2*10 - 1 + 2}})
}

func TestLoadsAndStores(t *testing.T) {
	const latency = 20
	// The lines of a one-line cache evict each other, so each load misses.
	const tiny, miss = "l1d.size=16B l1d.ways=1 ", latency + 8
	twoLines := join(ld(a0, 0), ld(a1, 16))
	check(t, []timed{
		{"a hit", ld(a0, 0), "", 4 + 1},
		{"a hit", ld(a0, 0), "l1d.data_latency=3", 6 + 1},
		{"two misses", twoLines, tiny, miss + latency + 6 + 1},
		{"two misses", twoLines, tiny + "memory.latency=30", miss + latency + 6 + 1 + 2*10},
		{"two misses", twoLines, tiny + "l1d.tag_latency=2", miss + latency + 6 + 1 + 2*1},
		{"two misses", twoLines, tiny + "l1d.response_latency=4", miss + latency + 6 + 1 + 2*3},
		{"two misses", twoLines, tiny + "l2.size=1KiB", miss + latency + 6 + 1 - 2*1},
		{"a load across two lines", ld(a0, 12), "", 4 + 3 + 1},
		{"a store", sd(0), "", 3 + 1},
		{"a load of it", join(sd(0), ld(a0, 0)), "", 9 + 1},
		{"a load of its neighbour", join(sd(0), ld(a0, 8)), "", 1 + 4 + 1},
		{"twelve stores", stores(12), "", 11 + 3 + 1},
		{"three stores", stores(3), "core.cva6.speculative_stores=1", 3 + 2*3 + 1},
		{"three stores", stores(3), "core.cva6.committed_stores=1", 3 + 2*2 + 1},
		{"an atomic", amoadd, "", 3 + latency + 3 + 5 + 2},
	})
}

func TestTheWriteBufferDrains(t *testing.T) {
	// A store commits in cycle 3, is sent 2 later, and holds its flight for a round trip.
	const trip, sent, afterFence = 20 + 4, 5, 5 + 2
	bytes := join(store(0, 0), store(0, 1), store(0, 2), store(0, 3))
	check(t, []timed{
		{"one store", join(sd(0), fence), "", sent + trip + afterFence},
		{"four stores", join(stores(4), fence), "", sent + 3 + trip + afterFence},
		{"five stores", join(stores(5), fence), "", sent + 2*trip + afterFence},
		{"four stores", join(stores(4), fence), "core.cva6.writes_in_flight=1", sent + 4*trip + afterFence},
		{"four stores", join(stores(4), fence), "l1d.write_buffers=1", sent + 4*trip + 3 + afterFence},
		{"four bytes", join(bytes, fence), "", sent + 3*trip + afterFence},
		{"a store across two words", join(sd(4), fence), "", sent + 1 + trip + afterFence},
		{"four stores", join(stores(4), fence), "l1d.write_policy=write_back", 3 + 3 + 2 + afterFence},
	})
}

func TestAUnitRunsBesideTheCoreUnlessItBlocks(t *testing.T) {
	const round = "units.keccak.round.latency=10 units.keccak.transfer.latency=1 "
	shatr, shatrd := keccak(0, 0, 0), keccak(3, a0, 0)
	check(t, []timed{
		{"a round and a read", join(shatr, shatrd, addi(a1, a0, 0)), round, 10 + 1 + 3},
		{"a round and nops", join(shatr, nop, nop, nop), round + "units.keccak.blocking=false", 11 + 1 + 1},
		{"a round and nops", join(shatr, nop, nop, nop), round + "units.keccak.blocking=true", 10 + 3 + 2},
	})
}

func TestAWriteIsCountedWhenItIsSent(t *testing.T) {
	m := measure(t, join(sd(0), slices.Repeat(nop, 8)), "")
	assert.EqualValues(t, 2, m.l1d.Writebacks, "one in each pass")
}

func TestEachStallIsChargedToItsCause(t *testing.T) {
	for cause, c := range map[string]timed{
		"dependency":   {body: join(addi(a0, a2, 0), addi(a0, a2, 0)), cycles: 1},
		"multiply":     {body: join(mul(a0), addi(a1, a0, 0)), cycles: 1},
		"divide":       {body: div(a0, a3, a4), cycles: 13},
		"load":         {body: join(ld(a0, 0), addi(a1, a0, 0)), cycles: 2},
		"unit_compute": {body: join(keccak(0, 0, 0), nop), settings: "units.keccak.round.latency=10 units.keccak.blocking=true", cycles: 9},
	} {
		charged := map[string]event.Cycles{}
		for i, cycles := range measure(t, c.body, c.settings).causes {
			charged[cpu.Cause(i).String()] = cycles
		}
		assert.Equal(t, c.cycles, charged[cause], cause)
		assert.EqualValues(t, len(c.body)+1, charged["base"], cause)
	}
}
