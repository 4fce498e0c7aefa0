package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSweep times whole sweeps of small runs, from planning to the report. Use -cpu 1,2 to see them scale.
// The first axis changes no run, so a point costs the same to simulate at both sizes.
func BenchmarkSweep(b *testing.B) {
	for _, points := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(points), func(b *testing.B) {
			file := filepath.Join(b.TempDir(), "grid.yaml")
			require.NoError(b, os.WriteFile(file, fmt.Appendf(nil, shatr+`baselines: sha3-optimized
sweep:
  units.aeskey.xor.latency: {from: 1, to: %d}
  units.keccak.round.latency: {from: 1, to: 100}`, points/100), 0o666))
			for b.Loop() {
				s, err := New(b.Context(), file, noFlags, Options{Folder: b.TempDir()})
				require.NoError(b, err)
				_, err = s.Run(b.Context(), Whole)
				require.NoError(b, err)
				_, err = s.Report()
				require.NoError(b, err)
			}
		})
	}
}
