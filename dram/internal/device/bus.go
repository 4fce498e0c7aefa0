package device

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
)

// CommandBus limits commands as gem5 does: not to clock edges, but to so many in each aligned window.
type CommandBus struct {
	Window event.Picoseconds
	Slots  int                 // in each window
	booked []event.Picoseconds // those that may share a window with a later booking, in no order
	latest event.Picoseconds
}

// forget drops commands whose windows ended by now.
func (b *CommandBus) forget(now event.Picoseconds) {
	if past := now - b.Window; b.latest <= past {
		b.booked = b.booked[:0]
	} else if len(b.booked) >= b.Slots {
		b.forgetUntil(past)
	}
}

func (b *CommandBus) forgetUntil(past event.Picoseconds) {
	b.booked = slices.DeleteFunc(b.booked, func(at event.Picoseconds) bool { return at <= past })
}

// book takes the first free slot at or after the given time.
func (b *CommandBus) book(at event.Picoseconds) event.Picoseconds {
	if len(b.booked) >= b.Slots { // or else no window can be full
		at = b.firstFree(at)
	}
	b.booked, b.latest = append(b.booked, at), max(b.latest, at)
	return at
}

func (b *CommandBus) firstFree(at event.Picoseconds) event.Picoseconds {
	for start := at - at%b.Window; ; start += b.Window {
		used := 0
		for _, other := range b.booked {
			if uint64(other-start) < uint64(b.Window) {
				used++
			}
		}
		if used < b.Slots {
			return max(at, start)
		}
	}
}
