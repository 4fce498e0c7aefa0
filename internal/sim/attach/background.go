package attach

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
)

// answers says when the core will hear that each instruction which has started is over, work in the background
// included. Only a unit that the core does not wait for keeps them.
type answers struct {
	due  []event.Picoseconds // in order
	last wait
}

func (a *answers) expect(answer wait, now event.Picoseconds) {
	a.forget(now)
	i, _ := slices.BinarySearch(a.due, answer.until)
	a.due = slices.Insert(a.due, i, answer.until)
	a.last.extend(answer)
}

func (a *answers) forget(now event.Picoseconds) {
	if heard, _ := slices.BinarySearch(a.due, now+1); heard == len(a.due) {
		a.due = a.due[:0]
	} else {
		a.due = a.due[heard:]
	}
}

// unfinished counts the instructions that the core has yet to hear the end of.
func (s *scheduler) unfinished(now event.Picoseconds) int {
	heard, _ := slices.BinarySearch(s.due, now+1)
	n := s.queued - s.swapsQueued + len(s.due) - heard
	if s.mover.active && s.mover.job.cause != cpu.ContextSwitch {
		n++
	}
	return n
}

// finished returns when there will be none.
func (s *scheduler) finished() wait {
	switch {
	case s.queued > 0:
		return wait{event.Never, s.headCause}
	case s.mover.active:
		return wait{event.Never, s.mover.job.cause}
	}
	return s.last
}

// WaitsAtFences reports whether a coprocessor has background DMA.
func (s *Set) WaitsAtFences() bool {
	return slices.ContainsFunc(s.units, func(u *unit) bool { return u.settings.BackgroundDMA })
}

// Unfenced reports whether one has executed anything since the last Fence.
func (s *Set) Unfenced() bool { return s.unfenced }

// Fence holds a drained core until those coprocessors have finished, and charges the wait to pc.
func (s *Set) Fence(core Core, pc uint64) {
	s.unfenced = false
	for _, u := range s.units {
		if u.settings.BackgroundDMA {
			s.stallWhile(core, pc, u.finished)
		}
	}
}
