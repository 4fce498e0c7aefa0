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
	const thickness, gap, longestBeside = 7.5, 3.0, 90
	bars := layOutBars(chart)
	var values []float64
	for _, b := range bars {
		values = append(values, b.to, b.high)
	}
	for _, level := range chart.Levels {
		values = append(values, level.At)
	}
	x := barScale(chart, values)
	beside, above := widest(chart.Categories, smallText)+4, 0.0
	if beside > longestBeside { // long names stand over their bars
		beside, above = widest(x.labels()[:1], smallText)/2, smallText+1.5
	}
	x.from, x.to = margin+beside, d.width-margin
	x.to -= widest(x.labels(), smallText) / 2
	for _, b := range bars { // each note must end within the drawing
		if share := (x.place(b.high) - x.from) / (x.to - x.from); share > 0 {
			x.to = max(x.from+1, min(x.to, x.from+(d.width-margin-3-textWidth(b.note, smallText)-x.from)/share))
		}
	}

	top := margin + float64(len(chart.Levels))*(smallText+1)
	lanes := len(chart.Series)
	if chart.Stacked {
		lanes = 1
	}
	pitch := above + float64(lanes)*thickness + gap
	bottom := top + float64(len(chart.Categories))*pitch + gap
	d.bottomTicks(x, top, bottom, true)
	d.bottomTitle(x.Label, (x.from+x.to)/2, bottom)
	middleOf := func(b bar) float64 {
		return top + gap + above + float64(b.category)*pitch + (float64(b.series%lanes)+0.5)*thickness
	}
	for _, b := range bars {
		y, tip := middleOf(b), chart.Series[b.series].Name+" "+doc.Number(b.to-b.from).Text
		d.box(nth(palette, b.series), x.place(b.from), y-thickness/2+0.25, x.place(b.to), y+thickness/2-0.25, tip)
		if x.place(b.high)-x.place(b.low) > 1 {
			d.whisker(black, point{x.place(b.low), y}, point{x.place(b.high), y})
		}
	}
	for i, level := range chart.Levels {
		if finite(level.At) {
			at, y := x.place(level.At), margin+(float64(i)+0.5)*(smallText+1)
			ink := pen{black, levelPen.width, levelPen.dashes}
			d.line(ink, point{at, y - 3}, point{at, bottom})
			note := label{text: level.Label, at: point{at + 2, y}, size: smallText, colour: grey}
			if at > (x.from+x.to)/2 {
				note.at.x, note.align = at-2, end
			}
			d.write(note)
		}
	}
	for c, name := range chart.Categories {
		y := top + gap + float64(c)*pitch
		if above > 0 {
			d.overLines(fit(name, d.width-margin-x.from-3, smallText), point{x.from + 3, y + smallText/2})
		} else {
			d.write(label{text: name, at: point{x.from - 3, y + (pitch-gap)/2}, align: end, size: smallText})
		}
	}
	for _, b := range bars {
		d.overLines(b.note, point{max(x.place(b.high), x.place(0)) + 2.5, middleOf(b)})
	}
	d.line(axisPen, point{x.from, top}, point{x.from, bottom}, point{x.to, bottom})
	var keys []key
	for i, s := range chart.Series {
		keys = append(keys, key{s.Name, func(from, to point) { d.box(nth(palette, i), from.x, from.y-3, to.x, to.y+3, "") }})
	}
	d.legend(keys, 6)
}

// overLines writes a label on a white ground, so that no level or grid line runs through it.
func (d *Drawing) overLines(text string, at point) {
	if text != "" {
		d.box(white, at.x-1, at.y-smallText/2, min(d.width, at.x+textWidth(text, smallText)+1), at.y+smallText/2, "")
		d.write(label{text: text, at: at, size: smallText})
	}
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
