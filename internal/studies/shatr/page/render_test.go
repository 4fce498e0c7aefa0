package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/testenv"
)

func TestThePageQuotesTheStoredSummaries(t *testing.T) {
	want, err := render(func(experiment string) (string, error) {
		summary, err := os.ReadFile(testenv.Path(t, filepath.Join("results/studies", experiment, "summary.md")))
		return string(summary), err
	})
	require.NoError(t, err)
	page, err := os.ReadFile(testenv.Path(t, filepath.Join(docsFolder, pageFile)))
	require.NoError(t, err)
	assert.Equal(t, want, string(page), "docs/shatr.md is stale; run: go run ./internal/studies/shatr/page")
}

func TestACellMustBeTheOnlyMatch(t *testing.T) {
	rows := readRows(`
| machine | gain       |
| ------- | ---------: |
| minor   | 2.0× ± 0.1 |
| cva6    | 3.0×†      |

| at                    | reached at |
| --------------------- | ---------: |
| machine=minor, size=4 |          7 |
`)
	for _, c := range [][3]string{{"gain", "machine=minor", "2.0×"}, {"gain", "machine=cva6", "3.0×"}, {"reached at", "size=4", "7"}} {
		cell, err := findCell(rows, c[0], []string{c[1]})
		require.NoError(t, err)
		assert.Equal(t, c[2], cell)
	}
	_, err := findCell(rows, "gain", nil)
	assert.Error(t, err)
	_, err = findCell(rows, "gain", []string{"machine=avr"})
	assert.Error(t, err)
}
