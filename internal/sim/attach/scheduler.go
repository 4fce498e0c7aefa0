package attach

import (
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// A wait is a time and the kind of work that lasts until then. The time is Never while it depends on memory.
type wait struct {
	until event.Picoseconds
	cause cpu.Cause
}

func (w *wait) extend(to wait) {
	if to.until > w.until {
		*w = to
	}
}

// A callback tells the core something.
type callback struct {
	core  event.Handler // nil if nobody listens
	token uint64
}

// A job is an instruction on its way through a unit, or one step of a thread switch.
type job struct {
	plan
	spans   []Span
	done    callback
	arrives event.Picoseconds // at the head of a coprocessor's queue
}

// assign copies a job into storage that outlives the original.
func (j *job) assign(p *plan, spans []Span, done callback) {
	j.cause, j.latency, j.done = p.cause, p.latency, done
	j.claims = append(j.claims[:0], p.claims...)
	j.spans = append(j.spans[:0], spans...)
}

// A meter adds up the time that at least one of a series of periods covers.
type meter struct{ total, until event.Picoseconds }

func (m *meter) cover(from, to event.Picoseconds) {
	if to > m.until {
		m.total, m.until = m.total+to-max(from, m.until), to
	}
}

// scheduler keeps the time of one unit.
type scheduler struct {
	wiring     *Wiring
	clock      event.Clock
	blocking   bool
	background bool         // the core does not wait for its DMA
	depth      int          // of a coprocessor's queue, or 0 in the core
	crossing   event.Cycles // 0 in the core

	ready [][]wait          // by resource and copy
	idle  wait              // when all that has started will be over
	swap  event.Picoseconds // when the thread switch that has started will be over
	mover mover
	backlog
	answers

	refused  callback // the core, if it waits for a time that is not known yet
	resident *Thread  // whose state the unit holds, as far as cost goes

	stalled       stall               // the instruction that is next to start
	waited        []event.Picoseconds // by resource
	busy, compute meter
	saves, loads  uint64
}

// A stall is a wait for a resource, which is counted when it ends.
type stall struct {
	resource units.Resource
	since    event.Picoseconds
	open     bool
}

func (s *scheduler) connect(wiring *Wiring, settings *units.Common, pools []units.Pool) {
	s.wiring, s.clock, s.blocking = wiring, wiring.Clock, settings.Blocking
	s.mover = mover{scheduler: s, Stream: Stream{Queue: wiring.Queue, Port: wiring.L1D, Window: 1, Finished: s.mover.finish}}
	if c := settings.Coprocessor; settings.Placement == units.AsCoprocessor || settings.Placement == units.AsDevice {
		s.clock, s.depth, s.crossing = c.Clock.Clock(), c.Queue, c.Crossing
		s.mover.Port, s.mover.Window = wiring.DMA, c.DMALines
		s.mover.request.Unsnooped = c.Coherent != nil && !*c.Coherent
		s.background = settings.Placement == units.AsDevice || settings.BackgroundDMA
	}
	for _, pool := range pools {
		s.ready = append(s.ready, make([]wait, pool.Copies))
	}
	s.waited = make([]event.Picoseconds, len(pools))
}

// Issue implements cpu.Units.
func (s *Set) Issue(ticket uint64, cycle event.Cycles, core event.Handler, done, retry uint64) cpu.Cause {
	record, now := &s.executed[ticket], s.Clock.Time(cycle)
	u, p := record.unit, s.prepare(record, now)
	w := u.obstacle(now)
	switch {
	case w.until > now:
	case u.depth == 0:
		if w = u.earliest(p, len(record.spans) > 0, now); w.until <= now {
			u.start(p, record.spans, callback{core, done}, now)
			return cpu.Base
		}
	default:
		u.enqueue(record, p, callback{core, done}, now)
		return cpu.Base
	}
	if u.refused = (callback{core, retry}); w.until != event.Never {
		u.wakeCore(w.until)
	}
	return w.cause
}

// prepare returns an instruction's plan, and sees to it that its unit gets the running thread's state.
func (s *Set) prepare(record *execution, now event.Picoseconds) *plan {
	s.running = record
	u, p := record.unit, record.planFor(record.work)
	s.running = nil
	if u.resident != s.thread {
		u.takeOver(s.thread, now, s.Clock.Time(s.trap))
	}
	return p
}

// obstacle returns the thread switch or the full queue that keeps the unit from taking any instruction, if there is one.
func (s *scheduler) obstacle(now event.Picoseconds) wait {
	switch {
	case s.swapsQueued > 0:
		return wait{event.Never, cpu.ContextSwitch}
	case s.swap > now:
		return wait{s.swap, cpu.ContextSwitch}
	case s.depth > 0 && s.queued == s.depth:
		return wait{event.Never, s.headCause}
	}
	return wait{}
}

// wakeCore has a refused core try again at the given time.
func (s *scheduler) wakeCore(at event.Picoseconds) {
	if c := s.refused; c.core != nil {
		s.refused.core = nil
		s.wiring.Queue.Schedule(s.wiring.Clock.Edge(at), event.CorePriority, c.core, c.token)
	}
}

// earliest returns when a plan can start, as things stand, and picks the copy of each resource that it will take.
func (s *scheduler) earliest(p *plan, usesMemory bool, now event.Picoseconds) wait {
	if s.stalled.open {
		s.waited[s.stalled.resource] += now - s.stalled.since
		s.stalled.open = false
	}
	start := wait{now, p.cause}
	for i := range p.claims {
		c := &p.claims[i]
		copies := s.ready[c.resource]
		c.copy = 0
		for k := 1; k < len(copies); k++ {
			if copies[k].until < copies[c.copy].until {
				c.copy = k
			}
		}
		w := copies[c.copy]
		if w.until != event.Never && c.kind == produce {
			continue
		}
		if w.until != event.Never && c.kind == await {
			w.until -= s.clock.Time(c.cycles)
		}
		if w.until > start.until {
			start, s.stalled = w, stall{c.resource, now, true}
		}
	}
	if s.mover.active && usesMemory {
		start = wait{event.Never, s.mover.job.cause}
	}
	return start
}

// start begins a plan whose resources are ready.
func (s *scheduler) start(p *plan, spans []Span, done callback, now event.Picoseconds) {
	if len(spans) == 0 {
		s.book(p, done, now, now)
		return
	}
	s.mover.begin(p, spans, done, now)
}

// book sets every time that follows from a plan, whose memory accesses, if it had any, end at base.
func (s *scheduler) book(p *plan, done callback, started, base event.Picoseconds) {
	finish := base + s.clock.Time(max(p.latency, 1))
	s.meter(p.cause, started, base+s.clock.Time(p.latency))
	end := finish
	for i := range p.claims {
		c := &p.claims[i]
		ready := wait{finish, p.cause}
		switch c.kind {
		case await:
			continue
		case use:
			ready.until = base + s.clock.Time(c.cycles)
		case produce:
			clock := c.clock
			if clock.Period == 0 {
				clock = s.clock
			}
			from := clock.Edge(base)
			ready.until = from + clock.Time(c.cycles)
			s.meter(p.cause, from, ready.until)
			end = max(end, ready.until)
		}
		s.ready[c.resource][c.copy].extend(ready)
	}
	s.idle.extend(wait{end, p.cause})
	if p.cause == cpu.ContextSwitch {
		s.swap = end
	} else if s.background {
		s.expect(wait{s.crossBack(end), p.cause}, base)
	}
	if s.blocking {
		finish = end
	}
	if done.core != nil {
		s.wiring.Queue.Schedule(s.crossBack(finish), event.CorePriority, done.core, done.token)
	}
}

// crossBack returns when the core hears of what the unit has done at some time.
func (s *scheduler) crossBack(at event.Picoseconds) event.Picoseconds {
	return s.wiring.Clock.Edge(at) + s.wiring.Clock.Time(s.crossing)
}

func (s *scheduler) meter(cause cpu.Cause, from, to event.Picoseconds) {
	if cause == cpu.UnitCompute {
		s.compute.cover(from, to)
	}
	if s.mover.active {
		from = s.mover.started
	}
	s.busy.cover(from, to)
}
