package results

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cyclesweep/cyclesweep/event"
)

// Estimate is a value measured over several seeds, with its 95% confidence interval.
// With one seed, or when all agree, Low and High equal Value. With none, all three are zero.
type Estimate struct {
	Value, Low, High float64
	Spread           float64 // the sample standard deviation of one seed's value
	Seeds            int
}

// Agree reports whether there were several seeds and all gave the same value.
func (e Estimate) Agree() bool { return e.Seeds > 1 && e.Spread == 0 }

// Mean returns the arithmetic mean of one value per seed, with Student's t interval.
func Mean(values []float64) Estimate {
	if len(values) == 0 {
		return Estimate{}
	}
	if slices.Min(values) == slices.Max(values) {
		return exactly(values[0], len(values))
	}
	mean, spread := stat.MeanStdDev(values, nil)
	return around(mean, spread, len(values))
}

// Speedup returns the baseline's mean time over the workload's. The slices are paired: element i of both comes from one seed.
//
// The interval is the ratio estimator's. With R the speed-up, it is Student's t interval for the mean of
// (baseline − R × workload) / mean workload, so whatever a seed does to both times in proportion cancels.
func Speedup(baseline, workload []event.Picoseconds) Estimate {
	if len(baseline) != len(workload) {
		panic("results: the times of a speed-up must be paired by seed")
	}
	before, after := floats(baseline), floats(workload)
	meanAfter := stat.Mean(after, nil)
	if len(after) == 0 || meanAfter <= 0 {
		return Estimate{}
	}
	ratio := stat.Mean(before, nil) / meanAfter
	agree := true
	residuals := make([]float64, len(before))
	for i := range before {
		// The conversion keeps a host with fused multiply-add from rounding differently.
		residuals[i] = (before[i] - float64(ratio*after[i])) / meanAfter
		agree = agree && before[i]/after[i] == before[0]/after[0]
	}
	if agree {
		return exactly(ratio, len(before))
	}
	estimate := around(ratio, stat.StdDev(residuals, nil), len(before))
	estimate.Low = max(estimate.Low, 0)
	return estimate
}

func exactly(value float64, seeds int) Estimate {
	return Estimate{Value: value, Low: value, High: value, Seeds: seeds}
}

func around(value, spread float64, seeds int) Estimate {
	t := distuv.StudentsT{Mu: 0, Sigma: 1, Nu: float64(seeds - 1)}.Quantile(0.975)
	margin := t * spread / math.Sqrt(float64(seeds))
	return Estimate{Value: value, Low: value - margin, High: value + margin, Spread: spread, Seeds: seeds}
}

func floats(times []event.Picoseconds) []float64 {
	values := make([]float64, len(times))
	for i, t := range times {
		values[i] = float64(t)
	}
	return values
}
