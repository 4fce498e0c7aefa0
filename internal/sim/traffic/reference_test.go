package traffic

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func compareWithGem5(t *testing.T, seed uint64) []Comparison {
	table, err := os.Open(testenv.Path(t, "test/testdata/reference/ddr3.csv"))
	require.NoError(t, err)
	defer func() { require.NoError(t, table.Close()) }()
	rows, err := Compare(table, dram.Default(), seed)
	require.NoError(t, err)
	require.Len(t, rows, 30)
	return rows
}

// Seed 0 sends the requests that gem5 sent. Another shows that the agreement does not depend on them.
func TestBandwidthAndLatencyMatchGem5(t *testing.T) {
	for _, seed := range []uint64{0, 1} {
		var bandwidth, latency []float64
		for _, row := range compareWithGem5(t, seed) {
			t.Logf("seed %d, %v: ours %.4f, gem5 %.4f", seed, row.Load, row.Ours, row.Reference)
			bandwidth = append(bandwidth, row.BandwidthError())
			if e, ok := row.LatencyError(); ok && !row.Saturated {
				latency = append(latency, e)
			}
			assert.InDelta(t, row.Reference.RowHitRate, row.Ours.RowHitRate, 0.002, "%v", row.Load)
		}
		t.Logf("seed %d: bandwidth error %.3f%% mean, %.3f%% worst; latency error %.3f%% mean, %.3f%% worst", seed,
			100*stat.Mean(bandwidth, nil), 100*slices.Max(bandwidth), 100*stat.Mean(latency, nil), 100*slices.Max(latency))
		assert.Less(t, stat.Mean(bandwidth, nil), 0.02)
		assert.Less(t, slices.Max(bandwidth), 0.05)
		assert.Less(t, stat.Mean(latency, nil), 0.05)
		assert.Less(t, slices.Max(latency), 0.10)
	}
}
