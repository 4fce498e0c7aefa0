package test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

// profiled runs a job, checks that its profile and its table of functions add up to its record, and returns the
// instructions of each stack, which is written from the outermost function on.
func profiled(t *testing.T, job cyclesweep.Job, args ...string) (map[string]int64, *results.Run) {
	t.Helper()
	var file bytes.Buffer
	job.Outputs.Profile = &file
	_, record := run(t, job, args...)
	p, err := profile.Parse(&file)
	require.NoError(t, err)

	stacks, causes := map[string]int64{}, map[string]event.Cycles{}
	var totals, rows [4]uint64
	for _, sample := range p.Sample {
		var names []string
		for _, location := range slices.Backward(sample.Location) {
			names = append(names, location.Line[0].Function.Name)
		}
		stacks[strings.Join(names, " ")] += sample.Value[0]
		if cycles := event.Cycles(sample.Value[3]); cycles > 0 {
			causes[sample.Label["cause"][0]] += cycles
		}
		for i, n := range sample.Value {
			totals[i] += uint64(n)
		}
	}
	for _, f := range record.Functions {
		rows = [4]uint64{rows[0] + f.Instructions, rows[1] + f.InstructionMisses, rows[2] + f.DataMisses, rows[3] + uint64(f.Cycles)}
	}
	want := [4]uint64{record.Instructions, record.Counters["l1i.misses"], record.Counters["l1d.misses"], uint64(record.Cycles)}
	if job.Machine.Core.Pipeline == "cva6" { // what its write buffer sends belongs to no one instruction
		assert.LessOrEqual(t, rows[2], want[2])
		want[2] = rows[2]
	}
	assert.Equal(t, want, totals, "the profile")
	assert.Equal(t, want, rows, "the functions")
	for cause, cycles := range record.CPIStack {
		assert.Equal(t, cycles, causes[cause], cause)
	}
	return stacks, record
}

func TestOutputsAddUpAndChangeNothing(t *testing.T) {
	cva6 := newJob(t, testenv.Program(t, "call_indirect"))
	cva6.Machine = newMachine(t, "cva6")
	region := workloadJob(t, "sha3-optimized")
	region.Regions = []cyclesweep.Region{{Name: "permutation", At: "keccak_f1600"}}
	for name, job := range map[string]cyclesweep.Job{
		"cva6": cva6, "a unit": workloadJob(t, "sha3-shatr"), "a repeated region": region,
		"an offload": workloadJob(t, "sha3-optimized", "offload.f.symbol=keccak_f1600", "offload.f.latency=24"),
	} {
		t.Run(name, func(t *testing.T) {
			_, plain := succeed(t, job, "--bytes", "300")
			job.Outputs = cyclesweep.Outputs{CommitLog: io.Discard, Stats: io.Discard}
			_, watched := profiled(t, job, "--bytes", "300")
			assert.Equal(t, plain, watched)
		})
	}
}

func TestAProfileHasTheTrueCallStacks(t *testing.T) {
	job := newJob(t, compile(t, "calls.cpp"))
	job.InstructionLimit = 1_450_000 // some way into its threads
	stacks, record := profiled(t, job)
	const main = "_start __libc_start_main __libc_start_call_main main "
	for stack, want := range map[string]int64{
		"forward": 10 * 2, "leaf": 10 * 3, "outer": 10 * 5, "outer leaf": 20 * 3, "caller relay leaf": 100 * 3,
		"countdown": 9*8 + 2, "countdown countdown": 36*8 + 9*2,
	} {
		assert.Equal(t, want, stacks[main+stack], stack)
	}
	assert.Positive(t, stacks[main+"shapes::throws"], "after a longjmp")
	assert.Positive(t, stacks[main+"__cxa_end_catch"], "after an exception")
	var inThreads int64
	for stack, n := range stacks {
		if strings.HasSuffix(stack, " spin") {
			assert.NotContains(t, stack, "main")
			inThreads += n
		}
	}
	assert.Positive(t, inThreads)

	stream := record.Functions[slices.IndexFunc(record.Functions, func(f results.Function) bool { return f.Name == "stream" })]
	assert.Equal(t, "dcache_miss", stream.MainStall)
	assert.InDelta(t, (1<<18)/64, stream.DataMisses, 10)
	assert.Equal(t, "(others)", record.Functions[len(record.Functions)-1].Name)
}

// The commit log steps the hart, so its profile is the one that sees every instruction.
func TestAProfileIsTheSameWhenTheHartSteps(t *testing.T) {
	const auipcT1, liA0, storeT0, loadT0, fenceI, callNext, jumpOver = 0x00000317, 0x00100513, 0x00532423, 0x02032283, 0x0000100f, 0x004000ef, 0x00c0006f
	const backToPatch, toExit = 0xfe5ff06f, 0x0200006f // by 28 bytes, and by 32
	// The third word runs once as it is, and then as a copy of the ninth, which jumps on to the exit.
	patching := wordsJob(t, auipcT1, callNext, liA0, loadT0, storeT0, fenceI, jumpOver, nop, toExit, backToPatch)
	const segmentFlags = 64 + 4
	patching.ELF[segmentFlags] |= 2 // writable
	goroutines := newJob(t, compileGo(t, "./testdata/guests/goroutines", "build"))
	goroutines.InstructionLimit = 300_000
	for _, job := range []cyclesweep.Job{patching, goroutines} {
		quick, _ := profiled(t, job)
		job.Outputs.CommitLog = io.Discard
		stepped, _ := profiled(t, job)
		assert.Equal(t, stepped, quick)
	}
	stacks, record := profiled(t, patching)
	assert.EqualValues(t, 12, record.Instructions)
	assert.EqualValues(t, 2, stacks["0x10004 0x10008"], "the patched word, within the call of the next instruction")
	assert.EqualValues(t, 1, stacks["0x10004 0x10028"], "where it jumps")
}

// statsBlocks runs a job and reads its stats.txt, as a user's script would.
func statsBlocks(t *testing.T, job cyclesweep.Job) ([]map[string]float64, *results.Run) {
	t.Helper()
	var file strings.Builder
	job.Outputs.Stats = &file
	_, record := succeed(t, job)
	var blocks []map[string]float64
	for _, text := range strings.Split(file.String(), "\n---------- Begin Simulation Statistics ----------\n")[1:] {
		text, closed := strings.CutSuffix(text, "\n\n---------- End Simulation Statistics   ----------\n")
		require.True(t, closed)
		block := map[string]float64{}
		for line := range strings.Lines(text) {
			require.Regexp(t, `^\S+ +(\d+|\d+\.\d{6}|nan)( {22}|( +\d+\.\d\d%){2}) # .+ \(.+\)\n?$`, line)
			require.GreaterOrEqual(t, strings.Index(line, "#"), 40+1+12+23)
			fields := strings.Fields(line)
			require.NotContains(t, block, fields[0])
			block[fields[0]], _ = strconv.ParseFloat(fields[1], 64)
		}
		blocks = append(blocks, block)
	}
	return blocks, record
}

func TestStatsPutTheRegionFirstInGem5sUnits(t *testing.T) {
	job := workloadJob(t, "sha3-shatr", "core.clock=2GHz")
	job.Outputs.StatsPrefixes = map[string]string{"l1d": "board.l1dcaches"}
	blocks, record := statsBlocks(t, job)
	require.Len(t, blocks, 2)
	region, whole := blocks[0], blocks[1]
	for name, want := range map[string]uint64{
		"simTicks": 500 * uint64(record.Cycles), "simFreq": 1e12, "system.cpu.numCycles": uint64(record.Cycles),
		"system.cpu.commitStats0.numInsts": record.Instructions, "system.cpu.commitStats0.committedInstType::MemRead": record.Mix["load"],
		"board.l1dcaches.overallHits::total": record.Counters["l1d.hits"], "system.cpu.icache.demandMisses::total": record.Counters["l1i.misses"],
		"system.mem_ctrls.dram.peakBW": 12800,
	} {
		assert.Contains(t, region, name)
		assert.InDelta(t, want, region[name], 0, name)
	}
	assert.Greater(t, whole["simInsts"], region["simInsts"])
	assert.InDelta(t, whole["finalTick"], whole["simTicks"], 0)
	const dram = "system.mem_ctrls.dram."
	assert.InDelta(t, whole[dram+"readBursts"]*64/whole["simTicks"]*1e6, whole[dram+"avgRdBW"], 1e-5)
	assert.InDelta(t, 100*whole[dram+"readRowHits"]/whole[dram+"readBursts"], whole[dram+"readRowHitRate"], 1e-5)
	assert.InDelta(t, 100*(whole[dram+"avgRdBW"]+whole[dram+"avgWrBW"])/12800, whole[dram+"busUtil"], 1e-5)
}

func TestEachDumpAppendsABlock(t *testing.T) {
	blocks, _ := statsBlocks(t, wordsJob(t, nop, resetStats, nop, dumpStats, nop, dumpReset, nop))
	var instructions []float64
	for _, block := range blocks {
		instructions = append(instructions, block["simInsts"])
	}
	assert.Equal(t, []float64{2, 4, 1 + 3}, instructions)
}

func TestAResetDoesNotHideMarkedWorkFromStats(t *testing.T) {
	blocks, _ := statsBlocks(t, wordsJob(t, resetStats, nop, workBegin, nop, workEnd))
	require.Len(t, blocks, 2)
	assert.Equal(t, []float64{2, 4 + 3}, []float64{blocks[0]["simInsts"], blocks[1]["simInsts"]})
}

func TestStatsLeaveOutWhatTheMachineLacks(t *testing.T) {
	job := wordsJob(t, nop)
	job.Machine = newMachine(t, "cva6")
	blocks, _ := statsBlocks(t, job)
	require.Len(t, blocks, 1)
	for name := range blocks[0] {
		assert.NotRegexp(t, `\.(l2|dram)\.`, name)
	}
}

func TestTheCommitLogHasTheValueThatTheProgramRead(t *testing.T) {
	var log strings.Builder
	job := wordsJob(t, nop, 0xc0202573) // rdinstret a0
	job.Outputs.CommitLog = &log
	succeed(t, job)
	assert.Equal(t, `core   0: 0 0x0000000000010000 (0x00000013)
core   0: 0 0x0000000000010004 (0xc0202573) x10 0x0000000000000001
core   0: 0 0x0000000000010008 (0x00000513) x10 0x0000000000000000
core   0: 0 0x000000000001000c (0x05d00893) x17 0x000000000000005d
`, log.String())
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestAnOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	for want, outputs := range map[string]cyclesweep.Outputs{
		"writing the profile: the disk is full":    {Profile: fullDisk{}},
		"writing the commit log: the disk is full": {CommitLog: fullDisk{}},
		"writing the statistics: the disk is full": {Stats: fullDisk{}},
		`no part is named "cpu": choose from core`: {Stats: io.Discard, StatsPrefixes: map[string]string{"cpu": "x"}},
		"the prefix of l2 must be one word":        {Stats: io.Discard, StatsPrefixes: map[string]string{"l2": "a b"}},
	} {
		job := wordsJob(t, nop)
		job.Outputs = outputs
		_, err := cyclesweep.Run(t.Context(), job)
		assert.ErrorContains(t, err, want)
	}
}

func TestAMissGoesToTheCallStackThatMadeIt(t *testing.T) {
	job := newJob(t, compile(t, "misses.c"))
	var quick, plain bytes.Buffer
	job.Outputs.Profile = &quick
	succeed(t, job)
	job.Outputs.Profile, job.NoShortcuts = &plain, true
	succeed(t, job)
	assert.True(t, bytes.Equal(quick.Bytes(), plain.Bytes()), "the same profile without shortcuts")

	p, err := profile.Parse(&quick)
	require.NoError(t, err)
	misses := map[string]int64{}
	for _, sample := range p.Sample {
		if stack := sample.Location; len(stack) > 1 {
			misses[stack[1].Line[0].Function.Name+" "+stack[0].Line[0].Function.Name] += sample.Value[2]
		}
	}
	for stack, want := range map[string]int64{"cold load": 500, "cold store": 500, "warm load": 0, "warm store": 0} {
		assert.Equal(t, want, misses[stack], stack)
	}
}
