package keccak_test

import (
	"crypto/sha3"
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/rig"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

const second = 1 << 5 // the immediate that names state 1

func TestConforms(t *testing.T) {
	assert.NoError(t, unitstest.Check(rig.Unit(t, "keccak")))
	assert.NoError(t, unitstest.Check(rig.Unit(t, "keccak", "states=3", "register=pi")))
}

func TestInstructionsComposeToShake(t *testing.T) {
	message := []byte("eight by")
	want := sha3.SumSHAKE128(message, 2*168)

	r := rig.New(t, "keccak", "states=2")
	r.Do("shatw", 0, ^uint64(0))
	r.Do("shatw", 0, 0xf0f0)
	r.Do("shatx", 0, binary.LittleEndian.Uint64(message)^0xf0f0)
	r.Do("shatx", 1, 0x1f)
	r.Do("shatx", 20, 1<<63)
	for round := range 12 {
		r.Do("shatr", round, 0)
	}
	r.Do("shatp", 12, 0)
	const unaligned = unitstest.MemoryBase + 4096 - 77 // and across a page
	r.Do("shatst", 0, unaligned)
	got := make([]byte, 168)
	require.True(t, r.Load(unaligned, got))

	assert.Zero(t, r.Do("shatrd", second, 0).Rd, "the other state is untouched")
	r.Do("shatld", second, unaligned)
	r.Do("shatp", second, 0)
	for lane := range 21 {
		got = binary.LittleEndian.AppendUint64(got, r.Do("shatrd", second|lane, 0).Rd)
	}
	assert.Equal(t, want, got)
	rounds, _ := r.Counter("rounds")
	assert.EqualValues(t, 48, rounds)
}

func TestOperandsOutOfRangeAreIllegal(t *testing.T) {
	r := rig.New(t, "keccak", "states=2")
	for name, last := range map[string]uint32{"shatr": 23, "shatp": 23, "shatw": 24, "shatx": 24, "shatrd": 24, "shatld": 0, "shatst": 0} {
		_, err := r.Run(name, units.Call{Imm: second | last, Rs1: unitstest.MemoryBase})
		assert.NoError(t, err, name)
		for _, imm := range []uint32{last + 1, 2 * second} {
			_, err = r.Run(name, units.Call{Imm: imm, Rs1: unitstest.MemoryBase})
			assert.ErrorContains(t, err, "out of range", "%s %d", name, imm)
		}
	}
}

func TestDisassembly(t *testing.T) {
	r := rig.New(t, "keccak", "states=2")
	for want, op := range map[string]rig.Op{
		"shatr 0": {Name: "shatr"}, "shatx a1, 24, state1": {Name: "shatx", Imm: second | 24}, "shatrd a0, 3": {Name: "shatrd", Imm: 3},
		"shatld (a1)": {Name: "shatld"}, "shatst (a1), state1": {Name: "shatst", Imm: second},
	} {
		assert.Equal(t, want, r.Do(op.Name, op.Imm, unitstest.MemoryBase).Disassembly)
	}
}

func TestARegisterRulesOutUnrolling(t *testing.T) {
	_, err := configs.LoadMachine("minor", "units.keccak.register=theta", "units.keccak.unroll=2")
	assert.ErrorContains(t, err, "units.keccak.unroll")
}

func TestCycles(t *testing.T) {
	type (
		set    = []string
		cycles = []event.Cycles
		ops    = []rig.Op
	)
	var (
		round, otherRound     = rig.Op{Name: "shatr"}, rig.Op{Name: "shatr", Imm: second}
		permute, otherPermute = rig.Op{Name: "shatp"}, rig.Op{Name: "shatp", Imm: second}
		read, otherRead       = rig.Op{Name: "shatrd"}, rig.Op{Name: "shatrd", Imm: second}
		load, otherLoad       = rig.Op{Name: "shatld"}, rig.Op{Name: "shatld", Imm: second}
	)
	coprocessor := func(more ...string) set { return append(set{"placement=coprocessor"}, more...) }
	rig.CheckTimings(t, "keccak", []rig.Timing{
		{Why: "each waits for the last on its state, reads included", Settings: set{"round.latency=5", "transfer.latency=3", "transfer.interval=1"},
			Program: ops{round, round, read, read, round}, Issues: cycles{0, 5, 10, 13, 16}, End: 21},
		{Why: "the interval is the latency unless given", Settings: set{"states=2", "round.latency=5"},
			Program: ops{round, otherRound}, Issues: cycles{0, 5}, End: 10},
		{Why: "another state follows after the interval", Settings: set{"states=2", "round.latency=5", "round.interval=2"},
			Program: ops{round, otherRound, round}, Issues: cycles{0, 2, 5}, End: 10},
		{Why: "an interval above the latency spaces the steps of shatp too", Settings: set{"round.interval=3"},
			Program: ops{permute, read, round}, Issues: cycles{0, 70, 72}, End: 73},
		{Why: "lanes move beside the rounds of another state", Settings: set{"states=2", "round.latency=9", "transfer.latency=4", "transfer.interval=2"},
			Program: ops{otherRead, read, otherRound, read}, Issues: cycles{0, 2, 4, 6}, End: 13},
		{Why: "shatp takes a step for each round left", Settings: set{"round.latency=2"},
			Program: ops{permute, {Name: "shatp", Imm: 12}}, Issues: cycles{0, 48}, End: 72},
		{Why: "unrolled steps round up", Settings: set{"round.latency=2", "unroll=5"},
			Program: ops{permute, round}, Issues: cycles{0, 10}, End: 12},
		{Why: "one round logic serves one permutation at a time", Settings: set{"states=2"},
			Program: ops{permute, otherPermute}, Issues: cycles{0, 24}, End: 48},
		{Why: "a register doubles the round and lets two states share it", Settings: set{"states=3", "register=theta"},
			Program: ops{permute, otherPermute, {Name: "shatp", Imm: 2 * second}, permute}, Issues: cycles{0, 1, 48, 49}, End: 97},
		{Why: "a whole state pays for four lines, the latency and 25 beats", Settings: set{"states=2", "transfer.latency=3"},
			Program: ops{load, otherRound, otherLoad}, Issues: cycles{0, 1, 4*2 + 3 + 25}, End: 72},
		{Why: "beats round up", Settings: set{"transfer.bytes_per_cycle=64"},
			Program: ops{{Name: "shatst"}, round}, Issues: cycles{0, 4*2 + 1 + 4}, End: 14},
		{Why: "a coprocessor counts its own clock after the crossing", Settings: coprocessor("coprocessor.clock=250MHz", "coprocessor.crossing=3"),
			Program: ops{permute, read}, Issues: cycles{0, 1}, End: 4*(3+24+1) + 3},
		{Why: "a full queue holds the core", Settings: coprocessor("coprocessor.queue=2", "round.latency=10"),
			Program: ops{round, round, round, round, round}, Issues: cycles{0, 1, 2, 12, 22}, End: 52},
		{Why: "DMA overlaps its lines", Settings: coprocessor("coprocessor.dma_lines=2", "coprocessor.crossing=0"),
			Program: ops{load}, Issues: cycles{0}, End: 2*2 + 1 + 25},
	})
}

func TestAStateCanCoverFiveLines(t *testing.T) {
	r := rig.New(t, "keccak")
	r.Do("shatld", 0, unitstest.MemoryBase+57)
	assert.EqualValues(t, 5*2+1+25, r.Drain())
}

func TestOnlyABlockingCoprocessorKeepsTheCoreForARound(t *testing.T) {
	for blocking, want := range map[string]event.Cycles{"false": 1, "true": 2 + 24 + 2} {
		r := rig.New(t, "keccak", "placement=coprocessor", "blocking="+blocking)
		result := r.Do("shatp", 0, 0)
		r.Drain()
		assert.Equal(t, want, result.Done)
	}
}

func TestTimeCounters(t *testing.T) {
	r := rig.New(t, "keccak", "states=2", "round.latency=2")
	r.Do("shatld", 0, unitstest.MemoryBase) // cycles 0 to 34
	r.Do("shatr", second, 0)                // 1 to 3
	r.Do("shatp", 0, 0)                     // offered at 2; 34 to 82
	r.Drain()
	for name, want := range map[string]uint64{"busy_ps": 82000, "compute_ps": 50000, "wait_ps.state": 32000, "wait_ps.port": 0, "instructions.shatp": 1} {
		got, found := r.Counter(name)
		assert.True(t, found, name)
		assert.Equal(t, want, got, name)
	}
}

func TestASecondStateHidesThePermutationBehindTheNextFetch(t *testing.T) {
	assert.NoError(t, unitstest.Check(rig.Unit(t, "keccak", "states=2", "absorb=true")))
	const blocks, rate, apart = 3, 17, 192 // so that each block has three lines
	const fetch, merge, permutation = 3*unitstest.LineLatency + 1 + rate, 1, 24
	single, double := rig.New(t, "keccak", "absorb=true"), rig.New(t, "keccak", "absorb=true", "states=2")
	for block := range uint64(blocks) {
		single.Do("shatxm", rate, unitstest.MemoryBase+apart*block)
		single.Do("shatp", 0, 0)
		double.Do("shatxm", second|rate, unitstest.MemoryBase+apart*block)
		double.Do("shatxs", 1, 0)
		double.Do("shatp", 0, 0)
	}
	assert.Equal(t, blocks*(fetch+permutation), single.Drain())
	assert.Equal(t, fetch+(blocks-1)*(merge+1+fetch)+merge+permutation, double.Drain(), "each fetch issues a cycle after a permutation")
}
