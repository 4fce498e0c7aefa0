package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// gem5's operations that idle the core for some nanoseconds, or cycles.
const m5QuiesceTime, m5QuiesceCycles riscv.M5Function = 0x02, 0x03

// delayedOperation is one of gem5's that the program has asked for at a later time.
type delayedOperation struct {
	at, period event.Cycles
	perform    func()
}

// m5 carries out one of gem5's operations. Those that take a delay have it in a0, in nanoseconds.
func (p *processor) m5(call riscv.M5Call) {
	switch call.Function {
	case riscv.M5WorkBegin:
		p.bench.regions.Begin(platform.Marker{IsWork: true, ID: call.A0})
	case riscv.M5WorkEnd:
		p.bench.regions.End(platform.Marker{IsWork: true, ID: call.A0})
	case riscv.M5ResetStats, riscv.M5DumpStats, riscv.M5DumpResetStats:
		if len(p.bench.job.Regions) == 0 {
			p.after(call.A0, call.A1, func() { p.dumpOrReset(call.Function) })
		}
	case riscv.M5Exit:
		p.after(call.A0, 0, func() { p.ending = cmp.Or(p.ending, platform.Exited(0)) })
	case riscv.M5Fail:
		p.after(call.A0, 0, func() { p.ending = cmp.Or(p.ending, platform.Exited(int(max(1, call.A1&0xff)))) })
	case m5QuiesceTime:
		p.idleUntil(p.core.Now() + p.cyclesIn(call.A0))
	case m5QuiesceCycles:
		p.idleUntil(p.core.Now() + event.Cycles(min(call.A0, uint64(p.cyclesIn(math.MaxUint64)))))
	case riscv.M5Time:
		p.readClock()
		p.hart.SetResult(p.nanoseconds())
	case riscv.M5Sum:
	default:
		p.bench.warn(fmt.Sprintf("gem5's operation %#x has no meaning here, and was ignored", uint8(call.Function)))
	}
}

// cyclesIn stops at the end of simulated time.
func (p *processor) cyclesIn(nanoseconds uint64) event.Cycles {
	return p.bench.clock.Cycle(event.Picoseconds(min(nanoseconds, uint64(event.Never/2/event.Nanosecond))) * event.Nanosecond)
}

// after performs an operation once some nanoseconds have passed, and again in every period if there is one.
func (p *processor) after(delay, period uint64, perform func()) {
	if delay != 0 || period != 0 {
		p.readClock()
	}
	p.delay(delayedOperation{p.core.Now() + p.cyclesIn(delay), p.cyclesIn(period), perform})
	p.performDue()
}

// delay keeps the operations in order of time, and the next one last.
func (p *processor) delay(operation delayedOperation) {
	i, _ := slices.BinarySearchFunc(p.delayed, operation.at, func(o delayedOperation, at event.Cycles) int { return cmp.Compare(at, o.at) })
	p.delayed = slices.Insert(p.delayed, i, operation)
}

func (p *processor) nextOperation() event.Cycles {
	if len(p.delayed) == 0 {
		return math.MaxInt64
	}
	return p.delayed[len(p.delayed)-1].at
}

// performDue needs a drained core. Periods that have gone by within one instruction count as one.
func (p *processor) performDue() {
	for now := p.core.Now(); p.nextOperation() <= now; {
		operation := p.delayed[len(p.delayed)-1]
		p.delayed = p.delayed[:len(p.delayed)-1]
		if operation.perform(); operation.period > 0 {
			operation.at += ((now-operation.at)/operation.period + 1) * operation.period
			p.delay(operation)
		}
	}
}

// idleUntil lets a drained core sleep. It wakes early only if one of gem5's operations ends the program.
func (p *processor) idleUntil(wake event.Cycles) {
	for asleep := true; asleep; asleep = p.core.Now() < wake && p.ending == nil {
		p.core.Stall(p.hart.PC, cpu.Idle, max(0, min(wake, p.nextOperation())-p.core.Now()))
		p.performDue()
	}
	p.alarm.nextLook = p.retired
}

// dumpOrReset moves the windows of the record and of stats.txt.
func (p *processor) dumpOrReset(function riscv.M5Function) {
	stats := p.outputs.stats
	if function != riscv.M5ResetStats {
		if p.bench.regions.dump(); stats != nil {
			stats.dump(p.Now())
		}
	}
	if function != riscv.M5DumpStats {
		if p.bench.regions.reset(function == riscv.M5DumpResetStats); stats != nil {
			stats.reset()
		}
	}
}
