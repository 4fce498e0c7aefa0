package attach

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A Span is a run of physical memory that is read or written.
type Span struct {
	Address uint64
	Size    isa.Bytes
	Write   bool
	virtual uint64 // its address in the program, for an Effect
}

// A Stream takes spans through a port line by line, for a unit or an offload.
type Stream struct {
	Queue    *event.Queue
	Port     cache.Port
	Window   int                         // lines that may be in flight
	Finished func(now event.Picoseconds) // told of the last answer, unless it is nil

	left     []Span
	inFlight int
	refused  bool
	request  cache.Request
	moved    isa.Bytes
}

// The tokens of a Stream's events.
const (
	lineDone uint64 = iota
	roomMade
)

// Begin sends the first lines of some spans, which it uses up. The queue must have run up to now.
func (s *Stream) Begin(spans []Span, now event.Picoseconds) {
	s.left = spans
	s.send(now)
}

// Busy reports whether a line has yet to be answered.
func (s *Stream) Busy() bool { return s.inFlight > 0 || s.refused }

func (s *Stream) send(now event.Picoseconds) {
	line := s.Port.Line()
	for len(s.left) > 0 && s.inFlight < s.Window && !s.refused {
		next, r := &s.left[0], &s.request
		r.Address, r.Write, r.Reply, r.Token = next.Address, next.Write, s, lineDone
		r.Size = min(next.Size, line-isa.Bytes(next.Address%uint64(line)))
		switch at, outcome := s.Port.Access(now, r); outcome {
		case cache.Refused:
			s.refused = true
			s.Port.AwaitRoom(s, roomMade)
			return
		case cache.Hit:
			s.Queue.Schedule(at, event.UnitPriority, s, lineDone)
		}
		s.inFlight, s.moved = s.inFlight+1, s.moved+r.Size
		if next.Address, next.Size = next.Address+uint64(r.Size), next.Size-r.Size; next.Size == 0 {
			s.left = s.left[1:]
		}
	}
}

// Handle implements event.Handler.
func (s *Stream) Handle(now event.Picoseconds, token uint64) {
	if token == roomMade {
		s.refused = false
	} else {
		s.inFlight--
	}
	if s.send(now); !s.Busy() && s.Finished != nil {
		s.Finished(now)
	}
}
