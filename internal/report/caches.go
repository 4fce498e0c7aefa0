package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file keeps cold figures and warm ones apart, and says which is which.

// notableFirstTouch is the share of a region's cycles past which a cold figure says little of a warm one.
const notableFirstTouch = 0.1

// firstTouch is where misses on lines that had never been used weigh most.
type firstTouch struct {
	share           float64 // of the region's cycles
	program, region string
	everywhere      bool // the workload has some at every setting
}

func (a *Analysis) worstFirstTouch() (worst firstTouch) {
	for point, d := range a.digests {
		for r, t := range d.regions {
			if t != nil && d.status == results.OK && float64(t.firstTouch) > worst.share*float64(t.cycles) {
				worst = firstTouch{share: float64(t.firstTouch) / float64(t.cycles), program: a.Points[point].Workload, region: a.regions[r]}
			}
		}
	}
	const some = 0.02
	worst.everywhere = worst.share > some && !slices.ContainsFunc(having(a.every(), cyclesOf), func(row *Row) bool {
		t := a.totals(row.Workload.points[0], slices.Index(a.regions, row.Region))
		return float64(t.firstTouch) < some*float64(t.cycles)
	})
	return worst
}

// warmed returns the analysis of the warm figures, or nil if no run has any. It ranks baselines and axes as the cold one does.
func (a *Analysis) warmed() *Analysis {
	hasWarm := func(t *totals) bool { return t.warmed() != nil }
	if !slices.ContainsFunc(a.digests, func(d digest) bool { return slices.ContainsFunc(d.regions, hasWarm) }) {
		return nil
	}
	warm := *a
	warm.caches = doc.Warm
	warm.Rows = warm.rows()
	for i := range a.Rows {
		a.Rows[i].warm = &warm.Rows[i]
	}
	return &warm
}

// Warm returns the same sweep with its warm cycles, times and speed-ups, or nil. The counters of its Runs stay the cold ones.
func (a *Analysis) Warm() *Analysis { return a.warm }

// ColdAndWarm makes a table of the cold figures, and one of the warm figures if there are any.
func (a *Analysis) ColdAndWarm(tabulate func(*Analysis) doc.Table) []doc.Block {
	tables := []doc.Block{tabulate(a)}
	if a.warm != nil {
		table := tabulate(a.warm)
		table.Name, table.Caches = table.Name+"-warm", doc.Warm
		tables = append(tables, table)
	}
	return tables
}

func warmed(of metric) metric {
	return func(row *Row) Median {
		if row.warm == nil {
			return Median{}
		}
		return of(row.warm)
	}
}

// startsCold reports whether the workload meets cold caches at every setting. One that warms itself up does not,
// and to say "cold caches" of it would mislead.
func (a *Analysis) startsCold() bool { return a.firstTouch.everywhere }

// cacheWord tells cold from warm in a figure that has both.
func (a *Analysis) cacheWord(caches doc.Caches) string {
	if caches == doc.Cold && !a.startsCold() {
		return "as it runs"
	}
	return cacheWords[caches] + " caches"
}

func (a *Analysis) hasCaches() bool {
	return slices.ContainsFunc(a.digests, func(d digest) bool { return d.cached })
}

// drawnCaches are those that figures show. Warm curves are left out if they would only repeat the cold ones.
func (a *Analysis) drawnCaches() []doc.Caches {
	const noticeable = 1.05
	of := a.gauges()[0].of
	if s := spreadOf(a.all(), func(row *Row) Median { return warmed(of)(row).per(of(row).Value) }); s.count > 0 && max(s.most, 1/s.least) > noticeable {
		return []doc.Caches{doc.Cold, doc.Warm}
	}
	return []doc.Caches{doc.Cold}
}

var cacheWords = map[doc.Caches]string{doc.Cold: "cold", doc.Warm: "warm"}

// withConditions puts the state of the caches in the caption of each figure and named table, which travel alone.
func (a *Analysis) withConditions(sections []doc.Section) {
	if a.warm == nil && !a.hasCaches() {
		return
	}
	captions := map[doc.Caches]string{doc.Cold: "No warm-up but the program's own.", doc.Warm: "Warm caches."}
	headings := map[doc.Caches]string{doc.Warm: "warm caches"}
	if a.startsCold() {
		captions[doc.Cold], headings[doc.Cold] = "Cold caches.", "cold caches"
	}
	for _, section := range sections {
		for i, block := range section.Blocks {
			switch block := block.(type) {
			case doc.Figure:
				block.Caption, block.Heading = join(" ", block.Caption, captions[block.Caches]), join(", ", block.Heading, headings[block.Caches])
				section.Blocks[i] = block
			case doc.Table:
				if block.Name != "" {
					block.Caption = join(" ", block.Caption, captions[block.Caches])
					section.Blocks[i] = block
				}
			}
		}
	}
}

func (a *Analysis) cacheFindings() []string {
	share := ""
	if a.firstTouch.share > 0 {
		share = " First-touch misses are up to " + doc.Percent(a.firstTouch.share).Text + " of a region's cold cycles."
	}
	switch {
	case a.warm != nil:
		return []string{"A figure is cold unless it says warm: only the program itself has warmed the caches and predictors. " +
			"A warm one has them as the same region has just left them." + share}
	case !a.hasCaches():
		return []string{"These figures are cold, on a machine with no caches to warm."}
	}
	return []string{"These figures are cold: only the program itself has warmed the caches and predictors." + share}
}

func (a *Analysis) cacheWarnings() []string {
	if a.warm != nil || a.firstTouch.share <= notableFirstTouch {
		return nil
	}
	worst := a.firstTouch
	if len(a.Regions) == 0 {
		worst.region = ""
	}
	return []string{fmt.Sprintf("first-touch misses are up to %s of the cycles of %s%s, so it would run faster with warm caches. "+
		"Put warm: true in the experiment to get both figures.", doc.Percent(worst.share), worst.program, around(" in region ", worst.region, ""))}
}
