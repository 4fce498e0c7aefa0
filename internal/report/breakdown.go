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

// exhibits loads each baseline and the workload at some rows. Programs whose names come out alike are shown once.
func (a *Analysis) exhibits(rows []*Row, axes []int, parts func(*results.Measure, func(string, float64))) ([]exhibit, error) {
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
			parts(measure, func(part string, n float64) { e.parts[part] += n })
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

// stack draws and tabulates the exhibits' parts per instruction. The smallest parts are gathered as "other".
func stack(exhibits []exhibit, scale float64, format func(float64) doc.Cell) (doc.Bars, doc.Table) {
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
	chart, table := doc.Bars{Stacked: true}, doc.Table{Header: []string{"program"}}
	for _, e := range exhibits {
		chart.Categories, table.Rows = append(chart.Categories, e.name), append(table.Rows, []doc.Cell{doc.Text(e.name)})
	}
	for _, group := range groups {
		series := doc.BarSeries{Name: group[0]}
		if len(group) > 1 {
			series.Name = "other"
		}
		for i, e := range exhibits {
			sum := 0.0
			for _, part := range group {
				sum += e.parts[part]
			}
			series.Values = append(series.Values, scale*sum/e.instructions)
			table.Rows[i] = append(table.Rows[i], format(sum/e.instructions))
		}
		chart.Series, table.Header = append(chart.Series, series), append(table.Header, series.Name)
	}
	return chart, table
}

// total is exact in any order, since the parts are whole numbers.
func (e exhibit) total() float64 {
	sum := 0.0
	for _, n := range e.parts {
		sum += n
	}
	return sum
}

func (a *Analysis) cpiStacks() (doc.Section, error) {
	const mostRows = 14
	section := doc.Section{Title: "Where the cycles go"}
	for _, region := range thin(a.regions, mostFindings) {
		all := having(a.inRegion(region), cyclesOf)
		rows := thin(all, mostRows)
		exhibits, err := a.exhibits(rows, a.varied(), func(m *results.Measure, add func(string, float64)) {
			for cause, cycles := range m.CPIStack {
				add(cause, float64(cycles))
			}
		})
		if err != nil {
			return section, err
		}
		if len(exhibits) == 0 {
			continue
		}
		cpi := func(value float64) doc.Cell { return doc.Fixed(value, 2) }
		chart, table := stack(exhibits, 1, cpi)
		chart.Value.Label, table.Header = "cycles per instruction", append(table.Header, "CPI")
		for i, e := range exhibits {
			total := cpi(e.total() / e.instructions)
			chart.Totals, table.Rows[i] = append(chart.Totals, total.Text), append(table.Rows[i], total)
		}
		table.Caption = "The CPI stack" + a.placePhrase(rows[0], nil) + ": cycles per instruction, by cause." + sampled(len(rows), len(all))
		section.Blocks = append(section.Blocks, doc.Figure{Name: join("-", "cpi-stack", a.regionName(rows[0])), Caption: table.Caption, Chart: chart}, table)
	}
	return section, nil
}

func (a *Analysis) instructionMix() (doc.Section, error) {
	const mostRows = 12
	section := doc.Section{Title: "Instruction mix"}
	axes := filter(a.varied(), func(axis int) bool { return a.swing(axis, instructionsOf(theWorkload)) > 1 || a.Axes[axis].Workloads })
	for _, region := range thin(a.regions, mostFindings) {
		var rows []*Row
		for _, group := range thin(groupBy(having(a.inRegion(region), cyclesOf), axes), mostRows) {
			rows = append(rows, group[0])
		}
		exhibits, err := a.exhibits(rows, axes, func(m *results.Measure, add func(string, float64)) {
			for class, n := range m.Mix {
				add(class, float64(n))
			}
		})
		if err != nil {
			return section, err
		}
		if len(exhibits) == 0 {
			continue
		}
		chart, table := stack(exhibits, 100, doc.Percent)
		chart.Value = doc.Scale{Label: "share of instructions, and their number"}
		for percent := 0.0; percent <= 100; percent += 25 {
			chart.Value.Ticks = append(chart.Value.Ticks, doc.Tick{At: percent, Label: fmt.Sprint(percent, "%")})
		}
		table.Header = append(table.Header, "instructions")
		for i, e := range exhibits {
			total := doc.Count(e.instructions / e.seeds)
			chart.Totals, table.Rows[i] = append(chart.Totals, total.Text), append(table.Rows[i], total)
		}
		table.Caption = "Instructions by class" + a.placePhrase(rows[0], nil) + "."
		section.Blocks = append(section.Blocks, doc.Figure{Name: join("-", "instruction-mix", a.regionName(rows[0])), Caption: table.Caption, Chart: chart}, table)
	}
	return section, nil
}
