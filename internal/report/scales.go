package report

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (s *Sweep) point(row *Row, axis int, of metric) doc.Point {
	e := of(row)
	return doc.Point{X: s.at(row, axis).Number, Y: e.Value, Low: e.Low, High: e.High}
}

// scale ticks an axis at its own values, and is logarithmic if that spaces them more evenly.
func (a *Analysis) scale(axis int) doc.Scale {
	scale := doc.Scale{Label: a.title(a.Axes[axis])}
	for _, value := range a.Axes[axis].Values {
		scale.Ticks = append(scale.Ticks, doc.Tick{At: value.Number, Label: a.ValueLabel(a.Axes[axis].Key, value.Text)})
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
func (a *Analysis) levels(rows []*Row, gauges []gauge, caches []doc.Caches) []doc.Tick {
	var levels []doc.Tick
	add := func(level doc.Tick) {
		if !slices.Contains(levels, level) {
			levels = append(levels, level)
		}
	}
	for rank, g := range filter(gauges, gauge.isRatio) {
		colour := 0
		if len(gauges) > 1 {
			colour = rank + 1
		}
		if s := spreadOf(rows, g.of); s.count > 0 && s.least < 2 {
			add(doc.Tick{At: 1, Label: "break-even"})
		}
		limit := spreadOf(rows, amdahlLimit(g.baseline))
		if limit.count == len(having(rows, g.of)) && limit.most < 1.02*limit.least && !slices.Contains(caches, doc.Warm) {
			add(doc.Tick{At: limit.most, Label: "Amdahl limit: " + doc.Times(limit.most).Text, Colour: colour})
		}
		for _, p := range a.Published {
			if slices.ContainsFunc(rows, func(row *Row) bool { return a.covers(p, row, g.baseline) }) {
				level := doc.Tick{At: p.Speedup, Label: "published: " + p.cell().Text}
				if p.Baseline != "" {
					level.Colour = colour
				}
				add(level)
			}
		}
	}
	return thin(levels, mostFindings)
}
