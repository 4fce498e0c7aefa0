// Package report turns the runs of a sweep into its output folder: tidy tables, summary.md, report.html and figures.
package report

import (
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// DefaultRegion names the region of a run that has no named ones.
const DefaultRegion = "roi"

// Sweep is a finished or partial sweep. No string in it may hold a host path, a time or a number of jobs.
type Sweep struct {
	Name        string
	Title       string // the question that it answers
	Description string
	Command     []string // reproduces the sweep; unquoted words
	Axes        []Axis
	Baselines   []string // their names
	Regions     []string // named regions, in order; none for DefaultRegion
	Settings    []Setting
	Points      []Point

	// Overrides lists, for each baseline, the swept keys whose values it does not run with. It may be nil.
	Overrides [][]string
	// Labels are names for figures and tables. A key is an axis's key, a value, KEY=VALUE, a program, a baseline or a region.
	Labels map[string]string
	// Series chooses the curves: baselines to draw, and an axis whose values share a panel.
	Series []string
	// Collected names the columns that are taken from each run's output.
	Collected []string
	// ChecksLeaks says that the first seed's records may have a check for leaks.
	ChecksLeaks bool

	// Load returns the record of Points[i] with its final status (Mismatch included), or nil if it has not been run.
	// It is called from many goroutines, once for each point and again for the few whose details are shown. No record is kept.
	Load func(i int) (*results.Run, error)

	// Silent names the programs that printed nothing although their output is checked.
	Silent    []string
	Searches  []Search
	Published []Published
	Notes     []string // the experiment's own caveats, shown under the findings
	Warnings  []string

	// Study, if set, adds one paper's analysis after the main table.
	Study func(*Analysis) ([]doc.Section, error)
}

// Axis is a swept key.
type Axis struct {
	Key    string
	Unit   string // of its numbers: "cycles", "bytes", "ps", "Hz", or none
	Values []Value
	With   []Axis // keys that move together with it, with as many values each
	// Workloads is set if its values are different programs or inputs, across which a geometric mean makes sense:
	// workload, args and vars.
	Workloads bool
}

// Value is one value of an axis.
type Value struct {
	Text    string  // as people write it: 32KiB
	Number  float64 // in base units: 32768
	Numeric bool
}

// Setting is one combination of the axes' values. An excluded combination has none.
type Setting struct {
	Values    []int   // for each axis, an index into its Values
	Workload  []int   // for each seed, an index into Points
	Baselines [][]int // the same for each baseline; empty where one does not apply. Settings may share a point.
	Bytes     float64 // that a region works on, for cycles per byte; zero if not stated
}

// Point is one run.
type Point struct {
	ID       string // short, unique, and the same on every host and build
	Workload string // the program's name
	Seed     uint64

	Output    string   // the file with its standard output, relative to the report, with slashes; empty if it has not run
	Collected []string // as Sweep.Collected; empty where the output has no match
}

// Search is what simulating along one axis found: where the speed-up crosses a target.
type Search struct {
	Key      string
	Unit     string
	Where    string // the other axes' values, such as "machine=minor"
	Baseline string
	Region   string
	Target   float64 // 1 is break-even

	// Reached and Missed are the closest values tried on either side: one reaches the target and one does not.
	// One is nil if nothing tried was on its side, and the other is then the value that came closest.
	Reached, Missed *Probe
	Problem         string // why the search gave up, if it did

	Warm *Search `json:",omitempty"` // the same with warm caches, if the experiment asks for them
}

// Probe is a value that a search simulated.
type Probe struct {
	Value   Value
	Speedup float64
	Late    bool `json:",omitempty"` // a unit of the workload or of the baseline does not meet timing there
}

// Published is a speed-up from the literature, shown beside the simulated ones.
type Published struct {
	Label    string
	Speedup  float64
	Source   string
	Baseline string            // the one to compare it with; every one if empty
	Region   string            // likewise
	Where    map[string]string // axis key → value as text: the settings to compare it with; all if empty
}
