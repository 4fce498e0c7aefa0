package report

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

// A model makes up the record of a program, given the number and the text of each axis's value. Nil is a missing point.
type model func(at []Value, seed uint64) *results.Run

// fixture describes a sweep over the whole grid of its axes.
type fixture struct {
	axes      []Axis
	seeds     int
	workload  model
	baselines []baseline
}

type baseline struct {
	name    string
	follows int // how many of the first axes affect it
	model   model
}

func (f fixture) sweep() *Sweep {
	s := &Sweep{Name: "example", Axes: f.axes, Command: []string{"cyclesweep", "sweep", "example.yaml"}}
	var records []func() *results.Run
	known := map[string][]int{}
	points := func(name string, m model, values []int) []int {
		key := fmt.Sprint(name, values)
		if known[key] == nil {
			at := make([]Value, len(values))
			for axis, value := range values {
				at[axis] = f.axes[axis].Values[value]
			}
			for seed := range uint64(max(f.seeds, 1)) {
				known[key] = append(known[key], len(s.Points))
				s.Points = append(s.Points, Point{ID: fmt.Sprint(len(s.Points)), Workload: name, Seed: seed + 1})
				records = append(records, func() *results.Run { return m(at, seed+1) })
			}
		}
		return known[key]
	}
	for _, values := range grid(f.axes) {
		setting := Setting{Values: values, Workload: points("accelerated", f.workload, values)}
		for _, b := range f.baselines {
			setting.Baselines = append(setting.Baselines, points(b.name, b.model, values[:b.follows]))
		}
		s.Settings = append(s.Settings, setting)
	}
	for _, b := range f.baselines {
		s.Baselines = append(s.Baselines, b.name)
	}
	s.Load = func(i int) (*results.Run, error) {
		run := records[i]()
		if run != nil {
			run.Program = s.Points[i].Workload
		}
		return run, nil
	}
	return s
}

func grid(axes []Axis) [][]int {
	if len(axes) == 0 {
		return [][]int{{}}
	}
	var all [][]int
	rests := grid(axes[1:])
	for first := range axes[0].Values {
		for _, rest := range rests {
			all = append(all, append([]int{first}, rest...))
		}
	}
	return all
}

func latencies(key string, numbers ...float64) Axis {
	axis := Axis{Key: key, Unit: "cycles"}
	for _, n := range numbers {
		axis.Values = append(axis.Values, Value{Text: fmt.Sprint(n), Number: n, Numeric: true})
	}
	return axis
}

func upTo(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i + 1)
	}
	return numbers
}

func words(key string, texts ...string) Axis {
	axis := Axis{Key: key}
	for _, text := range texts {
		axis.Values = append(axis.Values, Value{Text: text})
	}
	return axis
}

// took is a good run at 1 GHz.
func took(cycles float64, instructions uint64) *results.Run {
	c := event.Cycles(cycles)
	return &results.Run{
		Status: results.OK, Marked: true,
		Machine: []byte(`{"core": {"clock": "1GHz", "width": 2, "isa": ["rv64gc", "zbb"]}, "l1d": {"size": "32KiB"}}`),
		Measure: results.Measure{
			Cycles: c, Time: event.Picoseconds(c) * event.Nanosecond, Instructions: instructions,
			CPIStack: map[string]event.Cycles{"base": c - c/3 - c/10, "dependency": c / 3, "data_cache": c / 10},
			Mix:      map[string]uint64{"int_alu": instructions - instructions/4 - instructions/8, "load": instructions / 4, "store": instructions / 8},
			Counters: map[string]uint64{"l1d.hits": instructions / 3, "l1d.misses": 7},
		},
	}
}

func always(cycles float64, instructions uint64) model {
	return func([]Value, uint64) *results.Run { return took(cycles, instructions) }
}

// written is a report's folder.
type written struct {
	*Outcome
	t      testing.TB
	folder string
}

func writeReport(t testing.TB, sweep *Sweep) written {
	t.Helper()
	folder := t.TempDir()
	outcome, err := Write(folder, sweep)
	require.NoError(t, err)
	return written{outcome, t, folder}
}

func (w written) file(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.folder, name))
	require.NoError(w.t, err)
	return string(data)
}

// table returns the rows of a CSV file, each by column name.
func (w written) table(name string) []map[string]string {
	w.t.Helper()
	file, err := os.Open(filepath.Join(w.folder, name))
	require.NoError(w.t, err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(w.t, err)
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for c, column := range records[0] {
			require.NotContains(w.t, row, column, "a column is repeated")
			row[column] = record[c]
		}
		rows = append(rows, row)
	}
	return rows
}

// files returns the contents of the whole folder, by name.
func (w written) files() map[string]string {
	w.t.Helper()
	files := map[string]string{}
	require.NoError(w.t, fs.WalkDir(os.DirFS(w.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = w.file(name)
		}
		return err
	}))
	return files
}
