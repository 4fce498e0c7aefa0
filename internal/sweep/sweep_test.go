package sweep

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

const (
	shatr = "workload: sha3-shatr\nargs: [--bytes, 10]\n"
	small = shatr + "baselines: sha3-optimized\nsweep: {units.keccak.round.latency: [2, 4]}\n"
)

var noFlags experiment.Flags

func direct(t *testing.T, name string, seed uint64, args []string, set ...string) *results.Run {
	t.Helper()
	machine, err := configs.LoadMachine(configs.DefaultMachine, set...)
	require.NoError(t, err)
	workload, _ := workloads.Lookup(name)
	run, err := cyclesweep.Run(t.Context(), cyclesweep.Job{Machine: *machine, Program: name, ELF: workload.ELF(), Args: args, Seed: seed})
	require.NoError(t, err)
	require.Equal(t, results.OK, run.Status, run.Reason)
	return run
}

func TestABaselineRunsOnceForTheSettingsThatCannotAffectIt(t *testing.T) {
	b := newBench(t, shatr+`
baselines: [sha3-optimized, sha3-optimized-shatr]
sweep: {core.width: [1, 2], units.keccak.round.latency: [1, 9], units.splitadd.bits: [32, 8]}
seeds: 2`)
	tally, _ := b.sweep(noFlags)
	// The first baseline depends on the width alone, and the second on the Keccak unit too.
	assert.Equal(t, (8+2+4)*2, tally.Simulated)
	assert.Len(t, b.column("points.csv", "point", "workload", "sha3-optimized"), 2*2)

	for _, name := range []string{"sha3-optimized", "sha3-optimized-shatr"} {
		points := b.column("summary.csv", "baseline_points", "baseline", name, "core.width", "2", latency, "9", "units.splitadd.bits", "8")
		for seed, point := range strings.Fields(points[0]) {
			want := direct(t, name, uint64(seed), []string{"--bytes", "10"}, latency+"=9", "units.splitadd.bits=8")
			assert.Equal(t, []string{strconv.Itoa(int(want.Cycles))}, b.column("points.csv", "cycles", "point", point))
		}
	}
}

// Sharing a baseline rests on this. The program has threads, so that a unit's state could cost a switch something.
func TestNoHiddenKeyOfAnUnusedUnitChangesARun(t *testing.T) {
	t.Parallel()
	var set []string
	for _, key := range config.For[configs.Machine]().All() {
		if !strings.HasPrefix(key.Path, "units.") || key.Shape != config.Leaf || slices.Contains(decodeKeys, key.Name) {
			continue
		}
		_, high := key.Bounds()
		values := key.Choices()
		if key.Numeric() && values == nil {
			values = []string{key.Nearest(high).Text}
		}
		for _, value := range slices.Backward(values) {
			if _, err := configs.LoadMachine(configs.DefaultMachine, append(set, key.Path+"="+value)...); err == nil {
				set = append(set, key.Path+"="+value)
				break
			}
		}
	}
	require.Greater(t, len(set), 30)
	args := []string{"--bytes", "300"}
	before, after := direct(t, "threads-optimized", 1, args, "os.slice=1000"), direct(t, "threads-optimized", 1, args, append(set, "os.slice=1000")...)
	assert.Empty(t, before.UnitsUsed)
	before.Machine, after.Machine = nil, nil
	assert.Equal(t, before, after)
}

func TestABaselineIsNotSharedWhereOtherWordsAreInstructions(t *testing.T) {
	b := newBench(t, shatr+"baselines: sha3-optimized\nsweep: {units.keccak.states: [1, 2], units.aeskey.schedule: [standard, forkjoin]}")
	assert.Equal(t, 4+2, b.simulated())
}

func TestOverlappingUnitsAreRefusedBeforeAnythingRuns(t *testing.T) {
	b := newBench(t, shatr+"sweep: {units.keccak.opcode: [custom-0, custom-1]}")
	_, err := New(t.Context(), b.path("e.yaml"), noFlags, Options{Folder: b.path("out")})
	assert.ErrorContains(t, err, "both claim the word")
	assert.ErrorContains(t, err, "at units.keccak.opcode=custom-1")
}

func TestARunThatMayHaveSeenAChangedFolderIsNotReused(t *testing.T) {
	b := newBench(t, shatr+"dirs: data")
	b.write("data/input", []byte("planned"))
	s := b.plan(noFlags)
	b.write("data/input", []byte("edited meanwhile"))
	b.run(s)
	outcome, err := s.Report()
	require.NoError(t, err)
	assert.Contains(t, outcome.Summary, "the folder data changed during the sweep")

	b.write("data/input", []byte("planned"))
	assert.Equal(t, 1, b.simulated())
	assert.Equal(t, 0, b.simulated())
}

func TestOnlyWhatIsNewIsSimulated(t *testing.T) {
	b := newBench(t, small)
	assert.Equal(t, 3, b.simulated())
	assert.Equal(t, 0, b.simulated("name=renamed", "check={ignore: x}"))
	wider := b.plan(experiment.Flags{Axes: []string{latency + "=1,2,3,4"}})
	assert.Equal(t, Tally{Simulated: 2, Reused: 3}, b.run(wider))
	assert.Equal(t, 3, b.simulated("seeds=2"))
	wider.Fresh = true
	assert.Equal(t, Tally{Simulated: 5}, b.run(wider))
}

func TestAnyChangedInputIsSimulatedAgain(t *testing.T) {
	b := newBench(t, "workload: a.elf\nargs: [--bytes, 10]\nstdin: in.txt\ndirs: .")
	b.copyWorkload("sha3-shatr", "a.elf")
	b.write("in.txt", []byte("one"))
	assert.Equal(t, 1, b.simulated())
	assert.Equal(t, 0, b.simulated(), "the output is no input, though it is inside a granted folder")
	b.write("data/new", nil)
	assert.Equal(t, 1, b.simulated(), "a granted file")

	assert.Equal(t, 1, b.simulated("dirs=none"))
	b.write("in.txt", []byte("two"))
	assert.Equal(t, 1, b.simulated("dirs=none"), "standard input")
	b.copyWorkload("sha3-optimized", "a.elf")
	assert.Equal(t, 1, b.simulated("dirs=none"), "the ELF file")
	for _, set := range []string{"args=[--bytes, 11]", "env.A=b", "regions.r=main", "fast_forward=cold", "max_instructions=1e9", "l1d.ways=2"} {
		assert.Equal(t, 1, b.simulated("dirs=none", set), set)
	}
	rebuilt, err := newSweep(t.Context(), b.path("e.yaml"), noFlags, Options{Folder: b.path("out")}, store.Hash([]byte("another build")))
	require.NoError(t, err)
	require.Equal(t, 1, b.simulated())
	assert.Equal(t, 1, b.run(rebuilt).Simulated, "the executable")
}

func TestFailedPointsAreRecordedAndStopNothing(t *testing.T) {
	b := newBench(t, shatr+`
baselines: [{workload: sha3-optimized, args: [--bytes, 10]}]
max_instructions: 100000
sweep:
  case:
    - {name: good}
    - {name: no unit, units.keccak.enabled: false}
    - {name: bad argument, args: --nonsense}
    - {name: other message, args: [--bytes, 11]}
    - {name: runaway, args: [--bytes, 1000000]}
    - {name: not a program, workload: e.yaml}`)
	_, outcome := b.sweep(noFlags)
	assert.Equal(t, 5, outcome.Failed)
	assert.Equal(t, []string{"ok", "fault", "exit", "mismatch", "limit", "error"}, b.column("points.csv", "status", "role", "workload"))
	reasons := b.column("points.csv", "reason", "role", "workload")
	assert.Contains(t, reasons[2], "--nonsense")
	assert.Contains(t, reasons[3], "line 1 of its output has")
	assert.Len(t, slices.DeleteFunc(b.column("summary.csv", "speedup"), func(s string) bool { return s == "" }), 1)
	assert.Equal(t, 1, b.simulated(), "only the error is tried again")
}

func TestChecksAndTheirWarnings(t *testing.T) {
	b := newBench(t, shatr+"baselines: [{workload: sha3-optimized, args: [--bytes, 11]}]\nsweep: {units.aeskey.xor.latency: [1, 2]}")
	for check, failed := range map[string]int{"output": 2, "none": 0, "{ignore: '^.'}": 2} {
		_, outcome := b.sweep(experiment.Flags{Set: []string{"check=" + check}})
		assert.Equal(t, failed, outcome.Failed, check)
		assert.NotContains(t, outcome.Summary, "printed nothing", check)
	}
	_, outcome := b.sweep(experiment.Flags{Set: []string{"check={ignore: '[0-9a-f]+'}"}})
	assert.Zero(t, outcome.Failed)
	assert.Regexp(t, `Warning: .*sha3-shatr.* printed nothing`, outcome.Summary)
	assert.Regexp(t, `Warning: .*units.aeskey.xor.latency.* changed nothing`, outcome.Summary)
}

func TestAKeyThatAppliesToSomeSettingsOnly(t *testing.T) {
	b := newBench(t, shatr+"sweep: {memory.latency: [5, 80]}")
	for _, axis := range []string{"machine=minor,cva6", "memory.model=ddr3,fixed"} {
		tally, outcome := b.sweep(experiment.Flags{Axes: []string{axis}})
		assert.Equal(t, 3, tally.Simulated+tally.Reused)
		cycles := b.column("points.csv", "cycles")
		assert.True(t, cycles[0] == cycles[2] && cycles[1] != cycles[3], cycles)
		assert.Contains(t, outcome.Summary, "memory.latency applies only when memory.model is fixed")
	}
	_, err := New(t.Context(), b.path("e.yaml"), noFlags, Options{})
	assert.ErrorContains(t, err, "e.yaml:3: memory.latency: it applies only when memory.model is fixed; set memory.model=fixed too")
}

func TestPinningAnAxisMayLeaveAKeyOfTheFileWithNoPoint(t *testing.T) {
	b := newBench(t, shatr+"sweep: {machine: [minor, cva6], core.width: [1, 2]}")
	assert.Contains(t, b.plan(experiment.Flags{Set: []string{"machine=cva6"}}).plan.Warnings[0], "No point of this sweep is like that")
	_, err := New(t.Context(), b.path("e.yaml"), experiment.Flags{Set: []string{"machine=cva6", "core.width=1"}}, Options{})
	assert.ErrorContains(t, err, "--set: core.width: it applies only when")
}

func TestKeysWithNoEffectAtAnyPointGetAWarning(t *testing.T) {
	b := newBench(t, `workload: sha3-shatr
args: [--bytes, "{bytes}"]
vars: {bytes: 1, spare: 2}
check: output
set: {os.context_switch.trap_latency: 50}`)
	ofTheExperiment := []string{
		"check has no effect, since there is no baseline to compare the output with.",
		"vars.spare has no effect, since no path, argument or setting holds {spare}.",
	}
	assert.Equal(t, append([]string{"os.context_switch.trap_latency has no effect unless os.context_switch.unit_state is lazy."}, ofTheExperiment...),
		b.plan(noFlags).plan.Warnings)
	assert.Equal(t, ofTheExperiment, b.plan(experiment.Flags{Axes: []string{"os.context_switch.unit_state=eager,lazy"}}).plan.Warnings)
	_, err := New(t.Context(), b.path("e.yaml"), experiment.Flags{Set: []string{"vars.byts=5"}}, Options{})
	assert.EqualError(t, err, "--set: vars.byts: nothing uses it; did you mean vars.bytes?")
}

func TestASharedBaselineLeavesEmptyOnlyTheKeysThatItSpans(t *testing.T) {
	b := newBench(t, shatr+`baselines: sha3-optimized
sweep:
  design:
    units.keccak.round.latency: [1, 2, 3, 4]
    l1d.size: [1KiB, 1KiB, 2KiB, 2KiB]`)
	b.sweep(noFlags)
	assert.Equal(t, []string{"", ""}, b.column("points.csv", latency, "role", "baseline"))
	assert.Equal(t, []string{"1024", "2048"}, b.column("points.csv", "l1d.size", "role", "baseline"))
}

func TestDamagedRecordsAreNamedAndSimulatedAgain(t *testing.T) {
	b := newBench(t, small)
	b.sweep(noFlags)
	want := b.read("out/points.csv")
	records, err := filepath.Glob(b.path("out/store/??/*"))
	require.NoError(t, err)
	require.Len(t, records, 3)
	sound, err := os.ReadFile(records[0])
	require.NoError(t, err)
	other, err := os.ReadFile(records[1])
	require.NoError(t, err)

	for name, damaged := range map[string][]byte{
		"empty": nil, "cut short": sound[:len(sound)/2], "another's": other,
		"a digit changed": []byte(strings.Replace(string(sound), `"cycles":`, `"cycles":1`, 1)),
	} {
		require.NoError(t, os.WriteFile(records[0], damaged, 0o666))
		outcome, err := Report(b.path("out"))
		require.NoError(t, err)
		assert.Equal(t, 1, outcome.Missing, name)
		assert.Contains(t, outcome.Summary, "Damaged records")

		tally, _ := b.sweep(noFlags)
		assert.Equal(t, Tally{Simulated: 1, Reused: 2, Damaged: 1}, tally, name)
		assert.Equal(t, want, b.read("out/points.csv"))
	}
}

func TestShardsRunEachPointOnce(t *testing.T) {
	b := newBench(t, small+"seeds: 3")
	s, simulated := b.plan(noFlags), 0
	s.Fresh = true
	for index := range 4 {
		tally, err := s.Run(t.Context(), Shard{index, 4})
		require.NoError(t, err)
		simulated += tally.Simulated
		outcome, err := Report(s.Folder)
		require.NoError(t, err)
		assert.Equal(t, 9-simulated, outcome.Missing)
	}
	assert.Equal(t, 9, simulated)
}

func TestAnInterruptedRunIsNotStored(t *testing.T) {
	b := newBench(t, small)
	s := b.plan(noFlags)
	p, err := s.at(s.experiment.Setting([]int{0})).point(s.experiment.Roles[0], 0)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = s.simulate(ctx, p, s.plan.Settings[0].Runs[0][0])
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoDirExists(t, s.Folder)
}

func TestASearchAgreesWithDirectRuns(t *testing.T) {
	b := newBench(t, small+"search: "+latency)
	s := b.plan(noFlags)
	b.run(s)
	var found report.Sweep
	_, err := s.plan.loadSearches(s.store, s.Digest(), &found)
	require.NoError(t, err)
	reached, missed := found.Searches[0].Reached.Value, found.Searches[0].Missed.Value
	assert.Equal(t, reached.Number+1, missed.Number)

	args := []string{"--bytes", "10"}
	software := direct(t, "sha3-optimized", 0, args).Time
	assert.LessOrEqual(t, direct(t, "sha3-shatr", 0, args, latency+"="+reached.Text).Time, software)
	assert.Greater(t, direct(t, "sha3-shatr", 0, args, latency+"="+missed.Text).Time, software)
}

func init() {
	RegisterStudy("count", func(a *report.Analysis) ([]doc.Section, error) {
		return []doc.Section{{Title: "Counted", Blocks: []doc.Block{doc.Paragraph(strconv.Itoa(len(a.Rows)) + " rows counted")}}}, nil
	})
}

func TestAReportNeedsOnlyItsFolder(t *testing.T) {
	b := newBench(t, small+"study: count\nsearch: "+latency)
	_, first := b.sweep(noFlags)
	assert.Contains(t, first.Summary, "2 rows counted")
	require.NoError(t, os.Remove(b.path("e.yaml")))
	require.NoError(t, os.Rename(b.path("out"), b.path("moved")))
	again, err := Report(b.path("moved"))
	require.NoError(t, err)
	assert.Equal(t, first.Summary, again.Summary)
}

func TestAFingerprintFollowsTheCycles(t *testing.T) {
	b := newBench(t, small)
	inputs, samples, err := Fingerprint(t.Context(), b.path("e.yaml"))
	require.NoError(t, err)
	for addition, sameSamples := range map[string]bool{"notes: new": true, "set: {l1i.tag_latency: 3}": false} {
		b.write("e.yaml", []byte(small+addition))
		newInputs, newSamples, err := Fingerprint(t.Context(), b.path("e.yaml"))
		require.NoError(t, err)
		assert.NotEqual(t, inputs, newInputs)
		assert.Equal(t, sameSamples, samples == newSamples)
	}
}
