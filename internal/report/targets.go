package report

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (a *Analysis) searches() doc.Section {
	if len(a.Searches) == 0 {
		return doc.Section{}
	}
	shown := thin(a.Searches, mostSummaryRows)
	table := doc.Table{
		Name:    "targets",
		Caption: "Where the speed-up, as a mean over the seeds, crosses each target. The values on both sides were simulated, not extrapolated." + sampled(len(shown), len(a.Searches), "row"),
		Header:  []string{"axis", "at", "baseline", "target", "caches", "reached at", "speed-up reached", "missed at", "speed-up missed", "note"},
	}
	for _, s := range shown {
		place := []doc.Cell{doc.Text(a.Label(s.Key)), doc.Text(a.searchPlace(s)), doc.Text(a.Label(s.Baseline)), doc.Text(s.goal())}
		if s.Warm == nil {
			table.Rows = append(table.Rows, s.cells(place, ""))
			continue
		}
		table.Rows, table.Caches = append(table.Rows, s.cells(place, cacheWords[doc.Cold]), s.Warm.cells(place, cacheWords[doc.Warm])), doc.Unstated
	}
	return doc.Section{Title: "Break-even and targets", Blocks: []doc.Block{withoutEmptyColumns(table)}}
}

func (s Search) cells(place []doc.Cell, caches string) []doc.Cell {
	cells := append(slices.Clone(place), doc.Text(caches))
	for _, probe := range []*Probe{s.Reached, s.Missed} {
		if probe == nil {
			cells = append(cells, doc.Text(doc.Absent), doc.Text(doc.Absent))
		} else {
			cells = append(cells, probe.Value.cell(), s.speedup(probe))
		}
	}
	if s.reachedLate() {
		return append(cells, doc.Text("reached "+whereLate))
	}
	return append(cells, doc.Text(s.Problem))
}
