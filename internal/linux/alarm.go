package linux

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
)

// alarm is the real-time interval timer. It is looked at in each system call and at the end of each slice.
type alarm struct {
	due      event.Picoseconds // Never while it is off
	interval event.Picoseconds
}

type itimerval struct{ Interval, Value timeval }

const sysGetitimer, sysSetitimer = 102, 103

func (p *Process) alarmSetting() itimerval {
	if p.alarm.due == event.Never {
		return itimerval{}
	}
	left := max(p.alarm.due-p.machine.Now(), event.Microsecond)
	return itimerval{toTimespec(p.alarm.interval).timeval(), toTimespec(left).timeval()}
}

func (p *Process) getitimer(a args) result {
	if a[0] != 0 {
		return p.refuse(sysGetitimer, "getitimer of a CPU-time timer")
	}
	store(p, a[1], p.alarmSetting())
	return 0
}

func (p *Process) setitimer(a args) result {
	if a[0] != 0 {
		return p.refuse(sysSetitimer, "setitimer of a CPU-time timer")
	}
	setting := load[itimerval](p, a[1])
	next := alarm{event.Never, setting.Interval.duration()}
	if delay := setting.Value.duration(); delay > 0 {
		next.due = later(p.machine.Now(), delay)
	}
	storeIfAsked(p, a[2], p.alarmSetting())
	p.alarm = next
	return 0
}

func (p *Process) ringAlarm() {
	if p.alarm.due == event.Never {
		return
	}
	late := p.machine.Now() - p.alarm.due
	if late < 0 {
		return
	}
	p.alarm.due = event.Never
	if interval := p.alarm.interval; interval > 0 {
		p.alarm.due = later(p.machine.Now(), interval-late%interval)
	}
	p.signalProcess(siginfo{Signal: sigAlarm, Code: fromKernel})
}

// alarmMatters reports whether ringing would change anything. If not, the timer must not hide a deadlock.
func (p *Process) alarmMatters() bool {
	isAlarm := func(info siginfo) bool { return info.Signal == sigAlarm }
	return p.alarm.due != event.Never && !p.ignores(sigAlarm) && !slices.ContainsFunc(p.pending, isAlarm)
}
