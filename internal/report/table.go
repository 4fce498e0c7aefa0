package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

const (
	lateMark    = "‡"
	seedsChange = "A seed varies the program's random input, where its pages lie, and the phase of DRAM refresh."
)

// mainSections hold the figures and the table of every setting. A table too long for summary.md is left to
// report.html, and a digest takes its place.
func (a *Analysis) mainSections() []doc.Section {
	if len(having(a.all(), cyclesOf)) == 0 {
		return nil
	}
	main := doc.Section{Title: "Cycles", Blocks: a.figures()}
	if len(a.rivals) > 0 {
		main.Title = "Speed-up"
	}
	tables := a.ColdAndWarm((*Analysis).mainTable)
	if len(a.Rows) <= mostSummaryRows {
		main.Blocks = append(main.Blocks, tables...)
		return []doc.Section{main}
	}
	main.Blocks = slices.Concat(main.Blocks, a.ColdAndWarm((*Analysis).marginalTable), []doc.Block{a.extremesTable(a.gauges()[0])})
	return []doc.Section{main, {Title: "Every setting", Blocks: tables, Detail: true}}
}

func (a *Analysis) mainTable() doc.Table {
	shown := thin(a.every(), mostDetailRows)
	table := a.settingsTable(shown)
	table.Name = "main"
	table.Caption += sampled(len(shown), len(a.Rows), "row")
	return table
}

// settingsTable leaves out the optional columns that have nothing to show.
func (a *Analysis) settingsTable(rows []*Row) doc.Table {
	table := a.tabulate(rows, a.varied(), slices.Concat(a.workloadColumns(rows), a.baselineColumns(rows), a.collectedColumns(), a.leakColumns(rows)))
	table.Caption = "The cost of " + a.subject() + " at each setting. "
	if len(a.Baselines) > 0 {
		table.Caption = "The cycles of " + a.subject() + ", and its speed-up over each baseline. "
	}
	table.Caption += a.certainty()
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.late || slices.ContainsFunc(row.Comparisons, Comparison.isLate) }) {
		table.Caption += " " + lateMark + " marks hardware that does not meet timing."
	}
	return table
}

// certainty says what the seeds show.
func (a *Analysis) certainty() string {
	seeds := len(a.Settings[0].Workload)
	varies := func(row Row) bool {
		return row.Workload.Cycles.varies() || slices.ContainsFunc(row.Comparisons, func(c Comparison) bool { return c.Speedup.varies() })
	}
	switch {
	case seeds == 1:
		return "There is one seed."
	case !slices.ContainsFunc(a.Rows, varies):
		return fmt.Sprintf("All %d seeds agree.", seeds)
	}
	return fmt.Sprintf("Medians of %d seeds, with their range where it shows. %s", seeds, seedsChange)
}

func (a *Analysis) extremesTable(g gauge) doc.Table {
	const each = 5
	rows := having(a.all(), g.of)
	slices.SortStableFunc(rows, byKey(func(row *Row) float64 { return -g.of(row).Value }))
	if len(rows) > 2*each {
		rows = slices.Concat(rows[:each], rows[len(rows)-each:])
	}
	table := a.settingsTable(rows)
	table.Caption = fmt.Sprintf("The highest and lowest %s of the %s, which are all in summary.csv. %s", g.label, counted(len(a.Rows), "row"), a.certainty())
	return table
}
