package accuracy

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// unlikeGem5 matches the rows of stats.txt that docs/outputs.md says are not gem5's, or mean something else there.
var unlikeGem5 = regexp.MustCompile(`cpiStack|\.os\.|cpu_clk_domain|\.lookups$|::Custom|num(Load|Store)Insts|avg(Rd|Wr)QLen`)

// statsRows returns the columns of each row, up to its description.
func statsRows(text string) map[string][]string {
	rows := map[string][]string{}
	for line := range strings.Lines(text) {
		columns, _, _ := strings.Cut(line, "#")
		if fields := strings.Fields(columns); len(fields) > 1 && !strings.HasPrefix(line, "-") {
			rows[fields[0]] = fields[1:]
		}
	}
	return rows
}

func TestStatsHaveGem5sNamesAndValues(t *testing.T) {
	file, err := os.ReadFile(testenv.Path(t, "test/testdata/reference/bloom_filter_stats.txt"))
	require.NoError(t, err)
	elf, err := os.ReadFile(testenv.Program(t, "bloom_filter"))
	require.NoError(t, err)
	machine, err := configs.LoadMachine("minor", "l1d.size=4KiB", "l2.size=64KiB")
	require.NoError(t, err)
	var written strings.Builder
	job := cyclesweep.Job{Machine: *machine, Program: "bloom_filter.elf", ELF: elf}
	job.Outputs.Stats, job.Outputs.StatsPrefixes = &written, map[string]string{"memory": "system.mem_ctrl"}
	_, err = cyclesweep.Run(t.Context(), job)
	require.NoError(t, err)

	reference, ours := statsRows(string(file)), statsRows(written.String())
	require.Greater(t, len(ours), 80)
	for name, columns := range ours {
		theirs, present := reference[name]
		if unlikeGem5.MatchString(name) || !present && columns[0] == "0" { // gem5 leaves many zeros out
			continue
		}
		require.Len(t, columns, len(theirs), name)
		for i := range columns {
			want, got := number(t, theirs[i]), number(t, columns[i])
			assert.InDelta(t, want, got, 0.01*want, name)
		}
	}
}

func number(t *testing.T, column string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(strings.TrimSuffix(column, "%"), 64)
	require.NoError(t, err)
	return value
}
