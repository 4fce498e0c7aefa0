package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func TestThePagesQuoteTheStoredSummaries(t *testing.T) {
	module := os.DirFS(testenv.Path(t, "."))
	for _, page := range pages {
		want, err := render(module, page)
		require.NoError(t, err, stale)
		got, err := os.ReadFile(filepath.Join(testenv.Path(t, docsFolder), page))
		require.NoError(t, err)
		assert.Equal(t, want, string(got), stale)
	}
}

func TestACellMustBeTheOnlyMatch(t *testing.T) {
	rows := readRows(`
| machine | gain       |
| ------- | ---------: |
| minor   | 2.0× (1.9–2.1) |
| cva6    | 3.0×       |

Warm caches.

| machine | gain |
| ------- | ---: |
| minor   | 9.0× |

Targets.

| at                    | reached at |
| --------------------- | ---------: |
| machine=minor, message = 4 |          7 |
`, map[string]string{"size": "message"})
	for _, c := range [][3]string{{"gain", "machine=minor", "2.0×"}, {"gain", "machine=cva6", "3.0×"}, {"reached at", "size=4", "7"}, {"gain", "caches=warm", "9.0×"}} {
		cell, err := findCell(rows, c[0], []string{c[1]})
		require.NoError(t, err)
		assert.Equal(t, c[2], cell)
	}
	_, err := findCell(rows, "gain", nil)
	assert.Error(t, err)
	_, err = findCell(rows, "gain", []string{"machine=avr"})
	assert.Error(t, err)
}
