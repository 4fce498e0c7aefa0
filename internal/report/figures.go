package report

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// What one figure can show and still be read.
const (
	mostSeries      = 8
	mostCurvePoints = 200
	mostOwnTicks    = 16
	mostBars        = 24 // of one series
	mostHeatCells   = 40 // along each side
)

// figures chooses the figures of the main result. The two axes that matter most get heat maps, and curves or bars.
func (a *Analysis) figures() []doc.Block {
	const leadingBudget, otherBudget, mostCurveAxes = 6, 2, 3
	var curves []doc.Block
	drawn, leading := 0, false
	for rank, i := range a.ranked {
		// Two values make a poor curve, unless they matter most.
		axis := a.Axes[i.axis]
		if !axis.numeric() || i.swing == 0 || len(axis.Values) == 2 && rank > 0 || drawn == mostCurveAxes {
			continue
		}
		budget := otherBudget
		if drawn == 0 && rank < 2 {
			budget, leading = leadingBudget, true
		}
		curves, drawn = append(curves, a.curveFigures(i.axis, budget)...), drawn+1
	}
	if leading {
		return append(curves, a.heatFigures()...)
	}
	return slices.Concat([]doc.Block{a.barFigure()}, a.heatFigures(), curves)
}

// facet is the part of the results that one figure shows: one gauge, in one region, with some axes held.
type facet struct {
	gauge
	rows   []*Row
	held   []int
	covers []float64 // the least and most of all the facets of this gauge, which share a scale
}

// facets spends a budget of figures first on regions, then on the values of the held axes, then on baselines.
func (a *Analysis) facets(held []int, budget int) []facet {
	var facets []facet
	regions := thin(a.regions, budget)
	for _, g := range a.gauges() {
		var more []facet
		var shown []*Row
		for _, region := range regions {
			groups := filter(groupBy(a.inRegion(region), held), func(rows []*Row) bool { return len(having(rows, g.of)) > 0 })
			if budget < 2*len(regions) && len(groups) > 0 {
				groups = [][]*Row{liveliest(groups, g.of)}
			}
			for _, rows := range a.sampleGroups(groups, budget/len(regions)) {
				more, shown = append(more, facet{gauge: g, rows: rows, held: held}), append(shown, rows...)
			}
		}
		if len(facets)+len(more) > budget {
			break
		}
		s := spreadOf(shown, g.of)
		for _, f := range more {
			f.covers = []float64{s.least, s.most}
			facets = append(facets, f)
		}
	}
	return facets
}

// liveliest returns the group in which a metric varies most.
func liveliest(groups [][]*Row, of metric) []*Row {
	return slices.MaxFunc(groups, byKey(func(rows []*Row) float64 {
		s := spreadOf(rows, of)
		return s.most / s.least
	}))
}

func (a *Analysis) facetName(kind string, f facet) string {
	baseline := ""
	if f.isRatio() && len(a.rivals) > 1 {
		baseline = a.Baselines[f.baseline]
	}
	return join("-", kind, baseline, a.heading(f.rows[0], f.held))
}

func (a *Analysis) heading(row *Row, held []int) string {
	return join(", ", a.regionName(row), a.label(row, held))
}

// placePhrase goes on a caption, as in ", at machine=minor, in region sign".
func (a *Analysis) placePhrase(row *Row, axes []int) string {
	return around(", at ", a.where(row, axes), "") + around(", in region ", a.regionName(row), "")
}

func (g gauge) kind() string { return strings.Fields(g.label)[0] }

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
