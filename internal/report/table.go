package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// mainSections hold the figures and the table of every setting. A table too long for summary.md is left to
// report.html, and a digest takes its place.
func (a *Analysis) mainSections() []doc.Section {
	rows, g := a.all(), a.gauges()[0]
	if len(having(rows, cyclesOf)) == 0 {
		return nil
	}
	main := doc.Section{Title: "Cycles", Blocks: a.figures()}
	if g.isRatio() {
		main.Title = "Speed-up"
	}
	shown := thin(rows, mostDetailRows)
	table := a.settingsTable(shown)
	table.Name = "main"
	table.Caption += sampled(len(shown), len(rows), "row")
	if len(rows) <= mostSummaryRows {
		main.Blocks = append(main.Blocks, table)
		return []doc.Section{main}
	}
	main.Blocks = append(main.Blocks, a.marginalTable(), a.extremesTable(g))
	return []doc.Section{main, {Title: "Every setting", Blocks: []doc.Block{table}, Detail: true}}
}

func (a *Analysis) settingsTable(rows []*Row) doc.Table {
	certainty, uniform := a.certainty()
	columns := []column{{"cycles", cyclesCell}}
	if a.clocked {
		unit, name := a.timeUnit()
		columns = append(columns, measuredColumn("time ("+name+")", timeIn(unit), doc.Number))
	}
	columns = append(columns, measuredColumn("instructions", instructionsOf(theWorkload), doc.Count))
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.Workload.offloadCalls > 0 }) {
		columns = append(columns, column{"offloaded calls", func(row *Row) doc.Cell { return doc.Count(row.Workload.offloadCalls) }})
	}
	for b, name := range a.Baselines {
		columns = append(columns,
			column{"over " + name, func(row *Row) doc.Cell { return comparisonCell(row, b, !uniform) }},
			measuredColumn("its instructions", instructionsOf(theBaseline(b)), doc.Count))
		if len(having(rows, amdahlLimit(b))) > 0 {
			columns = append(columns, measuredColumn("Amdahl limit", amdahlLimit(b), doc.Times))
		}
	}
	table := a.tabulate(rows, a.varied(), columns)
	table.Caption = "The cost of " + a.subject() + " at each setting. " + certainty
	if len(a.Baselines) > 0 {
		table.Caption = "The speed-up of " + a.subject() + " over each baseline. " + certainty
	}
	return table
}

func cyclesCell(row *Row) doc.Cell {
	cell := show(row, cyclesOf, doc.Count)
	if e := row.Workload.Cycles; e.Spread > 0 && len(row.Comparisons) == 0 {
		return cell.Suffixed(" ± " + doc.Number(e.High-e.Value).Text)
	}
	return cell
}

func comparisonCell(row *Row, baseline int, sayAgreement bool) doc.Cell {
	e := row.Comparisons[baseline].Speedup
	cell := speedupCell(e)
	switch seeds := len(row.Setting.Workload); {
	case e.Seeds < seeds:
		return cell.Suffixed(fmt.Sprintf(" (%d of %d seeds)", e.Seeds, seeds))
	case e.Agree() && sayAgreement:
		return cell.Suffixed(" " + agreementMark)
	}
	return cell
}

// certainty says what the seeds show, and whether that holds for every row, so that no cell need repeat it.
func (a *Analysis) certainty() (sentence string, uniform bool) {
	rows := a.all()
	seeds := len(rows[0].Setting.Workload)
	if seeds == 1 {
		return "There is one seed, so there are no intervals.", true
	}
	var differ, agree bool
	for _, g := range a.gauges() {
		for _, row := range rows {
			differ, agree = differ || g.of(row).Spread > 0, agree || g.isRatio() && g.of(row).Agree()
		}
	}
	if !differ {
		return fmt.Sprintf("There are %d seeds, and %s, so there are no intervals.", seeds, allSeedsAgree), true
	}
	sentence = fmt.Sprintf("Figures are means of %d seeds, and ± gives the 95%% interval.", seeds)
	if agree {
		sentence += " " + agreementMark + " marks where " + allSeedsAgree + "."
	}
	return sentence, false
}

func (a *Analysis) extremesTable(g gauge) doc.Table {
	const each = 5
	rows := having(a.all(), g.of)
	slices.SortStableFunc(rows, byKey(func(row *Row) float64 { return -g.of(row).Value }))
	if len(rows) > 2*each {
		rows = slices.Concat(rows[:each], rows[len(rows)-each:])
	}
	table := a.settingsTable(rows)
	certainty, _ := a.certainty()
	table.Caption = fmt.Sprintf("The highest and lowest %s of the %s, which are all in summary.csv. %s", g.label, counted(len(a.Rows), "row"), certainty)
	return table
}
