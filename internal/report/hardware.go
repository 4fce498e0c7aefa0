package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// design is a row whose units have a stated area, delay or power. What is not stated is NaN, which carries
// through every product and shows as a dash.
type design struct {
	*Row
	area, nanoseconds, milliwatts float64
	areaUnit                      string
	onFront                       bool
	synthesised                   bool
}

// estimated ends the source of every figure that comes from a unit's `synthesis`.
const estimated = "an estimate before place and route"

// newDesign adds up the units' areas and powers, and takes the longest of their delays.
func newDesign(row *Row, units []results.Hardware) *design {
	d := &design{Row: row}
	for _, unit := range units {
		if unit.Area > 0 {
			if d.area > 0 && unit.AreaUnit != d.areaUnit {
				d.area = math.NaN() // slices and square microns do not add
			}
			d.area, d.areaUnit = d.area+unit.Area, unit.AreaUnit
		}
		d.nanoseconds = max(d.nanoseconds, float64(unit.Delay)/float64(event.Nanosecond))
		d.milliwatts += unit.PowerMilliwatts
		d.synthesised = d.synthesised || strings.HasSuffix(unit.Source, estimated)
	}
	d.area, d.nanoseconds, d.milliwatts = cmp.Or(d.area, math.NaN()), cmp.Or(d.nanoseconds, math.NaN()), cmp.Or(d.milliwatts, math.NaN())
	return d
}

func nanojoules(milliwatts, picoseconds float64) float64 { return milliwatts * picoseconds / 1e6 }

func (a *Analysis) hardware() doc.Section {
	var rows []*Row
	var sources doc.List
	designs := map[*Row]*design{}
	for _, row := range having(a.every(), cyclesOf) {
		units := a.digests[row.Workload.points[0]].hardware
		if len(units) == 0 {
			continue
		}
		rows, designs[row] = append(rows, row), newDesign(row, units)
		for _, unit := range units {
			source := fmt.Sprintf("Source of the inputs for %s: %s", unit.Unit, cmp.Or(unit.Source, "none given"))
			if len(sources) < mostNamed && !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	}
	if len(rows) == 0 {
		return doc.Section{}
	}
	figures := a.fronts(rows, designs)
	return doc.Section{Title: "Area and energy", Blocks: append(figures, a.hardwareTable(rows, designs), sources)}
}

func (a *Analysis) hardwareTable(rows []*Row, designs map[*Row]*design) doc.Table {
	unit, name := a.timeUnit()
	time := func(d *design) float64 { return d.Workload.Picoseconds / float64(unit) }
	energy := func(d *design) float64 { return nanojoules(d.milliwatts, d.Workload.Picoseconds) }
	derived := func(header string, of func(*design) float64) column {
		return column{header, func(row *Row) doc.Cell { return doc.Number(of(designs[row])) }}
	}
	origin, origins := "input", "Area, delay and power are inputs"
	if slices.ContainsFunc(rows, func(row *Row) bool { return designs[row].synthesised }) {
		origin, origins = "estimate", "Synthesised area and delay are estimates before place and route, and any other figures are inputs"
	}
	shown := a.sample(rows, mostSummaryRows/2)
	table := a.tabulate(shown, a.varied(), []column{
		{"area (" + origin + ")", func(row *Row) doc.Cell {
			return doc.Number(designs[row].area).Suffixed(around(" ", designs[row].areaUnit, ""))
		}},
		derived("delay (ns, "+origin+")", func(d *design) float64 { return d.nanoseconds }),
		derived("power (mW, input)", func(d *design) float64 { return d.milliwatts }),
		derived("area × delay", func(d *design) float64 { return d.area * d.nanoseconds }),
		derived("time ("+name+")", time),
		derived("area × time", func(d *design) float64 { return d.area * time(d) }),
		derived("energy (nJ)", energy),
		derived("of which while busy", func(d *design) float64 { return cmp.Or(d.Workload.busyEnergy, math.NaN()) }),
		derived("energy × time", func(d *design) float64 { return energy(d) * time(d) }),
		{"Pareto front", func(row *Row) doc.Cell {
			if designs[row].onFront {
				return doc.Text("yes")
			}
			if row.late {
				return doc.Text("no: it does not meet timing")
			}
			return doc.Text("")
		}},
	})
	table.Name = "area-energy"
	table.Caption = origins + ", for the units that the workload uses; only time is simulated. " +
		"The area-delay product is given with the unit's own delay and with the program's time. " +
		"Energy is the units' power over that whole time, and leaves out the core and memory." + sampled(len(shown), len(rows), "row")
	return withoutEmptyColumns(table)
}
