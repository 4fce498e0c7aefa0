package report

import (
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// What one figure can show and still be read.
const (
	mostSeries      = 8
	mostCurvePoints = 200
	mostOwnTicks    = 16
	mostBars        = 24
	mostHeatCells   = 40 // along each side
)

// figures chooses the figures of the main result: curves along the numeric axes that matter most, or bars if there
// is none, and heat maps of the two axes that matter most.
func (a *Analysis) figures() []doc.Block {
	const mainBudget, otherBudget, heatBudget, mostCurveAxes = 6, 2, 4, 3
	var numeric, others []int
	for _, i := range a.ranked {
		// Two values make a poor curve, unless they matter most.
		if axis := a.Axes[i.axis]; axis.numeric() && i.swing > 0 && (len(axis.Values) > 2 || i == a.ranked[0]) {
			numeric = append(numeric, i.axis)
		} else {
			others = append(others, i.axis)
		}
	}
	var figures []doc.Block
	for rank, axis := range numeric[:min(len(numeric), mostCurveAxes)] {
		if rank == 0 {
			figures = append(figures, a.curveFigures(axis, mainBudget)...)
		} else {
			figures = append(figures, a.curveFigures(axis, otherBudget)...)
		}
	}
	if len(numeric) == 0 {
		figures = append(figures, a.barFigure())
	}
	if axes := slices.Concat(numeric, others); len(axes) > 1 {
		budget := heatBudget
		if len(a.Axes[axes[1]].Values) == 2 {
			budget = 1 // two rows add little to the curves
		}
		for _, f := range a.facets(a.variedBut(axes[0], axes[1]), budget) {
			figures = append(figures, a.heatFigure(f, axes[0], axes[1]))
		}
	}
	return figures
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

func (a *Analysis) heatFigure(f facet, x, y int) doc.Figure {
	chart := doc.HeatMap{XLabel: a.Axes[x].title(), YLabel: a.Axes[y].title(), ValueLabel: f.label, Ratio: f.isRatio(), Covers: f.covers}
	var columns, rows map[int]int
	columns, chart.Columns = a.Axes[x].heatSide()
	rows, chart.Rows = a.Axes[y].heatSide()
	for range rows {
		chart.Values = append(chart.Values, slices.Repeat([]float64{math.NaN()}, len(columns)))
	}
	for _, row := range having(f.rows, f.of) {
		c, inColumns := columns[row.Setting.Values[x]]
		if r, inRows := rows[row.Setting.Values[y]]; inColumns && inRows {
			chart.Values[r][c] = f.of(row).Value
		}
	}
	return doc.Figure{
		Name:    a.facetName("heat", f),
		Heading: a.heading(f.rows[0], f.held),
		Caption: capital(f.label) + " by " + list(a.keys([]int{x, y})) + a.placePhrase(f.rows[0], f.held) + ".",
		Chart:   chart,
	}
}

// heatSide chooses the values along one side of a heat map, and returns the place of each by its index.
func (a Axis) heatSide() (places map[int]int, labels []string) {
	order := make([]int, len(a.Values))
	for i := range order {
		order[i] = i
	}
	if a.numeric() {
		slices.SortFunc(order, byKey(func(i int) float64 { return a.Values[i].Number }))
	}
	places, naming := map[int]int{}, a.naming()
	for place, i := range thin(order, mostHeatCells) {
		label := ""
		for _, column := range naming {
			label = join(", ", label, column.Values[i].Text)
		}
		places[i], labels = place, append(labels, label)
	}
	return places, labels
}
