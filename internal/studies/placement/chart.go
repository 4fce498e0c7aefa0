package placement

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

// panels has one for each machine, along the size of the message.
func panels(all view.View, y doc.Scale, draw func(machine view.View) doc.Panel) doc.Multiples {
	const mostTicks = 6
	chart, sizes := doc.Multiples{X: doc.Scale{Label: "message", Log: true}, Y: y}, sizesOf(all)
	for i := 0; i < len(sizes); i += (len(sizes) + mostTicks - 1) / mostTicks {
		chart.X.Ticks = append(chart.X.Ticks, doc.Tick{At: bytesOf(sizes[i]), Label: sizeName(bytesOf(sizes[i]))})
	}
	for _, machine := range all.Split(all.Others(placementKey, buffersKey, bytesKey)...) {
		panel := draw(machine)
		panel.Heading = machine.Title()
		chart.Panels = append(chart.Panels, panel)
	}
	return chart
}

// breakEvenPanel has a colour for each placement, and a stroke for each number of buffers.
func breakEvenPanel(machine view.View) doc.Panel {
	panel := doc.Panel{Levels: []doc.Tick{{At: 1, Label: "break-even"}}}
	for colour, placement := range machine.Split(placementKey) {
		marked := -1 // two designs that break even together share a label
		for stroke, design := range placement.Split(buffersKey) {
			series := doc.Series{Name: placement.Name() + ", " + design.Title(), Colour: colour + 1, Stroke: stroke + 1}
			sizes := sizesOf(design)
			speedups := measured(sizes, view.SpeedupOver(software))
			for i, size := range sizes {
				series.Points = append(series.Points, doc.Point{X: bytesOf(size), Y: speedups[i]})
			}
			if from := staysFrom(speedups, 1); from > 0 && from < len(sizes) && from != marked {
				series.Points[from].Label, marked = "from "+sizeName(bytesOf(sizes[from])), from
			}
			panel.Series = append(panel.Series, series)
		}
	}
	return panel
}

// crossOverPanel draws each placement's better design against the fastest of all.
func crossOverPanel(machine view.View) (panel doc.Panel) {
	leaders := reigns(machine)
	for _, placement := range machine.Split(placementKey) {
		series := doc.Series{Name: placement.Name()}
		for _, size := range sizesOf(machine) {
			point := doc.Point{X: bytesOf(size), Y: math.NaN()}
			if own, ran := fastest(size.Where(placementKey, placement.Name())); ran {
				best, _ := fastest(size)
				point.Y = best.Cycles() / own.Cycles()
			}
			if slices.IndexFunc(leaders, func(r reign) bool {
				return bytesOf(r.first) == point.X && r.first.Value(placementKey).Text == placement.Name()
			}) > 0 {
				point.Label = sizeName(point.X)
			}
			series.Points = append(series.Points, point)
		}
		panel.Series = append(panel.Series, series)
	}
	return panel
}
