package accuracy

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/sim/traffic"
)

var update = flag.Bool("update", false, "rewrite results/accuracy.csv and the table in docs/accuracy.md")

// bounds limit the mean and the worst of some relative errors.
type bounds struct{ mean, worst float64 }

var rtlBounds, gem5Bounds = bounds{0.02, 0.05}, bounds{0.03, 0.08}

// table is test/testdata/reference/NAME.csv.
type table struct {
	name, preset, title string
	bounds              bounds
	// latencies marks one program under pairs of latencies. Other tables have many programs under a few settings.
	latencies bool
}

var tables = []table{
	{name: "cva6", preset: "cva6", title: "CVA6 RTL", bounds: rtlBounds},
	{name: "cva6_heldout", preset: "cva6", title: "CVA6 RTL, more kernels", bounds: rtlBounds},
	{name: "cva6_extensions", preset: "cva6", title: "CVA6 RTL, extensions", bounds: rtlBounds},
	{name: "ibex", preset: "ibex", title: "Ibex RTL, small"}, // to the cycle
	{name: "ibex_maxperf", preset: "ibex-maxperf", title: "Ibex RTL, maxperf"},

	{name: "minor", preset: "minor", title: "gem5 Minor", bounds: gem5Bounds},
	{name: "minor_heldout", preset: "minor", title: "gem5 Minor, more kernels", bounds: gem5Bounds},
	{name: "shatr", preset: "minor", title: "gem5 Minor with the Keccak unit", bounds: gem5Bounds, latencies: true},
}

// series is a set of errors that has one pair of bounds.
type series struct {
	name       string
	bounds     bounds
	deviations []float64
}

var compared sync.Map // a table's name -> []row

func (tb table) rows(t *testing.T) []row {
	t.Helper()
	if rows, ok := compared.Load(tb.name); ok {
		return rows.([]row)
	}
	rows, err := compare(t.Context(), testenv.Path(t, "test/testdata/reference"), tb.name+".csv", tb.preset)
	require.NoError(t, err)
	require.NotEmpty(t, rows)
	compared.Store(tb.name, rows)
	return rows
}

func (r row) setting() string {
	if len(r.settings) == 0 {
		return "defaults"
	}
	return "`" + strings.Join(r.settings, "` `") + "`"
}

func (tb table) series(rows []row) []series {
	var all []series
	for _, r := range rows {
		name := tb.title + ", " + r.setting()
		if tb.latencies {
			name = tb.title + ", all latencies"
		}
		i := slices.IndexFunc(all, func(s series) bool { return s.name == name })
		if i < 0 {
			i, all = len(all), append(all, series{name: name, bounds: tb.bounds})
		}
		all[i].deviations = append(all[i].deviations, r.deviation())
	}
	return all
}

func dramSeries(t *testing.T) []series {
	t.Helper()
	file, err := os.Open(filepath.Join(testenv.Path(t, "test/testdata/reference"), "ddr3.csv"))
	require.NoError(t, err)
	defer file.Close()
	machine, err := configs.LoadMachine("minor")
	require.NoError(t, err)
	rows, err := traffic.Compare(file, machine.Memory, 0)
	require.NoError(t, err)
	bandwidth := series{name: "gem5 DDR3, bandwidth", bounds: bounds{0.02, 0.05}}
	latency := series{name: "gem5 DDR3, read latency where not saturated", bounds: bounds{0.05, 0.10}}
	for _, r := range rows {
		bandwidth.deviations = append(bandwidth.deviations, r.BandwidthError())
		if e, reads := r.LatencyError(); reads && !r.Saturated {
			latency.deviations = append(latency.deviations, e)
		}
	}
	return []series{bandwidth, latency}
}

func TestProgramsPrintTheReferenceResults(t *testing.T) {
	var all []row
	for _, tb := range tables {
		all = append(all, tb.rows(t)...)
	}
	for _, r := range all {
		assert.Equal(t, r.reference.result, r.ours.result, "%s %v", r.program, r.settings)
		assert.Equal(t, r.reference.instructions, r.ours.instructions, "%s %v", r.program, r.settings)
		var charged event.Cycles
		for _, cycles := range r.record.CPIStack {
			charged += cycles
		}
		assert.Equal(t, r.record.Cycles, charged, "the CPI stack of %s %v", r.program, r.settings)
	}
}

func TestCyclesAreWithinTheBoundsAndDocumented(t *testing.T) {
	var all []series
	cycles := "table,program,settings,cycles,reference_cycles\n"
	for _, tb := range tables {
		all = append(all, tb.series(tb.rows(t))...)
		for _, r := range tb.rows(t) {
			cycles += fmt.Sprintf("%s,%s,%s,%d,%d\n", tb.name, r.program, strings.Join(r.settings, " "), r.ours.cycles, r.reference.cycles)
		}
	}
	all = append(all, dramSeries(t)...)

	summary := "| Reference | Points | Mean error | Worst error | Bounds |\n|---|--:|--:|--:|--:|\n"
	for _, s := range all {
		mean, worst := spread(s.deviations)
		assert.LessOrEqual(t, mean, s.bounds.mean, "mean error against %s", s.name)
		assert.LessOrEqual(t, worst, s.bounds.worst, "worst error against %s", s.name)
		summary += fmt.Sprintf("| %s | %d | %.2f%% | %.2f%% | %.0f%%, %.0f%% |\n",
			s.name, len(s.deviations), 100*mean, 100*worst, 100*s.bounds.mean, 100*s.bounds.worst)
	}
	keepCurrent(t, "results/accuracy.csv", func(string) string { return cycles })
	keepCurrent(t, "docs/accuracy.md", func(page string) string {
		before, rest, _ := strings.Cut(page, "<!-- summary -->\n")
		_, after, _ := strings.Cut(rest, "<!-- end -->")
		return before + "<!-- summary -->\n" + summary + "<!-- end -->" + after
	})
}

// keepCurrent fails unless a file is as rewrite would leave it. With -update it rewrites the file.
func keepCurrent(t *testing.T, name string, rewrite func(old string) string) {
	t.Helper()
	path := testenv.Path(t, name)
	old, err := os.ReadFile(path)
	require.NoError(t, err)
	if text := rewrite(string(old)); *update {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	} else {
		assert.Equal(t, text, string(old), "%s is stale: run go test ./internal/dev/accuracy -update", name)
	}
}
