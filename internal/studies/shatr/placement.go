package shatr

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

const clockKey, instructionKey = "core.clock", "instruction"

// placement compares the unit's places and instructions, and prices a slower core clock.
func placement(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	fullSpeed := all.First(clockKey)
	chart := fullSpeed.First(machineKey, roundLatencyKey)
	return []doc.Section{
		{Title: "Place and instruction", Blocks: []doc.Block{
			fullSpeed.Pivot("placement-by-instruction", fmt.Sprintf("Speed-up over %s by what one instruction does, with the core at %s.",
				optimized, fullSpeed.Value(clockKey).Text), instructionKey, optimized),
			doc.Figure{
				Name:    "placement-by-instruction",
				Caption: fmt.Sprintf("Speed-up by the unit's place and by what one instruction does, on %s at a round latency of %s.", chart.Value(machineKey).Text, chart.Value(roundLatencyKey).Text),
				Chart:   chart.Bars(instructionKey, "speed-up over "+optimized, view.SpeedupOver(optimized)),
			},
		}},
		{Title: "A slower clock", Blocks: []doc.Block{
			doc.Paragraph("A unit that lowers the core's clock slows every other instruction too. It pays only for a program " +
				"that spends more than the last column's share of its time hashing, if all the rest scales with the clock."),
			clockPenalty(all.Prefer("placement", "non-blocking").First(instructionKey, roundLatencyKey)),
		}},
	}, nil
}

func clockPenalty(v view.View) doc.Table {
	table := view.NewTable("clock-penalty", fmt.Sprintf("The %s unit and the instruction %q, against software at its full clock.",
		v.Value("placement").Text, v.Value(instructionKey).Text), v.Others(), "speed-up over "+optimized, "break-even share")
	for _, part := range v.Split(v.Others()...) {
		speedup := part.Speedup(optimized)
		stretch := period(part.Workload()) / period(part.Against(optimized).Baseline)
		table.Rows = append(table.Rows, part.Row(doc.Times(speedup), doc.Percent(breakEvenShare(speedup, stretch))))
	}
	return table
}

func period(means report.Means) float64 { return means.Picoseconds / means.Cycles.Value }

// breakEvenShare solves share/speedup + (1 - share) × stretch = 1, where stretch is the ratio of the clock periods.
func breakEvenShare(speedup, stretch float64) float64 {
	return max(0, stretch-1) / (stretch - 1/speedup)
}
