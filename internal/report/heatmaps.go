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
	gauges, _ := a.drawnGauges()
	held, caches := a.variedBut(x, y), a.drawnCaches()
	groups := filter(groupBy(a.all(), held), func(rows []*Row) bool { return len(having(rows, gauges[0].of)) > 0 })
	if budget == 1 {
		groups = [][]*Row{liveliest(groups, gauges[0].of)}
	}
	groups = a.sampleGroups(groups, max(1, budget/len(caches)))
	var covers []float64 // all the maps share a scale
	for _, state := range caches {
		s := spreadOf(slices.Concat(groups...), gauges[0].with(state).of)
		covers = append(covers, s.least, s.most)
	}
	var figures []doc.Block
	for _, rows := range groups {
		for _, state := range caches {
			chart := a.heatMap(rows, gauges[0].with(state), x, y)
			chart.Covers = covers
			figure := doc.Figure{
				Name:    join("-", "heat", a.unlabelled().heading(rows[0], held)),
				Heading: a.heading(rows[0], held),
				Caption: capital(chart.ValueLabel) + " by " + list(a.keys([]int{x, y})) + a.placePhrase(rows[0], held) + ".",
				Chart:   chart, Caches: state,
			}
			if state == doc.Warm {
				figure.Name += "-warm"
			}
			figures = append(figures, figure)
		}
	}
	return figures
}

func (a *Analysis) heatMap(shown []*Row, g gauge, x, y int) doc.HeatMap {
	chart := doc.HeatMap{XLabel: a.title(a.Axes[x]), YLabel: a.title(a.Axes[y]), ValueLabel: g.label, Ratio: g.isRatio()}
	var columns, rows map[int]int
	columns, chart.Columns = a.heatSide(a.Axes[x])
	rows, chart.Rows = a.heatSide(a.Axes[y])
	for range rows {
		chart.Values = append(chart.Values, slices.Repeat([]float64{math.NaN()}, len(columns)))
	}
	for _, row := range having(shown, g.of) {
		c, inColumns := columns[row.Setting.Values[x]]
		if r, inRows := rows[row.Setting.Values[y]]; inColumns && inRows {
			chart.Values[r][c] = g.of(row).Value
		}
	}
	return chart
}

// heatSide chooses the values along one side of a heat map, and returns the place of each by its index.
func (s *Sweep) heatSide(a Axis) (places map[int]int, labels []string) {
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
			label = join(", ", label, s.ValueLabel(column.Key, column.Values[i].Text))
		}
		places[i], labels = place, append(labels, label)
	}
	return places, labels
}
