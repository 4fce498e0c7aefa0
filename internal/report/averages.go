package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// marginalTable gives the result at each value of each axis, over all the settings that have that value.
func (a *Analysis) marginalTable() doc.Table {
	const mostValues = 10
	gauges := a.gauges()
	table := doc.Table{
		Name:    "by-axis",
		Caption: "The geometric mean over all the settings that have one value of an axis, and their range.",
		Header:  slices.Concat([]string{"axis", "value"}, a.placeHeader(nil)),
	}
	for _, g := range gauges {
		table.Header = append(table.Header, g.label)
	}
	for _, axis := range a.varied() {
		for _, region := range thin(a.regions, mostFindings) {
			for _, group := range thin(groupBy(a.inRegion(region), []int{axis}), mostValues) {
				cells := slices.Concat([]doc.Cell{doc.Text(a.columnHead(a.Axes[axis].Key)), a.valueCell(a.Axes[axis].Key, a.at(group[0], axis))}, a.placeCells(group[0], nil))
				for _, g := range gauges {
					if s := spreadOf(group, g.of); s.count > 0 {
						cells = append(cells, g.format(s.geometric).Noted("("+s.span(g.format)+")"))
					} else {
						cells = append(cells, doc.Text(doc.Absent))
					}
				}
				table.Rows = append(table.Rows, cells)
			}
		}
	}
	return table
}

// acrossWorkloads averages each speed-up over the programs and inputs of the sweep.
func (a *Analysis) acrossWorkloads() doc.Section {
	if len(a.workloadAxes()) == 0 || len(a.rivals) == 0 {
		return doc.Section{}
	}
	return doc.Section{Title: "Across workloads", Blocks: a.ColdAndWarm((*Analysis).acrossTable)}
}

func (a *Analysis) acrossTable() doc.Table {
	const mostRows = 36
	across := a.workloadAxes()
	rest := a.variedBut(across...)
	groups := groupBy(a.all(), rest)
	shown := a.sampleGroups(groups, max(1, mostRows/len(a.rivals)))
	table := doc.Table{
		Name:    "across-workloads",
		Caption: fmt.Sprintf("Speed-up averaged over %s.%s", list(a.keys(across)), sampled(len(shown)*len(a.rivals), len(groups)*len(a.rivals), "row")),
		Header:  append(a.placeHeader(rest), "baseline", "workloads", "geometric mean", "arithmetic mean", "minimum", "maximum"),
	}
	for _, group := range shown {
		for b, name := range a.Baselines {
			if s := spreadOf(group, speedupOver(b)); s.count > 0 {
				table.Rows = append(table.Rows, append(a.placeCells(group[0], rest), doc.Text(a.Label(name)), doc.Count(float64(s.count)),
					doc.Times(s.geometric), doc.Times(s.mean), doc.Times(s.least), doc.Times(s.most)))
			}
		}
	}
	return table
}

func (s *Sweep) keys(axes []int) []string {
	keys := make([]string, len(axes))
	for i, axis := range axes {
		keys[i] = s.Label(s.Axes[axis].Key)
	}
	return keys
}
