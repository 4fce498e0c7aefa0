package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

func (a *Analysis) pointsWhere(match func(results.Status) bool) []int {
	var points []int
	for i, d := range a.digests {
		if match(d.status) {
			points = append(points, i)
		}
	}
	return points
}

func (a *Analysis) failed() []int {
	return a.pointsWhere(func(s results.Status) bool { return s != "" && s != results.OK })
}

func (a *Analysis) missing() []int {
	return a.pointsWhere(func(s results.Status) bool { return s == "" })
}

// omitted returns a row of each setting that the lead leaves out.
func (a *Analysis) omitted() (rows []*Row) {
	g := a.gauges()[0]
	for regions := range slices.Chunk(a.every(), len(a.regions)) {
		if len(having(regions, g.of)) == 0 || regions[0].late && a.onTime {
			rows = append(rows, regions[0])
		}
	}
	return rows
}

// omissionFindings says which settings the findings leave out, and why: the best may be among them.
func (a *Analysis) omissionFindings() []string {
	omitted, places := a.omitted(), map[string][]string{}
	if len(omitted) == 0 {
		return nil
	}
	for _, row := range omitted {
		why := a.whyOmitted(row)
		places[why] = append(places[why], a.where(row, a.varied()))
	}
	var parts []string
	for _, why := range sortedKeys(places) {
		named := places[why]
		if len(named) > mostPlaces {
			named = append(named[:mostPlaces:mostPlaces], "…")
		}
		parts = append(parts, fmt.Sprintf("%d where %s (%s)", len(places[why]), why, join("; ", named...)))
	}
	return []string{fmt.Sprintf("The findings leave out %s: %s.", counted(len(omitted), "setting"), list(parts))}
}

func (a *Analysis) whyOmitted(row *Row) string {
	for _, point := range slices.Concat(row.Setting.Workload, slices.Concat(row.Setting.Baselines...)) {
		switch status := a.digests[point].status; {
		case row.late && row.Workload.measured():
			return "the hardware does not meet timing"
		case len(a.rivals) > 0 && row.Comparisons[a.rivals[0]].leftOut:
			return "the baseline's hardware does not meet timing"
		case status == "":
			return "a run is missing"
		case status != results.OK:
			return "a run has the status " + string(status)
		}
	}
	return "nothing was measured"
}

func (a *Analysis) problemFindings() []string {
	var sentences []string
	if n := len(a.failed()); n > 0 {
		sentences = append(sentences, fmt.Sprintf("%s of %s failed. A failed point stays out of every statistic.", doc.Count(float64(n)), counted(len(a.Points), "point")))
	}
	if n := len(a.missing()); n > 0 {
		sentences = append(sentences, fmt.Sprintf("This report is partial, with %s of %s missing. Run the sweep again to finish it.", doc.Count(float64(n)), counted(len(a.Points), "point")))
	}
	return sentences
}

func (a *Analysis) problems() doc.Section {
	section := doc.Section{Title: "Points without a result"}
	if failed := a.failed(); len(failed) > 0 {
		section.Blocks = append(section.Blocks, a.pointsTable(failed, "Failed points.", " points.csv has them all."))
	}
	if missing := a.missing(); len(missing) > 0 {
		section.Blocks = append(section.Blocks, a.pointsTable(missing, "Missing points.", " missing.csv has them all."))
	}
	return section
}

func (a *Analysis) pointsTable(points []int, caption, rest string) doc.Table {
	shown := thin(points, mostNamed)
	table := doc.Table{
		Caption: caption + around("", sampled(len(shown), len(points), "row"), rest),
		Header:  []string{"point", "program", "at", "seed", "status", "reason"},
	}
	for _, i := range shown {
		point, values, d := a.Points[i], a.uses[i].values, a.digests[i]
		own := filter(a.varied(), func(axis int) bool { return values != nil && values[axis] != shared })
		table.Rows = append(table.Rows, []doc.Cell{
			doc.Text(point.ID), doc.Text(point.Workload), doc.Text(a.assignments(values, own, inFull)),
			{Text: whole(point.Seed), Value: float64(point.Seed), Numeric: true}, doc.Text(string(d.status)), doc.Text(d.reason),
		})
	}
	return withoutEmptyColumns(table)
}

func (a *Analysis) warnings() doc.Section {
	var warnings doc.List
	for _, axis := range a.varied() {
		if a.changedNothing(axis) {
			warnings = append(warnings, fmt.Sprintf("Warning: the axis %s changed nothing. Every run took the same cycles at each of its values: "+
				"check that the program uses what it sets.", a.Axes[axis].Key))
		}
	}
	if len(a.Silent) > 0 {
		warnings = append(warnings, fmt.Sprintf("Warning: %s printed nothing, so the check of the output proves nothing. "+
			"Have the program print its result, or set check: none.", list(thin(a.Silent, mostNamed))))
	}
	if a.windowsDiffer() {
		warnings = append(warnings, "Warning: a program that marks a region of interest is compared with one that marks none, and so is timed from start to exit.")
	}
	for _, warning := range slices.Concat(a.widthWarnings(), a.cacheWarnings(), a.offloadWarnings(), a.Warnings, a.remarks) {
		warnings = append(warnings, "Warning: "+warning)
	}
	if len(warnings) == 0 {
		return doc.Section{}
	}
	return doc.Section{Title: "Warnings", Blocks: []doc.Block{warnings}, Alert: true}
}

// changedNothing reports whether some good runs differ only along an axis, and all runs that differ only so came out alike.
func (a *Analysis) changedNothing(axis int) bool {
	compared := false
	firstRegion := filter(a.every(), func(row *Row) bool { return row.Region == a.regions[0] })
	for _, line := range groupBy(firstRegion, a.variedBut(axis)) {
		ran := filter(line, func(row *Row) bool {
			return slices.ContainsFunc(row.Setting.Workload, func(point int) bool { return a.digests[point].status != "" })
		})
		for _, row := range ran {
			if first := ran[0].Setting; !a.alike(first.Workload, row.Setting.Workload) || !slices.EqualFunc(first.Baselines, row.Setting.Baselines, a.alike) {
				return false
			}
		}
		timed := func(row *Row) bool { return a.digests[row.Setting.Workload[0]].regions != nil }
		compared = compared || len(filter(ran, timed)) > 1
	}
	return compared
}

// alike compares two programs seed by seed. A missing point could have been anything, so it differs from nothing.
func (a *Analysis) alike(these, those []int) bool {
	return slices.EqualFunc(these, those, func(this, that int) bool {
		x, y := a.digests[this], a.digests[that]
		sameTotals := func(p, q *totals) bool { return p == q || p != nil && q != nil && *p == *q }
		return x.status == "" || y.status == "" || x.status == y.status && slices.EqualFunc(x.regions, y.regions, sameTotals) && slices.Equal(x.hardware, y.hardware)
	})
}

func (a *Analysis) windowsDiffer() bool {
	return len(a.Regions) == 0 && slices.ContainsFunc(a.Rows, func(row Row) bool {
		return slices.ContainsFunc(row.Comparisons, func(c Comparison) bool {
			return c.Speedup.Seeds > 0 && a.digests[c.Baseline.points[0]].marked != a.digests[row.Workload.points[0]].marked
		})
	})
}
