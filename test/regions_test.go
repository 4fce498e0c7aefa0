package test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

func sum[N event.Cycles | uint64](parts map[string]N) (total N) {
	for _, part := range parts {
		total += part
	}
	return total
}

// regions names each region after where it is.
func regions(places ...string) []cyclesweep.Region {
	var named []cyclesweep.Region
	for _, at := range places {
		named = append(named, cyclesweep.Region{Name: at, At: at})
	}
	return named
}

func TestMarkersBoundTheRegion(t *testing.T) {
	// A region takes in its end marker and not its begin marker. The exit is three more instructions.
	for name, c := range map[string]struct {
		words                 []uint32
		instructions, entries uint64
		warnings              int
	}{
		"none":               {[]uint32{nop, nop}, 5, 1, 0},
		"xor":                {[]uint32{nop, beginMarker, nop, nop, endMarker, nop}, 3, 1, 0},
		"repeated":           {[]uint32{beginMarker, nop, endMarker, nop, beginMarker, nop, nop, endMarker}, 5, 2, 0},
		"nested":             {[]uint32{beginMarker, beginMarker, nop, endMarker, nop, endMarker, nop}, 5, 1, 0},
		"never ended":        {[]uint32{nop, beginMarker, nop}, 4, 1, 1},
		"ended first":        {[]uint32{endMarker, beginMarker, nop, endMarker}, 2, 1, 1},
		"work":               {[]uint32{nop, workBegin, nop, workEnd, nop}, 2, 1, 0},
		"reset and dump":     {[]uint32{resetStats, nop, nop, resetStats, nop, dumpStats, nop}, 2, 1, 0},
		"reset and exit":     {[]uint32{nop, resetStats, nop, m5Exit, nop}, 2, 1, 0},
		"dump-and-reset":     {[]uint32{nop, dumpReset, nop, nop, dumpReset, nop}, 3, 1, 0},
		"work around resets": {[]uint32{workBegin, resetStats, nop, dumpStats, workEnd}, 4, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			_, record := succeed(t, wordsJob(t, c.words...))
			assert.Equal(t, name != "none", record.Marked)
			assert.Equal(t, c.instructions, record.Instructions)
			assert.Equal(t, c.entries, record.Entries)
			assert.Len(t, record.Warnings, c.warnings)
			assert.Equal(t, record.Cycles, sum(record.CPIStack))
			assert.Equal(t, record.Instructions, sum(record.Mix))
		})
	}
}

func TestM5FailIsAnExitStatus(t *testing.T) {
	_, record := run(t, wordsJob(t, li(a1, 9), m5Fail))
	assert.Equal(t, 9, record.ExitStatus)
}

func TestUnitsDrainAtTheEndOfARegion(t *testing.T) {
	const shatr = 0x0000000b
	job := wordsJob(t, beginMarker, shatr, endMarker)
	job.Machine = newMachine(t, "minor", "units.keccak.round.latency=5000", "units.keccak.placement=coprocessor", "units.keccak.coprocessor.clock=1GHz")
	_, record := succeed(t, job)
	assert.InDelta(t, 5000, int64(record.CPIStack["unit_compute"]), 20)
	assert.Equal(t, []string{"keccak"}, record.UnitsUsed)
}

func TestRegionsByWorkID(t *testing.T) {
	job := wordsJob(t, li(a0, 1), workBegin, li(a0, 2), workBegin, nop, li(a0, 2), workEnd, li(a0, 1), workEnd, li(a0, 3), workBegin)
	job.Regions = regions("1", "2")
	_, record := succeed(t, job)
	assert.EqualValues(t, 7, record.Regions[0].Instructions)
	assert.EqualValues(t, 3, record.Regions[1].Instructions)
	assert.Equal(t, record.Regions[0].Cycles, record.Cycles, "the record's own figures are for the union")
}

func TestRegionsBySymbol(t *testing.T) {
	want := map[string][2]uint64{ // entries and instructions, from the assembly in calls.cpp
		"leaf": {130, 130 * 3}, "forward": {10, 10 * 5}, "countdown": {10, 45*8 + 10*2}, "outer": {10, 10 * 11},
	}
	for _, mode := range []cyclesweep.FastForward{"off", "warm", "cold"} {
		job := newJob(t, compile(t, "calls.cpp"))
		job.Regions, job.FastForward = regions("leaf", "forward", "countdown", "outer"), mode
		_, record := succeed(t, job)
		for _, region := range record.Regions {
			assert.Equal(t, want[region.Name], [2]uint64{region.Entries, region.Instructions}, "%s, %s", region.Name, mode)
		}
	}
}

func TestStaticPIEMovesItsSymbols(t *testing.T) {
	job := newJob(t, compile(t, "bare.c", "-fPIE", "-static-pie", "-nostdlib", "-Wl,--no-dynamic-linker"))
	job.Regions = regions("work")
	_, record := run(t, job)
	assert.EqualValues(t, 1, record.Entries)
	assert.Regexp(t, `^SIGSEGV at pc 0x5555\w{8} in crash`, record.Reason)
}

func TestRegionEndsWhenItsFrameIsUnwound(t *testing.T) {
	job := newJob(t, compile(t, "calls.cpp"))
	job.Regions = regions("jumps", "shapes::throws")
	_, record := succeed(t, job)
	assert.Less(t, record.Regions[0].Instructions, uint64(100))
	assert.Zero(t, record.Regions[1].Counters["os.context_switches"], "it ran on into the threads")
}

func TestRegionInTwoThreadsIsCountedOnce(t *testing.T) {
	job := newJob(t, compile(t, "calls.cpp"), "os.slice=10000")
	job.Regions = regions("spin")
	_, record := succeed(t, job)
	assert.EqualValues(t, 2, record.Entries)
	assert.InDelta(t, 200000, record.Mix["store"], 1000)
}

func TestRegionInGoFollowsAMovingStack(t *testing.T) {
	job := newJob(t, compileGo(t, "./testdata/guests/goroutines", "build"))
	job.Regions, job.FastForward = regions("main.descend"), cyclesweep.FastForwardCold
	_, record := run(t, job)
	assert.EqualValues(t, 4, record.Entries)
	assert.Zero(t, record.CPIStack["idle"], "it ran on into the timer")
}

func TestAdjacentWindowsAddUp(t *testing.T) {
	const load, farLoad = 0x00013283, 0x80013283 // ld t0, 0(sp) and ld t0, -2048(sp)
	// The three programs differ only in which windows they keep, since every m5 operation takes the same time.
	measure := func(first, second, third uint32) *results.Run {
		_, record := succeed(t, wordsJob(t, first, load, nop, second, farLoad, nop, nop, third))
		return record
	}
	const other = 0x4600007b // m5 sum
	early, late := measure(resetStats, dumpStats, other), measure(other, resetStats, dumpStats)
	whole := measure(resetStats, other, dumpStats)
	assert.EqualValues(t, 1, early.Counters["l1d.misses"])
	assert.Equal(t, whole.Cycles, early.Cycles+late.Cycles)
	assert.Equal(t, whole.Time, early.Time+late.Time)
	for name, value := range whole.Counters {
		assert.Equal(t, value, early.Counters[name]+late.Counters[name], name)
	}
}

func TestWarmingKeepsCachesWarm(t *testing.T) {
	measure := func(mode cyclesweep.FastForward) *results.Run {
		job := workloadJob(t, "sha3-optimized")
		job.FastForward = mode
		_, record := succeed(t, job, "--bytes", "500", "--warm-up", "2")
		return record
	}
	off, warm, cold := measure("off"), measure("warm"), measure("cold")
	assert.Equal(t, off.Instructions, cold.Instructions)
	assert.Equal(t, off.Counters["l1d.misses"], warm.Counters["l1d.misses"])
	assert.Less(t, 5*(warm.Cycles-off.Cycles), cold.Cycles-off.Cycles) // warming leaves out only what fetch runs ahead to
	assert.Greater(t, cold.Counters["l1i.misses"], 20+warm.Counters["l1i.misses"])
}

func TestFastForwardTakesACycleAnInstruction(t *testing.T) {
	const rdcycleT0, rdcycleA0, subA0T0 = 0xc00022f3, 0xc0002573, 0x40550533
	job := wordsJob(t, rdcycleT0, nop, nop, nop, rdcycleA0, subA0T0, beginMarker, li(a7, 93), ecall)
	job.FastForward = cyclesweep.FastForwardCold
	_, record := run(t, job)
	assert.Equal(t, 4, record.ExitStatus)
}

func TestRegionThatCannotBeMeasuredIsAnError(t *testing.T) {
	for at, want := range map[string]string{
		"unused":   "region unused never ran: unused was never called",
		"7":        "no work-begin marker with id 7",
		"countdwn": "near names: countdown",
	} {
		job := newJob(t, compile(t, "calls.cpp"))
		job.Regions = regions(at)
		record, err := cyclesweep.Run(t.Context(), job)
		require.ErrorContains(t, err, want)
		assert.Equal(t, results.Error, record.Status)
	}
}
