package sim

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/results"
)

func (r Region) workID() (uint64, bool) {
	id, err := strconv.ParseUint(r.At, 10, 64)
	return id, err == nil
}

// regions opens and closes tallies as the program meets markers and functions. It is the platform's Observer.
type regions struct {
	meter *meter
	warn  func(string)

	wanted    []Region
	named     []tally // one for each of those
	chosen    tally   // their union or, if there are none, that of all pairs of markers
	functions []*platform.Function
	byMarker  map[platform.Marker][]*tally
	depths    map[platform.Marker]int
	reported  *tally // the one in the record's Measure, at the end

	// gem5's other convention: a window runs from a reset of the statistics to the next dump.
	window, dumped tally
	// afterDump says that the window was begun by a dump-and-reset, which may have meant only the end of the last.
	afterDump bool
}

func newRegions(wanted []Region, m *meter, warn func(string)) *regions {
	r := &regions{
		meter: m, warn: warn, wanted: wanted, named: make([]tally, len(wanted)),
		byMarker: map[platform.Marker][]*tally{}, depths: map[platform.Marker]int{},
	}
	for i, region := range wanted {
		if id, ok := region.workID(); ok {
			pair := platform.Marker{IsWork: true, ID: id}
			r.byMarker[pair] = append(r.byMarker[pair], &r.named[i])
			continue
		}
		r.functions = append(r.functions, &platform.Function{
			Symbol: region.At, Purpose: "region " + region.Name,
			Enter: func() bool { m.begin(&r.named[i], &r.chosen); return true },
			Leave: func() { m.end(&r.named[i], &r.chosen) },
		})
	}
	return r
}

func (r *regions) Functions() []*platform.Function { return r.functions }
func (r *regions) Measuring() bool                 { return len(r.meter.open) > 1 }

// tallies lists those that open and close, in an order that is the same for every run of a job.
func (r *regions) tallies() []*tally {
	all := []*tally{&r.meter.whole, &r.chosen, &r.window}
	for i := range r.named {
		all = append(all, &r.named[i])
	}
	return all
}

// bounded returns the regions that a pair of markers bounds.
func (r *regions) bounded(pair platform.Marker) []*tally {
	if named := r.byMarker[pair]; named != nil || len(r.wanted) == 0 {
		return append([]*tally{&r.chosen}, named...)
	}
	return nil
}

func (r *regions) Begin(pair platform.Marker) {
	if tallies := r.bounded(pair); tallies != nil {
		if r.depths[pair]++; r.depths[pair] == 1 {
			r.meter.begin(tallies...)
		}
	}
}

func (r *regions) End(pair platform.Marker) {
	switch tallies := r.bounded(pair); {
	case tallies == nil:
	case r.depths[pair] == 0:
		r.warn(fmt.Sprintf("an end marker of %v came before its begin marker, and was ignored", pair))
	case r.depths[pair] == 1:
		delete(r.depths, pair)
		r.meter.end(tallies...)
	default:
		r.depths[pair]--
	}
}

// reset starts the window afresh.
func (r *regions) reset(afterDump bool) {
	if r.window.depth > 0 {
		r.meter.end(&r.window)
	}
	r.window, r.afterDump = tally{}, afterDump
	r.meter.begin(&r.window)
}

// dump ends the window, and keeps it.
func (r *regions) dump() {
	if r.window.depth > 0 {
		r.meter.end(&r.window)
		r.dumped.add(&r.window)
	}
}

// report puts the measurements in the record. A run that failed keeps its own reason, whatever it missed.
func (r *regions) report(record *results.Run, outside FastForward) error {
	r.meter.platform.Settle()
	r.meter.sample()
	if len(r.depths) > 0 && record.ExitStatus == 0 {
		r.warn("a begin marker has no end marker, so its region runs to the end of the program")
	}
	if !r.afterDump || r.dumped.entries == 0 {
		r.dump() // as gem5 does on exit
	}
	r.reported = &r.meter.whole
	for _, t := range []*tally{&r.dumped, &r.chosen} {
		if t.entries > 0 {
			r.reported, record.Marked = t, true
		}
	}
	record.Measure = r.meter.measure(r.reported)
	for i, region := range r.wanted {
		record.Regions = append(record.Regions, results.Region{Name: region.Name, Measure: r.meter.measure(&r.named[i])})
	}
	if record.Status != results.OK {
		return nil
	}
	for i, region := range r.wanted {
		_, byMarker := region.workID()
		switch measure := &record.Regions[i]; {
		case measure.Entries == 0 && byMarker:
			return fmt.Errorf("region %s never ran: the program met no work-begin marker with id %s", region.Name, region.At)
		case measure.Entries == 0:
			return fmt.Errorf("region %s never ran: %w", region.Name, neverCalled(region.At))
		case measure.Cycles == 0:
			r.warn(fmt.Sprintf("region %s took no time: it lies inside an offloaded function", region.Name))
		}
	}
	if !record.Marked && outside != FastForwardOff {
		return errors.New("all of the program was fast-forwarded, since it marks no region: name one, or turn fast-forward off")
	}
	return nil
}

func neverCalled(symbol string) error {
	return fmt.Errorf("%s was never called; if its callers inlined it, mark it __attribute__((noinline))", symbol)
}
