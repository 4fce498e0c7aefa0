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

// assertDocumented checks the figure that ends a workload's row in a page's table.
func assertDocumented(t *testing.T, page, workload string, measured uint64) {
	t.Helper()
	text, err := os.ReadFile(testenv.Path(t, "docs/"+page))
	require.NoError(t, err)
	_, row, _ := strings.Cut(string(text), "\n| `"+workload+"` |")
	row, _, _ = strings.Cut(row, "\n")
	row = strings.TrimRight(row, " |\r")
	figure := strings.ReplaceAll(row[strings.LastIndex(row, " ")+1:], ",", "")
	assert.Equal(t, strconv.FormatUint(measured, 10), figure, "%s in docs/%s", workload, page)
}
