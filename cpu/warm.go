package cpu

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Warm is Skip, except that the instructions still train the caches and the predictor.
// It follows the program as Advance does, so it needs Resume after each stop of the hart.
func (c *Core) Warm(n int) {
	e, m := c.engine, c.engine.Machine()
	e.Settle()
	pc, word := e.Next()
	// A prefetch or write-back that landed meanwhile would do so at a place that depends on the size of the batch.
	for m.Queue.Next() != event.Never {
		e.Stall(pc, FastForward, max(0, m.Clock.Cycle(m.Queue.Next())-e.Now()))
	}
	lineSize := uint64(m.L1I.Line())
	inst, line := e.At(pc), ^uint64(0)
	for range n {
		if last := (inst.End() - 1) &^ (lineSize - 1); last != line {
			line = last
			if address, ok := m.Code.Physical(line); ok {
				m.L1I.WarmFrom(address, address, false)
			}
		}
		here := inst
		for _, step := range here.Steps {
			if step.Class.Traced() { // it is a load or a store
				m.L1D.WarmFrom(step.PC, m.Access(word).Address(), step.Writes())
				word++
			}
		}
		if here.Control() {
			inst = c.warmBranch(here, m.Successor(here, word))
		} else {
			inst = e.After(here)
		}
		if here.Class.Traced() {
			if here.Class <= isa.Atomic {
				m.L1D.WarmFrom(here.PC, m.Access(word).Address(), here.Writes())
			}
			word++
		}
	}
	e.Resume(inst.PC)
	e.Skip(n)
}

func (c *Core) warmBranch(branch *engine.Inst, next uint64) *engine.Inst {
	if next == branch.End() {
		c.predictor.Warm(branch.PC, branch.Size, predict.KindOf(&branch.Shape), branch.Target, predict.FallThrough)
		return c.engine.After(branch)
	}
	c.predictor.Warm(branch.PC, branch.Size, predict.KindOf(&branch.Shape), branch.Target, next)
	return c.engine.At(next)
}
