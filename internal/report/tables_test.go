package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/results"
)

func TestTheThreeTables(t *testing.T) {
	sizes := Axis{Key: "l1d.size", Unit: "bytes", Values: []Value{{"32KiB", 32768, true}, {"8GiB", 8 << 30, true}}}
	sizes.With = []Axis{words("workload", "small", "big")}
	w := writeReport(t, fixture{[]Axis{sizes}, 2, always(1000, 800), []baseline{{"plain", 0, always(4000, 5000)}}}.sweep())

	assert.Equal(t, `point,role,workload,baseline,l1d.size,seed,region,status,reason,cycles,time_ps,instructions,cycles_warm,code_bytes,output
0,workload,accelerated,,32768,1,roi,ok,,1000,1000000,800,,,
1,workload,accelerated,,32768,2,roi,ok,,1000,1000000,800,,,
2,baseline,plain,plain,,1,roi,ok,,4000,4000000,5000,,,
3,baseline,plain,plain,,2,roi,ok,,4000,4000000,5000,,,
4,workload,accelerated,,8589934592,1,roi,ok,,1000,1000000,800,,,
5,workload,accelerated,,8589934592,2,roi,ok,,1000,1000000,800,,,
`, w.file("points.csv"))

	summary := w.table("summary.csv")
	require.Len(t, summary, 2)
	assert.Subset(t, summary[1], map[string]string{
		"l1d.size": "8589934592", "workload": "big", "region": "roi", "baseline": "plain", "speedup": "4", "speedup_low": "4", "speedup_high": "4",
		"seeds": "2", "cycles": "1000", "baseline_instructions": "5000", "amdahl_limit": "", "points": "4 5", "baseline_points": "2 3",
	})
	assert.Contains(t, w.table("stats.csv"), map[string]string{"point": "2", "region": "roi", "name": "l1d.misses", "value": "7"})
	assert.Contains(t, w.table("stats.csv"), map[string]string{"point": "5", "region": "roi", "name": "cpi_stack.data_cache", "value": "100"})
}

func TestSpeedupIsOfTimeAndNotOfCycles(t *testing.T) {
	halfClock := func([]Value, uint64) *results.Run {
		run := took(1000, 800)
		run.Time *= 2
		return run
	}
	w := writeReport(t, fixture{nil, 1, halfClock, []baseline{{"plain", 0, always(4000, 5000)}}}.sweep())
	assert.Equal(t, "2", w.table("summary.csv")[0]["speedup"])
	assert.Contains(t, w.Summary, "time (µs)")
}

func TestEachRegionHasItsOwnRows(t *testing.T) {
	w := writeReport(t, severalRegions())
	summary := w.table("summary.csv")
	require.Len(t, summary, 14)
	assert.Subset(t, summary[0], map[string]string{"region": "keygen", "speedup": "17.4418604651"}) // 30,000 / 1,720
	assert.Subset(t, summary[1], map[string]string{"region": "sign", "speedup": "3.63805970149"})   // 39,000 / 10,720
	assert.Len(t, w.table("points.csv"), 2*(14+2))
}

func TestARegionThatIsNeverEnteredGivesNoSpeedup(t *testing.T) {
	sweep := severalRegions()
	sweep.Regions = append(sweep.Regions, "verify")
	w := writeReport(t, sweep)
	assert.Subset(t, w.table("summary.csv")[2], map[string]string{"region": "verify", "speedup": "", "seeds": "0"})
	assert.Contains(t, w.Summary, "accelerated spent no time in region verify")
}

func TestFailedAndMissingPointsAreNamedAndLeftOut(t *testing.T) {
	w := writeReport(t, withFailures())
	assert.Equal(t, 4, w.Failed)
	assert.Equal(t, 3, w.Missing)

	summary := w.table("summary.csv")
	assert.Subset(t, summary[2], map[string]string{roundLatency.Key: "4", "speedup": "", "seeds": "0"})
	// Seeds 1 and 3 take 6,760 × 1.01 and × 1.02 cycles. The one cycle of seed 2 must not count.
	assert.Subset(t, summary[3], map[string]string{roundLatency.Key: "8", "cycles": "6861", "seeds": "2"})
	assert.Subset(t, summary[6], map[string]string{roundLatency.Key: "64", "speedup": ""})

	assert.Regexp(t, `round.latency=4 +\| +1 \| fault +\| illegal instruction at 0x10078`, w.Summary)
	assert.Regexp(t, `(?s)Missing points.*round.latency=64 +\| +3 `, w.Summary)
	assert.Len(t, w.table("missing.csv"), 3)
	assert.Subset(t, w.table("missing.csv")[0], map[string]string{"point": "21", roundLatency.Key: "64", "seed": "1"})
	assert.Contains(t, w.Summary, "(2 of 3 seeds)")
	assert.Contains(t, w.file("points.csv"), ",8,2,roi,mismatch,its output differs,")
}

func TestWithoutABaselineTheSummaryHasCyclesAlone(t *testing.T) {
	w := writeReport(t, fixture{nil, 3, func(_ []Value, seed uint64) *results.Run { return took(float64(1000*seed), 10) }, nil}.sweep())
	assert.Subset(t, w.table("summary.csv")[0], map[string]string{"baseline": "", "speedup": "", "cycles": "2000", "cycles_sd": "1000"})
	assert.Regexp(t, `^4484\.`, w.table("summary.csv")[0]["cycles_high"]) // 2,000 + 4.3027 × 1,000 / √3
	assert.Contains(t, w.Summary, "2,000 (1,000–3,000)")
}
