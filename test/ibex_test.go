package test

import (
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

// cyclesOf returns the cycles that some RV32 assembly takes.
func cyclesOf(t *testing.T, body, preset string, settings ...string) int {
	t.Helper()
	compiler := testenv.Tool(t, "riscv64-unknown-elf-gcc")
	job := newJob(t, build(t, fmt.Sprintf("timed32-%x", crc32.ChecksumIEEE([]byte(body))), func(output string) *exec.Cmd {
		return testenv.Command(t, compiler, "-march=rv32im_zicsr_zifencei", "-mabi=ilp32", "-nostdlib", "-DBODY="+body, "-o", output, "testdata/guests/timed32.S")
	}))
	job.Machine = newMachine(t, preset, append(settings, "core.isa=rv32imc")...)
	_, record := run(t, job)
	require.Contains(t, []results.Status{results.OK, results.Exit}, record.Status, record.Reason)
	return record.ExitStatus
}

// The reference programs leave these rules out. The figures are worked out from the RTL's, at a latency of 1.
func TestIbexBeyondTheReferencePrograms(t *testing.T) {
	const shatw = ".insn i 0x0b, 1, x0, s1, 0"
	for body, want := range map[string][2]int{ // on ibex, and on ibex-maxperf
		"csrw mtval, s1":                  {3, 3},
		"csrw mscratch, s1":               {1, 1},
		"fence":                           {1, 1},
		"fence.i":                         {2, 2},
		"beq x0, x0, 2f; 2:":              {3, 2},
		"bne x0, x0, 2f; 2:":              {1, 1},
		"lh t0, 1(s1)":                    {2, 1},
		"lh t0, 3(s1)":                    {3, 2},
		"lw x0, 0(s1); add t1, x0, x0":    {3, 2},
		"lw t0, 0(s1); sw t0, 0(s1); nop": {5, 4},
		shatw + ";" + shatw:               {2, 2},
	} {
		assert.Equal(t, want, [2]int{cyclesOf(t, body, "ibex"), cyclesOf(t, body, "ibex-maxperf")}, body)
	}
	for _, preset := range []string{"ibex", "ibex-maxperf"} {
		assert.Equal(t, 9+1, cyclesOf(t, ".insn i 0x0b, 0, x0, x0, 0; nop", preset, "units.keccak.round.latency=9"), "a unit holds the stage")
		assert.Equal(t, 7, cyclesOf(t, "mul t0, s1, s1", preset, "core.ibex.latency.multiply=7"))
	}
}

func TestEachCycleOfAScratchpadCostsOneALoad(t *testing.T) {
	// The nops keep minor from also running the first load on the wrong path behind rdcycle.
	const chain = ".rept 24; nop; .endr; lw t0, 0(s1); add t0, t0, s1; lw t0, 0(t0); add t0, t0, s1; lw t0, 0(t0); add t0, t0, s1; lw t0, 0(t0); addi t0, t0, 1"
	scratchpad := func(latency int) string {
		return fmt.Sprintf("map.tcm={base: 0x20000000, size: 4KiB, latency: %d}", latency)
	}
	for _, preset := range []string{"minor", "cva6", "ibex", "ibex-maxperf"} {
		for _, latency := range []int{10, 32} {
			assert.Equal(t, 4, cyclesOf(t, chain, preset, scratchpad(latency+1))-cyclesOf(t, chain, preset, scratchpad(latency)), preset)
		}
	}
	assert.Equal(t, 24+4*(1+5)+4, cyclesOf(t, chain, "ibex", scratchpad(5)))
	// Fetch takes two words in L + 1 cycles.
	const twelve = ".rept 12; nop; .endr"
	assert.InDelta(t, 13*5/2.0, 1+cyclesOf(t, twelve, "ibex", "map.flash={base: 0x10000, size: 64KiB, latency: 4}"), 1.5)
}

func TestAMapHoldsALinuxProgramsOwnAddresses(t *testing.T) {
	job := newJob(t, compile(t, "hardware.c"), "map.image={base: 0, size: 1MiB, latency: 2}")
	_, record := succeed(t, job)
	assert.Zero(t, record.Counters["l1i.misses"]+record.Counters["l1i.hits"], "the code is in the scratchpad")
	assert.NotZero(t, record.Counters["l1d.hits"], "the stack is not, though its frame would have been there")
}

func TestEveryPipelineRunsWithoutCaches(t *testing.T) {
	program, err := os.ReadFile(testenv.Path(t, "test/testdata/reference/programs/elf32/crc32.elf"))
	require.NoError(t, err)
	for _, preset := range []string{"minor", "cva6", "ibex"} {
		cycles := map[int]int{}
		for _, latency := range []int{1, 10} {
			machine := newMachine(t, preset, "core.isa=rv32imc", "l1i=none", "l1d=none", "l2=none", fmt.Sprintf("memory={model: fixed, latency: %d}", latency))
			assert.Contains(t, string(machine.YAML()), "l1i: none")
			output, record := succeed(t, cyclesweep.Job{Machine: machine, Program: "crc32", ELF: program})
			assert.Contains(t, output, "result=")
			assert.NotContains(t, record.Counters, "l1d.hits")
			cycles[latency] = int(record.Cycles)
		}
		assert.Greater(t, cycles[10], cycles[1]*3/2, preset)
	}
}

func TestABadMapIsRefused(t *testing.T) {
	for want, setting := range map[string]string{
		"map.b.base: 0x1800 lies inside map.a":                              "map={a: {base: 0x1000, size: 4KiB, latency: 1}, b: {base: 0x1800, size: 4KiB, latency: 1}}",
		"map.a.base: 0x1010 lies inside a cache line; use a multiple of 64": "map.a={base: 0x1010, size: 4KiB, latency: 1}",
		"map.a.latency: missing":                                            "map.a={base: 0x1000, size: 4KiB}",
	} {
		_, err := configs.LoadMachine("minor", setting)
		assert.ErrorContains(t, err, want)
	}
	_, err := configs.LoadMachine("ibex", "map.a={base: 0x800000000, size: 4KiB, latency: 1}")
	assert.ErrorContains(t, err, "map.a.base: 0x800000000 is beyond an RV32 program's addresses")
}
