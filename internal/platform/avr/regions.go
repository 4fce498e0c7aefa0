package avr

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/results"
)

// Region names a part of a program to measure. At is a function's symbol, or a work id in decimal.
type Region struct{ Name, At string }

// tally is a region's count.
type tally struct {
	profile *atmega.Profile // nil until it is entered
	entries uint64
	depth   int
}

// namedRegion is a Region being watched.
type namedRegion struct {
	Region
	tally
	workID  int      // or -1
	starts  []uint16 // of its function
	entrySP uint16
}

// regions decides which profiles the core feeds.
type regions struct {
	core   *atmega.Core
	whole  tally
	marked tally // by the program's own markers
	chosen tally // any of the named ones
	named  []*namedRegion
}

func (r *regions) watch(wanted []Region, m image) error {
	r.begin(&r.whole)
	for _, region := range wanted {
		named := &namedRegion{Region: region, workID: -1}
		r.named = append(r.named, named)
		if id, err := strconv.ParseUint(region.At, 10, 64); err == nil {
			if id > math.MaxUint8 {
				return fmt.Errorf("region %s: on the AVR a work id is one byte, and %d is over 255", region.Name, id)
			}
			named.workID = int(id)
			continue
		}
		addresses, err := m.symbols.Entries(region.At)
		if err != nil {
			return fmt.Errorf("region %s: %w", region.Name, err)
		}
		for _, address := range addresses {
			named.starts = append(named.starts, uint16(address/2))
			r.core.Hart.SetBreakpoint(uint16(address / 2))
		}
	}
	return nil
}

func (r *regions) begin(tallies ...*tally) {
	for _, t := range tallies {
		if t.profile == nil {
			t.profile = new(atmega.Profile)
		}
		t.entries++
		if t.depth++; t.depth == 1 {
			r.core.Profiles = append(r.core.Profiles, t.profile)
		}
	}
	// Once there is a region, nothing reports the whole run, and counting it would only cost time.
	if r.whole.depth > 0 && tallies[0] != &r.whole {
		r.end(&r.whole)
	}
}

func (r *regions) end(tallies ...*tally) {
	for _, t := range tallies {
		if t.depth--; t.depth == 0 {
			r.core.Profiles = slices.DeleteFunc(r.core.Profiles, func(p *atmega.Profile) bool { return p == t.profile })
		}
	}
}

// mark acts on a marker. It returns false for an end that nothing began.
func (r *regions) mark(m marker) bool {
	begins := m.port == portWorkBegin || m.port == portRegion && m.value != 0
	for _, named := range r.named {
		switch {
		case m.port == portRegion || named.workID != int(m.value):
		case begins:
			r.begin(&named.tally, &r.chosen)
		case named.depth > 0:
			r.end(&named.tally, &r.chosen)
		}
	}
	switch {
	case begins:
		r.begin(&r.marked)
	case r.marked.depth > 0:
		r.end(&r.marked)
	default:
		return false
	}
	return true
}

// called opens the regions whose function begins here. A recursive call is part of the outer one.
func (r *regions) called() {
	hart := r.core.Hart
	for _, named := range r.named {
		if named.depth == 0 && slices.Contains(named.starts, hart.PC) {
			named.entrySP = hart.SP
			hart.ReturnWatch = min(hart.ReturnWatch, hart.SP)
			r.begin(&named.tally, &r.chosen)
		}
	}
}

// returned closes the regions whose function's frame is gone.
func (r *regions) returned() {
	hart := r.core.Hart
	hart.ReturnWatch = math.MaxUint16
	for _, named := range r.named {
		switch {
		case named.depth == 0 || named.workID >= 0:
		case hart.SP > named.entrySP:
			r.end(&named.tally, &r.chosen)
		default:
			hart.ReturnWatch = min(hart.ReturnWatch, named.entrySP)
		}
	}
}

// reportRegions puts the measurements in the record. A run that failed keeps its own reason, whatever it missed.
func (s *system) reportRegions() error {
	main := &s.regions.whole
	for _, t := range []*tally{&s.regions.marked, &s.regions.chosen} {
		if t.entries > 0 {
			main, s.record.Marked = t, true
		}
	}
	s.record.Measure = s.measure(main)
	for _, named := range s.regions.named {
		s.record.Regions = append(s.record.Regions, results.Region{Name: named.Name, Measure: s.measure(&named.tally)})
		switch {
		case named.profile != nil || s.record.Status != results.OK:
		case named.workID >= 0:
			return fmt.Errorf("region %s never ran: the program met no work-begin marker with id %s", named.Name, named.At)
		default:
			return fmt.Errorf("region %s never ran: %s was never called; if its callers inlined it, mark it __attribute__((noinline))", named.Name, named.At)
		}
	}
	return nil
}

func (s *system) measure(t *tally) results.Measure {
	if t.profile == nil {
		return results.Measure{}
	}
	totals := t.profile.Totals(s.Machine.AVR)
	m := results.Measure{Entries: t.entries, CPIStack: totals.Causes, Mix: totals.Mix, Functions: s.functions(t.profile)}
	for _, cycles := range totals.Causes {
		m.Cycles += cycles
	}
	for _, count := range totals.Mix {
		m.Instructions += count
	}
	m.Time = s.clock.Time(m.Cycles)
	m.Counters = map[string]uint64{
		"core.loads": totals.Mix["load"], "core.stores": totals.Mix["store"], "core.interrupts": totals.Interrupts,
		"sram.reads": totals.SRAMReads, "sram.writes": totals.SRAMWrites,
		// These three describe the whole program, whatever the region.
		"program.flash_bytes": s.image.flashBytes, "program.static_ram_bytes": s.image.ramBytes,
		"program.peak_stack_bytes": uint64(s.core.Hart.PeakStack()),
	}
	return m
}

func (s *system) functions(p *atmega.Profile) []results.Function {
	byName := map[string]results.Function{}
	for word := range p.Sites {
		if site := p.Sites[word]; site.Cycles > 0 {
			symbol, _ := s.image.symbols.At(2 * uint64(word))
			name := cmp.Or(symbol.Name, "(unknown)")
			f := byName[name]
			byName[name] = results.Function{Name: name, Cycles: f.Cycles + site.Cycles, Instructions: f.Instructions + site.Instructions}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b results.Function) int {
		return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), cmp.Compare(a.Name, b.Name))
	})
}
