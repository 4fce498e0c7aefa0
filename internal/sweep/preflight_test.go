package sweep

import (
	"debug/elf"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newBrokenBench has a good program, and two that are not.
func newBrokenBench(t *testing.T, experiment string) bench {
	const machineAt = 18
	b := newBench(t, experiment)
	b.copyWorkload("sha3-optimized", "good")
	data := []byte(b.read("good"))
	b.write("short", data[:300])
	data[machineAt] = byte(elf.EM_X86_64)
	b.write("foreign", data)
	b.write("m.yaml", []byte("extends: minor\noffload:\n  f:\n    latency: 1\n    transfer: {latency: 1}\n    symbol: mian\n"))
	return b
}

func TestAWorkloadThatCanStartNowhereStopsTheSweep(t *testing.T) {
	const axis = "\nseeds: 2\nsweep: {core.clock: [1GHz, 2GHz]}"
	for experiment, want := range map[string]string{
		"baselines: [good]\nworkload: short":              `e.yaml:2: workload: short: the ELF file is truncated.*build or copy it again$`,
		"workload: foreign":                               `e.yaml:1: workload: foreign: a program for x86-64.*build it with`,
		"workload: avr-sha3-standard\nmachine: minor":     `e.yaml:1: workload: .*use the machine atmega128$`,
		"workload: good\nmachine: atmega128":              `e.yaml:1: workload: good: .*choose another machine$`,
		"workload: good\nregions:\n  a: main\n  b: mian":  `e.yaml:4: regions.b: good: no function "mian".*near names: main`,
		"workload: avr-sha3-standard\nregions: {a: mian}": `e.yaml:2: regions.a: .*near names: main`,
		"workload: good\nmachine: m.yaml":                 `m.yaml:6: offload.f.symbol: good: no function "mian".*near names: main`,
		"workload: good\noffload:\n  f:\n    latency: 1\n    symbol: mian\n    transfer: {latency: 1}": `e.yaml:5: offload.f.symbol: good: no function "mian"`,
	} {
		t.Run("", func(t *testing.T) {
			b := newBrokenBench(t, experiment+axis)
			_, err := New(t.Context(), b.path("e.yaml"), noFlags, Options{Folder: b.path("out")})
			require.Error(t, err, experiment)
			assert.Regexp(t, want, err.Error())
			assert.NoDirExists(t, b.path("out"))
		})
	}
}

func TestAProgramThatStartsAtSomePointsIsRecordedAtTheOthers(t *testing.T) {
	for _, experiment := range []string{
		"sweep: {workload: [short, good]}",
		"workload: good\nregions: {a: '{f}'}\nsweep: {vars.f: [mian, main]}",
		"workload: p{seed}\nseeds: 2",
		"workload: good\nbaselines: [short]",
	} {
		t.Run("", func(t *testing.T) {
			b := newBrokenBench(t, experiment)
			b.write("p0", []byte(b.read("short")))
			b.write("p1", []byte(b.read("good")))
			b.sweep(noFlags)
			assert.ElementsMatch(t, []string{"error", "ok"}, b.column("points.csv", "status"), experiment)
		})
	}
}

func TestAnAxisMayNotTakeAColumnsName(t *testing.T) {
	b := newBench(t, "workload: sha3-shatr\nsweep: {region: [{name: a, core.width: 1}]}")
	_, err := New(t.Context(), b.path("e.yaml"), noFlags, Options{Folder: b.path("out")})
	assert.ErrorContains(t, err, "e.yaml:2: region: the tables already have a column of that name")
}
