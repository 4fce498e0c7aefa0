package linux

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

const ecallSize = 4

// scheduler shares the core round-robin. A slice is counted in retired instructions, so the order in which
// threads run depends on the machine's timing only if they sleep or set timeouts.
type scheduler struct {
	threads     []*thread // those alive, oldest first
	current     *thread   // the one whose registers the hart holds; it may have blocked or exited
	caller      *thread   // the one whose system call is being made, or tried again
	runnable    []*thread // in the order of their turns, without the current one
	waiting     []*thread // in the order in which they blocked
	sliceLeft   int
	lastID      ThreadID
	pipeChanges int               // counts the transfers that a waiter might be waiting for
	idle        event.Picoseconds // for which no thread has run
	switched    event.Picoseconds // the busy time at which the current thread got the core
}

// wait is why a thread is blocked, and what ends that.
type wait struct {
	what     string                // for the report of a deadlock
	try      func() (result, bool) // finishes the call if it can; nil if only a wake, a signal or the deadline will
	futex    uint64
	bitset   uint32 // not zero for a wait on a futex
	deadline event.Picoseconds
	timeout  result
	// restartable calls are made again after a handler with SA_RESTART.
	restartable bool
	interrupted func() result // nil gives EINTR
}

// restart is what an interrupted call gives if it must be made again, whatever the handler's flags.
const restart result = -513

// block finishes the current call at once if it can, and otherwise puts the thread to sleep.
func (p *Process) block(w wait) result {
	if w.try != nil {
		if r, done := w.try(); done {
			return r
		}
	}
	if w.deadline <= p.machine.Now() {
		return w.timeout
	}
	p.current.wait = &w
	p.waiting = append(p.waiting, p.current)
	return 0
}

// wake ends a thread's wait with the result of its call.
func (p *Process) wake(t *thread, r result) {
	p.registers(t).X[riscv.A0] = uint64(r)
	t.wait = nil
	p.waiting = without(p.waiting, t)
	p.runnable = append(p.runnable, t)
}

func without[T comparable](threads []T, t T) []T {
	return slices.DeleteFunc(threads, func(other T) bool { return other == t })
}

// Thread returns the thread that the hart holds.
func (p *Process) Thread() ThreadID { return p.current.id }

// SliceLeft returns how many instructions the hart may retire before Preempt is due.
func (p *Process) SliceLeft() int { return p.sliceLeft }

// Retire counts instructions against the slice, and reports whether the core must now be drained for Preempt.
// A lone thread with no timer is never disturbed.
func (p *Process) Retire(n int) (preempt bool) {
	p.instructions += uint64(n)
	p.current.instructions += uint64(n)
	if p.sliceLeft -= n; p.sliceLeft > 0 {
		return false
	}
	if len(p.runnable) == 0 && p.nextDeadline() == event.Never && !slices.ContainsFunc(p.timers, (*timer).running) {
		p.sliceLeft = p.config.Slice
		return false
	}
	return true
}

// Preempt ends a slice that has run out.
func (p *Process) Preempt() { p.schedule() }

// schedule is the way back to user mode: it wakes who can be woken, picks a thread and delivers its signals.
func (p *Process) schedule() {
	t := p.current
	keeps := t.wait == nil && !t.exited
	p.wakeWaiters()
	if keeps && p.sliceLeft <= 0 {
		p.runnable, keeps = append(p.runnable, t), false
	}
	if !keeps {
		for len(p.runnable) == 0 && p.ending == nil {
			p.idleUntilDeadline()
		}
		if p.ending != nil {
			return
		}
		next := p.runnable[0]
		p.runnable = slices.Delete(p.runnable, 0, 1)
		p.switchTo(next)
	}
	p.deliverSignals()
}

func (p *Process) switchTo(next *thread) {
	p.sliceLeft = p.config.Slice
	if next == p.current {
		return
	}
	p.current.busy += p.busyTime() - p.switched
	p.switched = p.busyTime()
	p.machine.Switching(next.id)
	p.current.saved = p.hart.State
	p.hart.Switch(next.saved)
	p.current = next
}

func (p *Process) idleUntilDeadline() {
	deadline := p.nextDeadline()
	if deadline == event.Never {
		p.ending = killed(results.Fault, sigKill, p.deadlock())
		return
	}
	before := p.machine.Now()
	p.machine.IdleUntil(deadline)
	p.idle += p.machine.Now() - before
	p.wakeWaiters()
}

func (p *Process) nextDeadline() event.Picoseconds {
	deadline := event.Never
	for _, t := range p.timers {
		if t.running() && !t.onCPUTime && p.audible(t) {
			deadline = min(deadline, t.due)
		}
	}
	for _, t := range p.waiting {
		deadline = min(deadline, t.wait.deadline)
	}
	return deadline
}

// wakeWaiters ends every wait that can end. One that moves data may free another, so it goes on until none does.
func (p *Process) wakeWaiters() {
	p.ringTimers()
	for before := -1; before != p.pipeChanges && len(p.waiting) > 0; {
		before = p.pipeChanges
		for _, t := range slices.Clone(p.waiting) {
			p.review(t, t.wait)
		}
	}
}

func (p *Process) review(t *thread, w *wait) {
	if p.caller = t; w.try != nil {
		if r, done := p.attempt(w.try); done {
			p.wake(t, r)
			return
		}
	}
	if w.deadline <= p.machine.Now() {
		p.wake(t, w.timeout)
		return
	}
	signal, pending := p.nextSignal(t)
	if !pending {
		return
	}
	r := fail(errno.EINTR)
	if w.interrupted != nil {
		r, _ = p.attempt(func() (result, bool) { return w.interrupted(), true })
	}
	if registers := p.registers(t); r == restart || r == fail(errno.EINTR) && w.restartable && p.actions[signal].Flags&saRestart != 0 {
		registers.PC -= ecallSize
		r = result(registers.X[riscv.A0])
	}
	p.wake(t, r)
}

func (p *Process) deadlock() string {
	const mostNamed = 8
	var waits []string
	for _, t := range p.threads[:min(len(p.threads), mostNamed)] {
		what := t.wait.what
		if t.wait.bitset != 0 {
			what = fmt.Sprintf("the futex at %#x", t.wait.futex)
		}
		waits = append(waits, fmt.Sprintf("thread %d waits for %s at pc %s", t.id, what, p.symbols.Place(p.registers(t).PC-ecallSize)))
	}
	if more := len(p.threads) - mostNamed; more > 0 {
		waits = append(waits, fmt.Sprintf("and %d more", more))
	}
	return "deadlock: " + strings.Join(waits, "; ")
}
