package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// A contest is among designs that do the same work on the same machine, and whose areas are in the same unit.
type contest struct {
	designs []*design // by area
	// The strongest baseline that uses no unit takes part with no area. Without one, its time is zero.
	software     string
	softwareTime float64
}

func (a *Analysis) newContest(designs []*design) contest {
	slices.SortStableFunc(designs, func(x, y *design) int {
		return cmp.Or(cmp.Compare(x.area, y.area), cmp.Compare(x.Workload.Picoseconds, y.Workload.Picoseconds))
	})
	c := contest{designs: designs}
	for _, d := range designs {
		for b, comparison := range d.Comparisons {
			means := comparison.Baseline
			if !means.measured() || means.offloadCalls > 0 || len(a.digests[means.points[0]].units) > 0 {
				continue
			}
			if c.softwareTime == 0 || means.Picoseconds < c.softwareTime {
				c.software, c.softwareTime = a.Label(a.Baselines[b]), means.Picoseconds
			}
		}
	}
	return c
}

// markFront marks the designs that meet timing, and that nothing beats in area or time without losing in the other.
func (c contest) markFront() {
	area, time := 0.0, cmp.Or(c.softwareTime, math.Inf(1))
	for _, d := range c.designs {
		if its := d.Workload.Picoseconds; !d.late && (its < time || its == time && d.area == area) {
			d.onFront, area, time = true, d.area, its
		}
	}
}

// fronts marks and draws the Pareto front of each contest.
func (a *Analysis) fronts(rows []*Row, designs map[*Row]*design) []doc.Block {
	const mostFigures = 2
	fixed := filter(a.varied(), func(axis int) bool { return a.Axes[axis].Workloads || a.Axes[axis].Key == "machine" })
	var contests []contest
	for _, group := range groupBy(rows, fixed) {
		byUnit := map[string][]*design{}
		for _, row := range group {
			if d := designs[row]; !math.IsNaN(d.area) {
				byUnit[d.areaUnit] = append(byUnit[d.areaUnit], d)
			}
		}
		for _, unit := range sortedKeys(byUnit) {
			c := a.newContest(byUnit[unit])
			c.markFront()
			if c.designs[0].area < c.designs[len(c.designs)-1].area {
				contests = append(contests, c)
			}
		}
	}
	var figures []doc.Block
	for _, c := range thin(contests, mostFigures) {
		figures = append(figures, a.frontFigure(c, fixed))
	}
	return figures
}

func (a *Analysis) frontFigure(c contest, fixed []int) doc.Figure {
	const mostLabels, mostDots = 8, 500
	front, rest := doc.Series{Name: "Pareto front", Steps: true}, doc.Series{Name: "beaten in area and speed", Scatter: true}
	late, software := doc.Series{Name: "does not meet timing", Scatter: true}, doc.Series{Name: c.software + " (software)", Scatter: true}
	yardstick, speed := c.softwareTime, "speed-up over "+c.software
	if yardstick > 0 {
		front.Points, software.Points = []doc.Point{{Y: 1}}, []doc.Point{{Y: 1}}
	} else {
		time := func(d *design) float64 { return d.Workload.Picoseconds }
		yardstick, speed = time(slices.MaxFunc(c.designs, byKey(time))), "speed, relative to the slowest"
	}
	var rows []*Row
	for _, d := range c.designs {
		if d.onFront || d.late {
			rows = append(rows, d.Row)
		}
	}
	naming, common := differing(rows, a.variedBut(fixed...))
	if len(naming) == 0 {
		naming, common = common, nil
	}
	for _, d := range c.designs {
		point := doc.Point{X: d.area, Y: yardstick / d.Workload.Picoseconds, Label: a.label(d.Row, naming)}
		switch {
		case d.late:
			late.Points = append(late.Points, point)
		case d.onFront:
			front.Points = append(front.Points, point)
		default:
			rest.Points = append(rest.Points, doc.Point{X: point.X, Y: point.Y})
		}
	}
	series := []doc.Series{front, rest, late, software}
	for s := range series {
		points := thin(series[s].Points, mostDots)
		for i := 1; len(points) > mostLabels && i < len(points)-1; i++ {
			points[i].Label = ""
		}
		series[s].Points = points
	}
	first := c.designs[0]
	origin := "an input"
	if first.synthesised {
		origin = estimated
	}
	caption := "Speed against area" + a.placePhrase(first.Row, fixed) + ". Area is " + origin + "; speed is simulated."
	if len(rows) > 0 {
		caption += around(" The named designs have ", a.where(rows[0], common), ".")
	}
	return doc.Figure{
		Name:    join("-", "pareto", a.unlabelled().label(first.Row, fixed), a.unlabelled().regionName(first.Row)),
		Caption: caption, Heading: a.heading(first.Row, fixed),
		Chart: doc.Curves{X: doc.Scale{Label: "area (" + join(", ", strings.ReplaceAll(first.areaUnit, "um2", "µm²"), origin) + ")"}, Y: doc.Scale{Label: speed}, Series: series},
	}
}
