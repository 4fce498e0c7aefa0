package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// A metric is what a table or figure shows of each row. Where it has no value, Seeds is zero.
type metric func(*Row) Median

func speedupOver(baseline int) metric {
	return func(row *Row) Median {
		if c := &row.Comparisons[baseline]; !c.leftOut {
			return c.Speedup
		}
		return Median{}
	}
}

func cyclesOf(row *Row) Median { return row.Workload.Cycles }

// timeIn measures the workload's time in a unit. Its clock is the same at every seed, so it scales as its cycles do.
func timeIn(unit event.Picoseconds) metric {
	return func(row *Row) Median {
		return row.Workload.Cycles.per(row.Workload.Cycles.Value * float64(unit) / row.Workload.Picoseconds)
	}
}

func perByte(program func(*Row) Means) metric {
	return func(row *Row) Median { return program(row).Cycles.per(row.Setting.Bytes) }
}

// codeBytesOf has no value for a program without symbols.
func codeBytesOf(program func(*Row) Means) metric {
	return func(row *Row) Median {
		if size := program(row).codeBytes; size > 0 {
			return single(size)
		}
		return Median{}
	}
}

// amdahlLimit is the speed-up if the offloaded calls cost nothing. It has no value where nothing was offloaded,
// or where the baseline offloads too.
func amdahlLimit(baseline int) metric {
	return func(row *Row) Median {
		w, c := row.Workload, row.Comparisons[baseline]
		if w.offloadCalls == 0 || c.Baseline.offloadCalls > 0 || c.Speedup.Seeds == 0 || w.offloadCycles >= w.Cycles.mean.Value {
			return Median{}
		}
		return single(c.Speedup.mean.Value * w.Cycles.mean.Value / (w.Cycles.mean.Value - w.offloadCycles))
	}
}

// instructionsOf counts the instructions of a program in the rows where it ran.
func instructionsOf(program func(*Row) Means) metric {
	return func(row *Row) Median {
		if means := program(row); means.measured() {
			return single(means.Instructions)
		}
		return Median{}
	}
}

func theWorkload(row *Row) Means { return row.Workload }

func theBaseline(b int) func(*Row) Means {
	return func(row *Row) Means { return row.Comparisons[b].Baseline }
}

// gauge is a metric with what a reader needs to know of it.
type gauge struct {
	of       metric
	label    string
	baseline int // -1 unless it is a speed-up
}

// gauges returns the speed-up over each baseline, the hardest first, or else the workload's own cost.
func (a *Analysis) gauges() []gauge {
	var gauges []gauge
	for _, b := range a.rivals {
		gauges = append(gauges, gauge{speedupOver(b), "speed-up over " + a.Label(a.Baselines[b]), b})
	}
	switch {
	case len(gauges) > 0:
		return gauges
	case a.clocked:
		unit, name := a.timeUnit()
		return []gauge{{timeIn(unit), "time (" + name + ")", -1}}
	}
	return []gauge{{cyclesOf, "cycles", -1}}
}

// drawnGauges returns those of the baselines that the experiment chose to draw, or else all.
func (a *Analysis) drawnGauges() (gauges []gauge, chosen bool) {
	gauges = filter(a.gauges(), func(g gauge) bool { return g.isRatio() && slices.Contains(a.Series, a.Baselines[g.baseline]) })
	if len(gauges) > 0 {
		return gauges, true
	}
	return a.gauges(), false
}

func (g gauge) with(caches doc.Caches) gauge {
	if caches == doc.Warm {
		g.of = warmed(g.of)
	}
	return g
}

func (g gauge) isRatio() bool { return g.baseline >= 0 }

// timeUnit picks the unit in which the workload's shortest time is at least 1.
func (a *Analysis) timeUnit() (event.Picoseconds, string) {
	switch shortest := event.Picoseconds(spreadOf(a.all(), timeIn(1)).least); {
	case shortest >= event.Second:
		return event.Second, "s"
	case shortest >= event.Millisecond:
		return event.Millisecond, "ms"
	case shortest >= event.Microsecond:
		return event.Microsecond, "µs"
	}
	return event.Nanosecond, "ns"
}

// spread sums up a metric over the rows that have it.
type spread struct {
	count           int
	least, most     float64
	leastAt, mostAt *Row
	mean, geometric float64
}

func spreadOf(rows []*Row, of metric) spread {
	var s spread
	var values []float64
	for _, row := range rows {
		e := of(row)
		if e.Seeds == 0 {
			continue
		}
		if len(values) == 0 || e.Value < s.least {
			s.least, s.leastAt = e.Value, row
		}
		if len(values) == 0 || e.Value > s.most {
			s.most, s.mostAt = e.Value, row
		}
		values = append(values, e.Value)
	}
	if s.count = len(values); s.count > 0 {
		s.mean, s.geometric = stat.Mean(values, nil), stat.GeometricMean(values, nil)
	}
	return s
}

func byKey[T any](key func(T) float64) func(T, T) int {
	return func(x, y T) int { return cmp.Compare(key(x), key(y)) }
}
