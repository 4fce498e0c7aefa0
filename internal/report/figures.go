package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// What one figure can show and still be read.
const (
	mostSeries      = 6 // in one panel
	mostCurvePoints = 200
	mostOwnTicks    = 16
	mostBars        = 24
	mostHeatCells   = 40 // along each side
)

// figures chooses the figures of the main result. The two axes that matter most get heat maps, and curves or bars.
func (a *Analysis) figures() []doc.Block {
	const leadingPanels, otherPanels, mostCurveAxes = 6, 4, 3
	var curves []doc.Block
	drawn, leading := 0, false
	for rank, i := range a.ranked {
		// Two values make a poor curve, unless they matter most.
		axis := a.Axes[i.axis]
		if !axis.numeric() || i.swing == 0 || len(axis.Values) == 2 && rank > 0 || drawn == mostCurveAxes {
			continue
		}
		panels := otherPanels
		if drawn == 0 && rank < 2 {
			panels, leading = leadingPanels, true
		}
		curves, drawn = append(curves, a.curveFigure(i.axis, panels)), drawn+1
	}
	if leading {
		return append(curves, a.heatFigures()...)
	}
	return slices.Concat([]doc.Block{a.barFigure()}, a.heatFigures(), curves)
}

// liveliest returns the group in which a metric varies most.
func liveliest(groups [][]*Row, of metric) []*Row {
	return slices.MaxFunc(groups, byKey(func(rows []*Row) float64 {
		s := spreadOf(rows, of)
		return s.most / s.least
	}))
}

func (a *Analysis) heading(row *Row, held []int) string {
	return join(", ", a.regionName(row), a.label(row, held))
}

// placePhrase goes on a caption, as in ", at machine=minor, in region sign".
func (a *Analysis) placePhrase(row *Row, axes []int) string {
	return around(", at ", a.where(row, axes), "") + around(", in region ", a.regionName(row), "")
}

func (g gauge) kind() string { return strings.Fields(g.label)[0] }

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// rangeNote explains the whiskers of a figure that has any.
func (a *Analysis) rangeNote(varies bool) string {
	if !varies {
		return ""
	}
	return fmt.Sprintf(" Medians of %d seeds; whiskers give their range where it shows.", len(a.Settings[0].Workload))
}
