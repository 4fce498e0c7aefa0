package sim

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/profile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// tally is what has been counted while a region was open.
type tally struct {
	entries  uint64
	depth    int // begins that have not ended; it is open while there are any
	cycles   [cpu.Causes]event.Cycles
	mix      [isa.Classes]uint64
	counters []uint64 // as in counters.names

	functions functionCosts
	samples   profile.Samples // only if there is a profiler
}

func (t *tally) addSite(site *cpu.Site) {
	t.mix[site.Class] += site.Instructions
	for cause, n := range site.Cycles {
		t.cycles[cause] += n
	}
}

func (t *tally) add(other *tally) {
	t.entries += other.entries
	t.functions.add(other.functions)
	t.samples.Add(other.samples)
	for cause, n := range other.cycles {
		t.cycles[cause] += n
	}
	for class, n := range other.mix {
		t.mix[class] += n
	}
	t.counters = append(t.counters, make([]uint64, max(0, len(other.counters)-len(t.counters)))...)
	for i, n := range other.counters {
		t.counters[i] += n
	}
}

// since returns the totals that a tally has gained over an earlier copy of itself.
func (t *tally) since(earlier *tally) tally {
	gain := tally{cycles: t.cycles, mix: t.mix, counters: append([]uint64{}, t.counters...)}
	for cause, n := range earlier.cycles {
		gain.cycles[cause] -= n
	}
	for class, n := range earlier.mix {
		gain.mix[class] -= n
	}
	for i, n := range earlier.counters {
		gain.counters[i] -= n
	}
	return gain
}

// meter cuts a run into intervals at every boundary of every region, and adds each interval to the regions that
// were open in it. So all figures cover the same window, and adjacent windows add up.
type meter struct {
	*system
	whole    tally
	reported *tally // the one in the record's Measure, at the end
	open     []*tally
	counters counters
}

func newMeter(s *system) *meter { return &meter{system: s, whole: tally{entries: 1}} }

// measuring reports whether any region is open.
func (m *meter) measuring() bool { return len(m.open) > 0 }

// sample ends an interval, at the commit of the last instruction that has retired.
func (m *meter) sample() {
	m.core.Drain()
	m.core.Stall(m.hart.PC, cpu.Base, 0) // brings the memory system up to the core's time
	var interval tally
	addToFunction := interval.functions.siteAdder(m.program.Symbols)
	m.core.Collect(func(site *cpu.Site) {
		interval.addSite(site)
		addToFunction(site)
	})
	if profiler := m.outputs.profiler; profiler != nil {
		interval.samples = profiler.Take()
	}
	interval.counters = m.counters.changes(m.system)
	m.caches.EndInterval()
	m.whole.add(&interval)
	for _, t := range m.open {
		t.add(&interval)
	}
}

// begin enters regions.
func (m *meter) begin(regions ...*tally) {
	if slices.ContainsFunc(regions, func(t *tally) bool { return t.depth == 0 }) {
		m.sample()
	}
	for _, t := range regions {
		t.entries++
		if t.depth++; t.depth == 1 {
			m.open = append(m.open, t)
		}
	}
}

// end leaves regions that were begun. If that closes one, the units first finish what they were given.
func (m *meter) end(regions ...*tally) {
	if slices.ContainsFunc(regions, func(t *tally) bool { return t.depth == 1 }) {
		m.core.Drain()
		m.units.Drain(m.core, m.hart.PC)
		m.sample()
	}
	for _, t := range regions {
		t.depth--
	}
	m.open = slices.DeleteFunc(m.open, func(t *tally) bool { return t.depth == 0 })
}

// measure turns a tally into its record.
func (m *meter) measure(t *tally) results.Measure {
	measure := results.Measure{
		Entries: t.entries, CPIStack: map[string]event.Cycles{}, Mix: map[string]uint64{}, Counters: map[string]uint64{},
		Functions: t.functions.rows(),
	}
	for cause, n := range t.cycles {
		measure.Cycles += n
		measure.CPIStack[cpu.Cause(cause).String()] = n
	}
	measure.Time = m.clock.Time(measure.Cycles)
	for class, n := range t.mix {
		if measure.Instructions += n; n > 0 {
			measure.Mix[isa.Class(class).String()] = n
		}
	}
	for i, n := range t.counters {
		measure.Counters[m.counters.names[i]] = n
	}
	m.reportOffloads(&measure)
	return measure
}
