package report

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/results"
)

// Columns beside the axes' own. An axis named workload is not repeated in points.csv, which has that column anyway.
var (
	pointsBefore = []string{"point", "role", "workload", "baseline"}
	pointsAfter  = []string{"seed", "region", "status", "reason", "cycles", "time_ps", "instructions"}
	summaryAfter = []string{
		"region", "baseline", "speedup", "speedup_low", "speedup_high", "seeds",
		"cycles", "cycles_sd", "cycles_low", "cycles_high", "time_ps", "instructions",
		"baseline_cycles", "baseline_time_ps", "baseline_instructions", "amdahl_limit", "points", "baseline_points",
	}
)

// HasColumn reports whether a table has a column of that name beside those of the axes.
func HasColumn(name string) bool {
	return slices.Contains(slices.Concat(pointsBefore, pointsAfter, summaryAfter), name)
}

// writeRuns reads every record, and writes points.csv and stats.csv as it goes.
func (a *Analysis) writeRuns(pointsFile, statsFile io.Writer) error {
	points, stats := newSheet(pointsFile), newSheet(statsFile)
	points.add(slices.Concat(pointsBefore, a.axisHeader("workload"), pointsAfter))
	stats.add([]string{"point", "region", "name", "value"})
	if err := cmp.Or(points.finish(), stats.finish()); err != nil {
		return err
	}
	return a.read(func(r reading) error {
		_, pointsErr := pointsFile.Write(r.points)
		_, statsErr := statsFile.Write(r.stats)
		return cmp.Or(pointsErr, statsErr)
	})
}

// runRows returns a point's lines of points.csv and of stats.csv.
func (a *Analysis) runRows(i int, run *results.Run) (pointRows, statRows []byte) {
	var pointsText, statsText bytes.Buffer
	points, stats := newSheet(&pointsText), newSheet(&statsText)
	for _, region := range a.regions {
		measure := a.measure(run, region)
		for _, role := range a.uses[i].roles() {
			points.add(append(a.pointCells(i, role), outcomeCells(run, region, measure)...))
		}
		if measure != nil && run.Status == results.OK {
			writeCounters(stats, asText(a.Points[i].ID), asText(region), measure)
		}
	}
	points.Flush()
	stats.Flush()
	return pointsText.Bytes(), statsText.Bytes()
}

// pointCells says which run a point is.
func (a *Analysis) pointCells(i int, role string) []string {
	point, baseline := a.Points[i], ""
	if role == "baseline" {
		baseline = a.uses[i].baseline
	}
	return slices.Concat([]string{asText(point.ID), role, asText(point.Workload), asText(baseline)},
		a.axisCells(a.uses[i].first, a.uses[i].mixed, "workload"), []string{whole(point.Seed)})
}

func outcomeCells(run *results.Run, region string, measure *results.Measure) []string {
	cells := []string{asText(region), string(run.Status), asText(run.Reason)}
	if measure == nil || run.Status == results.Error {
		return append(cells, "", "", "")
	}
	return append(cells, whole(measure.Cycles), whole(measure.Time), whole(measure.Instructions))
}

func writeCounters(stats sheet, point, region string, measure *results.Measure) {
	write := func(name, value string) { stats.add([]string{point, region, asText(name), value}) }
	for _, cause := range sortedKeys(measure.CPIStack) {
		write("cpi_stack."+cause, whole(measure.CPIStack[cause]))
	}
	for _, class := range sortedKeys(measure.Mix) {
		write("instruction_mix."+class, whole(measure.Mix[class]))
	}
	for _, name := range sortedKeys(measure.Offloads) {
		write("offload."+name+".calls", whole(measure.Offloads[name].Calls))
		write("offload."+name+".cycles", whole(measure.Offloads[name].Cycles))
	}
	for _, name := range sortedKeys(measure.Counters) {
		write(name, whole(measure.Counters[name]))
	}
}

// writeMissing lists the points that have no record, in the columns that points.csv would give them.
func (a *Analysis) writeMissing(file io.Writer) error {
	table := newSheet(file)
	table.add(slices.Concat(pointsBefore, a.axisHeader("workload"), []string{"seed"}))
	for _, i := range a.missing() {
		for _, role := range a.uses[i].roles() {
			table.add(a.pointCells(i, role))
		}
	}
	return table.finish()
}

// writeSummary writes summary.csv. A row with nothing to compare keeps its place, with the figures left empty.
func (a *Analysis) writeSummary(file io.Writer) error {
	table := newSheet(file)
	table.add(slices.Concat(a.axisHeader(""), summaryAfter))
	for _, row := range a.all() {
		place := append(a.axisCells(row.Setting.Values, nil, ""), asText(row.Region))
		w := row.Workload
		own := figuresIf(w.measured(), w.Cycles.Value, w.Cycles.Spread, w.Cycles.Low, w.Cycles.High, w.Picoseconds, w.Instructions)
		if len(a.Baselines) == 0 {
			table.add(slices.Concat(place, make([]string, 4), []string{strconv.Itoa(w.Cycles.Seeds)}, own, make([]string, 4),
				[]string{a.ids(row.Setting.Workload), ""}))
		}
		for b, c := range row.Comparisons {
			if b >= len(row.Setting.Baselines) || len(row.Setting.Baselines[b]) == 0 {
				continue
			}
			limit := amdahlLimit(b)(row)
			table.add(slices.Concat(place, []string{asText(a.Baselines[b])},
				figuresIf(c.Speedup.Seeds > 0, c.Speedup.Value, c.Speedup.Low, c.Speedup.High),
				[]string{strconv.Itoa(c.Speedup.Seeds)}, own,
				figuresIf(c.Baseline.measured(), c.Baseline.Cycles.Value, c.Baseline.Picoseconds, c.Baseline.Instructions),
				figuresIf(limit.Seeds > 0, limit.Value),
				[]string{a.ids(row.Setting.Workload), a.ids(row.Setting.Baselines[b])}))
		}
	}
	return table.finish()
}

// ids lists points by seed, so that a row of summary.csv can be joined with the runs behind it.
func (s *Sweep) ids(points []int) string {
	ids := make([]string, len(points))
	for i, point := range points {
		ids[i] = s.Points[point].ID
	}
	return asText(strings.Join(ids, " "))
}

func (s *Sweep) axisHeader(without string) []string {
	var header []string
	for _, axis := range s.Axes {
		for _, column := range axis.columns() {
			if column.Key != without {
				header = append(header, asText(column.Key))
			}
		}
	}
	return header
}

func (s *Sweep) axisCells(values []int, blank map[string]bool, without string) []string {
	var cells []string
	for i, axis := range s.Axes {
		for _, column := range axis.columns() {
			switch {
			case column.Key == without:
			case blank[column.Key]:
				cells = append(cells, "")
			case column.Values[values[i]].Numeric && column.Unit == "":
				cells = append(cells, column.Values[values[i]].Text) // a var's 1e3 is what the guest got
			case column.Values[values[i]].Numeric:
				cells = append(cells, strconv.FormatFloat(column.Values[values[i]].Number, 'f', -1, 64))
			default:
				cells = append(cells, asText(column.Values[values[i]].Text))
			}
		}
	}
	return cells
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
