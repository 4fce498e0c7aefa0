package test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func conditionsJob(t *testing.T, regions ...string) cyclesweep.Job {
	job := newJob(t, compile(t, "conditions.c"))
	for _, name := range regions {
		job.Regions = append(job.Regions, cyclesweep.Region{Name: name, At: name})
	}
	return job
}

func withoutWarm(record results.Run) *results.Run {
	record.CyclesWarm, record.TimeWarm = 0, 0
	return &record
}

func TestWarmIsCloseToAProgramsOwnWarmUpAndLeavesColdAlone(t *testing.T) {
	for _, workload := range workloads.All() {
		for _, preset := range unitPresets {
			if !strings.HasPrefix(workload.Name, "sha") {
				continue
			}
			job := cyclesweep.Job{Machine: newMachine(t, preset), Program: workload.Name, ELF: workload.ELF()}
			want, cold := succeed(t, job)
			_, own := succeed(t, job, "--warm-up", "1")
			job.Warm = true
			printed, both := succeed(t, job)
			assert.InEpsilon(t, float64(own.Cycles), float64(both.CyclesWarm), 0.05, "%s on %s", workload.Name, preset)
			assert.Equal(t, cold, withoutWarm(*both))
			assert.Equal(t, want, printed)
		}
	}
}

func TestEachCallOfEachRegionIsWarmedByItself(t *testing.T) {
	job := conditionsJob(t, "walk", "sweep")
	job.Warm = true
	_, record := succeed(t, job, "walks")
	walk, sweep := record.Regions[0], record.Regions[1]
	const lines = 100 + 50 + 25
	assert.InDelta(t, lines, walk.Counters["l1d.misses"], 3)
	assert.Less(t, int(walk.CyclesWarm), 8*lines, "a lap of four instructions, with no miss")
	assert.InEpsilon(t, float64(walk.Cycles-walk.CyclesWarm), float64(walk.FirstTouchCycles), 0.1)

	assert.InEpsilon(t, float64(sweep.Cycles), float64(sweep.CyclesWarm), 0.1, "it does not fit in the caches")
	assert.InEpsilon(t, float64(sweep.Cycles)/3, float64(sweep.FirstTouchCycles), 0.15, "only its first call touches new lines")
	assert.InEpsilon(t, float64(walk.CyclesWarm+sweep.CyclesWarm), float64(record.CyclesWarm), 0.01)

	assert.Equal(t, walk.Cycles, walk.Calls.Min+walk.Calls.Median+walk.Calls.Max)
	assert.True(t, walk.Calls.Min < walk.Calls.Median && walk.Calls.Median < walk.Calls.Max, walk.Calls)
}

func TestARegionAroundOthersIsWarmedByItselfToo(t *testing.T) {
	warmCycles := func(regions ...string) (cycles []float64) {
		job := conditionsJob(t, regions...)
		job.Warm, job.FastForward = true, cyclesweep.FastForwardOff
		_, record := succeed(t, job, "walks")
		assert.Empty(t, record.Warnings)
		for _, region := range record.Regions {
			cycles = append(cycles, float64(region.CyclesWarm))
		}
		return cycles
	}
	assert.InEpsilonSlice(t, slices.Concat(warmCycles("walk"), warmCycles("main"), warmCycles("sweep")), warmCycles("walk", "main", "sweep"), 0.03)
}

func TestAWarmRunHasItsEffectsOnce(t *testing.T) {
	for _, regions := range [][]string{nil, {"journal"}, {"spin", "journal"}} {
		job, folder, temporary := conditionsJob(t, regions...), t.TempDir(), t.TempDir()
		t.Setenv("TMPDIR", temporary)
		count := filepath.Join(folder, "count")
		require.NoError(t, os.WriteFile(count, []byte("1000"), 0o666))
		job.Warm, job.Stdin, job.Folders = true, strings.NewReader("500\n"), []cyclesweep.Folder{{Host: folder, Guest: "data", Writable: true}}
		printed, record := succeed(t, job, "journal")
		assert.Equal(t, "1000 500\n", printed)
		written, _ := os.ReadFile(count)
		assert.Equal(t, "2000", string(written))
		assert.Empty(t, record.Warnings, "both runs do the same work")
		assert.True(t, 0 < record.CyclesWarm && record.CyclesWarm < record.Cycles, regions)
		assert.Equal(t, 1000*int64(record.CyclesWarm), int64(record.TimeWarm))
		left, _ := os.ReadDir(temporary)
		assert.Empty(t, left)
	}
}

func TestWarmFollowsEveryKindOfRegion(t *testing.T) {
	body := times(200, nop)
	for name, words := range map[string][][]uint32{
		"markers":  {{beginMarker}, body, {endMarker}},
		"no end":   {{beginMarker}, body},
		"window":   {{resetStats}, times(50, nop), {resetStats}, body, {dumpStats}, times(500, nop)},
		"no dump":  {{resetStats}, body},
		"unmarked": {body},
	} {
		job := wordsJob(t, append([]uint32{li(a0, 0), li(a1, 0)}, slices.Concat(words...)...)...)
		job.Warm = true
		_, record := succeed(t, job)
		assert.Greater(t, int(record.Cycles), 600, name)
		assert.InDelta(t, 150, int(record.CyclesWarm), 60, name)
		job.NoShortcuts = true
		_, plain := succeed(t, job)
		assert.Equal(t, plain, record, name)
	}
}

func TestAMachineWithNoCachesIsTheSameWarm(t *testing.T) {
	job := workloadJob(t, "avr-sha3-chaining")
	job.Machine, job.Warm, job.Regions = newMachine(t, "atmega128"), true, []cyclesweep.Region{{Name: "f", At: "keccak_f1600"}}
	_, record := succeed(t, job, "--bytes", "200")
	assert.Equal(t, record.Cycles, record.CyclesWarm)
	assert.Equal(t, record.Cycles, record.Regions[0].CyclesWarm)
	assert.Equal(t, results.Calls{Min: 93797, Median: 93797, Max: 93797}, record.Calls)
	assert.Zero(t, record.FirstTouchCycles)
}

func TestWorkThatDependsOnTheTimeIsNotComparedInSilence(t *testing.T) {
	job := conditionsJob(t, "main")
	job.Warm = true
	_, record := succeed(t, job, "until")
	assert.Contains(t, strings.Join(record.Warnings, "\n"), "not for the same work")
}
