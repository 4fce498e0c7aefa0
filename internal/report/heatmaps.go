package report

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (a *Analysis) heatFigures() []doc.Block {
	if len(a.ranked) < 2 {
		return nil
	}
	x, y, budget := a.ranked[0].axis, a.ranked[1].axis, 4
	if !a.Axes[x].numeric() && a.Axes[y].numeric() {
		x, y = y, x // words read better beside a row than under a column
	}
	if len(a.Axes[x].Values) == 2 || len(a.Axes[y].Values) == 2 {
		budget = 1 // so thin a map adds little to the curves
	}
	var figures []doc.Block
	for _, f := range a.facets(a.variedBut(x, y), budget) {
		figures = append(figures, a.heatFigure(f, x, y))
	}
	return figures
}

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
