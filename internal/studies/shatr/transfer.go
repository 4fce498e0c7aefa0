package shatr

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

// transfer shows what each home of the state costs, and which costs come nearest to the paper's figures.
func transfer(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	cheapest := all.First(roundLatencyKey, transferLatencyKey)
	long := all.Prefer(bytesKey, "4096")
	size := long.Value(bytesKey).Text

	moving := doc.Section{Title: "Where the state lives", Blocks: []doc.Block{
		cheapest.Pivot("state-by-size", fmt.Sprintf(
			"Speed-up over %s by message bytes, at a round latency of %s and a transfer latency of %s.",
			optimized, cheapest.Value(roundLatencyKey).Text, cheapest.Value(transferLatencyKey).Text), bytesKey, optimized),
	}}
	for _, machine := range long.First(transferLatencyKey).Split(machineKey) {
		chart := machine.Curves(roundLatencyKey, "round latency (cycles)", optimized)
		chart.Levels = []doc.Tick{optimizedLevel, {At: 1, Label: "break-even"}}
		moving.Blocks = append(moving.Blocks, doc.Figure{Name: "state-" + machine.Name(), Chart: chart, Caption: fmt.Sprintf(
			"Each home of the state on %s, for %s bytes at a transfer latency of %s.", machine.Name(), size, machine.Value(transferLatencyKey).Text)})
	}

	return []doc.Section{moving, {Title: "Which costs give the paper's figures", Blocks: []doc.Block{
		doc.Paragraph("One design has to give both figures at once. A setting's distance from them is the larger of its two " +
			"ratios, ours to theirs or theirs to ours, less one."),
		nearestToPublished(long, size),
	}}}, nil
}

func nearestToPublished(long view.View, size string) doc.Table {
	const shown = 4
	table := view.NewTable("nearest-to-published", fmt.Sprintf(
		"The settings on each machine that come nearest to the published 8.02× and 46.31×, for %s bytes.", size),
		long.Others(), "over "+optimized, "over "+reference, "distance")
	for _, machine := range long.Split(machineKey) {
		settings := slices.DeleteFunc(machine.Split(long.Others()...), func(v view.View) bool { return math.IsNaN(distance(v)) })
		slices.SortStableFunc(settings, func(a, b view.View) int { return cmp.Compare(distance(a), distance(b)) })
		for _, v := range settings[:min(shown, len(settings))] {
			table.Rows = append(table.Rows, v.Row(doc.Times(v.Speedup(optimized)), doc.Times(v.Speedup(reference)), doc.Percent(distance(v))))
		}
	}
	return table
}

func distance(v view.View) float64 {
	a, b := v.Speedup(optimized)/publishedOptimized, v.Speedup(reference)/publishedReference
	return max(a, 1/a, b, 1/b) - 1
}
