package figure

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// plot is one panel being drawn.
type plot struct {
	*Drawing
	room
	x, y scale
}

func (p *plot) place(v doc.Point) point { return point{p.x.place(v.X), p.y.place(v.Y)} }

// multiples draws one panel across the column, or several in rows of two.
func (d *Drawing) multiples(chart doc.Multiples) {
	const inset = 5
	var named []doc.Series
	chart.Panels, named = styled(chart.Panels)
	x, y := curveScales(chart)
	columns, height := 2, 72.0
	if len(chart.Panels) <= 1 {
		columns, height = 1, 125
	} else if len(chart.Panels) == 2 {
		height = 100
	}
	left := margin + lineHeight + widest(y.labels(), smallText) + 5
	overhang := max(0, widest(x.labels(), smallText)/2-inset+1)
	gutter := max(7, overhang+textWidth(x.Ticks[0].Label, smallText)/2) // the numbers of two panels must not meet
	width := max(4*inset, (d.width-margin-overhang-left+gutter)/float64(columns)-gutter)
	d.width = left + float64(columns)*(width+gutter) - gutter + overhang + margin

	var plots []*plot
	bottom := 0.0
	for row := range slices.Chunk(chart.Panels, columns) {
		top := d.panelHeadings(row, left, width, gutter, bottom+gutter)
		bottom = top + height
		for c, panel := range row {
			from := left + float64(c)*(width+gutter)
			p := &plot{d, room{bounds: rectangle{from, top, from + width, bottom}}, *x, *y}
			p.x.from, p.x.to, p.y.from, p.y.to = from+inset, from+width-inset, bottom, top+2
			p.frame(c == 0, len(plots)+columns >= len(chart.Panels))
			for _, s := range panel.Series {
				for _, part := range unbrokenParts(s.Points) {
					p.curve(s, part)
				}
			}
			plots = append(plots, p)
		}
	}
	d.upright(y.Label, margin+textSize/2, margin, bottom)
	d.bottomTitle(x.Label, (left+d.width)/2, bottom)

	var keys []key
	for _, s := range named {
		keys = append(keys, key{s.Name, func(from, to point) {
			if !s.Scatter {
				d.line(penOf(s), from, to)
			}
			d.marker(markerOf(s), penOf(s).colour, point{(from.x + to.x) / 2, from.y}, "")
		}})
	}
	keys = append(keys, d.levels(chart.Panels, plots)...)
	for i, panel := range chart.Panels {
		plots[i].labelPoints(panel.Series)
	}
	d.legend(keys, 13)
}

// panelHeadings writes those of one row, and returns where its plots start.
func (d *Drawing) panelHeadings(row []doc.Panel, left, width, gutter, top float64) float64 {
	const pitch = smallText + 1.5
	most := 0
	for c, panel := range row {
		lines := wrap(panel.Heading, width, smallText)
		for i, line := range lines {
			d.write(label{text: line, at: point{left + float64(c)*(width+gutter) + width/2, top + (float64(i)+0.3)*pitch}, align: middle, size: smallText})
		}
		most = max(most, len(lines))
	}
	return top + float64(most)*pitch
}

// frame draws the axes and the grid. Panels share the numbers at the left and at the bottom.
func (p *plot) frame(leftmost, lowest bool) {
	b := p.bounds
	p.bottomTicks(&p.x, b.top, b.bottom, lowest)
	for _, tick := range p.y.spaced(func(string) float64 { return smallText }) {
		at := p.y.place(tick.At)
		p.line(gridPen, point{b.left, at}, point{b.right, at})
		p.line(axisPen, point{b.left - 2.5, at}, point{b.left, at})
		if leftmost {
			p.write(label{text: tick.Label, at: point{b.left - 4, at}, align: end, size: smallText})
		}
	}
	p.line(axisPen, point{b.left, b.top}, point{b.left, b.bottom}, point{b.right, b.bottom})
}

// levels draws each across its panels, and names it in the first that has room. It returns keys for those that none has room for.
func (d *Drawing) levels(panels []doc.Panel, plots []*plot) (keys []key) {
	var distinct []doc.Tick
	for i, panel := range panels {
		for _, level := range panel.Levels {
			if !finite(level.At) {
				continue
			}
			if !slices.Contains(distinct, level) {
				distinct = append(distinct, level)
			}
			p := plots[i]
			ends := []point{{p.bounds.left, p.y.place(level.At)}, {p.bounds.right, p.y.place(level.At)}}
			d.line(levelPenOf(level, slices.Index(distinct, level)), ends...)
			p.occupy(ends...)
		}
	}
	for n, level := range distinct {
		ink, named := levelPenOf(level, n), false
		for i, p := range plots {
			named = named || slices.Contains(panels[i].Levels, level) && p.labelLevel(level, ink.colour)
		}
		if !named {
			keys = append(keys, key{level.Label, func(from, to point) { d.line(ink, from, to) }})
		}
	}
	return keys
}

func levelPenOf(level doc.Tick, n int) pen {
	ink := levelPen
	if ink.dashes = nth([][]float64{ink.dashes, {4, 2}, {4, 1.5, 1, 1.5}, {0.6, 1}}, n); level.Colour > 0 {
		ink.colour = nth(palette, level.Colour-1)
	}
	return ink
}
