package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// offload is a function that is priced as hardware. The hart still runs it, and timing never sees that.
type offload struct {
	configs.Offload
	name, prefix string
	function     platform.Function
	called       bool
	offloadStats
}

type offloadStats struct {
	Calls        uint64 `stat:"calls" help:"calls that were charged"`
	Instructions uint64 `stat:"instructions" help:"instructions that ran untimed in those calls"`
}

// timedCode is the program as the core sees it. An offloaded function starts with a jump to itself, so that
// the front end, running ahead of a call, does not follow the branches and calls of the body.
type timedCode struct {
	isa.Code
	offloaded map[uint64]bool // by entry
}

func (c timedCode) Shape(pc uint64) isa.Shape {
	if c.offloaded[pc] {
		return isa.Shape{Class: isa.Jump, Target: pc, Size: 4}
	}
	return c.Code.Shape(pc)
}

func (o *offload) transferCycles() event.Cycles {
	width := event.Cycles(o.Transfer.BytesPerCycle)
	return o.Transfer.Latency + (event.Cycles(o.Transfer.Bytes)+width-1)/width
}

func (p *processor) watchOffloads() error {
	for _, name := range slices.Sorted(maps.Keys(p.bench.job.Machine.Offload)) {
		o := &offload{Offload: p.bench.job.Machine.Offload[name], name: name, prefix: "offload." + name}
		o.function = platform.Function{
			Symbol: o.Symbol, Purpose: o.prefix + ".symbol", Enter: func() bool { return p.charge(o) }, Leave: func() { p.core.Returned(p.hart.PC) },
		}
		if err := p.calls.watch(&o.function, func(entry uint64) { p.code.offloaded[entry] = true }); err != nil {
			return err
		}
		p.counters.include(o.prefix, &o.offloadStats)
		p.offloads = append(p.offloads, o)
	}
	return nil
}

// offloading returns the offload that the running thread is inside, or nil.
func (p *processor) offloading() *offload {
	for i := range p.calls.active {
		for _, o := range p.offloads {
			if a := &p.calls.active[i]; a.function == &o.function && a.thread == p.calls.thread {
				return o
			}
		}
	}
	return nil
}

// charge prices a call, unless it is made by another offload, whose hardware includes it.
func (p *processor) charge(o *offload) bool {
	if o.called = true; p.offloading() != nil {
		return false
	}
	o.Calls++
	p.core.Settle()
	p.units.Drain(p.core, p.hart.PC)
	p.core.Stall(p.hart.PC, cpu.UnitTransfer, o.transferCycles())
	p.core.Stall(p.hart.PC, cpu.UnitCompute, o.Latency)
	return true
}

func (p *processor) describeOffloads(measure *results.Measure) {
	if len(p.offloads) > 0 {
		measure.Offloads = map[string]results.Offload{}
	}
	for _, o := range p.offloads {
		calls := measure.Counters[o.prefix+".calls"]
		measure.Offloads[o.name] = results.Offload{Calls: calls, Cycles: event.Cycles(calls) * (o.Latency + o.transferCycles())}
	}
}

func (p *processor) checkOffloadsRan(record *results.Run) error {
	for _, o := range p.offloads {
		if !o.called && record.Status == results.OK {
			return fmt.Errorf("%s.symbol: %w", o.prefix, neverCalled(o.Symbol))
		}
	}
	return nil
}
