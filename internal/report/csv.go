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
	// An axis may have one of these names, which came later. The column then has an underscore after it.
	pointsLast  = []string{"cycles_warm", "code_bytes", "output"}
	summaryLast = []string{
		"cycles_median", "cycles_min", "cycles_max", "speedup_median", "speedup_min", "speedup_max", "code_bytes", "baseline_code_bytes",
		"cycles_per_byte", "baseline_cycles_per_byte", "cycles_warm", "baseline_cycles_warm", "speedup_warm", "cycles_per_byte_warm", "meets_timing",
	}
)

// HasColumn reports whether a table has a column of that name beside those of the axes.
func HasColumn(name string) bool {
	return BarsAxis(name) || slices.Contains(slices.Concat(pointsLast, summaryLast), name)
}

// BarsAxis reports whether a column keeps its name from an axis.
func BarsAxis(name string) bool {
	return slices.Contains(slices.Concat(pointsBefore, pointsAfter, summaryAfter), name)
}

func extended(header, last []string) []string {
	for _, name := range last {
		for slices.Contains(header, name) {
			name += "_"
		}
		header = append(header, asText(name))
	}
	return header
}

// writeRuns reads every record, and writes points.csv and stats.csv as it goes.
func (a *Analysis) writeRuns(pointsFile, statsFile io.Writer) error {
	points, stats := newSheet(pointsFile), newSheet(statsFile)
	points.add(extended(slices.Concat(pointsBefore, a.axisHeader("workload"), pointsAfter), slices.Concat(pointsLast, a.Collected, a.leakCells("leaks"))))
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
			points.add(slices.Concat(a.pointCells(i, role), outcomeCells(run, region, measure), a.outputCells(i), a.leakCells(a.digests[i].leaks.count())))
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
		return append(cells, "", "", "", "", "")
	}
	return slices.Concat(cells, []string{whole(measure.Cycles), whole(measure.Time), whole(measure.Instructions)},
		figuresIf(measure.TimeWarm > 0, float64(measure.CyclesWarm)), figuresIf(measure.CodeBytes > 0, float64(measure.CodeBytes)))
}

// outputCells say what a run printed. A number stays one, even with a sign.
func (a *Analysis) outputCells(i int) []string {
	cells := make([]string, 1+len(a.Collected))
	cells[0] = a.Points[i].Output
	for c, text := range a.Points[i].Collected {
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			text = asText(text)
		}
		cells[1+c] = text
	}
	return cells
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
	table.add(extended(slices.Concat(a.axisHeader(""), summaryAfter), slices.Concat(summaryLast, a.leakCells("leaks", "baseline_leaks"))))
	for _, row := range a.every() {
		if len(a.Baselines) == 0 {
			table.add(a.summaryRow(row, -1))
		}
		for b, points := range row.Setting.Baselines {
			if len(points) > 0 {
				table.add(a.summaryRow(row, b))
			}
		}
	}
	return table.finish()
}

// summaryRow takes -1 for no baseline.
func (a *Analysis) summaryRow(row *Row, b int) []string {
	var c, warmC Comparison
	var limit Median
	var name, theirPoints, theirLeaks, meetsTiming string
	w, warm, size := row.Workload, cmp.Or(row.warm, &Row{Comparisons: make([]Comparison, len(a.Baselines))}), row.Setting.Bytes
	seeds := w.Cycles.Seeds
	if b >= 0 {
		c, warmC, limit, seeds = row.Comparisons[b], warm.Comparisons[b], amdahlLimit(b)(row), row.Comparisons[b].Speedup.Seeds
		name, theirPoints, theirLeaks = asText(a.Baselines[b]), a.ids(row.Setting.Baselines[b]), a.verdictOf(row.Setting.Baselines[b]).count()
	}
	if w.measured() && slices.ContainsFunc(a.digests[w.points[0]].hardware, func(unit results.Hardware) bool { return unit.Delay > 0 }) {
		meetsTiming = strconv.FormatBool(!row.late)
	}
	mean := func(m Median) []string { return figuresIf(m.Seeds > 0, m.mean.Value) }
	median := func(m Median) []string { return figuresIf(m.Seeds > 0, m.Value, m.Low, m.High) }
	cycles, speedup, theirs := w.Cycles.mean, c.Speedup.mean, c.Baseline
	return slices.Concat(a.axisCells(row.Setting.Values, nil, ""), []string{asText(row.Region), name},
		figuresIf(speedup.Seeds > 0, speedup.Value, speedup.Low, speedup.High), []string{strconv.Itoa(seeds)},
		figuresIf(w.measured(), cycles.Value, cycles.Spread, cycles.Low, cycles.High, w.meanPicoseconds, w.Instructions),
		figuresIf(theirs.measured(), theirs.Cycles.mean.Value, theirs.meanPicoseconds, theirs.Instructions),
		figuresIf(limit.Seeds > 0, limit.Value), []string{a.ids(row.Setting.Workload), theirPoints},
		median(w.Cycles), median(c.Speedup), figuresIf(w.codeBytes > 0, w.codeBytes), figuresIf(theirs.codeBytes > 0, theirs.codeBytes),
		mean(w.Cycles.per(size)), mean(theirs.Cycles.per(size)),
		mean(warm.Workload.Cycles), mean(warmC.Baseline.Cycles), mean(warmC.Speedup), mean(warm.Workload.Cycles.per(size)), []string{meetsTiming},
		a.leakCells(a.verdictOf(row.Setting.Workload).count(), theirLeaks))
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
