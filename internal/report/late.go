package report

import (
	"fmt"
	"slices"
)

func (a *Analysis) anyLate(points []int) bool {
	return slices.ContainsFunc(points, func(point int) bool { return a.digests[point].late })
}

func (c Comparison) isLate() bool { return c.late }

// leaveOutLateBaselines keeps hardware that cannot be built from being the strongest baseline, unless it is the only one.
func (a *Analysis) leaveOutLateBaselines() {
	sound := func(row *Row) bool {
		return slices.ContainsFunc(row.Comparisons, func(c Comparison) bool { return c.Speedup.Seeds > 0 && !c.late })
	}
	if !slices.ContainsFunc(a.all(), sound) {
		return
	}
	for _, row := range a.every() {
		for b := range row.Comparisons {
			row.Comparisons[b].leftOut = row.Comparisons[b].late
		}
	}
}

func (a *Analysis) lateBaselineFindings() (sentences []string) {
	for b, name := range a.Baselines {
		if n := settingsIn(filter(a.every(), func(row *Row) bool { return row.Comparisons[b].leftOut })); n > 0 {
			sentences = append(sentences, fmt.Sprintf("The findings leave out the baseline %s at %s, where its hardware does not meet timing.", name, counted(n, "setting")))
		}
	}
	return sentences
}
