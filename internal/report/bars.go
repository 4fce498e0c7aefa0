package report

import (
	"cmp"
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

func (a *Analysis) barFigure() doc.Figure {
	gauges := a.gauges()
	gauges = gauges[:min(len(gauges), mostSeries)]
	all := having(a.all(), cyclesOf)
	rows := a.sample(all, max(2*mostBars/max(len(gauges), 2), mostBars/2))
	chart := a.bars(rows, gauges)
	chart.Levels = a.levels(rows, gauges)
	return doc.Figure{Name: gauges[0].kind(), Chart: chart, Caption: a.barsCaption(chart, rows, all)}
}

func (a *Analysis) bars(rows []*Row, gauges []gauge) doc.Bars {
	chart := doc.Bars{Value: doc.Scale{Label: gauges[0].label}}
	if len(gauges) > 1 {
		chart.Value.Label = "speed-up"
	}
	varying, _ := differing(rows, a.varied())
	for _, row := range rows {
		chart.Categories = append(chart.Categories, cmp.Or(a.heading(row, varying), row.Workload.Program))
	}
	for _, g := range gauges {
		var series doc.BarSeries
		if len(gauges) > 1 {
			series.Name = "over " + a.Baselines[g.baseline]
		}
		for _, row := range rows {
			e := g.of(row)
			if e.Seeds == 0 {
				e.Value = math.NaN()
			}
			series.Values, series.Low, series.High = append(series.Values, e.Value), append(series.Low, e.Low), append(series.High, e.High)
		}
		chart.Series = append(chart.Series, series)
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
	chart := a.bars(rows, []gauge{g})
	chart.Value.Label = a.barsCaption(chart, rows, all)
	for _, row := range rows {
		chart.Totals = append(chart.Totals, show(row, g.of, g.format).Text)
	}
	return chart
}
