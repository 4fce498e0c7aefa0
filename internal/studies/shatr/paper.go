package shatr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

// paper sets each reading of the paper's "average of up to" beside its two figures.
func paper(sweep *report.Analysis) ([]doc.Section, error) {
	const baseKey, algorithmKey, parent = "vars.base", "vars.algorithm", "parent"
	published := map[string]float64{"optimized": publishedOptimized, "reference": publishedReference}

	all := view.Of(sweep)
	keys := all.Others(algorithmKey, bytesKey)
	table := view.NewTable("paper-averages", "Speed-up over the parent program, across the digest sizes and message lengths.",
		keys, "mean", "geometric mean", "maximum", "published", "geometric mean over "+zbb)
	chart := doc.Bars{
		Value:  doc.Scale{Label: "speed-up over the parent program"},
		Series: []doc.BarSeries{{Name: "geometric mean"}, {Name: "maximum"}},
		Levels: []doc.Tick{optimizedLevel, referenceLevel},
	}
	for _, part := range all.Split(keys...) {
		cells := part.Split(algorithmKey, bytesKey)
		own := averagesOver(cells, parent)
		claim := doc.Text(doc.Absent)
		if figure, found := published[part.Value(baseKey).Text]; found {
			claim = doc.Fixed(figure, 2).Suffixed("×")
		}
		table.Rows = append(table.Rows, part.Row(doc.Times(own.mean), doc.Times(own.geometric), doc.Times(own.maximum),
			claim, doc.Times(averagesOver(cells, zbb).geometric)))
		chart.Categories = append(chart.Categories, part.Title())
		chart.Series[0].Values = append(chart.Series[0].Values, own.geometric)
		chart.Series[1].Values = append(chart.Series[1].Values, own.maximum)
	}
	return []doc.Section{{Title: "Beside the paper's figures", Blocks: []doc.Block{
		doc.Paragraph(`The paper reports "average improvements of up to" 8.02× and 46.31×. By its review, two cells of its own ` +
			"table give 8.62× and 64.79×, so those are not maxima. Each average here is of the speed-ups, not of the times."),
		table,
		doc.Figure{Name: "paper-averages", Caption: "Replacing only the round loop, by machine, code base and how often the state moves.", Chart: chart},
	}}}, nil
}

type averages struct{ mean, geometric, maximum float64 }

// averagesOver leaves out the cells that failed.
func averagesOver(cells []view.View, baseline string) averages {
	var speedups []float64
	for _, cell := range cells {
		speedups = append(speedups, cell.Speedup(baseline))
	}
	if speedups = slices.DeleteFunc(speedups, math.IsNaN); len(speedups) == 0 {
		return averages{math.NaN(), math.NaN(), math.NaN()}
	}
	return averages{stat.Mean(speedups, nil), stat.GeometricMean(speedups, nil), slices.Max(speedups)}
}
