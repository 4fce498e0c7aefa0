package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// An owner sends packets through a station and hears when each is done.
type owner interface {
	arrived(now event.Picoseconds, token uint64, kind packetKind, dirty bool)
}

// A station is one sender's place on a bus. Each has a way back of its own.
type station struct {
	bus   *bus
	owner owner
	cache *Cache // the owner, if it is one
	// The way back is booked ahead of time. These bound the latest run of bookings.
	busyFrom, busyUntil event.Picoseconds
}

// An answer's event packs these flags under the packet's token, and a request to memory its size.
const (
	answersStore = 1 << iota
	answersDirty
	answerBits = iota

	sizeBits = 16
)

// takesOwnership reports whether a dirty line that is read whole through s becomes the reader's to write back.
func (s *station) takesOwnership(wholeLine bool) bool {
	return wholeLine && s.cache != nil && !s.cache.readOnly && !s.cache.writeThrough
}

// respond carries back the answer to t, which is ready at the given time.
func (s *station) respond(at event.Picoseconds, t *target) {
	b := s.bus
	if at = b.clock.Edge(at); t.write {
		b.queue.Schedule(at+b.responseTime, event.CachePriority, s, t.token<<answerBits|answersStore)
	} else {
		s.scheduleLine(s.book(at, t.size)+b.responseTime, t.token, t.dirty)
	}
}

// scheduleLine has data that has booked the way back arrive.
func (s *station) scheduleLine(at event.Picoseconds, token uint64, dirty bool) {
	if token <<= answerBits; dirty {
		token |= answersDirty
	}
	s.bus.queue.Schedule(at, event.CachePriority, s, token)
}

// book takes the way back for data that is ready at a clock edge, and returns when it leaves.
func (s *station) book(at event.Picoseconds, size isa.Bytes) event.Picoseconds {
	if hold := s.bus.headerTime + s.bus.transferTime(size); at+hold > s.busyFrom {
		if at >= s.busyUntil {
			s.busyFrom = at
		}
		at = max(at, s.busyUntil)
		s.busyUntil = at + hold
	}
	return at
}

// Handle is the arrival of an answer.
func (s *station) Handle(now event.Picoseconds, token uint64) {
	if token&answersStore == 0 && s.cache != nil && s.cache.awaitsOne() {
		s.cache.fillAlone(now, token&answersDirty != 0)
		return
	}
	kind := read
	if token&answersStore != 0 {
		kind = store
	}
	s.owner.arrived(now, token>>answerBits, kind, token&answersDirty != 0)
}

// A memoryHandler takes memory's late answers to a station's reads.
type memoryHandler station

func (h *memoryHandler) Handle(now event.Picoseconds, token uint64) {
	(*station)(h).respond(now, &target{token: token >> sizeBits, size: isa.Bytes(token % (1 << sizeBits))})
}
