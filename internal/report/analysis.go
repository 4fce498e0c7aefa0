package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// Analysis is a sweep with its statistics.
type Analysis struct {
	*Sweep
	Rows []Row // by setting, then by region

	regions []string
	naming  [][]Axis // for each axis, the columns that name its values
	digests []digest // as Points
	uses    []use    // as Points
	remarks []string
	caveats []string    // of the units that ran
	ranked  []influence // the axes that vary, the one that matters most first
	rivals  []int       // the baselines that gave a speed-up, the hardest to beat first
	clocked bool        // clocks differ between runs, so cycles alone do not tell time
	onTime  bool        // some row has a result from hardware that meets timing

	caches     doc.Caches // of these rows
	warm       *Analysis  // nil without warm figures
	firstTouch firstTouch
}

// Row is one region at one setting.
type Row struct {
	Setting     *Setting
	Region      string
	Workload    Means
	Comparisons []Comparison // one for each of the sweep's baselines

	late bool // a unit of the workload does not meet timing
	warm *Row
}

// Means sums up one program over the seeds at which it ran well. If there are none, Cycles.Seeds is zero.
type Means struct {
	Program      string
	Cycles       Median
	Picoseconds  float64 // the median
	Instructions float64

	meanPicoseconds, codeBytes              float64
	offloadCalls, offloadCycles, busyEnergy float64
	points                                  []int
}

// Comparison sets the workload against one baseline.
type Comparison struct {
	Baseline Means
	Speedup  Median // over the seeds at which both ran well

	late    bool // a unit of the baseline does not meet timing, though the workload's do
	leftOut bool // so the findings and figures pass it over, as they have other comparisons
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
		if runs[i] == nil {
			return nil, fmt.Errorf("the record of point %s went away while the report was being written", a.Points[point].ID)
		}
	}
	return runs, nil
}

func newAnalysis(sweep *Sweep) *Analysis {
	a := &Analysis{Sweep: sweep, regions: sweep.Regions, uses: findUses(sweep)}
	for _, axis := range sweep.Axes {
		a.naming = append(a.naming, axis.naming())
	}
	if len(a.regions) == 0 {
		a.regions = []string{DefaultRegion}
	}
	return a
}

// summarise works out the statistics from the digests.
func (a *Analysis) summarise() {
	a.Rows = a.rows()
	a.onTime = slices.ContainsFunc(a.Rows, func(row Row) bool { return row.Workload.measured() && !row.late })
	a.leaveOutLateBaselines()
	a.clocked = a.clocksDiffer()
	a.rivals = a.rankBaselines()
	a.ranked = a.rankAxes()
	a.firstTouch = a.worstFirstTouch()
	a.warm = a.warmed()
}

func (a *Analysis) rows() []Row {
	rows := make([]Row, 0, len(a.Settings)*len(a.regions))
	for i := range a.Settings {
		setting := &a.Settings[i]
		late := a.anyLate(setting.Workload)
		for r, region := range a.regions {
			row := Row{Setting: setting, Region: region, Workload: a.means(setting.Workload, r), late: late}
			row.Comparisons = make([]Comparison, len(a.Baselines))
			for b, points := range setting.Baselines {
				row.Comparisons[b] = Comparison{Baseline: a.means(points, r), Speedup: a.speedup(points, setting.Workload, r), late: !late && a.anyLate(points)}
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// totals returns nil for a run that failed, or that spent no time in the region.
func (a *Analysis) totals(point, region int) *totals {
	d := &a.digests[point]
	if d.status != results.OK {
		return nil
	}
	if a.caches == doc.Warm {
		return d.regions[region].warmed()
	}
	return d.regions[region]
}

func (a *Analysis) means(points []int, region int) Means {
	var m Means
	var cycles, times []float64
	for _, point := range points {
		m.Program = a.Points[point].Workload
		if t := a.totals(point, region); t != nil {
			m.points = append(m.points, point)
			cycles, times = append(cycles, float64(t.cycles)), append(times, float64(t.time))
			m.meanPicoseconds += float64(t.time)
			m.Instructions += float64(t.instructions)
			m.codeBytes += float64(t.codeBytes)
			m.offloadCalls += float64(t.offload.Calls)
			m.offloadCycles += float64(t.offload.Cycles)
			m.busyEnergy += t.busyEnergy
		}
	}
	m.Cycles, m.Picoseconds = medianOf(cycles), medianOf(times).Value
	for _, sum := range []*float64{&m.meanPicoseconds, &m.Instructions, &m.codeBytes, &m.offloadCalls, &m.offloadCycles, &m.busyEnergy} {
		*sum /= float64(max(len(cycles), 1))
	}
	return m
}

func (m Means) measured() bool { return m.Cycles.Seeds > 0 }

func (a *Analysis) speedup(baseline, workload []int, region int) Median {
	var before, after []event.Picoseconds
	var ratios []float64
	for seed := range min(len(baseline), len(workload)) {
		if b, w := a.totals(baseline[seed], region), a.totals(workload[seed], region); b != nil && w != nil {
			before, after, ratios = append(before, b.time), append(after, w.time), append(ratios, float64(b.time)/float64(w.time))
		}
	}
	speedup := medianOf(ratios)
	speedup.mean = results.Speedup(before, after)
	return speedup
}

func (a *Analysis) clocksDiffer() bool {
	var first event.Picoseconds
	for _, d := range a.digests {
		for _, t := range d.regions {
			if t == nil || t.cycles == 0 {
				continue
			}
			period := t.time / event.Picoseconds(t.cycles)
			if first != 0 && period != first {
				return true
			}
			first = period
		}
	}
	return false
}

func (a *Analysis) rankBaselines() []int {
	var rivals []int
	typical := make([]float64, len(a.Baselines))
	rows := a.all()
	for b := range a.Baselines {
		if spread := spreadOf(rows, speedupOver(b)); spread.count > 0 {
			rivals, typical[b] = append(rivals, b), spread.geometric
		}
	}
	slices.SortStableFunc(rivals, byKey(func(b int) float64 { return typical[b] }))
	return rivals
}
