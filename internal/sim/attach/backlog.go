package attach

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// backlog holds the jobs that wait to start, in order: a coprocessor's instructions, and the steps of a thread switch.
type backlog struct {
	jobs        []job // a ring, whose slots keep their storage
	head        int
	queued      int
	swapsQueued int
	headCause   cpu.Cause         // what the first job waits for
	nextStart   event.Picoseconds // one job starts in a cycle
	polling     bool              // an event will look at the first job again
	pollAt      event.Picoseconds // at this time
}

func (b *backlog) push() *job {
	if b.queued == len(b.jobs) {
		b.jobs, b.head = slices.Concat(b.jobs[b.head:], b.jobs[:b.head], make([]job, b.queued+1)), 0
	}
	b.queued++
	return &b.jobs[(b.head+b.queued-1)%len(b.jobs)]
}

// enqueue hands an instruction to a coprocessor or a device. The core waits for it only if it has an answer, blocks,
// or touches memory other than in the background. Any other may commit in the next cycle.
func (s *scheduler) enqueue(record *execution, p *plan, done callback, now event.Picoseconds) {
	if done.core != nil && record.Writes == 0 && (record.Kind != units.MoveMemory || s.background) && !s.blocking {
		s.wiring.Queue.Schedule(now+s.wiring.Clock.Period, event.CorePriority, done.core, done.token)
		done.core = nil
	}
	j := s.push()
	j.assign(p, record.spans, done)
	j.arrives = s.clock.Edge(now) + s.clock.Time(s.crossing)
	s.dispatch(now)
}

// Handle looks at the first job again.
func (s *scheduler) Handle(now event.Picoseconds, _ uint64) {
	s.polling = false
	s.dispatch(now)
}

// dispatch starts the first job if it can, and sees to it that the next is looked at in time.
func (s *scheduler) dispatch(now event.Picoseconds) {
	for s.queued > 0 && !s.polling {
		j := &s.jobs[s.head]
		start := wait{max(now, j.arrives, s.nextStart), cpu.UnitTransfer}
		if j.cause == cpu.ContextSwitch {
			start.extend(s.pending())
		} else {
			start.extend(s.earliest(&j.plan, len(j.spans) > 0, now))
		}
		if s.headCause = start.cause; start.until == event.Never {
			return // the mover calls again
		}
		if at := s.clock.Edge(start.until); at > now {
			s.polling, s.pollAt = true, at
			s.wiring.Queue.Schedule(at, event.UnitPriority, s, 0)
			return
		}
		s.head, s.queued, s.nextStart = (s.head+1)%len(s.jobs), s.queued-1, now+s.clock.Period
		if j.cause == cpu.ContextSwitch {
			s.swapsQueued, s.swap = s.swapsQueued-1, event.Never
		}
		s.start(&j.plan, j.spans, j.done, now)
		s.wakeCore(now)
	}
}

// pending returns when all that has started will be over.
func (s *scheduler) pending() wait {
	if s.mover.active {
		return wait{event.Never, s.mover.job.cause}
	}
	return s.idle
}

// A Core is a drained cpu.Core.
type Core interface {
	Now() event.Cycles
	Stall(pc uint64, cause cpu.Cause, n event.Cycles)
}

// Drain holds a drained core until the units have finished all their work, and charges the wait to pc.
func (s *Set) Drain(core Core, pc uint64) {
	for _, u := range s.units {
		s.stallWhile(core, pc, func() wait {
			if u.queued > 0 {
				return wait{event.Never, u.headCause}
			}
			return u.pending()
		})
	}
}

func (s *Set) stallWhile(core Core, pc uint64, pending func() wait) {
	for w := pending(); w.until > s.Clock.Time(core.Now()); w = pending() {
		if w.until == event.Never {
			w.until = max(s.Queue.Next(), s.Clock.Time(core.Now()+1))
		}
		core.Stall(pc, w.cause, s.Clock.Cycle(w.until)-core.Now())
	}
}
