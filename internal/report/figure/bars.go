package figure

import (
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// bar is one piece to draw: a whole bar, or one part of a stack.
type bar struct {
	category, series int
	from, to         float64
	low, high        float64
	note             string // written after it
}

func (d *Drawing) bars(chart doc.Bars) {
	const plotWidth, thickness, gap = 230, 9.0, 4.0
	bars := layOutBars(chart)
	values, notes := []float64{}, []string{"00"}
	for _, b := range bars {
		values, notes = append(values, b.to, b.high), append(notes, b.note)
	}
	for _, level := range chart.Levels {
		values = append(values, level.At)
	}
	x := barScale(chart, values)
	x.from = margin + widest(chart.Categories, smallText) + 6
	x.to = x.from + plotWidth
	d.width = x.to + max(widest(notes, smallText)+3, widest(x.labels(), textSize)/2) + margin

	names := make([]string, len(chart.Series))
	for i, s := range chart.Series {
		names[i] = s.Name
	}
	top := d.legend(names, x.from, 7, func(i int, from, to point) { d.box(nth(palette, i), from.x, from.y-3.5, to.x, to.y+3.5, "") })
	levelsTop := top
	top += float64(len(chart.Levels)) * (smallText + 1)
	lanes := len(chart.Series)
	if chart.Stacked {
		lanes = 1
	}
	pitch := float64(lanes)*thickness + gap
	bottom := top + float64(len(chart.Categories))*pitch + gap
	d.bottomAxis(x, top, bottom)
	for c, name := range chart.Categories {
		d.write(label{text: name, at: point{x.from - 4, top + gap/2 + (float64(c)+0.5)*pitch}, align: end, size: smallText})
	}
	for i, level := range chart.Levels {
		if finite(level.At) {
			at, y := x.place(level.At), levelsTop+(float64(i)+0.5)*(smallText+1)
			d.line(levelPen, point{at, y - 3}, point{at, bottom})
			note := label{text: level.Label, at: point{at + 2, y}, size: smallText, colour: grey}
			if at > (x.from+x.to)/2 {
				note.at.x, note.align = at-2, end
			}
			d.write(note)
		}
	}
	for _, b := range bars {
		y := top + gap + float64(b.category)*pitch + float64(b.series%lanes)*thickness
		tip := chart.Series[b.series].Name + " " + doc.Number(b.to-b.from).Text
		d.box(nth(palette, b.series), x.place(b.from), y, x.place(b.to), y+thickness-0.5, tip)
		centre := y + thickness/2 - 0.25
		if x.place(b.high)-x.place(b.low) > 1 {
			d.whisker(black, point{x.place(b.low), centre}, point{x.place(b.high), centre})
		}
		d.write(label{text: b.note, at: point{max(x.place(b.high), x.place(0)) + 3, centre}, size: smallText})
	}
	d.line(axisPen, point{x.from, top}, point{x.from, bottom}, point{x.to, bottom})
}

// barScale starts at zero or, if it is logarithmic, far enough below the shortest bar for that to show.
func barScale(chart doc.Bars, values []float64) *scale {
	if !chart.Value.Log || chart.Stacked {
		chart.Value.Log = false
		return newScale(chart.Value, append(values, 0))
	}
	least := math.Inf(1)
	for _, v := range values {
		if v > 0 {
			least = min(least, v)
		}
	}
	return newScale(chart.Value, append(values, least/2))
}

func layOutBars(chart doc.Bars) []bar {
	var bars []bar
	for c := range chart.Categories {
		first, stacked := len(bars), 0.0
		for s, series := range chart.Series {
			if c >= len(series.Values) || !finite(series.Values[c]) {
				continue
			}
			b := bar{category: c, series: s, from: stacked, to: stacked + series.Values[c]}
			b.low, b.high = b.to, b.to
			if chart.Stacked {
				stacked = b.to
			} else {
				b.note = doc.Number(b.to).Text
				if c < min(len(series.Low), len(series.High)) && series.Low[c] < series.High[c] {
					b.low, b.high = series.Low[c], series.High[c]
				}
			}
			bars = append(bars, b)
		}
		if c < len(chart.Totals) && len(bars) > first {
			bars[len(bars)-1].note = chart.Totals[c]
		}
	}
	return bars
}
