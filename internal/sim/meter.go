package sim

import (
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim/profile"
	"github.com/cyclesweep/cyclesweep/results"
)

// tally is what has been counted while a region was open.
type tally struct {
	entries      uint64
	depth        int      // begins that have not ended; it is open while there are any
	counts       []uint64 // in the platform's order
	functions    functionCosts
	instructions instructionCosts // only if the meter has a program
	samples      profile.Samples  // see meter.profiled

	openedAt work
	calls    map[event.Cycles]uint64 // how often it stayed open for so long
	warm     work                    // of the same calls, if they are repeated warm
}

// work is an amount of a run. As a place in the run, it is all that came before.
type work struct {
	cycles       event.Cycles
	instructions uint64
}

func (w work) plus(other work) work {
	return work{w.cycles + other.cycles, w.instructions + other.instructions}
}
func (w work) since(start work) work {
	return work{w.cycles - start.cycles, w.instructions - start.instructions}
}

func (t *tally) add(other *tally) {
	t.entries, t.warm = t.entries+other.entries, t.warm.plus(other.warm)
	t.functions.add(other.functions)
	t.instructions.add(other.instructions)
	t.samples.Add(&other.samples)
	t.gain(nil, other.counts)
	for cycles, n := range other.calls {
		t.addCalls(cycles, n)
	}
}

func (t *tally) addCalls(cycles event.Cycles, n uint64) {
	if t.calls == nil {
		t.calls = map[event.Cycles]uint64{}
	}
	t.calls[cycles] += n
}

// spread takes in the call that is still open, if there is one.
func (t *tally) spread(now event.Cycles) results.Calls {
	all := tally{calls: maps.Clone(t.calls)}
	if t.depth > 0 {
		all.addCalls(now-t.openedAt.cycles, 1)
	}
	lengths := slices.Sorted(maps.Keys(all.calls))
	var total, shorter uint64
	for _, n := range all.calls {
		total += n
	}
	for _, cycles := range lengths {
		if shorter += all.calls[cycles]; 2*shorter >= total {
			return results.Calls{Min: lengths[0], Median: cycles, Max: lengths[len(lengths)-1]}
		}
	}
	return results.Calls{}
}

// gain adds the difference between two readings of the counts.
func (t *tally) gain(before, after []uint64) {
	t.counts = append(t.counts, make([]uint64, max(0, len(after)-len(t.counts)))...)
	for i, n := range after {
		t.counts[i] += n
	}
	for i, n := range before {
		t.counts[i] -= n
	}
}

// meter cuts a run into intervals at every boundary of every region, and adds each interval to the regions that
// were open in it. So all figures cover the same window, and adjacent windows add up.
type meter struct {
	platform platform.Platform
	clock    event.Clock
	profiler *profile.Profiler // or nil
	profiled []*tally          // the first of these that is open takes the samples; if a later one is reported, no earlier one ever was
	program  *elffile.File     // if each instruction is to be counted
	lines    bool              // it is to give the costliest
	whole    tally
	open     []*tally // the first is whole
	now      work     // at the last sample

	// These are told of each region, before it opens and after it closes.
	opening, closed func(*tally)
}

func newMeter(clock event.Clock) *meter {
	m := &meter{clock: clock, whole: tally{entries: 1, depth: 1}, opening: func(*tally) {}, closed: func(*tally) {}}
	m.open = []*tally{&m.whole}
	return m
}

// sample ends an interval, at the commit of the last instruction that has retired.
func (m *meter) sample() {
	var function elffile.Symbol
	var cost functionCost
	flush := func() { // sites come in runs of one function
		m.now = m.now.plus(work{cost.total(), cost.instructions})
		for _, t := range m.open {
			t.functions.charge(function, &cost)
		}
	}
	counts := m.platform.Collect(func(in elffile.Symbol, site *cpu.Site) {
		if in != function {
			flush()
			function, cost = in, functionCost{}
		}
		own := &functionCost{site.Cycles, site.Instructions, site.FetchMisses, site.DataMisses}
		if cost.add(own); m.program != nil && in != profile.FastForwarded {
			for _, t := range m.open {
				t.instructions.charge(site.PC, own)
			}
		}
	})
	flush()
	for _, t := range m.open[1:] {
		t.gain(m.whole.counts, counts)
	}
	m.whole.counts = append(m.whole.counts[:0], counts...)
}

// directSamples follows any change in what is open.
func (m *meter) directSamples() {
	if m.profiler != nil {
		m.profiler.ChargeTo(&m.profiled[slices.IndexFunc(m.profiled, func(t *tally) bool { return t.depth > 0 })].samples)
	}
}

// begin enters regions.
func (m *meter) begin(regions ...*tally) {
	for _, t := range regions {
		if t.depth == 0 {
			m.opening(t)
		}
	}
	if slices.ContainsFunc(regions, func(t *tally) bool { return t.depth == 0 }) {
		m.sample()
	}
	for _, t := range regions {
		t.entries++
		if t.depth++; t.depth == 1 {
			m.open, t.openedAt = append(m.open, t), m.now
		}
	}
	m.directSamples()
}

// end leaves regions that were begun. If that closes one, the units first finish what they were given.
func (m *meter) end(regions ...*tally) {
	if slices.ContainsFunc(regions, func(t *tally) bool { return t.depth == 1 }) {
		m.platform.Settle()
		m.sample()
	}
	for _, t := range regions {
		if t.depth--; t.depth == 0 {
			t.addCalls(m.now.since(t.openedAt).cycles, 1)
			m.closed(t)
		}
	}
	m.open = slices.DeleteFunc(m.open, func(t *tally) bool { return t.depth == 0 })
	m.directSamples()
}

// measure turns a tally into its record.
func (m *meter) measure(t *tally) results.Measure {
	measure := m.platform.Describe(t.counts)
	measure.Entries, measure.Functions = t.entries, functionRows(t.functions)
	measure.Calls, measure.CodeBytes = t.spread(m.now.cycles), codeBytes(t.functions)
	if m.lines {
		measure.Lines = costliestLines(t.instructions, m.program)
	}
	for _, n := range measure.CPIStack {
		measure.Cycles += n
	}
	for _, n := range measure.Mix {
		measure.Instructions += n
	}
	measure.Time = m.clock.Time(measure.Cycles)
	return measure
}
