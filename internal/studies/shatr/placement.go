package shatr

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

const clockKey, instructionKey = "core.clock", "instruction"

// placement compares the unit's places and instructions, and prices a slower core clock.
func placement(sweep *report.Analysis) ([]doc.Section, error) {
	all := viewOf(sweep)
	fullSpeed := all.first(clockKey)
	chart := fullSpeed.first(machineKey, roundLatencyKey)
	return []doc.Section{
		{Title: "Place and instruction", Blocks: []doc.Block{
			fullSpeed.pivot("placement-by-instruction", fmt.Sprintf("Speed-up over %s by what one instruction does, with the core at %s.",
				optimized, fullSpeed.value(clockKey).Text), instructionKey, optimized),
			doc.Figure{
				Name:    "placement-by-instruction",
				Caption: fmt.Sprintf("The same on %s, at a round latency of %s.", chart.value(machineKey).Text, chart.value(roundLatencyKey).Text),
				Chart:   chart.bars(instructionKey, "speed-up over "+optimized, speedupOver(optimized)),
			},
		}},
		{Title: "A slower clock", Blocks: []doc.Block{
			doc.Paragraph("A unit that lowers the core's clock slows every other instruction too. It pays only for a program " +
				"that spends more than the last column's share of its time hashing, if all the rest scales with the clock."),
			clockPenalty(all.prefer("placement", "non-blocking").first(instructionKey, roundLatencyKey)),
		}},
	}, nil
}

func clockPenalty(v view) doc.Table {
	table := newTable("clock-penalty", fmt.Sprintf("The %s unit and the instruction %q, against software at its full clock.",
		v.value("placement").Text, v.value(instructionKey).Text), v.free, "speed-up over "+optimized, "break-even share")
	for _, part := range v.split(v.free...) {
		speedup := part.speedup(optimized)
		stretch := period(part.workload()) / period(part.against(optimized).Baseline)
		table.Rows = append(table.Rows, part.row(doc.Times(speedup), doc.Percent(breakEvenShare(speedup, stretch))))
	}
	return table
}

func period(means report.Means) float64 { return means.Picoseconds / means.Cycles.Value }

// breakEvenShare solves share/speedup + (1 - share) × stretch = 1, where stretch is the ratio of the clock periods.
func breakEvenShare(speedup, stretch float64) float64 {
	return max(0, stretch-1) / (stretch - 1/speedup)
}
