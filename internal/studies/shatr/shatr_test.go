package shatr

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// analysisOf makes a sweep with one axis and a row for each speed-up over one baseline. Zero is a point that failed.
func analysisOf(key, baseline string, speedups ...float64) *report.Analysis {
	a := &report.Analysis{Sweep: &report.Sweep{Axes: []report.Axis{{Key: key}}, Baselines: []string{baseline}}}
	for i, speedup := range speedups {
		a.Axes[0].Values = append(a.Axes[0].Values, report.Value{Text: strings.Repeat("x", i+1)})
		estimate := report.Median{Value: speedup, Seeds: min(1, int(speedup))}
		a.Rows = append(a.Rows, report.Row{Setting: &report.Setting{Values: []int{i}}, Comparisons: []report.Comparison{{Speedup: estimate}}})
	}
	return a
}

func TestThePapersAveragesLeaveOutFailedPoints(t *testing.T) {
	sections, err := paper(analysisOf(bytesKey, "parent", 2, 0, 32, 8))
	require.NoError(t, err)
	table, isTable := sections[0].Blocks[1].(doc.Table)
	require.True(t, isTable)
	require.Len(t, table.Rows, 1)
	for column, want := range []float64{14, 8, 32} {
		assert.InDelta(t, want, table.Rows[0][column].Value, 1e-9, table.Header[column])
	}
}

func TestBreakEvenShare(t *testing.T) {
	// A quarter of the time runs 4 times as fast and the rest 1.25 times as long: 1/16 + 15/16.
	assert.InDelta(t, 0.25, breakEvenShare(4, 1.25), 1e-9)
	assert.Zero(t, breakEvenShare(4, 1))
}

// Each experiment, cut down to a few points by the flags that a user would give, must still have its sections.
func TestStudiesFollowPinnedAndChangedAxes(t *testing.T) {
	one := 1
	for name, c := range map[string]struct {
		set, axes string
		row       string // a pattern for one row of the study's own tables
	}{
		"shatr-paper": {
			"machine=minor vars.base=optimized vars.moved_each=round vars.bytes=64 vars.algorithm=sha3-256", "l1d.ways=2,4",
			`\| 2 (\| [\d.]+× ){3}\| 8.02× \|`},
		"shatr-transfer": {
			"machine=cva6 vars.bytes=0 units.keccak.transfer.latency=1 units.keccak.round.latency=1", "",
			`\| round-block (\| [\d.]+× ){2}\| [\d,.]+% \|`},
		"shatr-placement": {
			"machine=minor placement=blocking instruction=round units.keccak.round.latency=1", "",
			`\| 800MHz \| [\d.]+× \| 2\d\.\d% \|`},
		"shatr-context-switch": {
			"machine=minor vars.partner=checksum os.slice=1000", "",
			`\| lazy \| \d+ \| 0 \| 0 \| 0.0% \|`},
		"shatr-algorithms": {
			"machine=minor algorithm=KMAC128 vars.bytes=64", "",
			`\| KMAC128 \| sha3-zbb \| [\d,]+ (\| [\d.]+% ){4}\| 0.0% \|`},
		"mlkem-shatr": {
			"machine=minor units.keccak.round.latency=1", "",
			`\| keygen (\| [\d,]+ ){2}\| -?[0-4]\.\d% \|`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := experiment.Flags{Set: strings.Fields(c.set), Axes: strings.Fields(c.axes), Seeds: &one}
			planned, err := sweep.New(t.Context(), name, flags, sweep.Options{Folder: t.TempDir()})
			require.NoError(t, err)
			_, err = planned.Run(t.Context(), sweep.Whole)
			require.NoError(t, err)
			outcome, err := planned.Report()
			require.NoError(t, err)
			assert.Zero(t, outcome.Failed)
			assert.Regexp(t, c.row, regexp.MustCompile(" +").ReplaceAllString(outcome.Summary, " "))
		})
	}
}
