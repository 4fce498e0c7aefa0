// Package cpu keeps time in the core. It follows what a hart has retired through a model of a pipeline,
// and never computes a value. Only [Config], which is a part of every machine, is for use outside the simulator.
package cpu

import (
	"cmp"
	"fmt"

	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/ibex"
	"github.com/cyclesweep/cyclesweep/cpu/internal/minor"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
)

// What a Core shares with its driver.
//
// Deprecated: it is for the simulator.
type (
	// Wiring is what a core is connected to.
	Wiring = engine.Wiring
	// Units is how the core sees the machine's plug-in units.
	Units = engine.Units
	// Cause is what a cycle is charged to. Its String is its name in the CPI stack.
	Cause = engine.Cause
	// Site is what one instruction of the program has cost.
	Site = engine.Site
	// Auditor is told of every cycle, commit and miss.
	Auditor = engine.Auditor
	// Stats are the branch predictor's counters.
	Stats = predict.Stats
)

// The causes that are named outside the pipelines, and the number of causes.
//
// Deprecated: it is for the simulator.
const (
	Base          = engine.Base
	UnitCompute   = engine.UnitCompute
	UnitTransfer  = engine.UnitTransfer
	ContextSwitch = engine.ContextSwitch
	Idle          = engine.Idle
	FastForward   = engine.FastForward
	Causes        = engine.Causes
)

// ErrOutOfTime is what a Core panics with before its time would overflow.
//
// Deprecated: it is for the simulator.
var ErrOutOfTime = engine.ErrOutOfTime

// Core times one RISC-V hart. Its driver runs a batch on the hart and calls Advance. Whenever the hart has
// stopped for more than the end of a batch, the driver calls Drain, deals with the stop, and calls Resume.
//
// Deprecated: it is for the simulator. Use cyclesweep.Run.
type Core struct {
	config    Config
	engine    *engine.Engine
	predictor *predict.Predictor
	view      *view
	warmer    *warmer
}

// New returns a core that is about to fetch from entry.
//
// Deprecated: it is for the simulator. Use cyclesweep.Run.
func New(config Config, wiring Wiring, entry uint64) (*Core, error) {
	var pipeline engine.Pipeline
	predictor := predict.New(cmp.Or(config.Predictor, predict.Unused))
	world := engine.NewWorld(wiring, config.Clock.Clock())
	switch config.Pipeline {
	case "minor":
		pipeline = minor.New(config.Minor, config.Width, world, predictor)
	case "cva6":
		pipeline = cva6.New(config.CVA6, world, predictor)
	case "ibex":
		pipeline = ibex.New(config.Ibex, world)
	default:
		return nil, fmt.Errorf("core.pipeline: %q does not run RISC-V programs", config.Pipeline)
	}
	c := &Core{config: config, engine: engine.New(pipeline, world, entry), predictor: predictor}
	c.warmer = &warmer{engine: c.engine, machine: c.engine.Machine(), predictor: predictor, line: noLine}
	return c, nil
}

// Advance takes in the n instructions that the hart has just retired, and counts their steps in n too.
// The last few may stay in the pipeline.
func (c *Core) Advance(n int) {
	if c.view != nil {
		c.view.follow(c.engine, n)
	}
	c.warmer.line = noLine
	c.engine.Advance(n)
}

// Approach runs until at most one instruction has yet to issue. Now is then the same whatever the batches were,
// and no cycle has been spent waiting for the hart, as some are in Drain.
func (c *Core) Approach() { c.engine.Approach() }

// Drain runs until everything given to Advance has committed.
func (c *Core) Drain() { c.engine.Drain() }

// Settle drains, and then runs until the core has nothing on its way to memory, buffered stores included.
func (c *Core) Settle() { c.engine.Settle() }

// Resume tells a drained core where the hart goes on. It refetches only if the program was heading elsewhere.
func (c *Core) Resume(pc uint64) { c.engine.Resume(pc) }

// Forget tells a drained core that the code has changed. Resume must follow.
func (c *Core) Forget() {
	c.engine.Forget()
	c.warmer.forget()
}

// Stall holds a drained core for n cycles, charged to the instruction at pc. The event queue goes on meanwhile.
func (c *Core) Stall(pc uint64, cause Cause, n event.Cycles) { c.engine.Stall(pc, cause, n) }

// Drop stands in for Advance on a settled core: it passes over the batch in no time, and learns nothing from it.
// Resume must come before the next Advance or Warm.
func (c *Core) Drop() { c.engine.Drop() }

// Returned keeps the return stack in step when the return of a function, to pc, was dropped.
func (c *Core) Returned(pc uint64) {
	c.Drain()
	c.predictor.Returned(pc)
}

// Skip stands in for Advance on a drained core: it passes over n instructions at a cycle each.
// Resume must come before the next Advance or Warm.
func (c *Core) Skip(n int) { c.engine.Skip(n) }

// Now returns the cycles run so far. After Drain it is the cycle in which the last instruction committed.
func (c *Core) Now() event.Cycles { return c.engine.Now() }

// Collect visits every instruction that has cost something since the last call. The cycles add up to the
// change in Now. A Site is valid only during its visit.
func (c *Core) Collect(visit func(*Site)) { c.engine.Collect(visit) }

// CopyTraining gives a drained core's predictor all that another's, of the same Config, has learnt.
func (c *Core) CopyTraining(from *Core) { c.predictor.CopyTraining(from.predictor) }

// Stats returns the predictor's running counters.
func (c *Core) Stats() *Stats { return &c.predictor.Stats }

// Audit tells a of every cycle, commit and miss from now on.
func (c *Core) Audit(a Auditor) { c.engine.Audit(a) }

// Close gives back at once the memory of any native code. The core is not used again.
func (c *Core) Close() {
	c.engine.Close()
	c.warmer.forget()
}
