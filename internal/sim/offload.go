package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// offload is a function that is priced as hardware. The hart still runs it, and timing never sees that.
type offload struct {
	configs.Offload
	name, prefix string
	function     function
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

func (s *system) watchOffloads() error {
	for _, name := range slices.Sorted(maps.Keys(s.job.Machine.Offload)) {
		o := &offload{Offload: s.job.Machine.Offload[name], name: name, prefix: "offload." + name}
		o.function = function{enter: func() bool { return s.charge(o) }, leave: func() { s.core.Returned(s.hart.PC) }}
		if err := s.calls.watch(o.Symbol, &o.function); err != nil {
			return fmt.Errorf("%s.symbol: %w", o.prefix, err)
		}
		for _, entry := range o.function.entries {
			s.code.offloaded[entry] = true
		}
		s.offloads = append(s.offloads, o)
	}
	return nil
}

// offloading returns the offload that the running thread is inside, or nil.
func (s *system) offloading() *offload {
	for i := range s.calls.active {
		for _, o := range s.offloads {
			if a := &s.calls.active[i]; a.function == &o.function && a.thread == s.process.Thread() {
				return o
			}
		}
	}
	return nil
}

// charge prices a call, unless it is made by another offload, whose hardware includes it.
func (s *system) charge(o *offload) bool {
	if s.offloading() != nil {
		return false
	}
	o.Calls++
	s.core.Settle()
	s.units.Drain(s.core, s.hart.PC)
	s.core.Stall(s.hart.PC, cpu.UnitTransfer, o.transferCycles())
	s.core.Stall(s.hart.PC, cpu.UnitCompute, o.Latency)
	return true
}

func (s *system) reportOffloads(measure *results.Measure) {
	if len(s.offloads) > 0 {
		measure.Offloads = map[string]results.Offload{}
	}
	for _, o := range s.offloads {
		calls := measure.Counters[o.prefix+".calls"]
		measure.Offloads[o.name] = results.Offload{Calls: calls, Cycles: event.Cycles(calls) * (o.Latency + o.transferCycles())}
	}
}

func (s *system) checkOffloadsRan() error {
	for _, o := range s.offloads {
		if !o.function.called && s.record.Status == results.OK {
			return fmt.Errorf("%s.symbol: %w", o.prefix, neverCalled(o.Symbol))
		}
	}
	return nil
}
