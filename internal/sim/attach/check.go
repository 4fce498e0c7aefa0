package attach

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// PathTime returns how long the machine gives an enabled unit's critical path, in cycles of the unit's clock.
func (s *Set) PathTime(name string) (event.Cycles, event.Clock) {
	u := s.units[slices.IndexFunc(s.units, func(u *unit) bool { return u.name == name })]
	if u.PathCycles > 0 {
		return u.PathCycles, u.clock
	}
	slowest := event.Cycles(1)
	for _, in := range u.instructions {
		if in.Kind == units.Compute && (in.Legal == nil || in.Legal(0)) {
			p := plan{work: 1}
			in.Time(&p)
			slowest = max(slowest, p.latency)
		}
	}
	return slowest, u.clock
}

// Running names the instruction whose unit's own code is running, and its pc. It is for the report of a panic.
func (s *Set) Running() (instruction string, pc uint64, ok bool) {
	if r := s.running; r != nil {
		return fmt.Sprintf("%s (%#08x) of units.%s", r.Name, r.word, r.unit.name), r.pc, true
	}
	return "", 0, false
}
