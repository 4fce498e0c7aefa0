package device

import "github.com/cyclesweep/cyclesweep/event"

// CommandBus limits commands as gem5 does: not to clock edges, but to so many in each aligned window.
type CommandBus struct {
	Window event.Picoseconds
	Slots  int // in each window
	booked []window
}

type window struct {
	start event.Picoseconds
	used  int
}

// forget drops the windows that ended by now.
func (b *CommandBus) forget(now event.Picoseconds) {
	kept := b.booked[:0]
	for _, w := range b.booked {
		if w.start+b.Window > now {
			kept = append(kept, w)
		}
	}
	b.booked = kept
}

// book takes the first free slot at or after the given time.
func (b *CommandBus) book(at event.Picoseconds) event.Picoseconds {
	for start := at - at%b.Window; ; start += b.Window {
		if w := b.window(start); w.used < b.Slots {
			w.used++
			return max(at, start)
		}
	}
}

func (b *CommandBus) window(start event.Picoseconds) *window {
	for i := range b.booked {
		if b.booked[i].start == start {
			return &b.booked[i]
		}
	}
	b.booked = append(b.booked, window{start: start})
	return &b.booked[len(b.booked)-1]
}
