package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// A curvePlan deals the dimensions of a sweep out to the lines of a panel and to the panels.
type curvePlan struct {
	along  int
	by     []int // the axis whose values are a panel's lines, if there is one. Otherwise the gauges are.
	gauges []gauge
	caches []doc.Caches
}

// planCurves gives the lines to the axis that the experiment chose; or to the baselines, if the rest then fits
// in the panels; or else to the axis that matters most, against the strongest baseline.
func (a *Analysis) planCurves(along, mostPanels int) curvePlan {
	gauges, chosen := a.drawnGauges()
	plan := curvePlan{along: along, gauges: gauges[:min(len(gauges), mostSeries)], caches: a.drawnCaches()}
	others := a.variedBut(along)
	plan.by = filter(others, func(axis int) bool {
		return slices.ContainsFunc(a.Axes[axis].columns(), func(column Axis) bool { return slices.Contains(a.Series, column.Key) })
	})
	fits := len(groupBy(a.all(), others))*len(plan.caches) <= mostPanels
	if len(plan.by) == 0 && len(others) > 0 && (len(gauges) == 1 || !fits && !chosen) {
		candidates := filter(a.ranked, func(i influence) bool { return i.axis != along })
		// Two values do better as panels, side by side.
		many := slices.IndexFunc(candidates, func(i influence) bool { return len(a.Axes[i.axis].Values) > 2 && i.swing > 1.05 })
		plan.by = []int{candidates[max(many, 0)].axis}
	}
	if len(plan.by) > 0 && !chosen {
		plan.gauges = gauges[:1]
	}
	return plan
}

// curveFigure draws the result along one axis, in small multiples.
func (a *Analysis) curveFigure(along, mostPanels int) doc.Figure {
	const longestHeading = 26 // characters on one line
	plan := a.planCurves(along, mostPanels)
	held, first := a.variedBut(append(plan.by, along)...), plan.gauges[0]
	all := filter(groupBy(a.all(), held), func(rows []*Row) bool { return len(having(rows, first.of)) > 0 })
	panelGauges, panelCaches := [][]gauge{plan.gauges}, slices.Collect(slices.Chunk(plan.caches, 1))
	if len(plan.by) > 0 {
		panelGauges = slices.Collect(slices.Chunk(plan.gauges, 1))
	} else if len(plan.gauges) == 1 {
		panelCaches = [][]doc.Caches{plan.caches}
	}
	groups := a.sampleGroups(all, max(1, mostPanels/len(panelGauges)/len(panelCaches)))
	varying, fixed := differing(firsts(groups), held)

	chart := doc.Multiples{X: a.scale(along), Y: doc.Scale{Label: first.label}}
	if len(plan.gauges) > 1 {
		chart.Y.Label = "speed-up"
	}
	for _, rows := range groups {
		for _, gauges := range panelGauges {
			for _, caches := range panelCaches {
				panel := doc.Panel{Heading: a.heading(rows[0], varying), Series: a.series(plan, rows, gauges, caches), Levels: a.levels(rows, gauges, caches)}
				if len(panelGauges) > 1 {
					panel.Heading = join(", ", panel.Heading, a.over(gauges[0]))
				}
				if len(panelCaches) > 1 {
					panel.Heading = join(", ", panel.Heading, a.cacheWord(caches[0]))
					if len(panel.Heading) > longestHeading {
						panel.Heading = strings.TrimSuffix(panel.Heading, " caches")
					}
				}
				chart.Panels = append(chart.Panels, panel)
			}
		}
	}
	least, most, varies := extent(chart.Panels)
	chart.Y.Log = most > 8*least && (first.isRatio() || chart.X.Log)
	figure := doc.Figure{Name: join("-", first.kind(), a.shortKey(a.Axes[along].Key)), Heading: a.label(groups[0][0], fixed), Chart: chart}
	figure.Caption = fmt.Sprintf("%s of %s%s as %s varies%s.", capital(first.kind()), a.subject(),
		strings.TrimPrefix(chart.Y.Label, first.kind()), a.Label(a.Axes[along].Key), around(", at ", a.where(groups[0][0], fixed), ""))
	figure.Caption += sampled(len(groups), len(all), "panel")
	if lines := len(a.lines(groups[0], along)); lines > mostSeries {
		figure.Caption += sampled(mostSeries-2, lines, "curve")
	}
	figure.Caption += a.rangeNote(varies)
	if len(plan.caches) > 1 {
		figure.Caches = doc.Unstated
	}
	return figure
}

func (a *Analysis) over(g gauge) string { return "over " + a.Label(a.Baselines[g.baseline]) }

// series returns a panel's lines. Only one of the plan's axis, the gauges and the caches has several values.
func (a *Analysis) series(plan curvePlan, rows []*Row, gauges []gauge, caches []doc.Caches) (all []doc.Series) {
	lines := a.lines(rows, plan.along)
	if len(lines) > mostSeries {
		lines = thin(lines, mostSeries-2)
	}
	for rank, g := range gauges {
		for _, state := range caches {
			for _, line := range lines {
				series, of := doc.Series{Name: a.label(line[0], plan.by)}, g.with(state).of
				if len(gauges) > 1 {
					series.Name, series.Colour = a.over(g), rank+1
				} else if len(caches) > 1 {
					series.Name = a.cacheWord(state)
				}
				for _, row := range thin(line, mostCurvePoints) {
					point := a.point(row, plan.along, of)
					if of(row).Seeds == 0 {
						point.Y = math.NaN()
					}
					series.Points = append(series.Points, point)
				}
				all = append(all, series)
			}
		}
	}
	return all
}

func extent(panels []doc.Panel) (least, most float64, varies bool) {
	least = math.Inf(1)
	for _, panel := range panels {
		for _, series := range panel.Series {
			for _, p := range series.Points {
				if !math.IsNaN(p.Y) {
					least, most, varies = min(least, p.Y), max(most, p.Y), varies || p.Low < p.High
				}
			}
		}
	}
	return least, most, varies
}
