package report

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// curveFigures draws all baselines and settings together if they fit, and otherwise a figure for each facet.
func (a *Analysis) curveFigures(axis, budget int) []doc.Block {
	var figures []doc.Block
	gauges := a.gauges()
	along := a.shortKey(a.Axes[axis].Key)
	if len(a.lines(a.inRegion(a.regions[0]), axis))*len(gauges) <= mostSeries {
		for _, region := range thin(a.regions, budget) {
			if rows := a.inRegion(region); len(having(rows, cyclesOf)) > 0 {
				figure := a.curveFigure(facet{rows: rows}, gauges, axis)
				figure.Name = join("-", gauges[0].kind(), along, a.regionName(rows[0]))
				figures = append(figures, figure)
			}
		}
		return figures
	}
	held := a.heldAxes(axis)
	for _, f := range a.facets(held, budget) {
		figure := a.curveFigure(f, []gauge{f.gauge}, axis)
		figure.Name = a.facetName(f.kind()+"-"+along, f)
		figures = append(figures, figure)
	}
	return figures
}

// heldAxes returns the axes that a curve along one axis holds still. The others that matter most give its series.
func (a *Analysis) heldAxes(along int) []int {
	shown, series := []int{along}, 1
	for _, i := range a.ranked {
		if n := len(a.Axes[i.axis].Values); i.axis != along && (series == 1 || series*n <= mostSeries) {
			shown, series = append(shown, i.axis), series*n
		}
	}
	return a.variedBut(shown...)
}

func (a *Analysis) curveFigure(f facet, gauges []gauge, axis int) doc.Figure {
	rows, held := f.rows, f.held
	chart := doc.Curves{X: a.scale(axis), Y: doc.Scale{Label: gauges[0].label, Covers: f.covers}}
	if len(gauges) > 1 {
		chart.Y.Label = "speed-up"
	}
	// Of two axes that give the series, the one with more values takes the colours and the other the strokes.
	notFree := slices.Concat(held, []int{axis})
	free := a.variedBut(notFree...)
	slices.SortStableFunc(free, byKey(func(axis int) float64 { return -float64(len(a.Axes[axis].Values)) }))
	least, most, intervals := math.Inf(1), 0.0, ""
	lines := a.lines(rows, axis)
	shown := thin(lines, mostSeries)
	for rank, g := range gauges {
		for l, line := range shown {
			series := doc.Series{Name: a.label(line[0], a.variedBut(notFree...))}
			if len(gauges) > 1 {
				series.Name, series.Colour, series.Stroke = join(", ", "over "+a.Baselines[g.baseline], series.Name), rank+1, l+1
			} else if len(free) == 2 {
				series.Colour, series.Stroke = line[0].Setting.Values[free[0]]+1, line[0].Setting.Values[free[1]]+1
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
	for _, value := range f.covers {
		least, most = min(least, value), max(most, value)
	}
	chart.Y.Log, chart.Levels = most > 8*least && (gauges[0].isRatio() || chart.X.Log), a.levels(rows, gauges)
	caption := capital(chart.Y.Label) + " as " + a.Axes[axis].Key + " varies" + a.placePhrase(rows[0], held) + "." + sampled(len(shown), len(lines), "curve") + intervals
	return doc.Figure{Chart: chart, Heading: a.heading(rows[0], held), Caption: caption}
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
