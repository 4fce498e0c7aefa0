package sim

import (
	"reflect"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim/profile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// A processor's counts are its cycles by cause, its instructions by class, and then its components' counters.
const firstClass, firstCounter = cpu.Causes, cpu.Causes + isa.Classes

// counters are the running counts. A counter keeps the place that it got when first seen.
type counters struct {
	counts []uint64
	names  []string       // from firstCounter on
	places map[string]int // of the units' counters, which appear as units are used; the others come first
	others []prefixedStats
	misses map[uint64]uint64 // L1D misses since the last Collect that the core did not see, by an offload's entry
}

func (c *counters) addMisses(pc, n uint64) {
	if c.misses == nil {
		c.misses = map[uint64]uint64{}
	}
	c.misses[pc] += n
}

type prefixedStats struct {
	prefix string
	stats  any
}

// include adds a pointer to a struct with stat tags, before the run begins.
func (c *counters) include(prefix string, stats any) {
	c.others = append(c.others, prefixedStats{prefix, stats})
}

// eachStats visits the Stats struct of every component that has one.
func (p *processor) eachStats(visit func(prefix string, stats any)) {
	if p.predicts() {
		visit("predictor", p.core.Stats())
	}
	if !p.caches.L1I.Absent() {
		visit("l1i", p.caches.L1I.Stats().LevelStats)
	}
	if !p.caches.L1D.Absent() {
		visit("l1d", p.caches.L1D.Stats())
	}
	if p.caches.L2 != nil {
		visit("l2", p.caches.L2.Stats())
	}
	visit("memory", p.dram.Stats())
	for _, other := range p.counters.others {
		visit(other.prefix, other.stats)
	}
}

func (p *processor) Collect(visit func(elffile.Symbol, *cpu.Site)) []uint64 {
	c := &p.counters
	if c.places == nil {
		p.eachStats(func(prefix string, stats any) { c.names = appendNames(c.names, prefix, reflect.ValueOf(stats)) })
		c.counts, c.places = make([]uint64, firstCounter+len(c.names)), map[string]int{}
	}
	p.core.Drain()
	p.core.Stall(p.hart.PC, cpu.Base, 0) // brings the memory system up to the core's time
	p.core.Collect(func(site *cpu.Site) {
		for cause, n := range site.Cycles {
			c.counts[cause] += uint64(n)
		}
		c.counts[firstClass+int(site.Class)] += site.Instructions
		if n := site.Cycles[cpu.FastForward]; n > 0 {
			visit(profile.FastForwarded, &cpu.Site{Cycles: [cpu.Causes]event.Cycles{cpu.FastForward: n}})
			site.Cycles[cpu.FastForward] = 0
		}
		function, _ := p.program.Symbols.At(site.PC)
		visit(function, site)
	})
	for pc, n := range c.misses {
		function, _ := p.program.Symbols.At(pc)
		visit(function, &cpu.Site{PC: pc, DataMisses: n})
	}
	clear(c.misses)
	read := c.counts[:firstCounter]
	p.eachStats(func(_ string, stats any) { read = appendValues(read, reflect.ValueOf(stats)) })
	p.units.Counters(func(name, _ string, value uint64) {
		if _, known := c.places[name]; !known {
			c.places[name], c.names, c.counts = len(c.counts), append(c.names, name), append(c.counts, 0)
		}
		c.counts[c.places[name]] = value
	})
	p.caches.EndInterval()
	return c.counts
}

func (p *processor) Describe(counts []uint64) results.Measure {
	m := results.Measure{CPIStack: map[string]event.Cycles{}, Mix: map[string]uint64{}, Counters: map[string]uint64{}}
	for cause := range cpu.Cause(cpu.Causes) {
		m.CPIStack[cause.String()] = 0
	}
	for i, n := range counts {
		switch {
		case i < firstClass:
			m.CPIStack[cpu.Cause(i).String()] = event.Cycles(n)
		case i >= firstCounter:
			m.Counters[p.counters.names[i-firstCounter]] = n
		case n > 0:
			m.Mix[isa.Class(i-firstClass).String()] = n
		}
	}
	p.describeOffloads(&m)
	m.FirstTouchCycles = p.firstTouchCycles(&m, "l1i", "icache_miss") + p.firstTouchCycles(&m, "l1d", "dcache_miss", "store", "unit_transfer")
	return m
}

// firstTouchCycles shares out the stalls that a cache's misses can cause, by the time that first touches took of all
// its misses. They cannot have stalled the core for longer than they took.
func (p *processor) firstTouchCycles(m *results.Measure, cache string, causes ...string) event.Cycles {
	first, all := m.Counters[cache+".first_touch_time_ps"], m.Counters[cache+".miss_time_ps"]
	var stalls event.Cycles
	for _, cause := range causes {
		stalls += m.CPIStack[cause]
	}
	return min(event.Cycles(float64(stalls)*float64(first)/float64(max(all, 1))), p.bench.clock.Cycle(event.Picoseconds(first)))
}

// appendNames lists the counters of a Stats struct by their stat tags. A nil pointer to one has none.
func appendNames(names []string, name string, v reflect.Value) []string {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Uint64:
		return append(names, name)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Anonymous {
				names = appendNames(names, name, v.Field(i))
			} else {
				names = appendNames(names, name+"."+field.Tag.Get("stat"), v.Field(i))
			}
		}
	}
	return names
}

// appendValues lists their values, in the same order.
func appendValues(values []uint64, v reflect.Value) []uint64 {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Uint64:
		return append(values, v.Uint())
	case reflect.Struct:
		for i := range v.NumField() {
			values = appendValues(values, v.Field(i))
		}
	}
	return values
}
