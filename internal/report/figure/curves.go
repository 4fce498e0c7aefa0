package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// curve draws an unbroken part of a series.
func (p *plot) curve(s doc.Series, points []doc.Point) {
	const mostMarkers, markerHeight = 40, 3
	ink := penOf(s)
	path := make([]point, len(points))
	for i, v := range points {
		path[i] = p.place(v)
		if low, high := (point{path[i].x, p.y.place(v.Low)}), (point{path[i].x, p.y.place(v.High)}); v.Low < v.High && low.y-high.y > markerHeight {
			p.whisker(ink.colour, low, high)
			p.occupy(low, high)
		}
	}
	line := path
	if s.Steps {
		line = steps(path)
	}
	if !s.Scatter && len(line) > 1 {
		p.line(ink, line...)
		p.occupy(line...)
	}
	for i, v := range points {
		if at := path[i]; s.Scatter || len(path) <= mostMarkers || i%(len(path)/10) == 0 {
			p.marker(markerOf(s), ink.colour, at, fmt.Sprintf("%s (%.10g, %s)", s.Name, v.X, doc.Number(v.Y)))
			p.occupy(point{at.x - 1.5, at.y}, point{at.x, at.y - 1.5}, point{at.x + 1.5, at.y}, point{at.x, at.y + 1.5})
		}
	}
}

// unbrokenParts splits a series at the points that cannot be drawn.
func unbrokenParts(points []doc.Point) [][]doc.Point {
	var parts [][]doc.Point
	from := 0
	for i := range len(points) + 1 {
		if i < len(points) && finite(points[i].X) && finite(points[i].Y) {
			continue
		}
		if i > from {
			parts = append(parts, points[from:i])
		}
		from = i + 1
	}
	return parts
}

// styled returns the panels with only the series that have points, and one series of each name for the legend.
// Colours go by name.
func styled(given []doc.Panel) (panels []doc.Panel, named []doc.Series) {
	var names []string
	for _, panel := range given {
		all := panel.Series
		panel.Series = nil
		for _, s := range all {
			if !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
			if s.Colour = cmp.Or(s.Colour, 1+slices.Index(names, s.Name)); len(unbrokenParts(s.Points)) == 0 {
				continue
			}
			panel.Series = append(panel.Series, s)
			if !slices.ContainsFunc(named, func(other doc.Series) bool { return other.Name == s.Name }) {
				named = append(named, s)
			}
		}
		panels = append(panels, panel)
	}
	return panels, named
}

func steps(path []point) []point {
	line := path[:1:1]
	for i, p := range path[1:] {
		line = append(line, point{p.x, path[i].y}, p)
	}
	return line
}

func penOf(s doc.Series) pen {
	return pen{nth(palette, s.Colour-1), 1, nth(strokes, max(s.Stroke, 1)-1)}
}

func markerOf(s doc.Series) int { return cmp.Or(s.Stroke, s.Colour) - 1 }

// ownTicks marks the values themselves, if they are a few whole numbers such as 1, 4, 16 and 64.
func ownTicks(values []float64) []doc.Tick {
	const mostTicks = 12
	var ticks []doc.Tick
	for _, v := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if v != math.Trunc(v) || len(ticks) == mostTicks {
			return nil
		}
		ticks = append(ticks, doc.Tick{At: v, Label: doc.Count(v).Text})
	}
	return ticks
}

func curveScales(chart doc.Multiples) (x, y *scale) {
	var series []doc.Series
	var levels []doc.Tick
	for _, panel := range chart.Panels {
		series, levels = append(series, panel.Series...), append(levels, panel.Levels...)
	}
	var xs, ys []float64
	for _, s := range series {
		for _, p := range slices.Concat(unbrokenParts(s.Points)...) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
			if p.Low < p.High {
				ys = append(ys, p.High)
				if p.Low > 0 || !chart.Y.Log {
					ys = append(ys, p.Low)
				}
			}
		}
	}
	for _, level := range levels {
		ys = append(ys, level.At, 0.9*level.At) // keeps it off the axis, with room for a label under it
	}
	if len(chart.X.Ticks) == 0 && chart.X.Log {
		chart.X.Ticks = ownTicks(xs)
	}
	return newScale(chart.X, xs), newScale(chart.Y, ys)
}
