package report

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// summaryOf returns summary.md without the padding of its tables.
func summaryOf(t *testing.T, sweep *Sweep) string {
	return strings.Join(strings.Fields(writeReport(t, sweep).Summary), " ")
}

func TestTheSummaryOpensWithTheHardestBaseline(t *testing.T) {
	summary := summaryOf(t, oneAxis())
	// 30,000 cycles against 1,000 + 720 × latency.
	assert.True(t, strings.HasPrefix(summary, "# example ## Findings - accelerated is 0.637× to 17.4× as fast as sha3-optimized, the strongest baseline, "+
		"and it stays above break-even up to round.latency=32, among the values swept. - "), summary)
	assert.Contains(t, summary, "1,500 instructions against 42,000.")
	assert.Contains(t, summary, "It is the slower of the two at 1 of the 7 settings.")
	assert.Contains(t, summary, "each further cycle of round.latency adds 720 cycles")
	assert.Contains(t, summary, "| cycles | sha3-reference cycles | over sha3-reference | sha3-optimized cycles | over sha3-optimized |")
	assert.Contains(t, summary, "| 1 | 1,720 | 900,000 | 523× | 30,000 | 17.4× |")
	assert.NotContains(t, summary, "Warning")
}

func TestTheLeadTakesItsBreakEvenFromItsOwnBaseline(t *testing.T) {
	sweep := withPresets()
	lead := func() string { return strings.Split(summaryOf(t, sweep), ". - ")[0] }
	assert.Contains(t, lead(), "stays above break-even up to round.latency=37 for machine=minor")

	sweep.Searches[0].Baseline, sweep.Searches[1].Baseline = "sha3-reference", "sha3-reference"
	assert.NotContains(t, lead(), "37")
	assert.Contains(t, summaryOf(t, sweep), "Break-even against sha3-optimized, the strongest baseline, was not searched for.")
}

func TestAxesAreRankedByTheirSwing(t *testing.T) {
	product := func(at []Value, _ uint64) *results.Run { return took(1000*at[0].Number*at[1].Number, 100) }
	summary := summaryOf(t, fixture{[]Axis{latencies("slight", 2, 3), latencies("heavy", 1, 5, 10)}, 1, product, software[1:]}.sweep())
	assert.Contains(t, summary, "heavy matters most: it swings the speed-up over sha3-optimized by 10.0×, against 1.50× for slight.")
	assert.Contains(t, summary, "each further cycle of heavy adds 2,000 to 3,000 cycles")
}

func TestTheKneeIsWhereALatencyStopsBeingHidden(t *testing.T) {
	hiddenUpToEight := func(at []Value, _ uint64) *results.Run { return took(1000+24*math.Max(0, at[0].Number-8), 100) }
	shuffled := latencies("latency", 64, 1, 8, 2, 32, 4, 16)
	assert.Contains(t, summaryOf(t, fixture{[]Axis{shuffled}, 1, hiddenUpToEight, nil}.sweep()), "| 0 | 24.0 | 8 |")
	assert.Equal(t, -1, knee([]doc.Point{{X: 1, Y: 10}, {X: 2, Y: 20}, {X: 4, Y: 40}, {X: 8, Y: 80}}))
	assert.Equal(t, -1, knee([]doc.Point{{X: 1, Y: 5}, {X: 2, Y: 5}, {X: 4, Y: 5}}))
	assert.Equal(t, -1, knee([]doc.Point{{X: 1, Y: 5}, {X: 2, Y: 6, Low: 4, High: 8}, {X: 4, Y: 5}}), "the bend is within the noise")
}

func TestMeansAcrossWorkloads(t *testing.T) {
	programs := words("workload", "a", "bbbb")
	programs.Workloads = true
	byLength := func(at []Value, _ uint64) *results.Run { return took(1000*float64(len(at[0].Text)), 100) }
	summary := summaryOf(t, fixture{[]Axis{programs}, 1, byLength, []baseline{{"plain", 0, always(8000, 100)}}}.sweep())
	assert.Contains(t, summary, "| geometric mean | arithmetic mean | minimum | maximum |")
	assert.Contains(t, summary, "| plain | 2 | 4.00× | 5.00× | 2.00× | 8.00× |")
}

func TestSearchesAreReportedWithBothSides(t *testing.T) {
	summary := summaryOf(t, withPresets())
	assert.Contains(t, summary, "at no round.latency tried (at best 0.900×, at 1) for machine=cva6")
	assert.Contains(t, summary, "| 37 | 1.0004× | 38 | 0.988× |")
}

func TestManySearchesAreSummedUp(t *testing.T) {
	sweep := withPresets()
	found, never := sweep.Searches[0], sweep.Searches[1]
	sweep.Searches = []Search{found, found}
	assert.Contains(t, summaryOf(t, sweep), "break-even up to round.latency=37. ")

	sweep.Searches = []Search{found}
	assert.Contains(t, summaryOf(t, sweep), "up to round.latency=37 for machine=minor. ", "one machine does not speak for both")

	later := found
	later.Reached, later.Missed = found.Missed, found.Reached
	sweep.Searches = []Search{found, never, later, found}
	assert.Contains(t, summaryOf(t, sweep), "for some round.latency in 3 of the 4 cases tried, crossing it at 37 to 38.")
}

func TestAPublishedFigureMeetsOnlyItsOwnSettings(t *testing.T) {
	sweep := fixture{[]Axis{presets, latencies("latency", 1, 4)}, 1, weighted(0, 0, 1000), software}.sweep()
	sweep.Published = []Published{{Label: "claim", Speedup: 8.02, Source: "a paper", Baseline: "sha3-optimized", Where: map[string]string{"machine": "cva6"}}}
	// The speed-ups are 15 and 6.
	assert.Contains(t, summaryOf(t, sweep), "| claim | 8.02× | sha3-optimized | machine=cva6 | 2 | 10.5× | 9.49× | 15.0× | 6.00× | latency=4 | - Source: a paper")
}

func TestTheAmdahlLimit(t *testing.T) {
	w := writeReport(t, offloaded())
	assert.Contains(t, w.Summary, "The Amdahl limit over no offload, if the offloaded calls cost nothing, is 4.00×.")
	for _, row := range w.table("summary.csv") {
		assert.Equal(t, "4", row["amdahl_limit"])
	}
}

func TestAreaEnergyAndTheParetoFront(t *testing.T) {
	summary := summaryOf(t, withHardware())
	assert.Contains(t, summary, "| area (input) | delay (ns, input) | power (mW, input) |")
	// 200 µm² × 1.5 ns and × 4 µs; 2.5 mW × 4 µs, half of it busy; 10 nJ × 4 µs.
	assert.Contains(t, summary, "| 2 | 200 um2 | 1.50 | 2.50 | 300 | 4.00 | 800 | 10.0 | 5.00 | 40.0 | yes |")
	assert.Contains(t, summary, "| 62.5 | |", "the third design is larger and slower than the second")
	assert.Equal(t, 3, strings.Count(summary, "| yes |"))
	assert.Contains(t, summary, "Source of the inputs for ntt: Table 1")
}

func TestAnAxisThatChangedNothingGetsAWarning(t *testing.T) {
	axes := []Axis{latencies("idle", 1, 2), latencies("busy", 1, 2)}
	summary := summaryOf(t, fixture{axes, 2, weighted(0.1, 0, 5), software}.sweep())
	assert.Contains(t, summary, "Warning: the axis idle changed nothing.")
	assert.NotContains(t, summary, "axis busy changed nothing")

	onlyBaseline := fixture{axes[:1], 1, always(100, 100), []baseline{{"plain", 1, weighted(0, 5)}}}
	assert.NotContains(t, summaryOf(t, onlyBaseline.sweep()), "changed nothing")

	halfRun := func(at []Value, _ uint64) *results.Run {
		if at[0].Number == 2 {
			return nil
		}
		return took(100, 100)
	}
	assert.NotContains(t, summaryOf(t, fixture{axes[:1], 1, halfRun, nil}.sweep()), "changed nothing", "there was nothing to compare")
}

func TestOtherWarnings(t *testing.T) {
	unmarked := func([]Value, uint64) *results.Run {
		run := took(100, 100)
		run.Marked, run.UnknownSyscalls = false, []uint64{258}
		return run
	}
	sweep := fixture{nil, 3, unmarked, software}.sweep()
	sweep.Silent = []string{"quiet", "mute"}
	summary := summaryOf(t, sweep)
	assert.Contains(t, summary, "Warning: quiet and mute printed nothing")
	assert.Contains(t, summary, "compared with one that marks none")
	assert.Equal(t, 1, strings.Count(summary, "system call 258"))
}

func TestAStudyAddsItsSections(t *testing.T) {
	sweep := oneAxis()
	sweep.Study = func(a *Analysis) ([]doc.Section, error) {
		latency, _ := a.Value(a.Rows[2], roundLatency.Key)
		runs, err := a.Runs(a.Rows[2].Workload)
		cells := []doc.Cell{doc.Text(latency.Text), doc.Count(float64(runs[0].Cycles))}
		return []doc.Section{{Title: "Extra", Blocks: []doc.Block{doc.Table{Name: "../Main", Header: []string{"a", "b"}, Rows: [][]doc.Cell{cells}}}}}, err
	}
	w := writeReport(t, sweep)
	assert.Contains(t, w.Summary, "## Extra")
	assert.Contains(t, w.file("tables/main-2.tex"), `4 & 3,880 \\`)
}

func TestASampleIsAGridWithTheEndsOfEachAxis(t *testing.T) {
	chart := writeReport(t, large(10)).Chart(120)
	assert.Equal(t, 1+16, strings.Count(chart, "\n"))
	for _, round := range []string{"1", "34", "67", "100"} {
		for _, transfer := range []string{"1", "4", "7", "10"} {
			assert.Contains(t, chart, "round.latency="+round+", transfer.latency="+transfer+" ")
		}
	}
}

func TestKeysThatMoveTogetherAreListedOnce(t *testing.T) {
	build := words("build", "plain", "queued")
	build.With = []Axis{words("units.keccak.clock", "", "500MHz"), words("args", "a", "b")}
	summary := summaryOf(t, fixture{[]Axis{build}, 1, weighted(0, 100), nil}.sweep())
	assert.Contains(t, summary, "| build | cycles |")
	assert.Contains(t, summary, "| plain | args=a | | queued | units.keccak.clock=500MHz, args=b |")

	build.Values[1].Text = "plain"
	assert.Contains(t, summaryOf(t, fixture{[]Axis{build}, 1, weighted(0, 100), nil}.sweep()), "| build | units.keccak.clock | cycles |",
		"the first key alone no longer tells the rows apart")
}
