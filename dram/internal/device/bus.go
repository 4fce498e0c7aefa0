package device

import "github.com/cyclesweep/cyclesweep/event"

// CommandBus limits commands as gem5 does: not to clock edges, but to so many in each aligned window.
type CommandBus struct {
	Window event.Picoseconds
	Slots  int      // in each window
	booked []window // in order of time
}

type window struct {
	start event.Picoseconds
	used  int
}

// forget drops the windows that ended by now, once there are enough to be worth moving the rest.
func (b *CommandBus) forget(now event.Picoseconds) {
	const batch = 64
	if len(b.booked) > batch && b.booked[batch].start <= now {
		b.booked = b.booked[:copy(b.booked, b.booked[batch:])]
	}
}

// book takes the first free slot at or after the given time.
func (b *CommandBus) book(at event.Picoseconds) event.Picoseconds {
	start, i := at-event.Picoseconds(uint64(at)%uint64(b.Window)), len(b.booked)
	for i > 0 && b.booked[i-1].start >= start {
		i--
	}
	for ; i < len(b.booked) && b.booked[i].start == start; i, start = i+1, start+b.Window {
		if w := &b.booked[i]; w.used < b.Slots {
			w.used++
			return max(at, start)
		}
	}
	b.booked = append(b.booked, window{start, 1})
	for j := len(b.booked) - 1; j > i; j-- {
		b.booked[j-1], b.booked[j] = b.booked[j], b.booked[j-1]
	}
	return max(at, start)
}
