package report

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// Median is the middle of what the seeds gave, with the least and the most. Seeds tend to give one value and
// a few outliers, which a mean and its interval describe badly. With no seeds, all are zero.
type Median struct {
	Value, Low, High float64
	Seeds            int

	mean results.Estimate // for summary.csv
}

func medianOf(values []float64) Median {
	n := len(values)
	if n == 0 {
		return Median{}
	}
	sorted := slices.Sorted(slices.Values(values))
	return Median{(sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[0], sorted[n-1], n, results.Mean(values)}
}

func single(value float64) Median { return Median{Value: value, Low: value, High: value, Seeds: 1} }

func (m Median) varies() bool { return m.Low < m.High }

// per divides by a quantity that is the same at every seed. Without one, there is no value.
func (m Median) per(divisor float64) Median {
	if !(divisor > 0) {
		return Median{}
	}
	return Median{m.Value / divisor, m.Low / divisor, m.High / divisor, m.Seeds, results.Estimate{Value: m.mean.Value / divisor}}
}

// cell shows the median with so many decimals, or with fewer if the range is so wide that they would mean nothing.
// The range follows, unless its ends read the same.
func (m Median) cell(decimals int, unit string) doc.Cell {
	if m.Seeds == 0 {
		return doc.Text(doc.Absent)
	}
	if m.varies() {
		decimals = min(decimals, max(doc.Decimals(m.High-m.Low)-1, 0)) // two digits of the range's width
	}
	show := func(value float64) doc.Cell {
		if value != 0 && math.Abs(value) < math.Pow10(-decimals) { // it must not read as zero
			return doc.Number(value)
		}
		return doc.Fixed(value, decimals)
	}
	cell := show(m.Value).Suffixed(unit)
	if low, high := show(m.Low).Text, show(m.High).Text; low != high {
		return cell.Noted("(" + low + "–" + high + ")")
	}
	return cell
}

func (m Median) times() doc.Cell { return m.cell(doc.Decimals(m.Value), "×") }

func (m Median) count() doc.Cell { return m.cell(0, "") }

// number shows whole numbers as such.
func (m Median) number() doc.Cell {
	if m.Low == math.Trunc(m.Low) && m.High == math.Trunc(m.High) {
		return m.count()
	}
	return m.cell(doc.Decimals(m.Value), "")
}
