package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file shows where the cycles and instructions go, for a sample of the programs and settings.

// breakdown is a way to split up a program's cycles or instructions, per instruction.
type breakdown struct {
	title, name, caption string
	axes                 []int                   // that name a row
	sample               func(all []*Row) []*Row // the rows to show of one region
	parts                partsOf
	scale                doc.Scale
	format               func(float64) doc.Cell
	totalName            string
	total                func(exhibit) doc.Cell
}

// breakDown gives each region a chart and a table, in which a part always has the same colour and column.
func (a *Analysis) breakDown(b breakdown) (doc.Section, error) {
	section := doc.Section{Title: b.title}
	var figures []doc.Figure
	var byRegion [][]exhibit
	for _, region := range thin(a.regions, mostFindings) {
		rows := b.sample(having(a.inRegion(region), cyclesOf))
		varying, fixed := differing(rows, b.axes)
		exhibits, err := a.exhibits(rows, varying, b.parts)
		if err != nil {
			return section, err
		}
		if len(exhibits) > 0 {
			figure := doc.Figure{Name: join("-", b.name, a.regionName(rows[0])), Heading: a.heading(rows[0], fixed)}
			figure.Caption = b.caption + a.placePhrase(rows[0], fixed) + "."
			figures, byRegion = append(figures, figure), append(byRegion, exhibits)
		}
	}
	groups := groupParts(slices.Concat(byRegion...))
	for i, exhibits := range byRegion {
		chart, table := b.stack(exhibits, groups)
		figures[i].Chart, table.Caption, table.Detail = chart, figures[i].Caption, i > 0
		section.Blocks = append(section.Blocks, figures[i], table)
	}
	return section, nil
}

func (b breakdown) stack(exhibits []exhibit, groups [][]string) (doc.Bars, doc.Table) {
	chart, table := doc.Bars{Value: b.scale, Stacked: true}, doc.Table{Header: []string{"program"}}
	for _, group := range groups {
		name := group[0]
		if len(group) > 1 {
			name = "other"
		}
		chart.Series, table.Header = append(chart.Series, doc.BarSeries{Name: name}), append(table.Header, name)
	}
	table.Header = append(table.Header, b.totalName)
	for _, e := range exhibits {
		cells := []doc.Cell{doc.Text(e.name)}
		for g, group := range groups {
			sum := 0.0
			for _, part := range group {
				sum += e.parts[part]
			}
			chart.Series[g].Values, cells = append(chart.Series[g].Values, sum/e.instructions), append(cells, b.format(sum/e.instructions))
		}
		chart.Categories, chart.Totals = append(chart.Categories, e.name), append(chart.Totals, b.total(e).Text)
		table.Rows = append(table.Rows, append(cells, b.total(e)))
	}
	return chart, table
}

func (a *Analysis) cpiStacks() (doc.Section, error) {
	const mostRows = 14
	cpi := func(value float64) doc.Cell { return doc.Fixed(value, 2) }
	caption := "The CPI stack: cycles per instruction, by cause"
	if len(a.Settings) > mostRows {
		caption += ", for a sample of the settings"
	}
	return a.breakDown(breakdown{
		title: "Where the cycles go", name: "cpi-stack", caption: caption, axes: a.varied(),
		sample: func(all []*Row) []*Row { return a.sample(all, mostRows) },
		parts:  func(m *results.Measure, sums map[string]float64) { addTo(sums, m.CPIStack) },
		scale:  doc.Scale{Label: "cycles per instruction"}, format: cpi,
		totalName: "CPI", total: func(e exhibit) doc.Cell { return cpi(e.total() / e.instructions) },
	})
}

func (a *Analysis) instructionMix() (doc.Section, error) {
	const mostRows, noticeable = 12, 1.01
	axes := filter(a.varied(), func(axis int) bool {
		return a.swing(axis, instructionsOf(theWorkload)) > noticeable || a.Axes[axis].Workloads
	})
	scale := doc.Scale{Label: "share of instructions, and their number"}
	for share := 0.0; share <= 1; share += 0.25 {
		scale.Ticks = append(scale.Ticks, doc.Tick{At: share, Label: fmt.Sprint(100*share, "%")})
	}
	return a.breakDown(breakdown{
		title: "Instruction mix", name: "instruction-mix", caption: "Instructions by class", axes: axes,
		sample: func(all []*Row) []*Row {
			return a.sample(firsts(groupBy(all, axes)), mostRows)
		},
		parts: func(m *results.Measure, sums map[string]float64) { addTo(sums, m.Mix) },
		scale: scale, format: doc.Percent,
		totalName: "instructions", total: func(e exhibit) doc.Cell { return doc.Count(e.instructions / e.seeds) },
	})
}
