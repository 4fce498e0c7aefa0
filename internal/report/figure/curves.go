package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (d *Drawing) curves(chart doc.Curves) {
	const plotHeight, inset, mostMarkers = 150, 6, 40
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
		p := penOf(s)
		path := make([]point, len(s.Points))
		for i, v := range s.Points {
			path[i] = point{x.place(v.X), y.place(v.Y)}
			if v.Low < v.High && y.place(v.Low)-y.place(v.High) > 3 {
				d.whisker(p.colour, point{path[i].x, y.place(v.Low)}, point{path[i].x, y.place(v.High)})
			}
		}
		if !s.Scatter && len(path) > 1 {
			d.line(p, path...)
		}
		for i, v := range s.Points {
			if s.Scatter || len(path) <= mostMarkers || i%(len(path)/10) == 0 {
				d.marker(markerOf(s), p.colour, path[i], fmt.Sprintf("%s (%.10g, %s)", s.Name, v.X, doc.Number(v.Y)))
			}
		}
		room.occupy(path, !s.Scatter)
	}
	for _, level := range chart.Levels {
		if finite(level.At) {
			at := y.place(level.At)
			d.line(levelPen, point{left, at}, point{right, at})
			d.write(room.settle(level.Label, point{right - 2, at}, point{left + 2, at}, point{(left + right) / 2, at}))
		}
	}
	for _, s := range series {
		for _, v := range s.Points {
			d.write(room.settle(v.Label, point{x.place(v.X), y.place(v.Y)}))
		}
	}
}

// drawable returns the series that have points to draw, each with its colour and stroke settled.
func drawable(given []doc.Series) []doc.Series {
	var series []doc.Series
	for i, s := range given {
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(p doc.Point) bool { return !finite(p.X) || !finite(p.Y) })
		s.Colour = cmp.Or(s.Colour, i+1)
		if len(s.Points) > 0 {
			series = append(series, s)
		}
	}
	return series
}

func penOf(s doc.Series) pen {
	return pen{nth(palette, s.Colour-1), 1.2, nth(strokes, max(s.Stroke, 1)-1)}
}

func markerOf(s doc.Series) int { return s.Colour - 1 + max(s.Stroke-1, 0)*3 + max(s.Stroke-1, 0)/2 }

func curveScales(chart doc.Curves, series []doc.Series) (x, y *scale) {
	var xs, ys []float64
	for _, s := range series {
		for _, p := range s.Points {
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
	}
	return newScale(chart.X, xs), newScale(chart.Y, ys)
}

type rectangle struct{ left, top, right, bottom float64 }

func (r rectangle) holds(p point) bool {
	return p.x >= r.left && p.x <= r.right && p.y >= r.top && p.y <= r.bottom
}

// room tracks where a plot has ink, so that labels can keep clear of it.
type room struct {
	bounds rectangle
	ink    []point
}

func (r *room) occupy(path []point, joined bool) {
	const spacing = 3
	r.ink = append(r.ink, path...)
	for i := 1; joined && i < len(path); i++ {
		from, to := path[i-1], path[i]
		steps := math.Hypot(to.x-from.x, to.y-from.y) / spacing
		for n := 1.0; n < steps; n++ {
			r.ink = append(r.ink, point{from.x + (to.x-from.x)*n/steps, from.y + (to.y-from.y)*n/steps})
		}
	}
}

// settle puts a label at whichever corner of one of the anchors hides the least ink.
func (r *room) settle(text string, anchors ...point) label {
	const offset = 5.5
	if text == "" {
		return label{}
	}
	width := textWidth(text, smallText)
	var best point
	fewest := math.MaxInt
	for _, anchor := range anchors {
		for _, corner := range []point{{-width - 2, -offset}, {3, offset + 1}, {3, -offset}, {-width - 2, offset + 1}} {
			at := point{max(r.bounds.left, min(anchor.x+corner.x, r.bounds.right-width)), anchor.y + corner.y}
			covered := rectangle{at.x - 1.5, at.y - offset + 0.5, at.x + width + 1.5, at.y + offset - 0.5}
			hidden := 0
			if at.y-smallText/2 < r.bounds.top || at.y+smallText/2 > r.bounds.bottom {
				hidden = len(r.ink) + 1
			}
			for _, p := range r.ink {
				if covered.holds(p) {
					hidden++
				}
			}
			if hidden < fewest {
				best, fewest = at, hidden
			}
		}
	}
	for _, edge := range []float64{-smallText / 3, smallText / 3} {
		r.occupy([]point{{best.x, best.y + edge}, {best.x + width, best.y + edge}}, true)
	}
	return label{text: text, at: best, size: smallText, colour: grey}
}
