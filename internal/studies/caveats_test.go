package studies

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func TestEachFileOfAReportSaysWhatIsNotTheStandard(t *testing.T) {
	for _, c := range []struct {
		workload, axis, caveat string
		applies                bool
	}{
		{"sha256-engine", "units.splitadd.bits: [32, 8]", "not SHA-256", true},
		{"aes-engine", "units.aeskey.schedule: [standard, forkjoin]", "not AES", true},
		{"sha256-software", "units.splitadd.bits: [32, 8]", "not SHA-256", false},
		{"aes-engine", "units.aeskey.sbox.latency: [1, 2]", "not AES", false},
	} {
		file, out := filepath.Join(t.TempDir(), "mine.yaml"), t.TempDir()
		require.NoError(t, os.WriteFile(file, []byte("name: mine\nworkload: "+c.workload+"\nsweep: {"+c.axis+"}\n"), 0o666))
		s, err := sweep.New(t.Context(), file, experiment.Flags{}, sweep.Options{Folder: out})
		require.NoError(t, err)
		_, err = s.Run(t.Context(), sweep.Whole)
		require.NoError(t, err)
		_, err = s.Report()
		require.NoError(t, err)

		for _, pattern := range []string{"summary.md", "report.html", "figures/*.svg", "tables/*.tex"} {
			paths, _ := filepath.Glob(filepath.Join(out, pattern))
			require.NotEmpty(t, paths, pattern)
			for _, path := range paths {
				text, err := os.ReadFile(path)
				require.NoError(t, err)
				assert.Equal(t, c.applies, strings.Contains(string(text), c.caveat), "%s of %v", filepath.Base(path), c)
			}
		}
	}
}
