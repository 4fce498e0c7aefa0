package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (s Search) goal() string {
	if s.Target == 1 {
		return "break-even"
	}
	return fmt.Sprintf("%g×", s.Target)
}

// speedup shows enough digits to tell on which side of the target a probe lies.
func (s Search) speedup(p *Probe) doc.Cell {
	const mostDecimals = 6
	decimals := doc.Decimals(p.Speedup)
	for p.Speedup != s.Target && math.Abs(p.Speedup-s.Target) < math.Pow10(-decimals) && decimals < mostDecimals {
		decimals++
	}
	return doc.Fixed(p.Speedup, decimals).Suffixed("×")
}

// answer says, in a few words, for which values of the key the target is reached.
func (s Search) answer(key string) string {
	switch {
	case s.Problem != "" || s.Reached == nil && s.Missed == nil:
		return "at an unknown " + key + around(" (", s.Problem, ")")
	case s.Reached == nil:
		return fmt.Sprintf("at no %s tried (at best %s, at %s)", key, s.speedup(s.Missed), s.Missed.Value.Text)
	case s.Missed == nil:
		return fmt.Sprintf("at every %s tried (still %s at %s)", key, s.speedup(s.Reached), s.Reached.Value.Text)
	case s.Reached.Value.Number < s.Missed.Value.Number:
		return "up to " + key + "=" + s.Reached.Value.Text
	}
	return "from " + key + "=" + s.Reached.Value.Text + " upwards"
}

func (a *Analysis) searchPlace(s Search) string {
	if len(a.Regions) > 1 {
		return join(", ", s.Where, "region "+s.Region)
	}
	return s.Where
}

// searchFindings has a sentence for each question that was asked, those about the hardest baseline first.
func (a *Analysis) searchFindings() []string {
	var questions [][]Search
	for _, s := range a.Searches {
		q := slices.IndexFunc(questions, func(q []Search) bool {
			return q[0].Key == s.Key && q[0].Baseline == s.Baseline && q[0].Target == s.Target
		})
		if q < 0 {
			q, questions = len(questions), append(questions, nil)
		}
		questions[q] = append(questions[q], s)
	}
	slices.SortStableFunc(questions, byKey(func(q []Search) float64 {
		return float64(slices.Index(a.rivals, slices.Index(a.Baselines, q[0].Baseline)))
	}))
	var sentences []string
	for _, q := range questions[:min(len(questions), mostFindings)] {
		goal := fmt.Sprintf("It reaches %g× over ", q[0].Target)
		if q[0].Target == 1 {
			goal = "It passes break-even against "
		}
		sentences = append(sentences, goal+q[0].Baseline+" "+a.answers(q)+".")
	}
	return sentences
}

// answers gives those to one question, place by place if they are few, and otherwise as a range.
func (a *Analysis) answers(searches []Search) string {
	const mostPlaces = 3
	key := a.shortKey(searches[0].Key)
	first := searches[0].answer(key)
	if a.searchedEverywhere(searches) && !slices.ContainsFunc(searches, func(s Search) bool { return s.answer(key) != first }) {
		return first
	}
	if len(searches) <= mostPlaces {
		var answers []string
		for _, s := range searches {
			answers = append(answers, s.answer(key)+around(" for ", a.searchPlace(s), ""))
		}
		return join(", and ", answers...)
	}
	reached := filter(searches, func(s Search) bool { return s.Reached != nil })
	if len(reached) == 0 {
		return fmt.Sprintf("in none of the %d cases searched", len(searches))
	}
	answer := fmt.Sprintf("for some %s in %d of the %d cases searched", key, len(reached), len(searches))
	if crossed := filter(reached, func(s Search) bool { return s.Missed != nil }); len(crossed) > 0 {
		order := byKey(func(s Search) float64 { return s.Reached.Value.Number })
		least, most := slices.MinFunc(crossed, order).Reached.Value.Text, slices.MaxFunc(crossed, order).Reached.Value.Text
		answer += ", crossing it at " + join(" to ", slices.Compact([]string{least, most})...)
	}
	return answer
}

// searchedEverywhere reports whether a question was asked in every region, and at every setting of the other axes.
func (a *Analysis) searchedEverywhere(searches []Search) bool {
	axis := slices.IndexFunc(a.Axes, func(axis Axis) bool { return axis.Key == searches[0].Key })
	return len(searches) >= len(groupBy(a.all(), a.variedBut(axis)))
}

func (a *Analysis) searches() doc.Section {
	if len(a.Searches) == 0 {
		return doc.Section{}
	}
	shown := thin(a.Searches, mostSummaryRows)
	table := doc.Table{
		Name:    "targets",
		Caption: "Where the speed-up crosses each target. The values on both sides were simulated, not extrapolated." + sampled(len(shown), len(a.Searches), "row"),
		Header:  []string{"axis", "at", "baseline", "target", "reached at", "with", "missed at", "with", "note"},
	}
	for _, s := range shown {
		cells := []doc.Cell{doc.Text(s.Key), doc.Text(a.searchPlace(s)), doc.Text(s.Baseline), doc.Text(s.goal())}
		for _, probe := range []*Probe{s.Reached, s.Missed} {
			if probe == nil {
				cells = append(cells, doc.Text(doc.Absent), doc.Text(doc.Absent))
			} else {
				cells = append(cells, probe.Value.cell(), s.speedup(probe))
			}
		}
		table.Rows = append(table.Rows, append(cells, doc.Text(s.Problem)))
	}
	return doc.Section{Title: "Break-even and targets", Blocks: []doc.Block{withoutEmptyColumns(table)}}
}
