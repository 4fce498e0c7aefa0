package main

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

const stale = "results/studies is stale; run: go run ./internal/studies/refresh"

func stored(t *testing.T, name, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Path(t, studiesFolder), name, file))
	require.NoError(t, err, stale)
	return data
}

func TestEachSummaryHasItsFingerprint(t *testing.T) {
	for _, name := range configs.Experiments() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			current, err := fingerprint(t.Context(), os.DirFS(testenv.Path(t, ".")), name, stored(t, name, summaryFile))
			require.NoError(t, err)
			assert.Equal(t, string(stored(t, name, fingerprintFile)), string(current), stale)
		})
	}
}

func TestAStudysCodeIsItsOwnPackageAndTheSharedOnes(t *testing.T) {
	module := fstest.MapFS{
		codeFolder + "/mine/mine.go":    {Data: []byte(`RegisterStudy("mine", f);`)},
		codeFolder + "/mine/table.go":   {Data: []byte("table;")},
		codeFolder + "/mine/x_test.go":  {Data: []byte("test;")},
		codeFolder + "/other/other.go":  {Data: []byte(`RegisterStudy("other", f);`)},
		codeFolder + "/refresh/main.go": {Data: []byte("refresh;")},
		codeFolder + "/view/view.go":    {Data: []byte("view;")},
	}
	code, err := studyCode(module, "mine")
	require.NoError(t, err)
	assert.Equal(t, `RegisterStudy("mine", f);table;view;`, string(code))
}

// A fingerprint cannot see a change to what all reports share, so one experiment is run in full.
func TestOneSummaryIsWhatTheSweepPrints(t *testing.T) {
	t.Parallel()
	const name = "shatr-latency"
	summary, err := run(t.Context(), name, t.TempDir())
	require.NoError(t, err)
	assert.Equal(t, string(stored(t, name, summaryFile)), string(summary), stale)
}

func TestNoSummaryOutlivesItsExperiment(t *testing.T) {
	entries, err := os.ReadDir(testenv.Path(t, studiesFolder))
	require.NoError(t, err, stale)
	for _, entry := range entries {
		if entry.IsDir() {
			assert.Contains(t, configs.Experiments(), entry.Name())
		}
	}
}
