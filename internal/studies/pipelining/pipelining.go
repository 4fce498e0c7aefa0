// Package pipelining analyses the experiment on the two-stage Keccak round of Sideris and Dasygenis.
// Importing it registers the study.
package pipelining

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/results"
)

func init() { sweep.RegisterStudy("keccak-pipelining", study) }

const (
	designKey    = "design"
	algorithmKey = "vars.algorithm"
	oneMessage   = "one-message"
)

var (
	algorithms = []string{"sha3-224", "sha3-256", "sha3-384", "sha3-512"}
	rateBits   = []float64{1152, 1088, 832, 576}

	// The paper's Table 8, for each design and then each algorithm: Gbit/s, and Mbit/s for each slice.
	table8 = map[string]struct{ throughput, efficiency [4]float64 }{
		"virtex5-pi":    {[4]float64{17.952, 16.955, 12.965, 8.976}, [4]float64{16.29, 15.39, 11.77, 8.15}},
		"virtex6-pi":    {[4]float64{18.816, 17.771, 13.589, 9.408}, [4]float64{16.42, 15.51, 11.86, 8.21}},
		"virtex7-pi":    {[4]float64{21.408, 20.219, 15.461, 10.704}, [4]float64{16.62, 15.70, 12.00, 8.31}},
		"virtex5-theta": {[4]float64{19.296, 18.224, 13.936, 9.648}, [4]float64{19.33, 18.26, 13.96, 9.67}},
		"virtex6-theta": {[4]float64{20.256, 19.131, 14.629, 10.128}, [4]float64{19.44, 18.36, 14.04, 9.72}},
		"virtex7-theta": {[4]float64{22.944, 21.669, 16.571, 11.472}, [4]float64{19.95, 18.84, 14.41, 9.98}},
	}
)

// rates are one program's Gbit/s, and the slices that it had.
type rates struct{ permuting, hashing, slices float64 }

func ratesOf(a *report.Analysis, means report.Means, rate float64) (rates, error) {
	r := rates{math.NaN(), math.NaN(), math.NaN()}
	runs, err := a.Runs(means)
	if err != nil || len(runs) == 0 {
		return r, err
	}
	gigabits := func(region results.Region, picoseconds float64) float64 {
		return 1000 * rate * float64(region.Counters["units.keccak.instructions.shatp"]) / picoseconds
	}
	for _, region := range runs[0].Regions {
		if region.Name == "permuting" {
			r.permuting = gigabits(region, float64(region.Counters["units.keccak.compute_ps"]))
		} else {
			r.hashing = gigabits(region, float64(region.Time))
		}
	}
	for _, inputs := range runs[0].Hardware {
		r.slices = inputs.Area
	}
	return r, nil
}

func study(a *report.Analysis) ([]doc.Section, error) {
	all := view.Of(a)
	keys := all.Others()
	paper := view.NewTable("keccak-table8", "Two messages in flight, counting permutation cycles only. Frequencies and slices are inputs.", keys,
		"Gbit/s", "published", "difference", "Mbit/s a slice", "published, a slice", "difference, a slice")
	program := view.NewTable("keccak-transfers", "Gbit/s of padded message.", keys,
		"two messages, permutations only", "two, with transfers", "one message, permutations only", "one, with transfers")
	bars := doc.Bars{Value: doc.Scale{Label: "Gbit/s"}, Series: []doc.BarSeries{
		{Name: "two messages"}, {Name: "two messages, with transfers"}, {Name: "one message"}, {Name: "one message, with transfers"},
	}}
	worst, charted := math.Inf(-1), all.Prefer(algorithmKey, "sha3-256").Value(algorithmKey).Text

	for _, setting := range all.Split(keys...) {
		algorithm := slices.Index(algorithms, setting.Value(algorithmKey).Text)
		if algorithm < 0 {
			continue // its points have failed, and the report says why
		}
		two, err := ratesOf(a, setting.Workload(), rateBits[algorithm])
		if err != nil {
			return nil, err
		}
		one, err := ratesOf(a, setting.Against(oneMessage).Baseline, rateBits[algorithm])
		if err != nil {
			return nil, err
		}

		compare := func(ours, published float64, decimals int) []doc.Cell {
			if published == 0 { // a design that the paper does not have
				published = math.NaN()
			}
			difference := ours/published - 1
			if math.Abs(difference) > worst {
				worst = math.Abs(difference)
			}
			return []doc.Cell{doc.Fixed(ours, decimals), doc.Fixed(published, decimals), doc.Fixed(100*difference, 2).Suffixed("%")}
		}
		published := table8[setting.Value(designKey).Text]
		paper.Rows = append(paper.Rows, setting.Row(append(compare(two.permuting, published.throughput[algorithm], 3),
			compare(1000*two.permuting/two.slices, published.efficiency[algorithm], 2)...)...))

		var cells []doc.Cell
		for i, rate := range []float64{two.permuting, two.hashing, one.permuting, one.hashing} {
			cells = append(cells, doc.Fixed(rate, 2))
			if algorithms[algorithm] == charted {
				bars.Series[i].Values = append(bars.Series[i].Values, rate)
			}
		}
		program.Rows = append(program.Rows, setting.Row(cells...))
		if algorithms[algorithm] == charted {
			bars.Categories = append(bars.Categories, setting.Name())
		}
	}

	circuits, err := circuitsSection()
	return []doc.Section{
		{Title: "Against the paper's Table 8", Blocks: []doc.Block{
			doc.Paragraph(fmt.Sprintf("The table assumes 24 cycles a block. A two-stage round takes 48 for a permutation, so it holds only with two "+
				"independent messages in flight. The largest difference from it is %s.", doc.Fixed(100*worst, 2).Suffixed("%"))),
			paper,
		}},
		{Title: "With one message, and with transfers", Blocks: []doc.Block{
			doc.Paragraph("Each lane enters through a 64-bit port, and a state cannot be permuted while it absorbs."),
			program,
			doc.Figure{Name: "keccak-throughput", Caption: "Throughput of " + charted + ".", Chart: bars},
		}},
		circuits,
	}, err
}
