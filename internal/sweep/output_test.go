package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// emptyDigest is SHA3-256 of no bytes, from FIPS 202's examples.
const emptyDigest = "a7ffc6f8bf1ed76651c14756a061d662f580ff4de43b49fa82d80a4b80f8434a"

func TestRunsThatPrintTheSameShareOneFile(t *testing.T) {
	b := newBench(t, "workload: sha3-shatr\nargs: [--bytes, '{n}']\nsweep: {vars.n: [0, 1], l1d.ways: [1, 2, 4]}")
	b.sweep(noFlags)
	stored, err := os.ReadDir(b.path("out/store/output"))
	require.NoError(t, err)
	assert.Len(t, stored, 2)
	files := slices.Compact(b.column("points.csv", "output", "vars.n", "0"))
	require.Len(t, files, 1)
	output := filepath.Join("out", files[0])
	assert.Contains(t, b.read(output), emptyDigest)
	record, err := b.plan(noFlags).store.Get(b.plan(noFlags).plan.Settings[0].Runs[0][0].family())
	require.NoError(t, err)
	assert.NotContains(t, string(record), emptyDigest)

	b.write(output, []byte("edited"))
	assert.Positive(t, b.simulated())
	assert.Contains(t, b.read(output), emptyDigest)
	require.NoError(t, os.Remove(b.path(output)))
	assert.Positive(t, b.simulated())
	assert.Zero(t, b.simulated())
}

func TestCollectedColumnsNeedNoNewRun(t *testing.T) {
	b := newBench(t, "workload: sha3-shatr\nargs: [--bytes, 0]\nbaselines: sha3-optimized")
	b.sweep(noFlags)
	tally, outcome := b.sweep(experiment.Flags{Set: []string{
		`collect={group: 'x(y)|a7ff(\w\w)', whole: 'c6f8..', end: '(..)$', absent: score=(\S+)}`, "bytes=1k", "labels.sha3-shatr=Ours", "series=sha3-optimized",
	}})
	assert.Zero(t, tally.Simulated)
	for column, want := range map[string]string{"group": "c6", "whole": "c6f8bf", "end": "4a", "absent": ""} {
		assert.Equal(t, []string{want, want}, b.column("points.csv", column))
	}
	assert.Contains(t, outcome.Summary, "collect.absent matches nothing")
	assert.NotContains(t, outcome.Summary, "collect.group")
}
