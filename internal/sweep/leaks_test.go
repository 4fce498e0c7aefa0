package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func TestAnExperimentChecksEachDesignForLeaks(t *testing.T) {
	b := newBench(t, `
workload: aes-engine
args: [--blocks, "1"]
vars: {size: 16}
baselines: [aes-software, {workload: aes-keyunit, leaks: none}]
leaks: {region: aes_ecb, secrets: ["a0@0:{size}"], trials: 4}
sweep: {machine: [minor, cva6]}
seeds: 2`)
	_, outcome := b.sweep(experiment.Flags{})
	assert.Zero(t, outcome.Failed)
	assert.Equal(t, []string{"0", "", "0", ""}, b.column("points.csv", "leaks", "workload", "aes-engine"))
	assert.Equal(t, []string{"0", "0"}, b.column("summary.csv", "leaks", "baseline", "aes-software"))
	assert.Equal(t, []string{"68", "68"}, b.column("summary.csv", "baseline_leaks", "baseline", "aes-software"))
	assert.Equal(t, []string{"", ""}, b.column("summary.csv", "baseline_leaks", "baseline", "aes-keyunit"))
	assert.Regexp(t, `\| cva6 .*\| none found \| 68 \(address\) +\|\n`, outcome.Summary)
	for _, said := range []string{"aes-software leaks its secret at 2 of the 2 settings", "tables.c:", "is not a proof"} {
		assert.Contains(t, outcome.Summary, said)
	}
	assert.Zero(t, b.simulated())
	assert.Positive(t, b.simulated("vars.size=8"), "another secret needs new runs")
}

func TestAPointThatCannotBeCheckedFails(t *testing.T) {
	b := newBench(t, "workload: aes-engine\nleaks: true")
	_, outcome := b.sweep(experiment.Flags{})
	assert.Equal(t, 1, outcome.Failed)
	assert.Contains(t, outcome.Summary, "leaks: there is no secret")
	assert.NotContains(t, outcome.Summary, "none found")
}

func TestMistakesInLeaksAreRefusedAtTheirLine(t *testing.T) {
	b := newBench(t, "")
	for value, message := range map[string]string{
		"procezz":         "near names: process",
		"a0":              "needs a size",
		`"a0:16"`:         "only a function has arguments",
		"{region: aes_e}": "near names: aes_ecb",
	} {
		b.write("e.yaml", []byte("workload: aes-engine\nleaks: "+value))
		_, err := New(t.Context(), b.path("e.yaml"), experiment.Flags{}, Options{Folder: b.path("out")})
		assert.ErrorContains(t, err, "e.yaml:2: leaks: ")
		assert.ErrorContains(t, err, message)
	}
}
