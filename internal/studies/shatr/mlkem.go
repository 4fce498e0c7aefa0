package shatr

import (
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

const buildKey = "build"

// mlkem adds the three operations up, and checks the offload's estimate against the build that it stands for.
func mlkem(sweep *report.Analysis) ([]doc.Section, error) {
	all := viewOf(sweep)
	whole := newTable("whole-exchange", "Key generation, encapsulation and decapsulation together.", all.free, "cycles")
	for _, baseline := range sweep.Baselines {
		whole.Header = append(whole.Header, "over "+baseline)
	}
	for _, part := range all.split(all.free...) {
		cells := []doc.Cell{doc.Count(part.sum(view.cycles))}
		for _, baseline := range sweep.Baselines {
			cells = append(cells, doc.Times(part.summedSpeedup(baseline)))
		}
		whole.Rows = append(whole.Rows, part.row(cells...))
	}

	const baseline = "mlkem-optimized"
	cheapest := all.first(roundLatencyKey)
	sections := []doc.Section{{Title: "A whole exchange", Blocks: []doc.Block{whole, doc.Figure{
		Name:    "whole-exchange",
		Caption: "A whole exchange, at a round latency of " + cheapest.value(roundLatencyKey).Text + ".",
		Chart:   cheapest.bars(buildKey, "speed-up over "+baseline, func(v view) float64 { return v.summedSpeedup(baseline) }),
	}}}}
	if estimate := offloadError(all); len(estimate.Rows) > 0 {
		sections = append(sections, doc.Section{Title: "The offload's estimate", Blocks: []doc.Block{estimate}})
	}
	return sections, nil
}

func offloadError(all view) doc.Table {
	keys := all.others(buildKey)
	table := newTable("offload-error", "Cycles of the software with its permutation offloaded, and of the build that moves the state as a block.",
		keys, "region", "offload", "permutation-block", "error")
	for _, part := range all.split(keys...) {
		for _, region := range all.sweep.Regions {
			builds := part.filter(func(row report.Row) bool { return row.Region == region })
			estimate, built := builds.where(buildKey, "offload").cycles(), builds.where(buildKey, "permutation-block").cycles()
			if miss := estimate/built - 1; !math.IsNaN(miss) {
				table.Rows = append(table.Rows, part.row(doc.Text(region), doc.Count(estimate), doc.Count(built), doc.Percent(miss)))
			}
		}
	}
	return table
}

// sum adds a measure up over the rows, which are one setting's regions.
func (v view) sum(measure func(view) float64) float64 {
	total := 0.0
	for ; len(v.rows) > 0; v.rows = v.rows[1:] {
		total += measure(v)
	}
	return total
}

func (v view) summedSpeedup(baseline string) float64 {
	after := v.sum(func(region view) float64 { return region.workload().Picoseconds })
	return v.sum(func(region view) float64 { return region.workload().Picoseconds * region.speedup(baseline) }) / after
}
