package sweep

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// A bench is a folder with an experiment, its inputs and its output.
type bench struct {
	*testing.T
	folder string
}

func newBench(t *testing.T, experiment string) bench {
	t.Parallel()
	b := bench{t, t.TempDir()}
	b.write("e.yaml", []byte(experiment))
	return b
}

func (b bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b bench) write(name string, data []byte) {
	require.NoError(b, os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	require.NoError(b, os.WriteFile(b.path(name), data, 0o666))
}

func (b bench) read(name string) string {
	data, err := os.ReadFile(b.path(name))
	require.NoError(b, err)
	return string(data)
}

func (b bench) copyWorkload(name, to string) {
	workload, ok := workloads.Lookup(name)
	require.True(b, ok)
	b.write(to, workload.ELF())
}

func (b bench) plan(flags experiment.Flags) *Sweep {
	b.Helper()
	s, err := New(b.Context(), b.path("e.yaml"), flags, Options{Folder: b.path("out"), Jobs: 4})
	require.NoError(b, err)
	return s
}

func (b bench) run(s *Sweep) Tally {
	b.Helper()
	tally, err := s.Run(b.Context(), Whole)
	require.NoError(b, err)
	return tally
}

// simulated runs the experiment with those settings, and returns how many runs were new.
func (b bench) simulated(set ...string) int {
	b.Helper()
	return b.run(b.plan(experiment.Flags{Set: set})).Simulated
}

func (b bench) sweep(flags experiment.Flags) (Tally, *report.Outcome) {
	b.Helper()
	s := b.plan(flags)
	tally := b.run(s)
	outcome, err := s.Report()
	require.NoError(b, err)
	return tally, outcome
}

// column returns one column of a table in the output, from the rows in which the columns of a filter have its values.
func (b bench) column(table, name string, filter ...string) (values []string) {
	file, err := os.Open(b.path("out/" + table))
	require.NoError(b, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(b, err)
	require.Contains(b, rows[0], name)
	for _, row := range rows[1:] {
		cells, matches := map[string]string{}, true
		for i, heading := range rows[0] {
			cells[heading] = row[i]
		}
		for i := 0; i < len(filter); i += 2 {
			matches = matches && cells[filter[i]] == filter[i+1]
		}
		if matches {
			values = append(values, cells[name])
		}
	}
	return values
}
