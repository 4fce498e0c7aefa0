package attach

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// Effect is all that an executed instruction shows of its values, besides its result.
type Effect struct {
	Unit     string
	HasState bool
	Reads    units.Registers
	Latency  event.Cycles
	Busy     event.Cycles // the sum of the times for which it keeps resources, or works on in the background
	Accesses []Touch
}

// Touch is a run of the guest's memory.
type Touch struct {
	Address, Size uint64
	Write         bool
}

func (e *execution) effect() Effect {
	cost := plan{imm: e.imm, work: e.work} // not the instruction's own, which the scheduler may be using
	e.Time(&cost)
	effect := Effect{Unit: e.unit.name, HasState: len(e.unit.States) > 0, Reads: e.Reads, Latency: cost.latency}
	for _, c := range cost.claims {
		effect.Busy += c.cycles
	}
	for _, s := range e.spans {
		effect.Accesses = append(effect.Accesses, Touch{s.virtual, uint64(s.Size), s.Write})
	}
	return effect
}
