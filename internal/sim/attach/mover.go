package attach

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// mover makes the memory accesses of one job at a time, line by line, and then has the rest of it booked.
type mover struct {
	scheduler *scheduler
	port      cache.Port
	window    int // lines that may be in flight
	moved     isa.Bytes

	active   bool
	job      job
	started  event.Picoseconds
	before   []wait // what the job's resources read before it took them
	next     int    // the first of the job's spans that has bytes left
	inFlight int
	refused  bool
	request  cache.Request
}

// The tokens of the mover's events.
const (
	lineDone uint64 = iota
	roomMade
)

func (m *mover) begin(p *plan, spans []span, done callback, now event.Picoseconds) {
	m.job.assign(p, spans, done)
	m.active, m.started, m.next, m.before = true, now, 0, m.before[:0]
	for _, c := range p.claims {
		ready := &m.scheduler.ready[c.resource][c.copy]
		m.before = append(m.before, *ready)
		if c.kind != await {
			*ready = wait{event.Never, p.cause}
		}
	}
	m.send(now)
}

func (m *mover) send(now event.Picoseconds) {
	line := m.port.Line()
	for m.next < len(m.job.spans) && m.inFlight < m.window && !m.refused {
		left, r := &m.job.spans[m.next], &m.request
		r.Address, r.Write, r.Reply, r.Token = left.address, left.write, m, lineDone
		r.Size = min(left.size, line-isa.Bytes(left.address%uint64(line)))
		switch at, outcome := m.port.Access(now, r); outcome {
		case cache.Refused:
			m.refused = true
			m.port.AwaitRoom(m, roomMade)
			return
		case cache.Hit:
			m.scheduler.wiring.Queue.Schedule(at, event.UnitPriority, m, lineDone)
		}
		m.inFlight, m.moved = m.inFlight+1, m.moved+r.Size
		left.address, left.size = left.address+uint64(r.Size), left.size-r.Size
		if left.size == 0 {
			m.next++
		}
	}
}

func (m *mover) Handle(now event.Picoseconds, token uint64) {
	if token == roomMade {
		m.refused = false
	} else {
		m.inFlight--
	}
	if m.send(now); m.inFlight > 0 || m.refused {
		return
	}

	s := m.scheduler
	for i := len(m.before) - 1; i >= 0; i-- { // backwards, in case the job claims a resource twice
		if c := &m.job.claims[i]; c.kind != await {
			s.ready[c.resource][c.copy] = m.before[i]
		}
	}
	m.active = false
	s.book(&m.job.plan, m.job.done, m.started, s.clock.Edge(now))
	s.dispatch(now)
	s.wakeCore(now)
}
