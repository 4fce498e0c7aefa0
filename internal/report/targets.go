package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// This file sets the results against stated speed-ups: those that were searched for, and those that were published.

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

// searchFindings has a sentence for each question that was asked at only a few settings, the hardest baseline first.
func (a *Analysis) searchFindings() []string {
	type question struct {
		key, baseline string
		target        float64
	}
	var questions []question
	answers := map[question][]string{}
	for _, s := range a.Searches {
		q := question{s.Key, s.Baseline, s.Target}
		if answers[q] == nil {
			questions = append(questions, q)
		}
		answers[q] = append(answers[q], s.answer(a.shortKey(s.Key))+around(" for ", a.searchPlace(s), ""))
	}
	slices.SortStableFunc(questions, byKey(func(q question) float64 {
		return float64(slices.Index(a.rivals, slices.Index(a.Baselines, q.baseline)))
	}))
	var sentences []string
	for _, q := range questions {
		goal := fmt.Sprintf("It reaches %g× over", q.target)
		if q.target == 1 {
			goal = "It passes break-even against"
		}
		if len(answers[q]) <= mostFindings && len(sentences) < mostFindings {
			sentences = append(sentences, fmt.Sprintf("%s %s %s.", goal, q.baseline, join(", and ", answers[q]...)))
		}
	}
	return sentences
}

func (a *Analysis) searches() doc.Section {
	if len(a.Searches) == 0 {
		return doc.Section{}
	}
	shown := thin(a.Searches, mostSummaryRows)
	table := doc.Table{
		Name:    "targets",
		Caption: "Where the speed-up crosses each target. The values on both sides were simulated, not extrapolated." + sampled(len(shown), len(a.Searches)),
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

// cell keeps the digits that were published.
func (p Published) cell() doc.Cell {
	return doc.Cell{Text: fmt.Sprintf("%g×", p.Speedup), Value: p.Speedup, Numeric: true}
}

// covers reports whether a published figure is to be compared with a row.
func (a *Analysis) covers(p Published, row *Row, baseline int) bool {
	if p.Baseline != "" && p.Baseline != a.Baselines[baseline] || p.Region != "" && p.Region != row.Region {
		return false
	}
	for key, text := range p.Where {
		if value, swept := a.Value(*row, key); swept && value.Text != text {
			return false
		}
	}
	return true
}

func (a *Analysis) published() doc.Section {
	table := doc.Table{
		Name:    "published",
		Caption: "Published speed-ups, which are inputs, beside the simulated ones over the settings that they apply to.",
		Header:  []string{"claim", "published", "baseline", "at", "settings", "arithmetic mean", "geometric mean", "maximum", "nearest", "nearest at"},
	}
	var sources doc.List
	for _, p := range a.Published {
		var where []string
		for _, key := range sortedKeys(p.Where) {
			where = append(where, key+"="+p.Where[key])
		}
		for _, b := range a.rivals {
			of := speedupOver(b)
			rows := filter(having(a.all(), of), func(row *Row) bool { return a.covers(p, row, b) })
			if len(rows) == 0 {
				continue
			}
			s := spreadOf(rows, of)
			nearest := slices.MinFunc(rows, byKey(func(row *Row) float64 { return math.Abs(math.Log(of(row).Value / p.Speedup)) }))
			free := filter(a.varied(), func(axis int) bool { return p.Where[a.Axes[axis].Key] == "" })
			table.Rows = append(table.Rows, []doc.Cell{
				doc.Text(p.Label), p.cell(), doc.Text(a.Baselines[b]),
				doc.Text(join(", ", where...)), doc.Count(float64(s.count)), doc.Times(s.mean), doc.Times(s.geometric), doc.Times(s.most),
				doc.Times(of(nearest).Value), doc.Text(join(", ", a.label(nearest, free), a.regionName(nearest))),
			})
		}
		if source := around("Source: ", p.Source, ""); source != "" && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(table.Rows) == 0 {
		return doc.Section{}
	}
	return doc.Section{Title: "Beside published figures", Blocks: []doc.Block{withoutEmptyColumns(table), sources}}
}

// withoutEmptyColumns drops the columns that have nothing to show in any row.
func withoutEmptyColumns(table doc.Table) doc.Table {
	for c := len(table.Header) - 1; c >= 0; c-- {
		if slices.ContainsFunc(table.Rows, func(row []doc.Cell) bool { return row[c].Text != "" && row[c].Text != doc.Absent }) {
			continue
		}
		table.Header = slices.Delete(table.Header, c, c+1)
		for r, row := range table.Rows {
			table.Rows[r] = slices.Delete(row, c, c+1)
		}
	}
	return table
}
