package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

func TestColdAndWarmAreBothGivenAndNamed(t *testing.T) {
	sweep := coldAndWarm(true)
	for i := range sweep.Settings {
		sweep.Settings[i].Bytes = 250
	}
	w := writeReport(t, sweep)
	assert.Contains(t, w.Summary, "- accelerated is 10.3× to 20.7× as fast as plain with cold caches and 15.0× to 60.0× with warm ones.")
	assert.NotContains(t, w.Summary, "Warning")
	assert.Subset(t, w.table("summary.csv")[1], map[string]string{
		"cycles": "2000", "speedup": "15.5", "cycles_warm": "1000", "baseline_cycles_warm": "30000", "speedup_warm": "30",
		"cycles_per_byte": "8", "cycles_per_byte_warm": "4", "baseline_cycles_per_byte": "124", "code_bytes": "150", "baseline_code_bytes": "4200",
	})
	assert.Equal(t, "500", w.table("points.csv")[0]["cycles_warm"])
	assert.Regexp(t, `(?s)Cold caches\.}.*2 & 2,000 & 8.00 & 1,500 & 150 & 31,000 & 124 .* 15.5`, w.file("tables/main.tex"))
	assert.Regexp(t, `(?s)Warm caches\.}.*2 & 1,000 & 4.00 & 30,000 & 120 & 30.0`, w.file("tables/main-warm.tex"))
	assert.Subset(t, svgTexts(t, w.file("figures/speed-up-mine-latency.svg")), []string{"cold caches", "warm caches"})
	assert.Contains(t, w.Chart(100), "15.5× (warm: 30.0×)")
}

func TestColdFiguresSaySoWhereverTheyGo(t *testing.T) {
	w := writeReport(t, coldAndWarm(false))
	assert.Contains(t, w.Summary, "as fast as plain with cold caches.")
	assert.Regexp(t, `Warning: first-touch misses are up to 33.3% of the cycles of .*warm: true`, w.Summary)
	assert.Empty(t, w.table("summary.csv")[0]["speedup_warm"])
	for name, text := range w.files() {
		if regexp.MustCompile(`\.(tex|svg)$`).MatchString(name) && !strings.Contains(name, "instruction-mix") {
			assert.Contains(t, strings.ToLower(text), "cold caches", name)
		}
	}
	for name, sweep := range shapes() {
		if summary := summaryOf(t, sweep); !strings.Contains(summary, "nothing to compare") {
			assert.Regexp(t, "figures? (is|are) cold", summary, name)
		}
	}
}

func TestHardwareThatMissesTimingIsNeverBestNorOnTheFront(t *testing.T) {
	w := writeReport(t, withLateHardware())
	summary := summaryOf(t, withLateHardware())
	assert.Contains(t, summary, "is 3.75× to 7.50× as fast as sha3-optimized, at only 3 of the 4 settings.")
	assert.Contains(t, summary, "leave out 1 setting: 1 where the hardware does not meet timing (ntt.lanes=4).")
	assert.Contains(t, summary, "the best is ntt.lanes=2,")
	assert.Contains(t, summary, "| 4 | 2,000 ‡ |")
	assert.Equal(t, 2, strings.Count(summary, "| yes |"))
	assert.Contains(t, summary, "The unit ntt ran in accelerated.")
	assert.Subset(t, w.table("summary.csv")[3], map[string]string{"speedup": "15", "meets_timing": "false"})
	assert.Subset(t, svgTexts(t, w.file("figures/pareto.svg")), []string{"does not meet timing", "sha3-optimized (software)"})

	onlyLate := withLateHardware()
	onlyLate.Settings = onlyLate.Settings[3:]
	summary = summaryOf(t, onlyLate)
	assert.Contains(t, summary, "15.0× as fast as sha3-optimized, on hardware that does not meet timing.")
	assert.NotContains(t, summary, "| yes |")
}

func TestSoftwareBeatsSlowerHardware(t *testing.T) {
	sweep := withHardware()
	load := sweep.Load
	sweep.Load = func(i int) (*results.Run, error) {
		if sweep.Points[i].Workload == "sha3-optimized" {
			return took(6000, 9000), nil
		}
		return load(i)
	}
	assert.Equal(t, 2, strings.Count(summaryOf(t, sweep), "| yes |"), "the smallest design takes 8,000 cycles")
}

func TestFindingsSayWhatTheyLeaveOut(t *testing.T) {
	for _, status := range []results.Status{results.Mismatch, results.Fault, results.Limit, results.Error} {
		fastestFail := func(at []Value, seed uint64) *results.Run {
			run := weighted(0, 720)(at, seed)
			if at[0].Number < 4 {
				run.Status = status
			}
			return run
		}
		summary := summaryOf(t, fixture{[]Axis{latencies("latency", 1, 4, 8), latencies("idle", 1, 2)}, 1, fastestFail, software[1:]}.sweep())
		assert.Contains(t, summary, "at only 4 of the 6 settings.")
		assert.Contains(t, summary, "2 where a run has the status "+string(status)+" (latency=1, idle=1; latency=1, idle=2).")
		assert.Contains(t, summary, "Of the settings that are left, the best is latency=4,")
		assert.NotContains(t, summary, "does best")
		assert.Contains(t, summary, "the axis idle changed nothing")
		assert.NotContains(t, summary, "the axis latency changed nothing")
	}
}

func TestSeedsGiveAMedianAndARange(t *testing.T) {
	mostlyAlike := func(_ []Value, seed uint64) *results.Run { return took(float64(589+30*max(0, int(seed)-37)), 100) }
	w := writeReport(t, fixture{nil, 40, mostlyAlike, []baseline{{"plain", 0, always(5890, 100)}}}.sweep())
	assert.Contains(t, w.Summary, "| 589 (589–679) |")
	assert.Contains(t, w.Summary, "is 10.0× (8.7–10.0) as fast")
	assert.Contains(t, w.Summary, "A seed varies")
	assert.Subset(t, w.table("summary.csv")[0], map[string]string{"cycles": "593.5", "cycles_median": "589", "cycles_min": "589", "cycles_max": "679"})
	assert.Contains(t, summaryOf(t, oneAxis()), "All 5 seeds agree.")
}

func TestDigitsSuitTheRange(t *testing.T) {
	for want, values := range map[string][]float64{
		"2.04×": {2.043}, "2.0× (1.1–3.0)": {1.117, 2.043, 2.969}, "2.04× (2.02–2.05)": {2.021, 2.043, 2.05}, "52.3×": {52.2999, 52.3001},
		"60× (41–80)": {41.2, 60.4, 79.9}, "0.0500× (0.0200–30)": {0.02, 0.05, 30},
	} {
		assert.Equal(t, want, medianOf(values).times().String())
	}
	rapid.Check(t, func(t *rapid.T) {
		m := medianOf(rapid.SliceOfN(rapid.Float64Range(0.001, 1000), 1, 6).Draw(t, "values"))
		require.LessOrEqual(t, len(m.times().Text), len(single(m.Value).times().Text)+1, "an exact result has no fewer decimals")
		require.NotRegexp(t, `\(0(\.0*)?–`, m.times().String())
	})
}

func TestLabelsNameFiguresAndTablesButNotFiles(t *testing.T) {
	sweep := withPresets()
	sweep.Labels = map[string]string{roundLatency.Key: "Round latency", "sha3-optimized": "Tuned C", "machine=cva6": "CVA6", "accelerated": "Ours"}
	w, plain := writeReport(t, sweep), writeReport(t, withPresets())
	require.Equal(t, sortedKeys(plain.files()), sortedKeys(w.files()))
	for name, text := range w.files() {
		if strings.HasSuffix(name, ".csv") {
			assert.Equal(t, plain.file(name), text)
		} else if regexp.MustCompile(`\.(tex|svg)$`).MatchString(name) {
			assert.NotRegexp(t, `round\.|sha3-optimized|cva6|accelerated`, text, name)
		}
	}
}

func TestSeriesChooseTheCurves(t *testing.T) {
	drawn := func(series ...string) (panels []string) {
		sweep := withPresets()
		sweep.Series = series
		sweep.Study = func(a *Analysis) ([]doc.Section, error) {
			for _, panel := range a.figures()[0].(doc.Figure).Chart.(doc.Multiples).Panels {
				for _, s := range panel.Series {
					panels = append(panels, panel.Heading+": "+s.Name)
				}
			}
			return nil, nil
		}
		writeReport(t, sweep)
		return panels
	}
	assert.Equal(t, []string{"minor: over sha3-optimized", "minor: over sha3-reference", "cva6: over sha3-optimized", "cva6: over sha3-reference"}, drawn())
	assert.Equal(t, []string{": minor", ": cva6"}, drawn("sha3-reference"))
	assert.Equal(t, []string{"over sha3-optimized: minor", "over sha3-optimized: cva6", "over sha3-reference: minor", "over sha3-reference: cva6"},
		drawn("machine", "sha3-reference", "sha3-optimized"))
}

func TestCollectedNumbersAndAnAxisWithANewColumnsName(t *testing.T) {
	sweep := fixture{[]Axis{words("output", "short")}, 3, always(100, 100), nil}.sweep()
	sweep.Collected = []string{"score", "verdict"}
	for i, score := range []string{"-1.5", "2.25", "9"} {
		sweep.Points[i].Output, sweep.Points[i].Collected = "out.txt", []string{score, "=ok"}
	}
	w := writeReport(t, sweep)
	assert.Subset(t, w.table("points.csv")[0], map[string]string{"output": "short", "output_": "out.txt", "score": "-1.5", "verdict": "'=ok"})
	assert.Contains(t, summaryOf(t, sweep), "| 2 (-2–9) | =ok |")
}

func TestColumnHeadsDiffer(t *testing.T) {
	for name, sweep := range shapes() {
		for _, head := range regexp.MustCompile(`(?m)^\|(.*)\|\n\| --`).FindAllStringSubmatch(writeReport(t, sweep).Summary, -1) {
			heads := regexp.MustCompile(` +\| +`).Split(strings.TrimSpace(head[1]), -1)
			assert.Len(t, slices.Compact(slices.Sorted(slices.Values(heads))), len(heads), "%s: %s", name, head[1])
		}
	}
}
