package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func (b bench) summary(set ...string) string {
	b.Helper()
	_, outcome := b.sweep(experiment.Flags{Set: set})
	assert.Zero(b, outcome.Failed)
	return outcome.Summary
}

const slowRival = `{name: rival, workload: sha3-shatr, set: {units.keccak.round.latency: 1, units.keccak.physical: {source: an example, delay: 2.1ns}}}`

func TestABaselineThatMissesTimingIsNotTheStrongest(t *testing.T) {
	b := newBench(t, `
workload: sha3-shatr
args: [--bytes, 1000]
baselines: [sha3-optimized, `+slowRival+`]
sweep: {units.keccak.round.latency: [3, 4]}
search: [units.keccak.round.latency]`)
	summary := b.summary()
	assert.Regexp(t, `- sha3-shatr is [^\n]* as fast as sha3-optimized`, summary)
	assert.Contains(t, summary, "leave out the baseline rival at 2 settings, where its hardware does not meet timing")
	assert.NotRegexp(t, `as fast as rival|against rival`, summary)
	assert.Regexp(t, `\| +0\.9\d+× ‡ \|`, summary)

	assert.Regexp(t, `as fast as rival.*, though that baseline's hardware does not meet timing`, b.summary("baselines=["+slowRival+"]"))
}

func TestASearchSaysIfItEndedOnHardwareThatMissesTiming(t *testing.T) {
	b := newBench(t, `
workload: sha3-shatr
machine: ibex
baselines: [sha3-optimized]
set: {units.keccak.physical: {source: an example, delay: 35ns}}
sweep: {units.keccak.round.latency: [4, 16]}
search: [{axis: units.keccak.round.latency, speedup: [50, 75]}]`)
	summary := b.summary()
	assert.Contains(t, summary, "50× over sha3-optimized up to round.latency=6.")
	assert.Contains(t, summary, "75× over sha3-optimized up to round.latency=2, where the hardware does not meet timing.")
}

func TestABaselineOfAnotherWidthGetsAWarning(t *testing.T) {
	b := newBench(t, "workload: sha3-shatr\nargs: [--bytes, 1]\nbaselines: [{workload: sha3-zbb, set: {core.isa: rv64gc_zbb}}]")
	assert.Contains(t, b.summary("machine=ibex"), "the baseline sha3-zbb runs on RV64 where the workload runs on RV32")
	assert.NotContains(t, b.summary(), "RV32")
	assert.NotContains(t, b.summary("machine=ibex", "baselines=[{workload: sha3-zbb, machine: minor}]"), "RV32")
}

func TestBytesThatAProgramMayReadOtherwiseGetAWarning(t *testing.T) {
	b := newBench(t, "workload: sha3-shatr\nenv: {N: '{n}'}\nbytes: '{n}'\nsweep: {vars.n: [100, 1e3]}")
	assert.Contains(t, b.plan(noFlags).plan.Warnings[0], "bytes reads 1e3 as 1000")
	for _, setting := range []string{"vars.n=100", "bytes=4KiB", "bytes='{n}KiB'"} {
		assert.Empty(t, b.plan(experiment.Flags{Set: []string{setting}}).plan.Warnings, setting)
	}
}
