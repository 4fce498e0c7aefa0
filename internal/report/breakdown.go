package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file shows where the cycles and instructions go, for a sample of the programs and settings.

// breakdown is a way to split up a program's cycles or instructions.
type breakdown struct {
	title, name, caption string
	caches               doc.Caches
	axes                 []int                   // that name a row
	sample               func(all []*Row) []*Row // the rows to show of one region
	parts                partsOf
	scale                doc.Scale
	shares               bool // parts are shown as shares of their total
	totalHeads           []string
	totals               func(exhibit) []doc.Cell // the first is also written after the bar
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
			figure := doc.Figure{Name: join("-", b.name, a.unlabelled().regionName(rows[0])), Heading: a.heading(rows[0], fixed), Caches: b.caches}
			figure.Caption = b.caption + a.placePhrase(rows[0], fixed) + "."
			figures, byRegion = append(figures, figure), append(byRegion, exhibits)
		}
	}
	groups := groupParts(slices.Concat(byRegion...))
	for i, exhibits := range byRegion {
		figure := figures[i]
		_, table := b.stack(exhibits, groups)
		table.Name, table.Caption, table.Caches, table.Detail = figure.Name, figure.Caption, figure.Caches, i > 0
		if !b.shares && exhibits[len(exhibits)-1].baseline < 0 { // a far slower baseline would leave the rest too short to read
			gauges, chosen := a.drawnGauges()
			exhibits = filter(exhibits, func(e exhibit) bool {
				return e.baseline < 0 || e.baseline == gauges[0].baseline || chosen && slices.Contains(a.Series, a.Baselines[e.baseline])
			})
		}
		chart, _ := b.stack(exhibits, groups)
		figure.Chart = withoutSlivers(chart)
		section.Blocks = append(section.Blocks, figure, withoutEmptyColumns(table))
	}
	return section, nil
}

// withoutSlivers keeps out of the legend the parts that are too short to see.
func withoutSlivers(chart doc.Bars) doc.Bars {
	longest := 0.0
	for _, series := range chart.Series {
		longest = max(longest, slices.Max(series.Values))
	}
	for i, series := range chart.Series {
		if slices.Max(series.Values) < 0.003*longest {
			chart.Series[i].Name = ""
		}
	}
	return chart
}

func (b breakdown) stack(exhibits []exhibit, groups [][]string) (doc.Bars, doc.Table) {
	chart, table := doc.Bars{Value: b.scale, Stacked: true}, doc.Table{Header: []string{"program"}}
	for _, group := range groups {
		name := strings.ReplaceAll(group[0], "_", " ")
		if len(group) > 1 {
			name = "other"
		}
		chart.Series, table.Header = append(chart.Series, doc.BarSeries{Name: name}), append(table.Header, name)
	}
	table.Header = append(table.Header, b.totalHeads...)
	for _, e := range exhibits {
		cells := []doc.Cell{doc.Text(e.name)}
		for g, group := range groups {
			sum := 0.0
			for _, part := range group {
				sum += e.parts[part]
			}
			cell := doc.Count(sum)
			if b.shares {
				sum /= e.total()
				cell = doc.Percent(sum)
			}
			chart.Series[g].Values, cells = append(chart.Series[g].Values, sum), append(cells, cell)
		}
		totals := b.totals(e)
		chart.Categories, chart.Totals = append(chart.Categories, e.name), append(chart.Totals, totals[0].Text)
		table.Rows = append(table.Rows, append(cells, totals...))
	}
	return chart, table
}

// cycleStacks shows cycles, and not cycles per instruction, by which the design with the fewest instructions looks worst.
func (a *Analysis) cycleStacks() (doc.Section, error) {
	const mostRows = 8
	caption := "Cycles by cause"
	if len(a.Settings) > mostRows {
		caption += ", for a sample of the settings"
	}
	// Stacks of one input's size can be compared.
	sizes := filter(a.workloadAxes(), func(axis int) bool { return a.Axes[axis].numeric() })
	return a.breakDown(breakdown{
		title: "Where the cycles go", name: "cycle-stack", caption: caption, axes: a.varied(),
		sample: func(all []*Row) []*Row {
			if bySize := groupBy(all, sizes); len(bySize) < len(all) {
				all = bySize[len(bySize)/2]
			}
			return a.sample(all, mostRows)
		},
		parts: func(m *results.Measure, sums map[string]float64) { addTo(sums, m.CPIStack) },
		scale: doc.Scale{Label: "cycles"}, totalHeads: []string{"cycles", "CPI"},
		totals: func(e exhibit) []doc.Cell {
			return []doc.Cell{doc.Count(e.total()), doc.Fixed(e.total()/e.instructions, 2)}
		},
	})
}

func (a *Analysis) instructionMix() (doc.Section, error) {
	const mostRows, noticeable = 8, 1.01
	axes := filter(a.varied(), func(axis int) bool {
		return a.swing(axis, instructionsOf(theWorkload)) > noticeable || a.Axes[axis].Workloads
	})
	scale := doc.Scale{Label: "share of instructions, and their number"}
	for share := 0.0; share <= 1; share += 0.25 {
		scale.Ticks = append(scale.Ticks, doc.Tick{At: share, Label: fmt.Sprint(100*share, "%")})
	}
	return a.breakDown(breakdown{
		title: "Instruction mix and code size", name: "instruction-mix", caption: "Instructions by class", caches: doc.Unstated, axes: axes,
		sample: func(all []*Row) []*Row { return a.sample(firsts(groupBy(all, axes)), mostRows) },
		parts:  func(m *results.Measure, sums map[string]float64) { addTo(sums, m.Mix) },
		scale:  scale, shares: true, totalHeads: []string{"instructions", "code (bytes)"},
		totals: func(e exhibit) []doc.Cell {
			return []doc.Cell{doc.Count(e.instructions), doc.Count(cmp.Or(e.codeBytes, math.NaN()))}
		},
	})
}
