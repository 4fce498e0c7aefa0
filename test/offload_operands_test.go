package test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

const (
	cipherBlocks   = "offload.f.per_block={count: a2, size: 16, latency: 8}"
	cipherOperands = "offload.f={reads: [{address: a1, bytes: a2}], writes: [{address: a0, bytes: a2}]}"
	cipherByDMA    = "offload.f.placement=coprocessor"
)

var offloadPresets = []string{"minor", "cva6", "ibex", "ibex-maxperf"}

// cipherJob offloads the cipher of operands.c, at 100 cycles a call and 4 more to transfer.
func cipherJob(t *testing.T, preset string, settings ...string) cyclesweep.Job {
	machine := newMachine(t, preset, append([]string{"offload.f={symbol: cipher, latency: 100, transfer: {latency: 4}}"}, settings...)...)
	target := []string{"-march=rv64imc", "-mabi=lp64"}
	if strings.HasPrefix(machine.Core.ISA, "rv32") {
		target = []string{"-march=rv32imc", "-mabi=ilp32"}
	}
	job := newJob(t, build(t, "operands"+target[0], func(output string) *exec.Cmd {
		return testenv.Command(t, testenv.Tool(t, "riscv64-unknown-elf-gcc"),
			append(target, "-O2", "-nostdlib", "-ffreestanding", "-Wl,--no-relax", "-o", output, "testdata/guests/operands.c")...)
	}))
	job.Machine = machine
	return job
}

func TestOneMoreCycleForEachBlockAddsTheBlocks(t *testing.T) {
	const blocks = 0 + 1 + 1 + 2 + 63 + 256
	for _, preset := range offloadPresets {
		for _, operands := range [][]string{nil, {cipherOperands}, {cipherOperands, cipherByDMA}} {
			var last *results.Run
			for latency := 7; latency <= 9; latency++ {
				settings := append([]string{"memory.model=fixed", cipherBlocks, fmt.Sprint("offload.f.per_block.latency=", latency)}, operands...)
				_, record := succeed(t, cipherJob(t, preset, settings...), "0", "1", "16", "17", "1000", "4096")
				require.EqualValues(t, blocks, record.Counters["offload.f.blocks"])
				assert.EqualValues(t, 6*100+blocks*latency, record.CPIStack["unit_compute"])
				assert.Equal(t, record.CPIStack["unit_compute"]+record.CPIStack["unit_transfer"], record.Offloads["f"].Cycles)
				if last != nil {
					assert.EqualValues(t, blocks, record.Cycles-last.Cycles, "%s %v", preset, settings)
				}
				last = record
			}
		}
	}
}

func TestOperandsCostTheirBytesAndLines(t *testing.T) {
	transfer := func(job cyclesweep.Job, args ...string) int {
		_, record := succeed(t, job, args...)
		return int(record.CPIStack["unit_transfer"])
	}
	// With no cache, each 8 bytes take the memory's latency, and a read one more for its second beat on the 4-byte bus.
	assert.Equal(t, 4+2*100/8+(13*3+12)+13*3, transfer(cipherJob(t, "ibex", cipherOperands, "memory.latency=3"), "100"))
	assert.Equal(t, 4+(24+3*16)/4+6*2, transfer(cipherJob(t, "ibex",
		"offload.f={reads: {address: a1, bytes: a2*16}, transfer: {bytes: 24, bytes_per_cycle: 4}}"), "3"))

	// The second call finds its four lines in the L1D, and the first waits for memory once for each.
	minor := func(latency string) cyclesweep.Job {
		return cipherJob(t, "minor", cipherOperands, "memory.model=fixed", "memory.latency="+latency)
	}
	assert.Equal(t, 4+2*100/8+4*2, transfer(minor("50"), "100", "100")-transfer(minor("50"), "100"))
	assert.Equal(t, 4*100, transfer(minor("150"), "100")-transfer(minor("50"), "100"))

	dma := func(lines string) int {
		return transfer(cipherJob(t, "minor", cipherOperands, cipherByDMA, "memory.model=fixed", "offload.f.dma_lines="+lines), "4096")
	}
	assert.Less(t, dma("4"), dma("1")/2)
}

func TestOperandsLeaveTheCachesAsTheirPlacementWould(t *testing.T) {
	for _, c := range []struct {
		settings []string
		l1d, l2  uint64 // misses, as the program then reads 16 lines of the output
	}{
		{nil, 16, 16},
		{[]string{cipherOperands}, 0, 0},
		{[]string{cipherOperands, cipherByDMA}, 16, 0},
	} {
		job := cipherJob(t, "minor", c.settings...)
		job.Regions = regions("consume")
		for _, job.FastForward = range []cyclesweep.FastForward{cyclesweep.FastForwardOff, cyclesweep.FastForwardWarm} {
			_, record := succeed(t, job, "1024")
			assert.Equal(t, c.l1d, record.Counters["l1d.misses"], c.settings)
			assert.InDelta(t, c.l2, record.Counters["l2.misses"], float64(record.Counters["l1i.misses"]), c.settings)
		}
		job.FastForward = cyclesweep.FastForwardCold
		_, record := succeed(t, job, "1024")
		assert.EqualValues(t, 16, record.Counters["l1d.misses"], "nothing before the region touches a cache")
	}
}

func TestAnOffloadsOperandsAreWarmTheSecondTime(t *testing.T) {
	job := cipherJob(t, "minor", cipherOperands)
	job.Regions, job.Warm = regions("cipher"), true
	_, record := succeed(t, job, "1024")
	assert.EqualValues(t, 100+4+2*1024/8+2*16*2, record.CyclesWarm)
	assert.Greater(t, record.Cycles, 2*record.CyclesWarm)
}

func TestAProfileGivesAnOffloadItsMisses(t *testing.T) {
	for _, preset := range offloadPresets {
		_, record := profiled(t, cipherJob(t, preset, cipherBlocks, cipherOperands), "1000", "3000")
		assert.Equal(t, "cipher", record.Functions[0].Name)
	}
}

func TestAFixedPriceForVaryingWorkGetsAWarning(t *testing.T) {
	for _, c := range []struct {
		args     string
		warns    bool
		settings []string
	}{
		{"16 4096", true, nil},
		{"100 220", true, nil},
		{"100 190", false, nil},
		{"16 4096", false, []string{cipherBlocks}},
		{"16 4096", false, []string{cipherOperands}},
		{"16 4096", true, []string{"offload.f.per_block={count: 3, latency: 8}"}},
		{"w w 16 16", false, nil}, // the calls that differ are not measured
	} {
		for _, preset := range []string{"minor", "ibex"} {
			_, record := succeed(t, cipherJob(t, preset, c.settings...), strings.Fields(c.args)...)
			assert.Equal(t, c.warns, strings.Contains(strings.Join(record.Warnings, " "), "offload.f.per_block"), "%s %+v", preset, c)
		}
	}
}

func TestAWildOperandEndsTheRun(t *testing.T) {
	for _, c := range []struct{ preset, setting, arg, want string }{
		{"minor", cipherOperands, "s16", "reads: {address: a1, bytes: a2} is 16 bytes at 0x0: cannot read from address 0x0: nothing is mapped there"},
		{"cva6", cipherOperands, "d16", "permissions forbid it"},
		{"minor", cipherOperands, "100000000", "nothing is mapped there"},
		{"minor", cipherOperands, "18446744073709551615", "the limit is 256 MiB"},
		{"minor", "offload.f.reads={address: a1, bytes: a2*16}", "1152921504606846977", "the limit is 256 MiB"},
		{"minor", cipherBlocks, "18446744073709551615", "per_block.count: a2 is 0xffffffffffffffff"},
		{"ibex", cipherBlocks, "4294967295", "per_block.count: a2 is 0xffffffff,"},
		{"ibex", cipherOperands, "2147483648", "the limit is 256 MiB"},
		{"ibex", cipherOperands, "2000000", "never touched over 1 MiB"},
		{"ibex", "offload.f.writes={address: 0xfffffff0, bytes: a2}", "17", "runs past the last address"},
	} {
		_, record := run(t, cipherJob(t, c.preset, c.setting), "16", c.arg, "16")
		assert.Equal(t, results.Fault, record.Status, c)
		assert.Contains(t, record.Reason, c.want)
		assert.Regexp(t, `^offload\.f\..* at pc 0x\w+ in cipher, which returns to 0x\w+ in start\+.*a0 is the first$`, record.Reason)
	}

	_, record := succeed(t, cipherJob(t, "ibex", cipherOperands), "s16")
	require.NotEmpty(t, record.Warnings, "on bare metal, address 0 is memory")
	assert.Contains(t, record.Warnings[0], "16 bytes at 0x0: the program has never touched")

	job := cipherJob(t, "minor", "offload.f.per_block={count: a2, latency: 1000000000}")
	job.Args = []string{"268435456"}
	_, err := cyclesweep.Run(t.Context(), job)
	assert.ErrorIs(t, err, cpu.ErrOutOfTime)
}

func TestShortcutsChangeNothingWithOperands(t *testing.T) {
	byKey := extremeSettings(t)
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 17))
			preset := offloadPresets[seed%4]
			settings := append(randomSettings(random, preset, byKey), cipherBlocks, cipherOperands, pick(random, cipherByDMA, "offload.f.placement=core"))
			job := cipherJob(t, preset, settings...)
			job.FastForward = pick(random, cyclesweep.FastForwardOff, cyclesweep.FastForwardWarm, cyclesweep.FastForwardCold)
			t.Logf("--machine %s --set %s", preset, strings.Join(settings, " --set "))
			assertExact(t, job, "w", "w", fmt.Sprint(random.IntN(3000)), "0", fmt.Sprint(random.IntN(100)), fmt.Sprint(random.IntN(3000)))
		})
	}
}
