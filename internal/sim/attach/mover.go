package attach

import "github.com/cyclesweep/cyclesweep/event"

// mover makes the memory accesses of one job at a time, and then has the rest of it booked.
type mover struct {
	scheduler *scheduler
	Stream

	active  bool
	job     job
	started event.Picoseconds
	before  []wait // what the job's resources read before it took them
}

func (m *mover) begin(p *plan, spans []Span, done callback, now event.Picoseconds) {
	m.job.assign(p, spans, done)
	m.active, m.started, m.before = true, now, m.before[:0]
	for _, c := range p.claims {
		ready := &m.scheduler.ready[c.resource][c.copy]
		m.before = append(m.before, *ready)
		if c.kind != await {
			*ready = wait{event.Never, p.cause}
		}
	}
	m.Begin(m.job.spans, now)
}

func (m *mover) finish(now event.Picoseconds) {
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
