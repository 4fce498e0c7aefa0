package sim

import "fmt"

// marker identifies a pair of markers.
type marker struct {
	isWork bool // gem5's work begin and end
	id     uint64
}

// traceMarker is the pair xor x0,x0,x0 and xor x0,x1,x1.
var traceMarker = marker{}

func (m marker) String() string {
	if m.isWork {
		return fmt.Sprintf("work id %d", m.id)
	}
	return "the region of interest"
}

// markers follows the regions that a program marks for itself.
type markers struct {
	*system
	depths map[marker]int
	named  map[marker][]*tally // the job's regions at each work id
	// chosen is the union of the job's regions or, if it names none, of all pairs of markers.
	chosen tally

	// gem5's other convention: a window runs from a reset of the statistics to the next dump.
	window tally
	dumped tally
	// afterDump says that the window was begun by a dump-and-reset, which may have meant only the end of the last.
	afterDump bool
}

func newMarkers(s *system) *markers {
	return &markers{system: s, depths: map[marker]int{}, named: map[marker][]*tally{}}
}

// bounded returns the regions that a pair of markers bounds.
func (m *markers) bounded(pair marker) []*tally {
	if len(m.job.Regions) == 0 {
		return []*tally{&m.chosen}
	}
	if named := m.named[pair]; named != nil {
		return append([]*tally{&m.chosen}, named...)
	}
	return nil
}

func (m *markers) begin(pair marker) {
	if regions := m.bounded(pair); regions != nil {
		if m.depths[pair]++; m.depths[pair] == 1 {
			m.meter.begin(regions...)
		}
	}
}

func (m *markers) end(pair marker) {
	regions := m.bounded(pair)
	switch {
	case regions == nil:
	case m.depths[pair] == 0:
		m.warn("an end marker of %v came before its begin marker, and was ignored", pair)
	case m.depths[pair] == 1:
		delete(m.depths, pair)
		m.meter.end(regions...)
	default:
		m.depths[pair]--
	}
}

// reset starts the window afresh.
func (m *markers) reset(afterDump bool) {
	if m.window.depth > 0 {
		m.meter.end(&m.window)
	}
	m.window, m.afterDump = tally{}, afterDump
	m.meter.begin(&m.window)
}

// dump ends the window, and keeps it.
func (m *markers) dump() {
	if m.window.depth > 0 {
		m.meter.end(&m.window)
		m.dumped.add(&m.window)
	}
}

// region returns what the job or the markers chose, or nil. It is called at the end of the run.
func (m *markers) region() *tally {
	if len(m.depths) > 0 && m.record.ExitStatus == 0 {
		m.warn("a begin marker has no end marker, so its region runs to the end of the program")
	}
	if !m.afterDump || m.dumped.entries == 0 {
		m.dump() // as gem5 does on exit
	}
	for _, t := range []*tally{&m.chosen, &m.dumped} {
		if t.entries > 0 {
			return t
		}
	}
	return nil
}
