package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// mostPlaces is how many settings one sentence names.
const mostPlaces = 3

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
	switch warm := s.Warm; {
	case warm == nil:
		return s.reach(key)
	case s.crossed() && warm.crossed() && s.falls() == warm.falls() && s.Reached.Late == warm.Reached.Late:
		return s.reach(key) + " (warm: " + warm.Reached.Value.Text + ")"
	}
	return s.reach(key) + " (warm: " + s.Warm.reach(key) + ")"
}

func (s Search) crossed() bool { return s.Problem == "" && s.Reached != nil && s.Missed != nil }

func (s Search) falls() bool { return s.Reached.Value.Number < s.Missed.Value.Number }

// reachedLate reports whether the target was reached at a value that the hardware cannot have.
func (s Search) reachedLate() bool { return s.Problem == "" && s.Reached != nil && s.Reached.Late }

const whereLate = "where the hardware does not meet timing"

func (s Search) reach(key string) string {
	if s.reachedLate() {
		return s.limit(key) + ", " + whereLate
	}
	return s.limit(key)
}

func (s Search) limit(key string) string {
	switch {
	case s.Problem != "" || s.Reached == nil && s.Missed == nil:
		return "at an unknown " + key + around(" (", s.Problem, ")")
	case s.Reached == nil:
		return fmt.Sprintf("at no %s tried (at best %s, at %s)", key, s.speedup(s.Missed), s.Missed.Value.Text)
	case s.Missed == nil:
		return fmt.Sprintf("at every %s tried (still %s at %s)", key, s.speedup(s.Reached), s.Reached.Value.Text)
	case s.falls():
		return "up to " + key + "=" + s.Reached.Value.Text
	}
	return "from " + key + "=" + s.Reached.Value.Text + " upwards"
}

func (a *Analysis) searchPlace(s Search) string {
	var parts []string
	for part := range strings.SplitSeq(s.Where, ", ") {
		if key, text, _ := strings.Cut(part, "="); a.Labels[key] != "" || a.ValueLabel(key, text) != text {
			part = a.inShort(Axis{Key: key}, Value{Text: text})
		}
		parts = append(parts, part)
	}
	if len(a.Regions) > 1 {
		parts = append(parts, "region "+a.Label(s.Region))
	}
	return join(", ", parts...)
}

// late reports whether a search was made on hardware that the findings leave out.
func (a *Analysis) late(s Search) bool {
	others := filter(a.varied(), func(axis int) bool { return a.Axes[axis].Key != s.Key })
	elsewhere := func(row *Row) bool {
		return slices.ContainsFunc(others, func(axis int) bool {
			return !strings.Contains(", "+s.Where+", ", ", "+inFull(a.Axes[axis], a.at(row, axis))+", ")
		})
	}
	rows := slices.DeleteFunc(a.every(), elsewhere)
	b := slices.Index(a.Baselines, s.Baseline)
	counts := func(row *Row) bool { return !row.late && (b < 0 || !row.Comparisons[b].leftOut) }
	return a.onTime && len(rows) > 0 && !slices.ContainsFunc(rows, counts)
}

// questions gathers the searches that differ only in their place, those about the hardest baseline first.
func (a *Analysis) questions() (questions [][]Search) {
	anyLate := slices.ContainsFunc(a.Rows, func(row Row) bool { return row.late || slices.ContainsFunc(row.Comparisons, Comparison.isLate) })
	for _, s := range a.Searches {
		if anyLate && a.late(s) {
			continue
		}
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
	return questions
}

// searchFindings has a sentence for each question but the one that the lead answers.
func (a *Analysis) searchFindings() (sentences []string) {
	questions := a.questions()
	if q := a.leading(questions); q >= 0 {
		questions = slices.Delete(questions, q, q+1)
	} else if len(a.rivals) > 0 && slices.ContainsFunc(questions, func(q []Search) bool { return q[0].Target == 1 }) {
		sentences = append(sentences, fmt.Sprintf("Break-even against %s, the strongest baseline, was not searched for. "+
			"A search that names no baseline covers them all.", a.Baselines[a.rivals[0]]))
	}
	for _, q := range questions[:min(len(questions), mostFindings)] {
		goal := fmt.Sprintf("It reaches %g× over ", q[0].Target)
		if q[0].Target == 1 {
			goal = "It stays above break-even against "
		}
		sentences = append(sentences, goal+q[0].Baseline+" "+a.answers(q)+".")
	}
	return sentences
}

// answers gives those to one question, place by place if they are few, and otherwise as a range.
func (a *Analysis) answers(searches []Search) string {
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
	var warm []Search
	for _, s := range searches {
		if s.Warm != nil {
			warm = append(warm, *s.Warm)
		}
	}
	if len(warm) > 0 {
		return summedUp(searches, key) + " (warm: " + summedUp(warm, key) + ")"
	}
	return summedUp(searches, key)
}

func summedUp(searches []Search, key string) string {
	switch onTime := slices.DeleteFunc(slices.Clone(searches), Search.reachedLate); len(onTime) {
	case len(searches):
		return rangeOfLimits(searches, key)
	case 0:
		return rangeOfLimits(searches, key) + ", " + whereLate
	default:
		return fmt.Sprintf("%s, leaving out %d %s", rangeOfLimits(onTime, key), len(searches)-len(onTime), whereLate)
	}
}

func rangeOfLimits(searches []Search, key string) string {
	reached := filter(searches, func(s Search) bool { return s.Reached != nil })
	if len(reached) == 0 {
		return fmt.Sprintf("in none of the %d cases tried", len(searches))
	}
	answer := fmt.Sprintf("for some %s in %d of the %d cases tried", key, len(reached), len(searches))
	if crossed := filter(reached, func(s Search) bool { return s.Missed != nil }); len(crossed) > 0 {
		order := byKey(func(s Search) float64 { return s.Reached.Value.Number })
		least, most := slices.MinFunc(crossed, order).Reached.Value.Text, slices.MaxFunc(crossed, order).Reached.Value.Text
		between := join(" to ", slices.Compact([]string{least, most})...)
		if len(filter(crossed, Search.falls)) == len(searches) {
			return fmt.Sprintf("up to a %s of %s in the %d cases tried", key, between, len(searches))
		}
		answer += ", crossing it at " + between
	}
	return answer
}

// searchedEverywhere reports whether a question was asked in every region, and at every setting of the other axes.
func (a *Analysis) searchedEverywhere(searches []Search) bool {
	axis := slices.IndexFunc(a.Axes, func(axis Axis) bool { return axis.Key == searches[0].Key })
	return len(searches) >= len(groupBy(a.all(), a.variedBut(axis)))
}
