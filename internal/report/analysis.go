package report

import "github.com/cyclesweep/cyclesweep/results"

// Analysis is a sweep with its statistics.
type Analysis struct {
	*Sweep
	Rows []Row // by setting, then by region
}

// Row is one region at one setting.
type Row struct {
	Setting     *Setting
	Region      string
	Workload    Means
	Comparisons []Comparison // one for each of the sweep's baselines
}

// Means sums up one program over the seeds at which it ran well. If there are none, Cycles.Seeds is zero.
type Means struct {
	Program      string
	Cycles       results.Estimate
	Picoseconds  float64
	Instructions float64
	points       []int
}

// Comparison sets the workload against one baseline.
type Comparison struct {
	Baseline Means
	Speedup  results.Estimate // over the seeds at which both ran well
}

// Value returns the value that a swept key has in a row, and whether the key is swept.
func (a *Analysis) Value(row Row, key string) (Value, bool) {
	for i, axis := range a.Axes {
		for _, column := range axis.columns() {
			if column.Key == key {
				return column.Values[row.Setting.Values[i]], true
			}
		}
	}
	return Value{}, false
}

// Runs loads the records behind the means, for their counters, hardware inputs or machine.
func (a *Analysis) Runs(means Means) ([]*results.Run, error) {
	runs := make([]*results.Run, len(means.points))
	for i, point := range means.points {
		var err error
		if runs[i], err = a.Load(point); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// columns returns the axis and the keys that move with it.
func (a Axis) columns() []Axis { return append([]Axis{a}, a.With...) }
