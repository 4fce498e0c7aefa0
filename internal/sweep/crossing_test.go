package sweep

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// search returns the crossing of a curve along a key, and how many values it tried.
func search(t require.TestingT, key string, target float64, curve func(float64) (float64, error), listed ...float64) (*crossing, int, error) {
	field, err := config.For[configs.Machine]().Lookup(key)
	require.NoError(t, err)
	c, tried := &crossing{numbers: field, target: target}, 0
	c.low, c.high = field.Bounds()
	c.measure = func(v config.Value) (float64, error) {
		tried++
		return curve(v.Number)
	}
	var values []config.Value
	for _, number := range listed {
		values = append(values, field.Nearest(number))
	}
	err = c.find(values)
	return c, tried, err
}

const latency = "units.keccak.round.latency"

func TestASearchFindsTheLastWholeValueThatReachesTheTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		last := float64(rapid.IntRange(1, 100_000).Draw(t, "last"))
		curves := map[string]func(float64) float64{
			"linear": func(x float64) float64 { return (5000 + 24*last) / (5000 + 24*x) },
			"cubic":  func(x float64) float64 { return (1 + last*last*last) / (1 + x*x*x) },
			"step":   func(x float64) float64 { return max(0.9, min(2, 2*(last+1-x))) },
		}
		for name, curve := range curves {
			c, tried, err := search(t, latency, 1, func(x float64) (float64, error) { return curve(x), nil }, 16, 64)
			require.NoError(t, err)
			require.Equal(t, []float64{last, last + 1}, []float64{c.reached.Number, c.missed.Number}, name)
			require.LessOrEqual(t, tried, map[string]int{"linear": 11, "cubic": 60, "step": 60}[name], name)
		}
	})
}

func TestASearchAlongAClockEndsWithinItsTolerance(t *testing.T) {
	c, _, err := search(t, "core.clock", 1, func(hz float64) (float64, error) { return hz / 123.4e6, nil }, 1e9)
	require.NoError(t, err)
	assert.InEpsilon(t, 123.4e6, c.reached.Number, tolerance)
	assert.InEpsilon(t, 123.4e6, c.missed.Number, tolerance)
}

func TestASearchKeepsToValidSizes(t *testing.T) {
	c, _, err := search(t, "l1d.size", 1, func(size float64) (float64, error) {
		if n := int(size); n&(n-1) != 0 {
			return 0, errNoSuchMachine
		}
		return size / 20000, nil
	}, 1024, 1<<20)
	require.NoError(t, err)
	assert.Equal(t, []string{"32KiB", "16KiB"}, []string{c.reached.Text, c.missed.Text})
}

func TestASearchThatFindsNoCrossingGivesTheClosestValue(t *testing.T) {
	c, _, err := search(t, latency, 100, func(x float64) (float64, error) { return 10 / x, nil }, 8, 16)
	require.NoError(t, err)
	assert.Nil(t, c.reached)
	assert.Equal(t, 1.0, c.missed.Number)

	_, _, err = search(t, latency, 1, func(float64) (float64, error) { return 0, fmt.Errorf("%w: a fault", errRunFailed) }, 8)
	assert.ErrorIs(t, err, errRunFailed)
}
