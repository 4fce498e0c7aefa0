package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (d *Drawing) curves(chart doc.Curves) {
	const plotHeight, inset = 150, 6
	series := drawable(chart.Series)
	x, y := curveScales(chart, series)
	left := margin + lineHeight + widest(y.labels(), textSize) + 8
	names := make([]string, len(series))
	for i, s := range series {
		names[i] = s.Name
	}
	top := 4 + d.legend(names, left, 16, func(i int, from, to point) {
		if !series[i].Scatter {
			d.line(penOf(series[i]), from, to)
		}
		d.marker(markerOf(series[i]), penOf(series[i]).colour, point{(from.x + to.x) / 2, from.y}, "")
	})
	right, bottom := d.width-max(margin, widest(x.labels(), textSize)/2-inset+1), top+plotHeight
	x.from, x.to, y.from, y.to = left+inset, right-inset, bottom, top

	d.bottomAxis(x, top, bottom)
	for _, tick := range y.spaced(func(string) float64 { return textSize }) {
		at := y.place(tick.At)
		d.line(gridPen, point{left, at}, point{right, at})
		d.line(axisPen, point{left - 3, at}, point{left, at})
		d.write(label{text: tick.Label, at: point{left - 5, at}, align: end})
	}
	d.upright(y.Label, margin+textSize/2, top, bottom)
	d.line(axisPen, point{left, top}, point{left, bottom}, point{right, bottom})

	room := room{bounds: rectangle{left + 1, top - 4, right, bottom}}
	for _, s := range series {
		for _, stretch := range stretches(s.Points) {
			room.occupy(d.curve(s, stretch, x, y), !s.Scatter)
		}
	}
	for _, level := range chart.Levels {
		if finite(level.At) {
			at := y.place(level.At)
			d.line(levelPen, point{left, at}, point{right, at})
			d.write(room.settle(level.Label, point{right - 2, at}, point{left + 2, at}, point{(left + right) / 2, at}))
		}
	}
	for _, s := range series {
		for _, v := range slices.Concat(stretches(s.Points)...) {
			d.write(room.settle(v.Label, point{x.place(v.X), y.place(v.Y)}))
		}
	}
}

// curve draws an unbroken stretch of a series, and returns its line.
func (d *Drawing) curve(s doc.Series, points []doc.Point, x, y *scale) []point {
	const mostMarkers, markerHeight = 40, 3
	p := penOf(s)
	path := make([]point, len(points))
	for i, v := range points {
		path[i] = point{x.place(v.X), y.place(v.Y)}
		if v.Low < v.High && y.place(v.Low)-y.place(v.High) > markerHeight {
			d.whisker(p.colour, point{path[i].x, y.place(v.Low)}, point{path[i].x, y.place(v.High)})
		}
	}
	line := path
	if s.Steps {
		line = steps(path)
	}
	if !s.Scatter && len(line) > 1 {
		d.line(p, line...)
	}
	for i, v := range points {
		if s.Scatter || len(path) <= mostMarkers || i%(len(path)/10) == 0 {
			d.marker(markerOf(s), p.colour, path[i], fmt.Sprintf("%s (%.10g, %s)", s.Name, v.X, doc.Number(v.Y)))
		}
	}
	return line
}

// stretches splits a series at the points that cannot be drawn.
func stretches(points []doc.Point) [][]doc.Point {
	var stretches [][]doc.Point
	from := 0
	for i := range len(points) + 1 {
		if i < len(points) && finite(points[i].X) && finite(points[i].Y) {
			continue
		}
		if i > from {
			stretches = append(stretches, points[from:i])
		}
		from = i + 1
	}
	return stretches
}

// drawable returns the series that have points to draw, each with its colour and stroke settled.
func drawable(given []doc.Series) []doc.Series {
	var series []doc.Series
	for i, s := range given {
		s.Colour = cmp.Or(s.Colour, i+1)
		if len(stretches(s.Points)) > 0 {
			series = append(series, s)
		}
	}
	return series
}

func steps(path []point) []point {
	line := path[:1:1]
	for i, p := range path[1:] {
		line = append(line, point{p.x, path[i].y}, p)
	}
	return line
}

func penOf(s doc.Series) pen {
	return pen{nth(palette, s.Colour-1), 1.2, nth(strokes, max(s.Stroke, 1)-1)}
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

func curveScales(chart doc.Curves, series []doc.Series) (x, y *scale) {
	var xs, ys []float64
	for _, s := range series {
		for _, p := range slices.Concat(stretches(s.Points)...) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
			if p.Low < p.High {
				ys = append(ys, p.High)
				if p.Low > 0 || !chart.Y.Log {
					ys = append(ys, p.Low)
				}
			}
		}
	}
	for _, level := range chart.Levels {
		ys = append(ys, level.At)
		if slices.ContainsFunc(ys, func(y float64) bool { return y > level.At && y < 1.3*level.At }) {
			ys = append(ys, 0.9*level.At) // leaves room for the label under the line
		}
	}
	if len(chart.X.Ticks) == 0 && chart.X.Log {
		chart.X.Ticks = ownTicks(xs)
	}
	return newScale(chart.X, xs), newScale(chart.Y, ys)
}
