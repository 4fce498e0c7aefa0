package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// mostFindings bounds the sentences of one kind, so that the opening stays short. The tables have the rest.
const mostFindings = 4

func (a *Analysis) findings() doc.Section {
	sentences := append([]string{"No run of the workload finished well, so there is nothing to compare."}, a.problemFindings()...)
	if len(having(a.all(), cyclesOf)) > 0 {
		sentences = slices.Concat([]string{a.lead()}, a.omissionFindings(), a.lateBaselineFindings(), a.extremeFindings(), a.resultFindings(),
			a.amdahlFindings(), a.searchFindings(), a.sensitivityFindings(), a.cacheFindings(), a.leakFindings(), a.problemFindings())
	}
	section := doc.Section{Title: "Findings", Blocks: []doc.Block{doc.List(append(sentences, a.unitFindings()...))}}
	for _, note := range slices.Concat(a.caveats, a.Notes) {
		section.Blocks = append(section.Blocks, doc.Paragraph(note))
	}
	return section
}

// lead is the answer in one sentence: against the strongest baseline, with its conditions and its break-even.
func (a *Analysis) lead() string {
	g := a.gauges()[0]
	rows := having(a.all(), g.of)
	figure := func(of metric) string { return spanOver(rows, of, doc.Times, Median.times) }
	var sentence string
	if g.isRatio() {
		sentence = fmt.Sprintf("is %s as fast as %s", figure(g.of), a.Baselines[g.baseline])
		if len(a.rivals) > 1 {
			sentence += ", the strongest baseline,"
		}
	} else {
		unit, name := a.timeUnit()
		g.of, figure = cyclesOf, func(of metric) string { return spanOver(rows, of, doc.Count, Median.count) + " cycles" }
		sentence = fmt.Sprintf("takes %s (%s %s)", figure(g.of), spreadOf(rows, timeIn(unit)).span(doc.Number), name)
	}
	switch warm := warmed(g.of); {
	case len(having(rows, warm)) > 0 && a.startsCold():
		sentence += " with cold caches and " + figure(warm) + " with warm ones"
	case len(having(rows, warm)) > 0:
		sentence += " as it runs and " + figure(warm) + " with warm caches"
	case a.startsCold():
		sentence += " with cold caches"
	case a.firstTouch.share > notableFirstTouch:
		sentence += " with no warm-up but its own"
	}
	sentence = strings.TrimSuffix(sentence, ",")
	if counting := len(a.Settings) - len(a.omitted()); counting < len(a.Settings) {
		sentence += fmt.Sprintf(", at only %d of the %s", counting, counted(len(a.Settings), "setting"))
	}
	if !a.onTime {
		sentence += ", on hardware that does not meet timing"
	} else if g.isRatio() && slices.ContainsFunc(rows, func(row *Row) bool { return row.Comparisons[g.baseline].late }) {
		sentence += ", though that baseline's hardware does not meet timing"
	}
	if g.isRatio() {
		sentence += around(", and it stays above break-even ", a.breakEven(g), "")
	}
	return a.sentenceAbout(sentence)
}

func (a *Analysis) sentenceAbout(predicate string) string {
	if subject := a.subject(); subject != anyWorkload {
		return subject + " " + predicate + "."
	}
	return capital(anyWorkload) + " " + predicate + "."
}

// spanOver gives a metric's range over some rows or, if there is one, over its seeds.
func spanOver(rows []*Row, of metric, format func(float64) doc.Cell, alone func(Median) doc.Cell) string {
	if len(rows) == 1 {
		return alone(of(rows[0])).String()
	}
	return spreadOf(rows, of).span(format)
}

// resultFindings has a sentence for each region and baseline, from the hardest, for as long as there is room.
// It does not repeat the lead.
func (a *Analysis) resultFindings() []string {
	var sentences []string
	for rank, g := range a.gauges() {
		if rank > 0 && len(sentences)+len(a.regions) > mostFindings {
			break
		}
		for _, region := range thin(a.regions, mostFindings) {
			rows := having(a.inRegion(region), g.of)
			if len(rows) == 0 {
				continue
			}
			sentence := around("In region ", a.regionName(rows[0]), ", it ")
			switch {
			case rank == 0 && sentence == "":
				sentence = "It executes " + a.work(rows, g)
			case g.isRatio():
				sentence = fmt.Sprintf("%sis %s as fast as %s%s, with %s", cmp.Or(sentence, "It "), spanOver(rows, g.of, doc.Times, Median.times),
					a.Baselines[g.baseline], warmAside(rows, g.of, doc.Times), a.work(rows, g))
			default:
				sentence += fmt.Sprintf("takes %s cycles%s for %s", spanOver(rows, cyclesOf, doc.Count, Median.count), warmAside(rows, cyclesOf, doc.Count), a.work(rows, g))
			}
			sentences = append(sentences, sentence+".")
		}
	}
	return sentences
}

func warmAside(rows []*Row, of metric, format func(float64) doc.Cell) string {
	if s := spreadOf(rows, warmed(of)); s.count > 0 {
		return " (warm: " + s.span(format) + ")"
	}
	return ""
}

// work compares the workload's instructions with a baseline's.
func (a *Analysis) work(rows []*Row, g gauge) string {
	ours := instructionsOf(theWorkload)
	work := spreadOf(rows, ours).span(doc.Count) + " instructions"
	if !g.isRatio() {
		return work
	}
	theirs := instructionsOf(theBaseline(g.baseline))
	if s := spreadOf(rows, theirs); s.most <= 1.1*s.least && work != s.span(doc.Count)+" instructions" {
		return work + " against " + s.span(doc.Count)
	}
	// Over inputs of different sizes, two ranges of counts would say little.
	if shares := spreadOf(rows, func(row *Row) Median { return ours(row).per(theirs(row).Value) }); shares.least != 1 || shares.most != 1 {
		return shares.span(doc.Percent) + " as many instructions"
	}
	return "as many instructions"
}

func (a *Analysis) extremeFindings() []string {
	g := a.gauges()[0]
	rows := having(a.all(), g.of)
	s := spreadOf(rows, g.of)
	if g.format(s.least).Text == g.format(s.most).Text || !a.onTime {
		return nil
	}
	warm := spreadOf(rows, warmed(g.of))
	best, worst, bestWarm := s.mostAt, s.leastAt, warm.mostAt
	if !g.isRatio() {
		best, worst, bestWarm = worst, best, warm.leastAt
	}
	axes := filter(a.varied(), func(axis int) bool { return a.swing(axis, g.of) != 1 })
	place := func(row *Row) string { return join(", ", a.where(row, axes), around("region ", a.regionName(row), "")) }
	sentence := "It does best at %s, and worst at %s."
	if len(a.omitted()) > 0 {
		sentence = "Of the settings that are left, the best is %s, and the worst is %s."
	}
	sentence = fmt.Sprintf(sentence, place(best), place(worst))
	if bestWarm != nil && g.format(warmed(g.of)(bestWarm).Value).Text != g.format(warmed(g.of)(best).Value).Text {
		sentence += " With warm caches the best is " + place(bestWarm) + "."
	}
	if slower := filter(rows, func(row *Row) bool { return g.isRatio() && g.of(row).Value < 1 }); len(slower) > 0 {
		sentence += fmt.Sprintf(" It is the slower of the two at %s of the %s.", doc.Count(float64(settingsIn(slower))), counted(settingsIn(rows), "setting"))
	}
	return []string{sentence}
}

func settingsIn(rows []*Row) int {
	return len(slices.CompactFunc(slices.Clone(rows), func(x, y *Row) bool { return x.Setting == y.Setting }))
}

// unitFindings names each unit that ran, since a program may use one unawares.
func (a *Analysis) unitFindings() []string {
	programs := map[string][]string{}
	for point, d := range a.digests {
		for _, unit := range d.units {
			programs[unit] = firstFew(programs[unit], []string{a.Points[point].Workload})
		}
	}
	var sentences []string
	for _, unit := range sortedKeys(programs) {
		sentences = append(sentences, fmt.Sprintf("The unit %s ran in %s.", unit, list(programs[unit])))
	}
	return filter([]string{join(" ", sentences...)}, func(text string) bool { return text != "" })
}

// amdahlFindings gives the limit against the hardest baseline that has one.
func (a *Analysis) amdahlFindings() []string {
	for _, b := range a.rivals {
		var limits []string
		for _, region := range thin(a.regions, mostFindings) {
			if s := spreadOf(a.inRegion(region), amdahlLimit(b)); s.count > 0 {
				limits = append(limits, s.span(doc.Times)+around(" in ", a.regionName(s.mostAt), ""))
			}
		}
		if len(limits) > 0 {
			return []string{fmt.Sprintf("The Amdahl limit over %s, if the offloaded calls cost nothing, is %s.", a.Baselines[b], list(limits))}
		}
	}
	return nil
}
