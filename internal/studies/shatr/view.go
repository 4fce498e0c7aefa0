package shatr

import (
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// A view is some of a sweep's rows. A user may pin any axis or add one, and any point may fail, so a study names only
// the axes that it lays out, lets the rest label its rows, and gets NaN for what was not measured.
type view struct {
	sweep *report.Analysis
	rows  []report.Row
	free  []string // the axes that vary, and that the view is not yet narrowed on
	label []string // the values that it was split by
}

func viewOf(sweep *report.Analysis) view {
	v := view{sweep: sweep, rows: sweep.Rows}
	for _, axis := range sweep.Axes {
		if len(axis.Values) > 1 {
			v.free = append(v.free, axis.Key)
		}
	}
	return v
}

// value returns an axis's value in the view's first row.
func (v view) value(key string) report.Value {
	if len(v.rows) == 0 {
		return report.Value{}
	}
	value, _ := v.sweep.Value(v.rows[0], key)
	return value
}

func (v view) name() string { return strings.Join(v.label, ", ") }

// others returns the free axes but for some.
func (v view) others(keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(v.free), func(key string) bool { return slices.Contains(keys, key) })
}

func (v view) filter(keep func(report.Row) bool) view {
	v.rows = slices.DeleteFunc(slices.Clone(v.rows), func(row report.Row) bool { return !keep(row) })
	return v
}

// where keeps the rows in which an axis has one value.
func (v view) where(key, text string) view {
	v.free = v.others(key)
	return v.filter(func(row report.Row) bool {
		value, _ := v.sweep.Value(row, key)
		return value.Text == text
	})
}

// prefer is where, but with the axis's first value if no row has that one.
func (v view) prefer(key, text string) view {
	if narrowed := v.where(key, text); len(narrowed.rows) > 0 {
		return narrowed
	}
	return v.first(key)
}

// first narrows the view to the first value of each axis given.
func (v view) first(keys ...string) view {
	for _, key := range keys {
		v = v.where(key, v.value(key).Text)
	}
	return v
}

// split returns a view for each combination of some axes' values, in the sweep's order.
func (v view) split(keys ...string) []view {
	var parts []view
	index := map[string]int{}
	for _, row := range v.rows {
		part := view{sweep: v.sweep, free: v.others(keys...)}
		for _, key := range keys {
			value, _ := v.sweep.Value(row, key)
			part.label = append(part.label, value.Text)
		}
		if _, seen := index[part.name()]; !seen {
			index[part.name()] = len(parts)
			parts = append(parts, part)
		}
		found := &parts[index[part.name()]]
		found.rows = append(found.rows, row)
	}
	return parts
}

// against returns the comparison of a view's first row with a baseline. It has no seeds if there is none.
func (v view) against(baseline string) report.Comparison {
	if b := slices.Index(v.sweep.Baselines, baseline); b >= 0 && len(v.rows) > 0 {
		return v.rows[0].Comparisons[b]
	}
	return report.Comparison{}
}

func (v view) workload() report.Means {
	if len(v.rows) == 0 {
		return report.Means{}
	}
	return v.rows[0].Workload
}

func (v view) speedup(baseline string) float64 { return measured(v.against(baseline).Speedup) }
func (v view) cycles() float64                 { return measured(v.workload().Cycles) }

func measured(estimate results.Estimate) float64 {
	if estimate.Seeds == 0 {
		return math.NaN()
	}
	return estimate.Value
}

// newTable starts a table whose rows begin with the values of some axes.
func newTable(name, caption string, keys []string, columns ...string) doc.Table {
	return doc.Table{Name: name, Caption: caption, Header: append(slices.Clone(keys), columns...)}
}

// row returns a table's row: the view's label, and then the cells.
func (v view) row(cells ...doc.Cell) []doc.Cell {
	var row []doc.Cell
	for _, text := range v.label {
		row = append(row, doc.Text(text))
	}
	return append(row, cells...)
}

// pivot tabulates the speed-up over a baseline, with a column for each value of one axis.
func (v view) pivot(name, caption, key, baseline string) doc.Table {
	table, columns := newTable(name, caption, v.others(key)), v.split(key)
	for _, column := range columns {
		table.Header = append(table.Header, column.name())
	}
	for _, part := range v.split(v.others(key)...) {
		var cells []doc.Cell
		for _, column := range columns {
			cells = append(cells, doc.Times(part.where(key, column.name()).speedup(baseline)))
		}
		table.Rows = append(table.Rows, part.row(cells...))
	}
	return table
}

// bars charts a measure, with a category for each value of one axis and a series for each setting of the others.
func (v view) bars(key, label string, measure func(view) float64) doc.Bars {
	chart := doc.Bars{Value: doc.Scale{Label: label}}
	for _, category := range v.split(key) {
		chart.Categories = append(chart.Categories, category.name())
	}
	for _, part := range v.split(v.others(key)...) {
		series := doc.BarSeries{Name: part.name()}
		for _, category := range chart.Categories {
			series.Values = append(series.Values, measure(part.where(key, category)))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// curves charts the speed-up over a baseline along one axis, with a curve for each setting of the others.
func (v view) curves(key, label, baseline string) doc.Curves {
	chart := doc.Curves{X: doc.Scale{Label: label, Log: true}, Y: doc.Scale{Label: "speed-up over " + baseline, Log: true}}
	for _, part := range v.split(v.others(key)...) {
		series := doc.Series{Name: part.name()}
		for _, point := range part.split(key) {
			if speedup := point.speedup(baseline); !math.IsNaN(speedup) {
				series.Points = append(series.Points, doc.Point{X: point.value(key).Number, Y: speedup, Low: speedup, High: speedup})
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func speedupOver(baseline string) func(view) float64 {
	return func(v view) float64 { return v.speedup(baseline) }
}
