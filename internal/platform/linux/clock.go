package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

const (
	// epoch is the time of day at which every run starts, in seconds since 1970. It is gem5's.
	epoch          = 1_000_000_000
	ticksPerSecond = 100
	absoluteTime   = 1 // a flag of clock_nanosleep and timer_settime
	// horizon is the last instant that a wait can end at. Picoseconds overflow after 106 days.
	horizon = 100 * 24 * 3600 * event.Second
)

// The clocks that differ. The others are all monotonic.
const (
	clockRealtime       = 0
	clockMonotonic      = 1
	clockProcess        = 2
	clockThread         = 3
	clockRealtimeCoarse = 5
	clockTAI            = 11
)

type timespec struct{ Seconds, Nanoseconds int64 }
type timeval struct{ Seconds, Microseconds int64 }

func toTimespec(t event.Picoseconds) timespec {
	return timespec{int64(t / event.Second), int64(t % event.Second / event.Nanosecond)}
}

func (t timespec) timeval() timeval { return timeval{t.Seconds, t.Nanoseconds / 1000} }

// duration returns a time that is cut short just past the horizon.
func (t timespec) duration() event.Picoseconds {
	insist(t.Seconds >= 0 && t.Nanoseconds >= 0 && t.Nanoseconds < 1e9, errno.EINVAL)
	seconds := min(event.Picoseconds(t.Seconds), horizon/event.Second+1)
	return seconds*event.Second + event.Picoseconds(t.Nanoseconds)*event.Nanosecond
}

func (t timeval) duration() event.Picoseconds {
	insist(t.Microseconds >= 0 && t.Microseconds < 1e6, errno.EINVAL)
	return timespec{t.Seconds, t.Microseconds * 1000}.duration()
}

// later returns the instant that is d after start, or Never if that is past the horizon.
func later(start, d event.Picoseconds) event.Picoseconds {
	if d > horizon-start {
		return event.Never
	}
	return start + d
}

func (p *Process) busyTime() event.Picoseconds { return p.machine.Now() - p.idle }

// clock returns what a clock has counted, and the seconds that it started from.
func (p *Process) clock(id uint64) (elapsed event.Picoseconds, origin int64) {
	if t := p.timedBy(id); t != nil {
		return p.threadTime(t), 0
	}
	switch id := int32(id); {
	case id == clockRealtime || id == clockRealtimeCoarse || id == clockTAI:
		return p.machine.Now(), epoch
	case id == clockProcess || id < 0:
		return p.busyTime(), 0
	default:
		insist(id < clockTAI, errno.EINVAL)
		return p.machine.Now(), 0
	}
}

// timedBy returns the thread whose time a clock counts, if it is of that kind.
func (p *Process) timedBy(clock uint64) *thread {
	const perThread = 4
	id := int32(clock)
	if id != clockThread && (id >= 0 || id&perThread == 0) {
		return nil
	}
	if id == clockThread || ^(id>>3) == 0 {
		return p.current
	}
	t := p.threadByID(^(id >> 3)) // from pthread_getcpuclockid
	insist(t != nil, errno.EINVAL)
	return t
}

func (p *Process) threadTime(t *thread) event.Picoseconds {
	if t == p.current {
		return t.busy + p.busyTime() - p.switched
	}
	return t.busy
}

func (p *Process) readClock(id uint64) timespec {
	elapsed, origin := p.clock(id)
	t := toTimespec(elapsed)
	t.Seconds += origin
	return t
}

func (p *Process) date() sandbox.Time { return sandbox.Time(p.readClock(clockRealtime)) }

// deadlineAfter reads a relative timeout, which may be NULL.
func (p *Process) deadlineAfter(address uint64) event.Picoseconds {
	if address == 0 {
		return event.Never
	}
	return later(p.machine.Now(), load[timespec](p, address).duration())
}

// deadlineAt reads an absolute timeout on a clock, which may be NULL.
func (p *Process) deadlineAt(id, address uint64) event.Picoseconds {
	if address == 0 {
		return event.Never
	}
	elapsed, origin := p.clock(id)
	t := load[timespec](p, address)
	insist(t.Seconds >= 0, errno.EINVAL)
	if t.Seconds -= origin; t.Seconds < 0 {
		return 0
	}
	return later(p.machine.Now()-elapsed, t.duration())
}

func (p *Process) clockGettime(a args) result {
	store(p, a[1], p.readClock(a[0]))
	return 0
}

func (p *Process) clockGetres(a args) result {
	p.clock(a[0])
	storeIfAsked(p, a[1], timespec{Nanoseconds: 1})
	return 0
}

func (p *Process) gettimeofday(a args) result {
	storeIfAsked(p, a[0], p.readClock(clockRealtime).timeval())
	storeIfAsked(p, a[1], uint64(0)) // UTC
	return 0
}

func (p *Process) times(a args) result {
	const tick = event.Second / ticksPerSecond
	storeIfAsked(p, a[0], [4]int64{int64(p.busyTime() / tick)})
	return result(p.machine.Now() / tick)
}

func (p *Process) nanosleep(a args) result {
	return p.clockNanosleep(args{clockMonotonic, 0, a[0], a[1]})
}

func (p *Process) clockNanosleep(a args) result {
	id, flags, request, remainder := a[0], a[1], a[2], a[3]
	insist(request != 0, errno.EFAULT)
	if flags&absoluteTime != 0 {
		return p.block(wait{what: "the end of a sleep of over 100 days", deadline: p.deadlineAt(id, request)})
	}
	start, length := p.machine.Now(), load[timespec](p, request).duration()
	return p.block(wait{what: "the end of a sleep of over 100 days", deadline: later(start, length), interrupted: func() result {
		storeIfAsked(p, remainder, toTimespec(length-(p.machine.Now()-start)))
		return fail(errno.EINTR)
	}})
}
