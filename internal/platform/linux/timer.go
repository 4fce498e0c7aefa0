package linux

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// timer sends a signal when it is due. Timers are looked at in each system call and at the end of each slice.
type timer struct {
	onCPUTime bool              // it stands still while every thread waits
	timed     *thread           // if it counts the time of only one
	due       event.Picoseconds // Never while it is off
	interval  event.Picoseconds
	sends     siginfo  // nothing, if its signal is zero
	thread    ThreadID // zero for the process
	clock     uint64
	overruns  int32      // the periods that its last signal stood for, beyond the first
	file      *timerFile // if it counts there, and sends nothing
}

// The first timers are setitimer's. Those of timer_create and timerfd_create follow, with nil where one was deleted.
const intervalTimers, maxTimers = 3, 256

func newIntervalTimers() []*timer {
	const sigAlarm, sigVirtualAlarm, sigProfile = 14, 26, 27
	var timers []*timer
	for _, s := range [intervalTimers]signal{sigAlarm, sigVirtualAlarm, sigProfile} {
		timers = append(timers, &timer{onCPUTime: s != sigAlarm, due: event.Never, sends: siginfo{Signal: s, Code: fromKernel}})
	}
	return timers
}

func (t *timer) running() bool { return t != nil && t.due != event.Never }

func (p *Process) timeOn(t *timer) event.Picoseconds {
	if t.timed != nil {
		return p.threadTime(t.timed)
	}
	if t.onCPUTime {
		return p.busyTime()
	}
	return p.machine.Now()
}

func (p *Process) ringTimers() {
	for _, t := range p.timers {
		if !t.running() || t.due > p.timeOn(t) {
			continue
		}
		now, due := p.timeOn(t), t.due
		periods := uint64(1)
		if t.due = event.Never; t.interval > 0 {
			t.due, periods = later(now, t.interval-(now-due)%t.interval), 1+uint64((now-due)/t.interval)
		}
		if t.file != nil {
			t.file.value += periods
			t.file.announce()
			continue
		}
		if !p.audible(t) {
			p.setOverruns(t, uint64(t.overruns)+periods)
			continue
		}
		switch running := p.current; {
		case t.thread != 0:
			enqueue(&p.threadByID(int32(t.thread)).pending, t.sends)
		case t.onCPUTime && !running.exited && !running.blocked.has(t.sends.Signal): // a profiler wants the one that spent it
			enqueue(&running.pending, t.sends)
		default:
			p.signalProcess(t.sends)
		}
		p.setOverruns(t, periods-1)
	}
}

// setOverruns also tells the timer's pending signal, whose Detail holds them above the timer's id.
func (p *Process) setOverruns(t *timer, overruns uint64) {
	t.overruns = int32(min(overruns, math.MaxInt32))
	queue := p.pending
	if target := p.threadByID(int32(t.thread)); target != nil {
		queue = target.pending
	}
	for i, info := range queue {
		if info.Code == fromTimer && t.sends.Code == fromTimer && uint32(info.Detail) == uint32(t.sends.Detail) {
			queue[i].Detail = t.sends.Detail | uint64(t.overruns)<<32
		}
	}
}

// audible reports whether ringing would change anything. If not, the timer must not hide a deadlock.
func (p *Process) audible(t *timer) bool {
	if t.file != nil {
		return t.file.value == 0
	}
	queue := p.pending
	if t.thread != 0 {
		target := p.threadByID(int32(t.thread))
		if target == nil {
			return false
		}
		queue = target.pending
	}
	return t.sends.Signal != 0 && !p.ignores(t.sends.Signal) && len(queue) < mostPending &&
		!slices.ContainsFunc(queue, func(info siginfo) bool { return info.Signal == t.sends.Signal })
}

type itimerspec struct{ Interval, Value timespec }
type itimerval struct{ Interval, Value timeval }

func (p *Process) setting(t *timer) itimerspec {
	if !t.running() {
		return itimerspec{}
	}
	return itimerspec{toTimespec(t.interval), toTimespec(max(t.due-p.timeOn(t), event.Microsecond))}
}

func (p *Process) arm(t *timer, delay, interval event.Picoseconds) {
	if t.due, t.interval = event.Never, interval; delay > 0 {
		t.due = later(p.timeOn(t), delay)
	}
}

func (p *Process) getitimer(a args) result {
	insist(a[0] < intervalTimers, errno.EINVAL)
	setting := p.setting(p.timers[a[0]])
	storeIfAsked(p, a[1], itimerval{setting.Interval.timeval(), setting.Value.timeval()})
	return 0
}

func (p *Process) setitimer(a args) result {
	var setting itimerval
	if a[1] != 0 {
		setting = load[itimerval](p, a[1])
	}
	p.getitimer(args{a[0], a[2]})
	p.arm(p.timers[a[0]], setting.Value.duration(), setting.Interval.duration())
	return 0
}

// freeTimer returns the index of a nil timer.
func (p *Process) freeTimer() int {
	if !slices.Contains(p.timers, nil) {
		insist(len(p.timers) < maxTimers, errno.EAGAIN)
		p.timers = append(p.timers, nil)
	}
	return slices.Index(p.timers, nil)
}

func (p *Process) timerCreate(a args) result {
	const toNobody, toThread = 1, 4
	type sigevent struct {
		Value               uint64
		Signal, How, Thread int32
	}
	p.clock(a[0])
	id := p.freeTimer()
	request := sigevent{Value: uint64(id), Signal: int32(p.timers[0].sends.Signal)}
	if a[1] != 0 {
		request = load[sigevent](p, a[1])
	}
	t := &timer{clock: a[0], onCPUTime: a[0] == clockProcess || a[0] == clockThread || int32(a[0]) < 0, due: event.Never}
	t.timed = p.timedBy(a[0])
	if request.How != toNobody {
		t.sends = siginfo{Signal: signalArgument(uint64(request.Signal)), Code: fromTimer, Detail: uint64(id), Value: request.Value}
	}
	if request.How == toThread {
		insist(p.threadByID(request.Thread) != nil, errno.EINVAL)
		t.thread = ThreadID(request.Thread)
	}
	store(p, a[2], int32(id))
	p.timers[id] = t
	return 0
}

func (p *Process) timerByID(id uint64) *timer {
	insist(id >= intervalTimers && id < uint64(len(p.timers)) && p.timers[id] != nil && p.timers[id].file == nil, errno.EINVAL)
	return p.timers[id]
}

func (p *Process) timerGettime(a args) result {
	store(p, a[1], p.setting(p.timerByID(a[0])))
	return 0
}

func (p *Process) timerGetoverrun(a args) result { return result(p.timerByID(a[0]).overruns) }

func (p *Process) timerSettime(a args) result { return p.setTimer(p.timerByID(a[0]), a) }

// setTimer takes the arguments that timer_settime and timerfd_settime share.
func (p *Process) setTimer(t *timer, a args) result {
	setting := load[itimerspec](p, a[2])
	delay := setting.Value.duration()
	if a[1]&absoluteTime != 0 && delay > 0 {
		delay = max(1, p.deadlineAt(t.clock, a[2]+16)-p.machine.Now())
	}
	storeIfAsked(p, a[3], p.setting(t))
	p.arm(t, delay, setting.Interval.duration())
	return 0
}

func (p *Process) timerDelete(a args) result {
	p.timerByID(a[0])
	p.timers[a[0]] = nil
	return 0
}
