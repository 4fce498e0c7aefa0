package event

import "slices"

// Priority orders the events of one instant: the lower goes first.
type Priority uint8

// What is furthest from the core goes first, so that a reply can ripple up within one instant.
const (
	MemoryPriority Priority = iota
	CachePriority
	UnitPriority
	CorePriority
)

// A Handler is a component that schedules work for itself. The token is whatever it gave to Schedule.
type Handler interface {
	Handle(now Picoseconds, token uint64)
}

type entry struct {
	at       Picoseconds
	handler  Handler
	token    uint64
	priority Priority
}

// Queue runs events in order of time, then priority, then the order in which they were scheduled.
// The zero value is an empty queue at time zero.
type Queue struct {
	// One core keeps only a handful of events pending, so a sorted slice beats a heap. The next event is last.
	pending []entry
	now     Picoseconds
	horizon Picoseconds // before which Reach may go
	// Plain asks components to take no shortcuts. The results are the same.
	Plain bool
}

// Now returns the time up to which the queue has run.
func (q *Queue) Now() Picoseconds { return q.now }

// Next returns the time of the earliest pending event, or Never.
func (q *Queue) Next() Picoseconds {
	if n := len(q.pending); n > 0 {
		return q.pending[n-1].at
	}
	return Never
}

// Schedule has h handle token at the given time, which must not be before Now.
func (q *Queue) Schedule(at Picoseconds, priority Priority, h Handler, token uint64) {
	i := len(q.pending)
	if i == cap(q.pending) || at < q.now {
		q.scheduleRarely(at, priority, h, token)
		return
	}
	q.pending = q.pending[:i+1]
	e := &q.pending[i]
	for ; i > 0; i-- {
		other := &q.pending[i-1]
		if other.at > at || other.at == at && other.priority > priority {
			break
		}
		e.at, e.handler, e.token, e.priority = other.at, other.handler, other.token, other.priority
		e = other
	}
	e.at, e.handler, e.token, e.priority = at, h, token, priority
}

// scheduleRarely keeps calls out of Schedule, which would otherwise save its arguments every time.
//
//go:noinline
func (q *Queue) scheduleRarely(at Picoseconds, priority Priority, h Handler, token uint64) {
	if at < q.now {
		panic("event: scheduled in the past")
	}
	q.pending = slices.Grow(q.pending, 1)
	q.Schedule(at, priority, h, token)
}

// RunNext runs the earliest event, and reports whether there was one.
func (q *Queue) RunNext() bool {
	n := len(q.pending)
	if n == 0 {
		return false
	}
	e := &q.pending[n-1]
	q.pending = q.pending[:n-1]
	q.now = e.at
	e.handler.Handle(e.at, e.token)
	return true
}

// RunAhead is RunNext for a caller that will do nothing up to a time, unless an event tells it something. A handler
// may then Reach ahead.
//
// Deprecated: it is for the bundled cores. Use [Queue.RunNext].
func (q *Queue) RunAhead(until Picoseconds) bool {
	q.horizon = until
	ran := q.RunNext()
	q.horizon = 0
	return ran
}

// Reach spares a handler an event whose scheduling would be its last act. If nothing else can happen up to that time,
// Reach moves Now there and reports true, and the handler goes straight on with the event's work.
//
// Deprecated: it is for the bundled caches. Use [Queue.Schedule].
func (q *Queue) Reach(at Picoseconds) bool {
	if at >= min(q.horizon, q.Next()) {
		return false
	}
	q.now = at
	return true
}

// RunUntil runs every event due at or before t, those scheduled meanwhile included.
func (q *Queue) RunUntil(t Picoseconds) {
	for len(q.pending) > 0 && q.Next() <= t {
		q.RunAhead(t)
	}
	q.now = max(q.now, t)
}
