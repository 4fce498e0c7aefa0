package sim

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// execute has the hart retire a batch, and the core time it. The platform then deals with the stop, or has handle do so.
func (p *processor) execute(instructions uint64, deadline event.Cycles) riscv.Stop {
	p.aim(deadline)
	budget := min(instructions, isa.MaxBatch, p.alarm.nextLook-p.retired)
	if p.calls.unwinding() {
		budget = 1
	}
	if p.probed != nil {
		p.beginProbedBatch()
	}
	p.hart.NeedTrace(p.traceDetail())
	stop := p.outputs.execute(int(budget))
	p.retired += uint64(stop.Retired)
	p.spend(stop.Retired, stop.Steps)
	p.outputs.endBatch()
	p.calls.followUnwinding()
	return stop
}

// progress says how far a batch got, once its stop has been dealt with.
func (p *processor) progress(stop *riscv.Stop) platform.Progress {
	due := p.retired >= p.alarm.nextLook && p.setAlarm(p.alarm.at)
	if due && len(p.delayed) > 0 {
		p.readClock()
		p.performDue()
	}
	return platform.Progress{Retired: uint64(stop.Retired), Due: due && p.core.Now() >= p.alarm.deadline, Ending: p.ending}
}

// drained does something that needs the exact time or may move the hart, and then has the core follow the hart.
func (p *processor) drained(act func()) {
	p.core.Drain()
	act()
	p.core.Resume(p.hart.PC)
}

// alarm finds the instruction at which a deadline comes. The hart cannot go back, and the core runs behind
// it, so the alarm looks ever more often as the deadline nears, at instructions that do not depend on the size of a batch.
type alarm struct {
	deadline event.Cycles // the platform's
	at       event.Cycles // that, or the time of one of gem5's operations if it is sooner
	nextLook uint64       // in retired instructions
}

// aim gives the alarm the platform's deadline.
func (p *processor) aim(deadline event.Cycles) {
	p.alarm.deadline = deadline
	if next := min(deadline, p.nextOperation()); next != p.alarm.at {
		p.setAlarm(next)
	}
}

// setAlarm reports whether the deadline has come already, and if so drains the core.
func (p *processor) setAlarm(deadline event.Cycles) (due bool) {
	// A stride may overshoot only if its instructions average more than slowest cycles, or if it is a short one.
	const slowest, usual, short = 256, 64, 16
	p.core.Approach()
	left := deadline - p.core.Now()
	p.alarm.at, p.alarm.nextLook = deadline, p.retired+uint64(max(left/slowest, min(left/usual, short), 1))
	if left <= 0 {
		p.core.Drain()
	}
	return left <= 0
}

// traceDetail says how much of the next batch's trace will be read.
func (p *processor) traceDetail() riscv.TraceDetail {
	switch outside := p.bench.job.fastForward(); {
	case outside == FastForwardOff || p.bench.regions.Measuring() || p.outputs.profiler != nil || p.outputs.step != nil:
		return riscv.WholeTrace
	case outside == FastForwardWarm && p.learns():
		return riscv.WordsOnly
	}
	return riscv.NoWords
}

// spend gives a batch its time.
func (p *processor) spend(instructions, steps int) {
	if instructions == 0 {
		return
	}
	switch offload, outside := p.offloading(), p.bench.job.fastForward(); {
	case offload != nil:
		p.hide(offload, uint64(instructions))
		p.core.Drop()
		p.core.Resume(p.hart.PC)
	case outside == FastForwardOff || p.bench.regions.Measuring():
		p.outputs.timeBatch(instructions)
		p.core.Advance(instructions + steps)
	case outside == FastForwardWarm && p.learns():
		p.clockReads.fastForwarded = true
		p.core.Warm(instructions)
	default:
		p.clockReads.fastForwarded = true
		p.core.Skip(instructions)
		p.core.Resume(p.hart.PC)
	}
}

// handle deals with the stops that mean the same on every platform.
func (p *processor) handle(stop *riscv.Stop) {
	switch stop.Reason {
	// These three leave the pipeline alone, unless they turn out to bound something.
	case riscv.AtBreakpoint:
		p.calls.atBreakpoint()
	case riscv.RegionBegin:
		p.bench.regions.Begin(platform.Marker{})
	case riscv.RegionEnd:
		p.bench.regions.End(platform.Marker{})

	case riscv.ReadCycle:
		p.drained(func() { p.readClock(); p.hart.SetResult(uint64(p.core.Now())) })
	case riscv.ReadTime:
		p.drained(func() { p.readClock(); p.hart.SetResult(p.nanoseconds()) })
	case riscv.ReadInstret:
		p.drained(func() { p.hart.SetResult(p.retired - 1) })
	case riscv.Deferred:
		p.drained(p.hart.Complete)
	case riscv.M5Op:
		p.drained(func() { p.m5(stop.M5) })
	case riscv.CodeChanged:
		p.drained(func() { p.hart.RefreshCode(); p.core.Forget() })
	}
}

// clockReads finds a program that times what the simulator did not.
type clockReads struct {
	any           bool
	fastForwarded bool // since the last
}

// readClock is told whenever the program reads the time or a count of cycles.
func (p *processor) readClock() {
	if p.clockReads.any && p.clockReads.fastForwarded {
		p.bench.warn("the program timed code that was fast-forwarded at one cycle an instruction, so its own times are wrong: " +
			"use --fast-forward off, or fast_forward: off in an experiment")
	}
	if o := p.offloading(); o != nil {
		p.bench.warn(fmt.Sprintf("the program read the clock inside %s, where %s lets no time pass", o.Symbol, o.prefix))
	}
	p.clockReads = clockReads{any: true}
}

// Now is the time of a drained core.
func (p *processor) Now() event.Picoseconds { return p.bench.clock.Time(p.core.Now()) }
func (p *processor) nanoseconds() uint64    { return uint64(p.Now() / event.Nanosecond) }
