package report

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// curveFigures draws all baselines and settings together if they fit, and otherwise a figure for each facet.
func (a *Analysis) curveFigures(axis, budget int) []doc.Block {
	var figures []doc.Block
	others, gauges := a.variedBut(axis), a.gauges()
	along := a.shortKey(a.Axes[axis].Key)
	if len(a.lines(a.inRegion(a.regions[0]), axis))*len(gauges) <= mostSeries {
		for _, region := range thin(a.regions, budget) {
			if rows := a.inRegion(region); len(having(rows, cyclesOf)) > 0 {
				figure := a.curveFigure(rows, gauges, axis, nil)
				figure.Name = join("-", gauges[0].kind(), along, a.regionName(rows[0]))
				figures = append(figures, figure)
			}
		}
		return figures
	}
	var held []int
	if len(others) > 0 {
		series := a.ranked[slices.IndexFunc(a.ranked, func(i influence) bool { return i.axis != axis })].axis
		held = a.variedBut(axis, series)
	}
	for _, f := range a.facets(held, budget) {
		figure := a.curveFigure(f.rows, []gauge{f.gauge}, axis, held)
		figure.Name = a.facetName(f.kind()+"-"+along, f)
		figures = append(figures, figure)
	}
	return figures
}

func (a *Analysis) curveFigure(rows []*Row, gauges []gauge, axis int, held []int) doc.Figure {
	chart := doc.Curves{X: a.scale(axis), Y: doc.Scale{Label: gauges[0].label}}
	if len(gauges) > 1 {
		chart.Y.Label = "speed-up"
	}
	least, most, intervals := math.Inf(1), 0.0, ""
	for rank, g := range gauges {
		for l, line := range thin(a.lines(rows, axis), mostSeries) {
			series := doc.Series{Name: a.label(line[0], a.variedBut(append(held, axis)...))}
			if len(gauges) > 1 {
				series.Name, series.Colour, series.Stroke = join(", ", "over "+a.Baselines[g.baseline], series.Name), rank+1, l+1
			}
			for _, row := range thin(line, mostCurvePoints) {
				e := g.of(row)
				if e.Seeds == 0 {
					series.Points = append(series.Points, doc.Point{Y: math.NaN()})
					continue
				}
				series.Points = append(series.Points, a.point(row, axis, g.of))
				least, most = min(least, e.Value), max(most, e.Value)
				if e.Spread > 0 {
					intervals = " Whiskers are 95% intervals; a marker may hide one."
				}
			}
			chart.Series = append(chart.Series, series)
		}
	}
	chart.Y.Log, chart.Levels = most > 8*least && (gauges[0].isRatio() || chart.X.Log), a.levels(rows, gauges)
	return doc.Figure{Chart: chart, Caption: capital(chart.Y.Label) + " as " + a.Axes[axis].Key + " varies" + a.placePhrase(rows[0], held) + "." + intervals}
}

func (s *Sweep) point(row *Row, axis int, of metric) doc.Point {
	e := of(row)
	return doc.Point{X: s.at(row, axis).Number, Y: e.Value, Low: e.Low, High: e.High}
}

// scale ticks an axis at its own values, and is logarithmic if that spaces them more evenly.
func (a *Analysis) scale(axis int) doc.Scale {
	scale := doc.Scale{Label: a.Axes[axis].title()}
	for _, value := range a.Axes[axis].Values {
		scale.Ticks = append(scale.Ticks, doc.Tick{At: value.Number, Label: value.Text})
	}
	slices.SortFunc(scale.Ticks, byKey(func(t doc.Tick) float64 { return t.At }))
	positive := filter(scale.Ticks, func(t doc.Tick) bool { return t.At > 0 })
	if n := len(positive); n > 2 && scale.Ticks[0].At >= 0 {
		low, high := positive[0].At, positive[n-1].At
		middle := (positive[(n-1)/2].At + positive[n/2].At) / 2
		scale.Log = high >= 4*low && math.Abs(math.Log(middle/low)/math.Log(high/low)-0.5) < math.Abs((middle-low)/(high-low)-0.5)
	}
	if unit := a.Axes[axis].Unit; len(scale.Ticks) > mostOwnTicks && (unit == "" || unit == "cycles") {
		scale.Ticks = nil // round numbers read better than every seventh value
	}
	return scale
}

// levels returns the lines worth drawing across speed-ups: break-even if it is near, published figures, and a steady Amdahl limit.
func (a *Analysis) levels(rows []*Row, gauges []gauge) []doc.Tick {
	var levels []doc.Tick
	add := func(at float64, label string) {
		if level := (doc.Tick{At: at, Label: label}); !slices.Contains(levels, level) {
			levels = append(levels, level)
		}
	}
	for _, g := range filter(gauges, gauge.isRatio) {
		if s := spreadOf(rows, g.of); s.count > 0 && s.least < 2 {
			add(1, "break-even")
		}
		if limit := spreadOf(rows, amdahlLimit(g.baseline)); limit.count > 0 && limit.most < 1.02*limit.least {
			add(limit.most, "Amdahl limit: "+doc.Times(limit.most).Text)
		}
		for _, p := range a.Published {
			if slices.ContainsFunc(rows, func(row *Row) bool { return a.covers(p, row, g.baseline) }) {
				over := ""
				if len(gauges) > 1 {
					over = around(" over ", p.Baseline, "")
				}
				add(p.Speedup, "published: "+p.cell().Text+over)
			}
		}
	}
	return thin(levels, mostFindings)
}
