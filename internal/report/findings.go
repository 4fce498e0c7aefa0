package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// mostFindings bounds the sentences of one kind, so that the opening stays short. The tables have the rest.
const mostFindings = 4

func (a *Analysis) findings() doc.Section {
	sentences := slices.Concat(a.resultFindings(), a.amdahlFindings(), a.searchFindings(), a.sensitivityFindings(), a.problemFindings())
	section := doc.Section{Title: "Findings", Blocks: []doc.Block{doc.List(sentences)}}
	for _, note := range slices.Concat(a.caveats, a.Notes) {
		section.Blocks = append(section.Blocks, doc.Paragraph(note))
	}
	return section
}

// resultFindings has a sentence for each region and baseline, from the hardest, for as long as there is room.
func (a *Analysis) resultFindings() []string {
	if len(having(a.all(), cyclesOf)) == 0 {
		return []string{"No run of the workload finished well, so there is nothing to compare."}
	}
	var sentences []string
	subject := a.subject()
	for rank, g := range a.gauges() {
		if rank > 0 && len(sentences)+len(a.regions) > mostFindings {
			break
		}
		for _, region := range thin(a.regions, mostFindings) {
			rows := having(a.inRegion(region), g.of)
			if len(rows) == 0 {
				continue
			}
			sentence := a.costSentence(rows)
			if g.isRatio() {
				sentence = a.speedupSentence(rows, g)
			}
			sentence = around("In region ", a.regionName(rows[0]), ", ") + subject + " " + sentence + "."
			if subject == anyWorkload {
				sentence = capital(sentence)
			}
			if s := spreadOf(rows, g.of); rank == 0 && len(sentences) == 0 && g.format(s.least).Text != g.format(s.most).Text {
				sentence += a.extremesSentence(rows, g)
			}
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func (a *Analysis) speedupSentence(rows []*Row, g gauge) string {
	s := spreadOf(rows, g.of)
	figure := s.span(doc.Times)
	if len(rows) == 1 {
		e := g.of(rows[0])
		figure = speedupCell(e).Text
		if e.Agree() {
			figure += " (" + allSeedsAgree + ")"
		}
	}
	ours, theirs := instructionsOf(theWorkload), instructionsOf(theBaseline(g.baseline))
	work := spreadOf(rows, ours).span(doc.Count) + " instructions against " + spreadOf(rows, theirs).span(doc.Count)
	if s := spreadOf(rows, theirs); s.most > 1.1*s.least {
		// Over inputs of different sizes, two ranges of counts would say little.
		share := func(row *Row) results.Estimate { return single(ours(row).Value / theirs(row).Value) }
		work = "as many instructions"
		if shares := spreadOf(rows, share); shares.least != 1 || shares.most != 1 {
			work = shares.span(doc.Percent) + " " + work
		}
	}
	return fmt.Sprintf("is %s as fast as %s, with %s", figure, a.Baselines[g.baseline], work)
}

func (a *Analysis) costSentence(rows []*Row) string {
	unit, name := a.timeUnit()
	return fmt.Sprintf("takes %s cycles (%s %s) for %s instructions", spreadOf(rows, cyclesOf).span(doc.Count),
		spreadOf(rows, timeIn(unit)).span(doc.Number), name, spreadOf(rows, instructionsOf(theWorkload)).span(doc.Count))
}

func (a *Analysis) extremesSentence(rows []*Row, g gauge) string {
	s := spreadOf(rows, g.of)
	axes := filter(a.varied(), func(axis int) bool { return a.swing(axis, g.of) != 1 })
	if !g.isRatio() {
		return fmt.Sprintf(" It is fastest at %s, and slowest at %s.", a.where(s.leastAt, axes), a.where(s.mostAt, axes))
	}
	sentence := fmt.Sprintf(" It does best at %s, and worst at %s.", a.where(s.mostAt, axes), a.where(s.leastAt, axes))
	if slower := len(filter(rows, func(row *Row) bool { return g.of(row).Value < 1 })); slower > 0 {
		sentence += fmt.Sprintf(" It is the slower of the two at %s of the %s.", doc.Count(float64(slower)), counted(len(rows), "setting"))
	}
	return sentence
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
