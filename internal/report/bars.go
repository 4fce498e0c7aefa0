package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// barFigure has a bar for each baseline or, with cold and warm figures, both against the strongest.
func (a *Analysis) barFigure() doc.Figure {
	gauges, chosen := a.drawnGauges()
	caches := a.drawnCaches()
	if len(caches) > 1 && !chosen {
		gauges = gauges[:1]
	}
	if strongest := spreadOf(a.all(), gauges[0].of); !chosen && len(a.Rows) > 1 { // a far weaker baseline's bars would dwarf the rest
		gauges = filter(gauges, func(g gauge) bool { return spreadOf(a.all(), g.of).geometric <= 4*strongest.geometric })
	}
	gauges = gauges[:min(len(gauges), mostSeries)]
	all := having(a.all(), cyclesOf)
	rows := a.sample(all, mostBars/max(len(gauges)*len(caches), 2))
	chart := a.bars(rows, gauges, caches)
	chart.Levels = a.levels(rows, gauges, caches)
	varies := slices.ContainsFunc(rows, func(row *Row) bool { return gauges[0].of(row).varies() })
	figure := doc.Figure{Name: gauges[0].kind(), Chart: chart, Caption: a.barsCaption(chart, rows, all) + a.rangeNote(varies)}
	if len(caches) > 1 {
		figure.Caches = doc.Unstated
	}
	return figure
}

func (a *Analysis) bars(rows []*Row, gauges []gauge, caches []doc.Caches) doc.Bars {
	chart := doc.Bars{Value: doc.Scale{Label: gauges[0].label}}
	if len(gauges) > 1 {
		chart.Value.Label = "speed-up"
	}
	varying, _ := differing(rows, a.varied())
	for _, row := range rows {
		chart.Categories = append(chart.Categories, cmp.Or(a.heading(row, varying), a.Label(row.Workload.Program)))
	}
	for _, g := range gauges {
		for _, state := range caches {
			var series doc.BarSeries
			if len(gauges) > 1 {
				series.Name = a.over(g)
			}
			if len(caches) > 1 {
				series.Name = join(", ", series.Name, a.cacheWord(state))
			}
			for _, row := range rows {
				e := g.with(state).of(row)
				if e.Seeds == 0 {
					e.Value = math.NaN()
				}
				series.Values, series.Low, series.High = append(series.Values, e.Value), append(series.Low, e.Low), append(series.High, e.High)
			}
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}

func (a *Analysis) barsCaption(chart doc.Bars, rows, all []*Row) string {
	if len(rows) == 0 {
		return ""
	}
	_, fixed := differing(rows, a.varied())
	return capital(chart.Value.Label) + around(", at ", a.where(rows[0], fixed), "") + "." + sampled(len(rows), len(all), "row")
}

// glance is the chart for a terminal: the first gauge, at as many settings as fit on a screen.
func (a *Analysis) glance() doc.Bars {
	const mostLines = 16
	g := a.gauges()[0]
	all := having(a.all(), g.of)
	rows := a.sample(all, mostLines)
	chart := a.bars(rows, []gauge{g}, []doc.Caches{doc.Cold})
	if a.startsCold() {
		chart.Value.Label += ", cold"
	}
	chart.Value.Label = a.barsCaption(chart, rows, all)
	for _, row := range rows {
		chart.Totals = append(chart.Totals, show(row, g.of, g.format).Text+warmAside([]*Row{row}, g.of, g.format))
	}
	return chart
}
