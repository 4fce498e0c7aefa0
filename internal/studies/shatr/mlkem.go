package shatr

import (
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

const buildKey, mlkemOptimized = "build", "mlkem-optimized"

// mlkem adds the three operations up, and checks the offload's estimate against the build that it stands for.
func mlkem(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	blocks := append(sweep.ColdAndWarm(exchangeTable), exchangeFigure(sweep, "whole-exchange", doc.Cold))
	if warm := sweep.Warm(); warm != nil {
		blocks = append(blocks, exchangeFigure(warm, "whole-exchange-warm", doc.Warm))
	}
	sections := []doc.Section{{Title: "A whole exchange", Blocks: blocks}}
	if estimate := offloadError(all, sweep.Regions); len(estimate.Rows) > 0 {
		sections = append(sections, doc.Section{Title: "The offload's estimate", Blocks: []doc.Block{estimate}})
	}
	return sections, nil
}

func exchangeTable(sweep *report.Analysis) doc.Table {
	all := view.Of(sweep)
	whole := view.NewTable("whole-exchange", "Key generation, encapsulation and decapsulation together.", all.Others(), "cycles")
	for _, baseline := range sweep.Baselines {
		whole.Header = append(whole.Header, "over "+baseline)
	}
	for _, part := range all.Split(all.Others()...) {
		cycles, _ := wholeExchange(part, sweep.Regions, mlkemOptimized)
		cells := []doc.Cell{doc.Count(cycles)}
		for _, baseline := range sweep.Baselines {
			_, speedup := wholeExchange(part, sweep.Regions, baseline)
			cells = append(cells, doc.Times(speedup))
		}
		whole.Rows = append(whole.Rows, part.Row(cells...))
	}
	return whole
}

func exchangeFigure(sweep *report.Analysis, name string, caches doc.Caches) doc.Figure {
	cheapest := view.Of(sweep).First(roundLatencyKey)
	return doc.Figure{
		Name: name, Caches: caches,
		Caption: "A whole exchange, at a round latency of " + cheapest.Value(roundLatencyKey).Text + ".",
		Chart: cheapest.Bars(buildKey, "speed-up over "+mlkemOptimized, func(build view.View) float64 {
			_, speedup := wholeExchange(build, sweep.Regions, mlkemOptimized)
			return speedup
		}),
	}
}

func offloadError(all view.View, regions []string) doc.Table {
	keys := all.Others(buildKey)
	table := view.NewTable("offload-error", "Cycles of the software with its permutation offloaded, and of the build that moves the state as a block.",
		keys, "region", "offload", "permutation-block", "error")
	for _, part := range all.Split(keys...) {
		for _, region := range regions {
			builds := part.InRegion(region)
			estimate, built := builds.Where(buildKey, "offload").Cycles(), builds.Where(buildKey, "permutation-block").Cycles()
			if miss := estimate/built - 1; !math.IsNaN(miss) {
				table.Rows = append(table.Rows, part.Row(doc.Text(region), doc.Count(estimate), doc.Count(built), doc.Percent(miss)))
			}
		}
	}
	return table
}

// wholeExchange adds up one setting's regions: the workload's cycles, and its speed-up over a baseline.
func wholeExchange(setting view.View, regions []string, baseline string) (cycles, speedup float64) {
	var before, after float64
	for _, name := range regions {
		region := setting.InRegion(name)
		cycles += region.Cycles()
		after += region.Workload().Picoseconds
		before += region.Workload().Picoseconds * region.Speedup(baseline)
	}
	return cycles, before / after
}
