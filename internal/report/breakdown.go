package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file shows where the cycles and instructions go, for a sample of the programs and settings.

// exhibit is one program at one setting, with the sum of its records over the seeds.
type exhibit struct {
	name         string
	parts        map[string]float64
	instructions float64
	seeds        float64
}

// partsOf adds a measure's cycles or instructions to some sums, by part.
type partsOf func(measure *results.Measure, sums map[string]float64)

func addTo[N ~int64 | ~uint64](sums map[string]float64, parts map[string]N) {
	for part, n := range parts {
		sums[part] += float64(n)
	}
}

// exhibits loads each baseline and the workload at some rows. Programs whose names come out alike are shown once.
func (a *Analysis) exhibits(rows []*Row, axes []int, parts partsOf) ([]exhibit, error) {
	var exhibits []exhibit
	add := func(row *Row, name string, means Means) error {
		if !means.measured() {
			return nil
		}
		own := filter(axes, func(axis int) bool {
			return a.uses[means.points[0]].values[axis] != shared && a.at(row, axis).Text != name
		})
		e := exhibit{name: join(", ", name, a.label(row, own)), parts: map[string]float64{}}
		if slices.ContainsFunc(exhibits, func(other exhibit) bool { return other.name == e.name }) {
			return nil
		}
		runs, err := a.Runs(means)
		for _, run := range runs {
			measure := a.measure(run, row.Region)
			parts(measure, e.parts)
			e.instructions, e.seeds = e.instructions+float64(measure.Instructions), e.seeds+1
		}
		if len(e.parts) > 0 && e.instructions > 0 {
			exhibits = append(exhibits, e)
		}
		return err
	}
	for b, name := range a.Baselines {
		for _, row := range thin(rows, 2) {
			if err := add(row, name, row.Comparisons[b].Baseline); err != nil {
				return nil, err
			}
		}
	}
	for _, row := range rows {
		name := row.Workload.Program
		if slices.Contains(a.Baselines, name) {
			name += " (workload)"
		}
		if err := add(row, name, row.Workload); err != nil {
			return nil, err
		}
	}
	return exhibits, nil
}

// total is exact in any order, since the parts are whole numbers.
func (e exhibit) total() float64 {
	sum := 0.0
	for _, n := range e.parts {
		sum += n
	}
	return sum
}

// groupParts orders the parts by their largest share in any exhibit, and gathers the smallest into a last group.
func groupParts(exhibits []exhibit) [][]string {
	const mostParts, leastShare = 9, 0.005
	shares := map[string]float64{}
	for _, e := range exhibits {
		for part, n := range e.parts {
			shares[part] = max(shares[part], n/e.total())
		}
	}
	parts := filter(sortedKeys(shares), func(part string) bool { return shares[part] > 0 })
	slices.SortStableFunc(parts, byKey(func(part string) float64 { return -shares[part] }))
	named := filter(parts[:min(len(parts), mostParts)], func(part string) bool { return shares[part] >= leastShare })
	groups := slices.Collect(slices.Chunk(named, 1))
	if rest := parts[len(named):]; len(rest) > 0 {
		groups = append(groups, rest)
	}
	return groups
}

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
	var places []*Row
	var byRegion [][]exhibit
	for _, region := range thin(a.regions, mostFindings) {
		rows := b.sample(having(a.inRegion(region), cyclesOf))
		exhibits, err := a.exhibits(rows, b.axes, b.parts)
		if err != nil {
			return section, err
		}
		if len(exhibits) > 0 {
			places, byRegion = append(places, rows[0]), append(byRegion, exhibits)
		}
	}
	groups := groupParts(slices.Concat(byRegion...))
	for i, exhibits := range byRegion {
		chart, table := b.stack(exhibits, groups)
		table.Caption = b.caption + a.placePhrase(places[i], nil) + "."
		table.Detail = i > 0
		figure := doc.Figure{Name: join("-", b.name, a.regionName(places[i])), Caption: table.Caption, Chart: chart}
		section.Blocks = append(section.Blocks, figure, table)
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
	const mostRows = 12
	axes := filter(a.varied(), func(axis int) bool { return a.swing(axis, instructionsOf(theWorkload)) > 1 || a.Axes[axis].Workloads })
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
