package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// leading returns the index of the question that the lead answers, or -1.
func (a *Analysis) leading(questions [][]Search) int {
	return slices.IndexFunc(questions, func(q []Search) bool {
		return len(a.rivals) > 0 && q[0].Target == 1 && q[0].Baseline == a.Baselines[a.rivals[0]]
	})
}

// breakEven says where the workload stays ahead of the strongest baseline: as searched, or else as swept.
func (a *Analysis) breakEven(g gauge) string {
	questions := a.questions()
	if q := a.leading(questions); q >= 0 {
		return a.answers(questions[q])
	}
	for _, i := range a.ranked {
		var swept []Search
		for _, line := range a.curves(i.axis) {
			swept = append(swept, a.sweptCrossing(having(line, g.of), i.axis, g.of))
		}
		if slices.ContainsFunc(swept, Search.crossed) && len(swept) <= mostPlaces {
			return a.answers(swept) + ", among the values swept"
		}
	}
	rows := having(a.all(), g.of)
	behind := settingsIn(filter(rows, func(row *Row) bool { return g.of(row).Value < 1 }))
	if behind == 0 || behind == settingsIn(rows) {
		return ""
	}
	return fmt.Sprintf("at %s of the %s", doc.Count(float64(settingsIn(rows)-behind)), counted(settingsIn(rows), "setting"))
}

// sweptCrossing is what a search for break-even would find from the values on a line alone.
func (a *Analysis) sweptCrossing(line []*Row, axis int, of metric) Search {
	s := Search{Key: a.Axes[axis].Key, Target: 1}
	var last *Probe
	for _, row := range line {
		s.Where, s.Region = a.where(row, a.variedBut(axis)), row.Region
		probe, side, other := &Probe{Value: a.at(row, axis), Speedup: of(row).Value}, &s.Reached, &s.Missed
		if probe.Speedup < 1 {
			side, other = other, side
		}
		if *other != nil {
			*side, *other = probe, last
			break
		}
		if last = probe; *side == nil || math.Abs(probe.Speedup-1) < math.Abs((*side).Speedup-1) {
			*side = probe
		}
	}
	return s
}
