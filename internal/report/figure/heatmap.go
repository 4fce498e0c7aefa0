package figure

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Gains run from pale to blue, and losses from pale to red.
var (
	gains  = []colour{0xf4f6f8, 0xb5d4e9, 0x5a9fcd, 0x1c64a8, 0x0a3161}
	losses = []colour{0xf4f6f8, 0xf6c3a6, 0xe0805c, 0xb5352b}
)

// shading turns values into colours.
type shading struct {
	least, most float64
	ratio       bool
}

func newShading(chart doc.HeatMap) shading {
	s := shading{math.Inf(1), math.Inf(-1), chart.Ratio}
	for _, row := range append(slices.Clone(chart.Values), chart.Covers) {
		for _, v := range row {
			if finite(v) {
				s.least, s.most = min(s.least, v), max(s.most, v)
			}
		}
	}
	s.ratio = s.ratio && s.least > 0
	return s
}

// between returns the value a fraction of the way from the least to the most.
func (s shading) between(fraction float64) float64 {
	if s.ratio {
		return s.least * math.Pow(s.most/s.least, fraction)
	}
	return s.least + (s.most-s.least)*fraction
}

// key returns round values within the range, each at its place between two ends.
func (s shading) key(from, to float64) []doc.Tick {
	if s.least == s.most {
		return []doc.Tick{{At: (from + to) / 2, Label: brief(s.least)}}
	}
	bar := &scale{Scale: doc.Scale{Log: s.ratio, Ticks: linearTicks(s.least, s.most)}, from: from, to: to}
	bar.low, bar.high = bar.warp(s.least), bar.warp(s.most)
	if s.ratio && s.most > 10*s.least {
		bar.Ticks = logTicks(s.least, s.most)
	}
	bar.Ticks = slices.DeleteFunc(bar.Ticks, func(t doc.Tick) bool { return t.At < s.least || t.At > s.most })
	ticks := bar.spaced(func(string) float64 { return smallText })
	for i := range ticks {
		ticks[i].At = bar.place(ticks[i].At)
	}
	return ticks
}

func (s shading) colour(v float64) colour {
	switch {
	case s.least == s.most:
		return gains[1]
	case !s.ratio:
		return ramp(gains, (v-s.least)/(s.most-s.least))
	case s.least >= 1:
		return ramp(gains, math.Log(v/s.least)/math.Log(s.most/s.least))
	}
	reach := math.Log(max(s.most, 1/s.least))
	if v < 1 {
		return ramp(losses, 0.15-0.85*math.Log(v)/reach)
	}
	return ramp(gains, math.Log(v)/reach)
}

func (d *Drawing) heatMap(chart doc.HeatMap) {
	const leastWidth, keyWidth, usualCell, plotHeight, tallestCell, cellText = 120.0, 48.0, 44.0, 150.0, 18.0, 7.0
	shades := newShading(chart)
	if shades.least > shades.most || len(chart.Columns) == 0 || len(chart.Rows) == 0 {
		return
	}
	columns, rows := float64(len(chart.Columns)), float64(len(chart.Rows))
	left := margin + lineHeight + widest(chart.Rows, smallText) + 6
	plotWidth := max(leastWidth, columnWidth-left-keyWidth)
	cellWidth, cellHeight := min(plotWidth/columns, max(usualCell, widest(chart.Columns, smallText)+4)), min(plotHeight/rows, tallestCell)
	// The plot is centred in a band that is tall enough for the upright titles.
	band := max(rows*cellHeight, min(plotHeight, widest([]string{chart.YLabel, chart.ValueLabel}, textSize)-lineHeight))
	top := 2*margin + (band-rows*cellHeight)/2
	right, bottom := left+columns*cellWidth, top+rows*cellHeight

	numbered := cellWidth >= textWidth("0.00", cellText)+3 && cellHeight >= cellText+2
	for r, row := range chart.Values[:min(len(chart.Values), len(chart.Rows))] {
		for c, v := range row[:min(len(row), len(chart.Columns))] {
			if !finite(v) {
				continue
			}
			x, y, shade := left+float64(c)*cellWidth, bottom-float64(r+1)*cellHeight, shades.colour(v)
			d.box(shade, x+0.2, y+0.2, x+cellWidth-0.2, y+cellHeight-0.2, chart.Columns[c]+", "+chart.Rows[r]+": "+doc.Number(v).Text)
			if numbered {
				d.write(label{text: brief(v), at: point{x + cellWidth/2, y + cellHeight/2}, align: middle, size: cellText, colour: shade.ink()})
			}
		}
	}
	for r := 0; r < len(chart.Rows); r += int(math.Ceil(textSize / cellHeight)) {
		d.write(label{text: chart.Rows[r], at: point{left - 3, bottom - (float64(r)+0.5)*cellHeight}, align: end, size: smallText})
	}
	d.upright(chart.YLabel, margin+textSize/2, 2*margin, 2*margin+band)
	d.colourBar(shades, chart.ValueLabel, right+8, 2*margin, 2*margin+band)
	under := d.columnLabels(chart.Columns, left, cellWidth, bottom)
	d.centred(chart.XLabel, (left+right)/2, under+lineHeight/2+1)
	d.height = max(under+lineHeight, 2*margin+band+lineHeight) + margin
}

// columnLabels sets the labels level if they fit, and otherwise aslant. It returns where they end.
func (d *Drawing) columnLabels(names []string, left, pitch, top float64) float64 {
	const slant = 45
	longest := widest(names, smallText)
	level := longest+3 <= pitch || longest < 2*lineHeight && len(names) > 12
	needs := longest + 3
	if !level {
		needs = lineHeight + 1
	}
	for c := 0; c < len(names); c += int(math.Ceil(needs / pitch)) {
		name := label{text: names[c], at: point{left + (float64(c)+0.5)*pitch, top + 6}, align: middle, size: smallText}
		if !level {
			name.at.y, name.align, name.turn = top+4, end, slant
			name.size = min(smallText, smallText*name.at.x*math.Sqrt2/(textWidth(name.text, smallText)+margin))
		}
		d.write(name)
	}
	if level {
		return top + lineHeight + 2
	}
	return top + longest/math.Sqrt2 + 8
}

// colourBar draws the key to the shades, and ends the drawing beside it.
func (d *Drawing) colourBar(shades shading, title string, left, top, bottom float64) {
	const width, steps = 7, 48
	y := func(fraction float64) float64 { return bottom - (bottom-top)*fraction }
	for i := range steps {
		// Each step covers all above it, so that no seam shows between them.
		d.box(shades.colour(shades.between((float64(i)+0.5)/steps)), left, top, left+width, y(float64(i)/steps), "")
	}
	var names []string
	for _, tick := range shades.key(bottom, top) {
		names = append(names, tick.Label)
		d.line(axisPen, point{left + width, tick.At}, point{left + width + 1.5, tick.At})
		d.write(label{text: tick.Label, at: point{left + width + 3, tick.At}, size: smallText})
	}
	x := left + width + widest(names, smallText) + 11
	d.upright(title, x, top, bottom)
	d.width = x + textSize/2 + margin
}

// brief gives a value in about four characters.
func brief(v float64) string {
	switch size := math.Abs(v); {
	case size >= 999.5:
		return abbreviated(v, 3)
	case size >= 0.001 && size < 1:
		return doc.Fixed(v, doc.Decimals(v)-1).Text
	}
	return doc.Number(v).Text
}
