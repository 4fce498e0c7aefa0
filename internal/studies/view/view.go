// Package view slices the rows of a sweep, and lays them out as tables and charts, for the studies.
package view

import (
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// View is some of a sweep's rows. A user may pin any axis or add one, and any point may fail, so a study names only
// the axes that it lays out, lets the rest label its rows, and gets NaN for what was not measured.
type View struct {
	sweep  *report.Analysis
	rows   []report.Row
	free   []string       // the axes that vary, and that the View is not yet narrowed on
	split  []string       // the axes that it was split by
	values []report.Value // and its value on each
}

// Of returns all of a sweep's rows.
func Of(sweep *report.Analysis) View {
	v := View{sweep: sweep, rows: sweep.Rows}
	for _, axis := range sweep.Axes {
		if len(axis.Values) > 1 {
			v.free = append(v.free, axis.Key)
		}
	}
	return v
}

// Value returns an axis's value in the view's first row.
func (v View) Value(key string) report.Value {
	if len(v.rows) == 0 {
		return report.Value{}
	}
	value, _ := v.sweep.Value(v.rows[0], key)
	return value
}

// Name returns the values that the view was split by.
func (v View) Name() string {
	return strings.Join(v.names(func(_ string, value report.Value) string { return value.Text }), ", ")
}

// Title is Name for a figure.
func (v View) Title() string { return strings.Join(v.names(v.sweep.Describe), ", ") }

func (v View) labels() []string {
	return v.names(func(key string, value report.Value) string { return v.sweep.ValueLabel(key, value.Text) })
}

func (v View) names(name func(string, report.Value) string) (names []string) {
	for i, key := range v.split {
		names = append(names, name(key, v.values[i]))
	}
	return names
}

// Others returns the free axes but for some.
func (v View) Others(keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(v.free), func(key string) bool { return slices.Contains(keys, key) })
}

func (v View) filter(keep func(report.Row) bool) View {
	v.rows = slices.DeleteFunc(slices.Clone(v.rows), func(row report.Row) bool { return !keep(row) })
	return v
}

// InRegion keeps the rows of one region.
func (v View) InRegion(name string) View {
	return v.filter(func(row report.Row) bool { return row.Region == name })
}

// Where keeps the rows in which an axis has one value.
func (v View) Where(key, text string) View {
	v.free = v.Others(key)
	return v.filter(func(row report.Row) bool {
		value, _ := v.sweep.Value(row, key)
		return value.Text == text
	})
}

// Prefer is Where, but with the axis's first value if no row has that one.
func (v View) Prefer(key, text string) View {
	if narrowed := v.Where(key, text); len(narrowed.rows) > 0 {
		return narrowed
	}
	return v.First(key)
}

// First narrows the view to the first value of each axis given.
func (v View) First(keys ...string) View {
	for _, key := range keys {
		v = v.Where(key, v.Value(key).Text)
	}
	return v
}

// Split returns a view for each combination of some axes' values, in the sweep's order.
func (v View) Split(keys ...string) []View {
	var parts []View
	index := map[string]int{}
	for _, row := range v.rows {
		part := View{sweep: v.sweep, free: v.Others(keys...), split: keys}
		for _, key := range keys {
			value, _ := v.sweep.Value(row, key)
			part.values = append(part.values, value)
		}
		if _, seen := index[part.Name()]; !seen {
			index[part.Name()] = len(parts)
			parts = append(parts, part)
		}
		found := &parts[index[part.Name()]]
		found.rows = append(found.rows, row)
	}
	return parts
}

// Against returns the comparison of a view's first row with a baseline. It has no seeds if there is none.
func (v View) Against(baseline string) report.Comparison {
	if b := slices.Index(v.sweep.Baselines, baseline); b >= 0 && len(v.rows) > 0 {
		return v.rows[0].Comparisons[b]
	}
	return report.Comparison{}
}

// Workload returns the means of the view's first row.
func (v View) Workload() report.Means {
	if len(v.rows) == 0 {
		return report.Means{}
	}
	return v.rows[0].Workload
}

// Speedup returns the first row's speed-up over a baseline.
func (v View) Speedup(baseline string) float64 { return measured(v.Against(baseline).Speedup) }

// Cycles returns the first row's median cycles.
func (v View) Cycles() float64 { return measured(v.Workload().Cycles) }

// BaselineCycles is Cycles for a baseline.
func (v View) BaselineCycles(baseline string) float64 {
	return measured(v.Against(baseline).Baseline.Cycles)
}

// Counter returns the mean of one of the workload's counters.
func (v View) Counter(name string) (float64, error) {
	runs, err := v.sweep.Runs(v.Workload())
	sum := 0.0
	for _, run := range runs {
		sum += float64(run.Counters[name])
	}
	return sum / float64(len(runs)), err
}

func measured(estimate report.Median) float64 {
	if estimate.Seeds == 0 {
		return math.NaN()
	}
	return estimate.Value
}

// NewTable starts a table whose rows begin with the values of some axes.
func NewTable(name, caption string, keys []string, columns ...string) doc.Table {
	return doc.Table{Name: name, Caption: caption, Header: append(slices.Clone(keys), columns...)}
}

// Row returns a table's row: the view's label, and then the cells.
func (v View) Row(cells ...doc.Cell) []doc.Cell {
	var row []doc.Cell
	for _, text := range v.labels() {
		row = append(row, doc.Text(text))
	}
	return append(row, cells...)
}

// Pivot tabulates the speed-up over a baseline, with a column for each value of one axis.
func (v View) Pivot(name, caption, key, baseline string) doc.Table {
	table, columns := NewTable(name, caption, v.Others(key)), v.Split(key)
	for _, column := range columns {
		table.Header = append(table.Header, column.labels()...)
	}
	for _, part := range v.Split(v.Others(key)...) {
		var cells []doc.Cell
		for _, column := range columns {
			cells = append(cells, doc.Times(part.Where(key, column.Name()).Speedup(baseline)))
		}
		table.Rows = append(table.Rows, part.Row(cells...))
	}
	return table
}

// Bars charts a measure, with a category for each value of one axis and a series for each setting of the others.
func (v View) Bars(key, label string, measure func(View) float64) doc.Bars {
	chart := doc.Bars{Value: doc.Scale{Label: label}}
	categories := v.Split(key)
	for _, category := range categories {
		chart.Categories = append(chart.Categories, category.Title())
	}
	for _, part := range v.Split(v.Others(key)...) {
		series := doc.BarSeries{Name: part.Title()}
		for _, category := range categories {
			series.Values = append(series.Values, measure(part.Where(key, category.Name())))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// Curves charts the speed-up over a baseline along one axis, with a curve for each setting of the others.
func (v View) Curves(key, label, baseline string) doc.Curves {
	chart := doc.Curves{X: doc.Scale{Label: label, Log: true}, Y: doc.Scale{Label: "speed-up over " + v.sweep.Label(baseline), Log: true}}
	for _, part := range v.Split(v.Others(key)...) {
		series := doc.Series{Name: part.Title()}
		for _, point := range part.Split(key) {
			if speedup := point.Speedup(baseline); !math.IsNaN(speedup) {
				series.Points = append(series.Points, doc.Point{X: point.Value(key).Number, Y: speedup, Low: speedup, High: speedup})
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

// SpeedupOver is Speedup as a measure for Bars.
func SpeedupOver(baseline string) func(View) float64 {
	return func(v View) float64 { return v.Speedup(baseline) }
}

// Multiples is Curves, with a panel for each value of a second axis.
func (v View) Multiples(key, panelKey, label, baseline string, levels ...doc.Tick) doc.Multiples {
	var chart doc.Multiples
	for _, part := range v.Split(panelKey) {
		curves := part.Curves(key, label, baseline)
		chart.X, chart.Y = curves.X, curves.Y
		chart.Panels = append(chart.Panels, doc.Panel{Heading: part.Title(), Series: curves.Series, Levels: levels})
	}
	return chart
}
