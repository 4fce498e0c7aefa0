package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/report/figure"
	"github.com/cyclesweep/cyclesweep/internal/report/render"
)

// Outcome is what a terminal should hear of a report.
type Outcome struct {
	Summary         string // the text of summary.md
	Failed, Missing int    // points

	glance doc.Bars
}

// Chart draws the main result for a terminal of so many columns.
func (o *Outcome) Chart(columns int) string { return render.Terminal(o.glance, columns) }

// Write reads every point and replaces the report in a folder. If it fails, the last report stays.
func Write(folder string, sweep *Sweep) (*Outcome, error) {
	for {
		stage, err := newStage(folder)
		if err != nil {
			return nil, fmt.Errorf("writing the report: %w", err)
		}
		outcome, err := write(stage, sweep)
		if err != nil && stage.taken() {
			continue
		}
		stage.discard()
		if err != nil {
			return nil, fmt.Errorf("writing the report: %w", err)
		}
		return outcome, nil
	}
}

func write(stage *stage, sweep *Sweep) (*Outcome, error) {
	a := newAnalysis(sweep)
	err := stage.write("points.csv", func(points io.Writer) error {
		return stage.write("stats.csv", func(stats io.Writer) error { return a.writeRuns(points, stats) })
	})
	if err != nil {
		return nil, err
	}
	a.summarise()
	if err := stage.write("summary.csv", a.writeSummary); err != nil {
		return nil, err
	}
	if len(a.missing()) > 0 {
		if err := stage.write(missingTable, a.writeMissing); err != nil {
			return nil, err
		}
	}
	sections, err := a.sections()
	if err != nil {
		return nil, err
	}
	page := render.Page{Title: join(": ", a.Name, a.Title), Description: a.Description, Sections: sections, Drawings: map[string]string{}}
	if err := writeAttachments(stage, page, a.caveats); err != nil {
		return nil, err
	}
	outcome := &Outcome{Summary: page.Markdown(), Failed: len(a.failed()), Missing: len(a.missing()), glance: a.glance()}
	if err := stage.writeText("summary.md", outcome.Summary); err != nil {
		return nil, err
	}
	if err := stage.write("report.html", page.HTML); err != nil {
		return nil, err
	}
	return outcome, stage.publish()
}

// sections lays the report out, in the order in which it is read.
func (a *Analysis) sections() ([]doc.Section, error) {
	sections := slices.Concat([]doc.Section{a.unlabelled().findings(), a.warnings(), a.problems()}, a.mainSections())
	if a.Study != nil {
		study, err := a.Study(a)
		if err != nil {
			return nil, err
		}
		a.labelHeads(study)
		sections = append(sections, study...)
	}
	sections = append(sections, a.constantTime(), a.searches(), a.published(), a.acrossWorkloads(), a.sensitivity(), a.hardware())
	for _, fromRecords := range []func() (doc.Section, error){a.cycleStacks, a.instructionMix, a.counters, a.machines} {
		section, err := fromRecords()
		if err != nil {
			return nil, err
		}
		sections = append(sections, section)
	}
	sections = append(sections, a.method())
	a.withConditions(sections)
	return filter(sections, func(s doc.Section) bool { return len(s.Blocks) > 0 }), nil
}

// writeAttachments gives each figure and named table a file of its own, under a name that is safe and its own.
// Such a file travels alone, so it carries the caveats.
func writeAttachments(stage *stage, page render.Page, caveats []string) error {
	figures, tables := names{}, names{}
	for _, section := range page.Sections {
		for i, block := range section.Blocks {
			switch block := block.(type) {
			case doc.Figure:
				block.Name = figures.claim(block.Name)
				section.Blocks[i] = block
				drawing := figure.New(block, caveats...)
				page.Drawings[block.Name] = drawing.InlineSVG()
				file := "figures/" + block.Name
				if err := cmp.Or(stage.writeText(file+".svg", drawing.SVG()), stage.write(file+".pdf", drawing.WritePDF),
					stage.writeText(file+".tex", render.LaTeXFigure(block, drawing.Wide()))); err != nil {
					return err
				}
			case doc.Table:
				if block.Name == "" {
					continue
				}
				block.Name = tables.claim(block.Name)
				section.Blocks[i] = block
				block.Caption = join(" ", append([]string{block.Caption}, caveats...)...)
				if err := stage.writeText("tables/"+block.Name+".tex", render.LaTeX(block)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

type names map[string]bool

func (taken names) claim(wanted string) string {
	const longest = 100
	words := regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(wanted), -1)
	base := strings.Join(words, "-")
	base = strings.TrimRight(base[:min(len(base), longest)], "-")
	name := base
	for n := 2; name == "" || taken[name]; n++ {
		name = join("-", base, fmt.Sprint(n))
	}
	taken[name] = true
	return name
}
