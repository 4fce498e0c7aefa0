package sweep

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func TestAFixedOffloadOverGrowingWorkGetsAWarning(t *testing.T) {
	b := newBench(t, `
workload: sha3-optimized
args: [--bytes, "{n}"]
offload: {f: {symbol: sponge_absorb, latency: 20}}
sweep: {vars.n: [136, 1360], machine: [minor, ibex]}`)
	for setting, warnings := range map[string]int{
		"offload.f.latency=30":                                 1,
		"offload.f.per_block={count: a2, size: 8, latency: 1}": 0,
		"vars.n=136": 0, // RV32 hides over twice the instructions, but that is another machine
	} {
		_, outcome := b.sweep(experiment.Flags{Set: []string{setting}})
		assert.Zero(t, outcome.Failed)
		assert.Equal(t, warnings, strings.Count(outcome.Summary, "give offload.f.per_block"), setting)
		assert.Equal(t, strings.Count(b.read("out/stats.csv"), "offload.f.instructions"), strings.Count(b.read("out/stats.csv"), "offload.f.cycles"))
	}
}
