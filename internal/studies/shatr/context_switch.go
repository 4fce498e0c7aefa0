package shatr

import (
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/results"
)

// contextSwitch prices one switch, from the cycles that the CPI stack charges to switching.
func contextSwitch(sweep *report.Analysis) ([]doc.Section, error) {
	const sliceKey, baseline = "os.slice", "threads-optimized"
	all := view.Of(sweep)
	table := view.NewTable("switch-cost", "The cycles charged to context switches.",
		all.Others(), "switches", "states saved", "cycles per switch", "share of all cycles")
	for _, part := range all.Split(all.Others()...) {
		runs, err := sweep.Runs(part.Workload())
		if err != nil {
			return nil, err
		}
		switches := mean(runs, func(run *results.Run) uint64 { return run.Counters["os.context_switches"] })
		saves := mean(runs, func(run *results.Run) uint64 { return run.Counters["units.keccak.state_saves"] })
		cycles := mean(runs, func(run *results.Run) uint64 { return uint64(run.CPIStack["context_switch"]) })
		table.Rows = append(table.Rows,
			part.Row(doc.Count(switches), doc.Count(saves), doc.Count(cycles/switches), doc.Percent(cycles/mean(runs, func(run *results.Run) uint64 { return uint64(run.Cycles) }))))
	}
	return []doc.Section{{Title: "The cost of a switch", Blocks: []doc.Block{
		doc.Paragraph("A thread's first save misses in the caches, which raises the mean where switches are few. " +
			"Refilling the pipeline, which a switch costs with or without a unit, is charged to other causes."),
		table,
		doc.Figure{
			Name:    "switch-slices",
			Caption: "Speed-up of two hashing threads, by machine and by when the unit's state is saved.",
			Chart:   all.Prefer("vars.partner", "hash").Multiples(sliceKey, machineKey, "slice (instructions)", baseline),
		},
	}}}, nil
}

func mean(runs []*results.Run, count func(*results.Run) uint64) float64 {
	sum := 0.0
	for _, run := range runs {
		sum += float64(count(run))
	}
	return sum / float64(len(runs))
}
