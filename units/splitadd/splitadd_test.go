package splitadd_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv/model"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/rig"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

func TestConforms(t *testing.T) {
	assert.NoError(t, unitstest.Check(rig.Unit(t, "splitadd", "bits=8")))
}

func TestNoCarryLeavesAGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for bits, allOnesPlusOne := range map[int]int32{32: 0, 16: -1 << 16, 8: -1 << 8, 4: -1 << 4, 2: -1 << 2, 1: -1 << 1} {
		r := rig.New(t, "splitadd", fmt.Sprint("bits=", bits))
		add := func(a, b uint64) uint64 {
			result, err := r.Run("splitadd", units.Call{Rs1: a, Rs2: b})
			require.NoError(t, err)
			return result.Rd
		}
		assert.Equal(t, uint64(allOnesPlusOne), add(0xffffffff, 1))
		for range 200 {
			a, b := random.Uint64(), random.Uint64()
			require.Equal(t, uint64(int32(model.SplitAdd(bits, uint32(a), uint32(b)))), add(a, b), "%#x + %#x in groups of %d", a, b, bits)
		}
	}
}

func TestABlockMayGoInByRegistersOrFromMemory(t *testing.T) {
	byRegisters, fromMemory := rig.New(t, "splitadd"), rig.New(t, "splitadd")
	for i := range 8 {
		byRegisters.Do("shaebw", i, uint64(i+1)<<8)
		fromMemory.Store(unitstest.MemoryBase+8*uint64(i), []byte{0, byte(i + 1)})
	}
	fromMemory.Do("shaeld", 0, unitstest.MemoryBase)
	byRegisters.Do("shaec", 0, 0)
	fromMemory.Do("shaec", 0, 0)
	assert.Equal(t, fromMemory.Do("shaehr", 3, 0).Rd, byRegisters.Do("shaehr", 3, 0).Rd)
}

func TestTheDesignFollowsTheWidth(t *testing.T) {
	assert.EqualValues(t, 1020, *rig.Unit(t, "splitadd", "bits=8").PhysicalInputs().Delay)
	assert.Equal(t, "mine", rig.Unit(t, "splitadd", "physical.source=mine").PhysicalInputs().Source)
	_, err := configs.LoadMachine("minor", "units.splitadd.engine.designs.k32.delay=none")
	assert.ErrorContains(t, err, "units.splitadd.engine.designs.k32.delay")
}

func TestCycles(t *testing.T) {
	type (
		set    = []string
		cycles = []event.Cycles
		ops    = []rig.Op
	)
	add, load, compress, read := rig.Op{Name: "splitadd"}, rig.Op{Name: "shaeld"}, rig.Op{Name: "shaec"}, rig.Op{Name: "shaehr"}
	rig.CheckTimings(t, "splitadd", []rig.Timing{
		{Why: "an addition", Settings: set{"add.latency=3"}, Program: ops{add, add}, Issues: cycles{0, 3}, End: 6},
		{Why: "pipelined, with its operands far away", Settings: set{"add.latency=3", "add.interval=2", "operand_delay=4"},
			Program: ops{add, add}, Issues: cycles{0, 2}, End: 2 + 7},
		{Why: "65 cycles of 1.40 ns", Program: ops{compress, add, read}, Issues: cycles{0, 1, 91}, End: 92},
		{Why: "65 cycles of 0.66 ns", Settings: set{"bits=1"}, Program: ops{compress, read}, Issues: cycles{0, 43}, End: 44},
		{Why: "the engine starts on its own edge", Settings: set{"engine.designs.k32.delay=10ns", "engine.block.latency=4"},
			Program: ops{add, compress, read}, Issues: cycles{0, 1, 50}, End: 51},
		{Why: "an interval between blocks", Settings: set{"engine.designs.k32.delay=1ns", "engine.block.interval=70"},
			Program: ops{compress, read, compress}, Issues: cycles{0, 65, 70}, End: 140},
		{Why: "the next block loads during a compression", Settings: set{"engine.designs.k32.delay=1ns", "transfer.latency=5", "transfer.bytes_per_cycle=16"},
			Program: ops{load, compress, load, compress}, Issues: cycles{0, 2 + 5 + 4, 12, 11 + 65}, End: 11 + 130},
		{Why: "a slow transfer starves the engine", Settings: set{"engine.designs.k32.delay=1ns", "transfer.latency=90"},
			Program: ops{load, compress, load, compress}, Issues: cycles{0, 100, 101, 201}, End: 266},
	})
}
