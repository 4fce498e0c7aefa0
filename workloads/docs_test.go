package workloads_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// assertDocumented checks the figures that end a workload's row in a page's table.
func assertDocumented(t *testing.T, page, workload string, measured ...uint64) {
	t.Helper()
	text, err := os.ReadFile(testenv.Path(t, "docs/"+page))
	require.NoError(t, err)
	_, row, _ := strings.Cut(string(text), "\n| `"+workload+"` |")
	row, _, _ = strings.Cut(row, "\n")
	cells := strings.Split(strings.TrimRight(row, " |\r"), "|")
	require.GreaterOrEqual(t, len(cells), len(measured), "%s in docs/%s", workload, page)
	for i, cell := range cells[len(cells)-len(measured):] {
		cell = strings.TrimSpace(cell)
		figure := strings.ReplaceAll(cell[strings.LastIndex(cell, " ")+1:], ",", "")
		assert.Equal(t, strconv.FormatUint(measured[i], 10), figure, "%s in docs/%s", workload, page)
	}
}
