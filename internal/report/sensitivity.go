package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// influence is how much one axis matters.
type influence struct {
	axis  int
	swing float64 // of the first gauge; zero if no two rows differ along this axis alone
}

func (a *Analysis) rankAxes() []influence {
	var ranked []influence
	g := a.gauges()[0]
	for _, axis := range a.varied() {
		ranked = append(ranked, influence{axis, a.swing(axis, g.of)})
	}
	slices.SortStableFunc(ranked, byKey(func(i influence) float64 { return -i.swing }))
	return ranked
}

// swing is a metric's largest value over its smallest along an axis, as a geometric mean over the other axes.
func (a *Analysis) swing(axis int, of metric) float64 {
	var ratios []float64
	for _, line := range groupBy(a.all(), a.variedBut(axis)) {
		if s := spreadOf(line, of); s.count > 1 && s.least > 0 {
			ratios = append(ratios, s.most/s.least)
		}
	}
	if len(ratios) == 0 {
		return 0
	}
	return stat.GeometricMean(ratios, nil)
}

// curves returns the lines along a numeric axis that have at least two points.
func (a *Analysis) curves(axis int) [][]*Row {
	if !a.Axes[axis].numeric() {
		return nil
	}
	return filter(a.lines(having(a.all(), cyclesOf), axis), func(line []*Row) bool { return len(line) > 1 })
}

// step is the amount of an axis that its slopes are given for.
func (a Axis) step() (size float64, name string) {
	switch a.Unit {
	case "Hz":
		return 1e6, "MHz"
	case "ps":
		return 1000, "ns"
	case "cycles":
		return 1, "cycle"
	case "bytes":
		if !slices.ContainsFunc(a.Values, func(v Value) bool { return v.Number < 1024 }) {
			return 1024, "KiB"
		}
		return 1, "byte"
	}
	return 1, "unit"
}

// slope is the workload's cycles per step of an axis, between two rows.
func (a *Analysis) slope(from, to *Row, axis int) float64 {
	size, _ := a.Axes[axis].step()
	return (to.Workload.Cycles.Value - from.Workload.Cycles.Value) / (a.at(to, axis).Number - a.at(from, axis).Number) * size
}

// knee returns the point of a curve that lies furthest from the straight line between its ends, or -1 if none strays
// by more than both its own interval and a small part of the curve's range.
func knee(points []doc.Point) int {
	const straight = 0.03
	height := byKey(func(p doc.Point) float64 { return p.Y })
	furthest, distance := -1, straight*(slices.MaxFunc(points, height).Y-slices.MinFunc(points, height).Y)
	first, last := points[0], points[len(points)-1]
	for i, p := range points {
		chord := first.Y + (last.Y-first.Y)*(p.X-first.X)/(last.X-first.X)
		if d := math.Abs(p.Y - chord); d > distance && d > (p.High-p.Low)/2 {
			furthest, distance = i, d
		}
	}
	return furthest
}

func (a *Analysis) kneeCell(line []*Row, axis int, of metric) doc.Cell {
	line = having(line, of)
	if len(line) < 3 {
		return doc.Text(doc.Absent)
	}
	points := make([]doc.Point, len(line))
	for i, row := range line {
		points[i] = a.point(row, axis, of)
	}
	if i := knee(points); i >= 0 {
		return a.at(line[i], axis).cell()
	}
	return doc.Text("straight")
}

func (a *Analysis) sensitivity() doc.Section {
	section := doc.Section{Title: "Sensitivity"}
	if len(a.ranked) > 1 && a.ranked[0].swing > 0 {
		section.Blocks = append(section.Blocks, a.rankingTable())
	}
	for _, i := range a.ranked {
		if lines := a.curves(i.axis); len(lines) > 0 && a.swing(i.axis, cyclesOf) > 1 {
			section.Blocks = append(section.Blocks, a.slopesTable(lines, i.axis))
		}
	}
	return section
}

func (a *Analysis) rankingTable() doc.Table {
	g := a.gauges()[0]
	table := doc.Table{
		Caption: "The swing along each axis: the largest result over the smallest, as a geometric mean over the other axes.",
		Header:  []string{"axis", "values", "swing in " + g.label},
	}
	if g.label != "cycles" {
		table.Header = append(table.Header, "swing in cycles")
	}
	swingCell := func(swing float64) doc.Cell {
		if swing == 0 {
			return doc.Text(doc.Absent)
		}
		return doc.Times(swing)
	}
	for _, i := range a.ranked {
		axis := a.Axes[i.axis]
		cells := []doc.Cell{doc.Text(a.Label(axis.Key)), doc.Count(float64(len(axis.Values))), swingCell(i.swing), swingCell(a.swing(i.axis, cyclesOf))}
		table.Rows = append(table.Rows, cells[:len(table.Header)])
	}
	return table
}

func (a *Analysis) slopesTable(lines [][]*Row, axis int) doc.Table {
	const mostLines = 8
	g, others, shown := a.gauges()[0], a.variedBut(axis), a.sampleGroups(lines, mostLines)
	_, step := a.Axes[axis].step()
	between, low := "its two lowest values and its two highest", "at the low end"
	if len(a.Axes[axis].Values) == 2 {
		between, low = "its two values", "cycles"
	}
	table := doc.Table{
		Caption: fmt.Sprintf("The cycles that one more %s of %s adds, between %s.%s",
			step, a.Label(a.Axes[axis].Key), between, sampled(len(shown), len(lines), "row")),
		Header: append(a.placeHeader(others), low, "at the high end", "knee in cycles"),
	}
	if g.isRatio() {
		table.Header = append(table.Header, "knee in speed-up")
	}
	for _, line := range shown {
		last := len(line) - 1
		cells := append(a.placeCells(line[0], others), doc.Number(a.slope(line[0], line[1], axis)), doc.Number(a.slope(line[last-1], line[last], axis)),
			a.kneeCell(line, axis, cyclesOf), a.kneeCell(line, axis, g.of))
		if last == 1 {
			cells[len(cells)-3] = doc.Text(doc.Absent) // it has only the one slope
		}
		table.Rows = append(table.Rows, cells[:len(table.Header)])
	}
	return withoutEmptyColumns(table)
}

func (a *Analysis) sensitivityFindings() []string {
	if len(a.ranked) == 0 || a.ranked[0].swing <= 1 {
		return nil
	}
	var ranking string
	if len(a.ranked) > 1 && a.ranked[1].swing > 0 {
		first, second := a.ranked[0], a.ranked[1]
		ranking = fmt.Sprintf("%s matters most: it swings the %s by %s, against %s for %s.", a.Axes[first.axis].Key,
			a.gauges()[0].label, doc.Times(first.swing), doc.Times(second.swing), a.Axes[second.axis].Key)
		if doc.Times(first.swing).Text == doc.Times(second.swing).Text {
			ranking = fmt.Sprintf("%s matter most, and about equally: each swings the %s by %s.",
				list(a.keys([]int{first.axis, second.axis})), a.gauges()[0].label, doc.Times(first.swing))
		}
	}
	if sentence := join(" ", ranking, a.slopeSentence(a.ranked[0].axis)); sentence != "" {
		return []string{sentence}
	}
	return nil
}

// slopeSentence prices one more cycle of a latency. The slopes of other axes read better in their table.
func (a *Analysis) slopeSentence(axis int) string {
	lines := a.curves(axis)
	if len(lines) == 0 || a.Axes[axis].Unit != "cycles" {
		return ""
	}
	slopes := make([]float64, len(lines))
	for i, line := range lines {
		slopes[i] = a.slope(line[len(line)-2], line[len(line)-1], axis)
	}
	return fmt.Sprintf("At the top of its range, each further cycle of %s adds %s cycles.",
		a.shortKey(a.Axes[axis].Key), spread{least: slices.Min(slopes), most: slices.Max(slopes)}.span(doc.Number))
}
