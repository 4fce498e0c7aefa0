package results_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

type times = []event.Picoseconds

func ExampleSpeedup() {
	speedup := results.Speedup([]event.Picoseconds{1000, 1100, 900}, []event.Picoseconds{100, 105, 95})
	fmt.Printf("%.2f (%.2f to %.2f)\n", speedup.Value, speedup.Low, speedup.High)
	// Output: 10.00 (8.76 to 11.24)
}

func TestMeanMatchesAWorkedInterval(t *testing.T) {
	// The deviations are -4, -2, 0, 2 and 4, so s² = 40/4. Printed tables give t = 2.7764 for 4 degrees of freedom.
	mean := results.Mean([]float64{6, 8, 10, 12, 14})
	assert.InDelta(t, 10, mean.Value, 1e-12)
	assert.InDelta(t, 3.16228, mean.Spread, 1e-5)
	assert.InDelta(t, 10-2.7764*1.41421, mean.Low, 1e-3)
	assert.InDelta(t, 10+2.7764*1.41421, mean.High, 1e-3)
	assert.False(t, mean.Agree())
}

func TestSpeedupMatchesAWorkedInterval(t *testing.T) {
	// The means are 400 and 100. The residuals, baseline − 4 × workload, are 20, -20, 10 and -10, so s = √(1000/3) = 18.2574.
	// With t = 3.1824 for 3 degrees of freedom, the margin is 3.1824 × 18.2574 / √4 / 100 = 0.29051.
	speedup := results.Speedup(times{380, 420, 330, 470}, times{90, 110, 80, 120})
	assert.InDelta(t, 4, speedup.Value, 1e-12, "a ratio of means, not a mean of ratios")
	assert.InDelta(t, 4-0.29051, speedup.Low, 1e-4)
	assert.InDelta(t, 4+0.29051, speedup.High, 1e-4)
	assert.Equal(t, 4, speedup.Seeds)
}

func TestEstimatesWithoutAnInterval(t *testing.T) {
	assert.Equal(t, results.Estimate{}, results.Mean(nil))
	assert.Equal(t, results.Estimate{}, results.Speedup(nil, nil))
	assert.Equal(t, results.Estimate{}, results.Speedup(times{5}, times{0}))
	assert.True(t, results.Mean([]float64{0.1, 0.1, 0.1}).Agree())

	one := results.Speedup(times{30}, times{10})
	assert.Equal(t, results.Estimate{Value: 3, Low: 3, High: 3, Seeds: 1}, one)
	assert.False(t, one.Agree(), "one seed has nothing to agree with")

	paired := results.Speedup(times{10, 20, 70}, times{3, 6, 21})
	assert.True(t, paired.Agree(), "what a seed does to both programs cancels")
	assert.Equal(t, paired.Low, paired.High)
}

func TestIntervalsCoverTheTruthNineteenTimesInTwenty(t *testing.T) {
	const trials = 4000 // the standard error of the coverage is 0.35%
	for _, seeds := range []int{2, 3, 5, 20} {
		random := rand.New(rand.NewPCG(1, uint64(seeds)))
		var meanCovered, speedupCovered float64
		for range trials {
			values, baseline, workload := make([]float64, seeds), make(times, seeds), make(times, seeds)
			for i := range seeds {
				both := 1 + 0.05*random.NormFloat64()
				values[i] = 1e6 * both
				baseline[i] = event.Picoseconds(8e6*both + 2e5*random.NormFloat64())
				workload[i] = event.Picoseconds(1e6*both + 3e4*random.NormFloat64())
			}
			if e := results.Mean(values); e.Low <= 1e6 && 1e6 <= e.High {
				meanCovered++
			}
			if e := results.Speedup(baseline, workload); e.Low <= 8 && 8 <= e.High {
				speedupCovered++
			}
		}
		t.Logf("%d seeds: means %.1f%%, speed-ups %.1f%%", seeds, 100*meanCovered/trials, 100*speedupCovered/trials)
		assert.InDelta(t, 0.95, meanCovered/trials, 0.012, "%d seeds", seeds)
		assert.InDelta(t, 0.95, speedupCovered/trials, 0.012, "%d seeds", seeds)
	}
}

func TestASlowerClockScalesTheWholeEstimate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "seeds")
		some := rapid.SliceOfN(rapid.Map(rapid.Int64Range(1, 1e15), func(ps int64) event.Picoseconds { return event.Picoseconds(ps) }), n, n)
		baseline, workload := some.Draw(t, "baseline"), some.Draw(t, "workload")
		fast := results.Speedup(baseline, workload)
		require.True(t, 0 <= fast.Low && fast.Low <= fast.Value && fast.Value <= fast.High, "%+v", fast)
		for i := range workload {
			workload[i] *= 2
		}
		slow := results.Speedup(baseline, workload)
		require.InEpsilon(t, fast.Value/2, slow.Value, 1e-12)
		require.InEpsilon(t, fast.High/2, slow.High, 1e-12)
	})
}
