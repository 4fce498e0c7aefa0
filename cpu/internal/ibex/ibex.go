// Package ibex is a two-stage pipeline that behaves as the Ibex core's RTL does, cycle by cycle.
//
// Fetch runs straight on, and predicts nothing. It hands one instruction at a time to a stage that both decodes and
// executes, and which an instruction holds for as long as it works. An optional third stage waits for memory.
package ibex

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The signals. Each port has one for each of its requests, and then one for a retry.
const (
	unitDoneSignal engine.Signal = iota
	unitRetrySignal
	firstFetchSignal
	firstDataSignal = firstFetchSignal + mostRequests + 1
)

// Pipeline is the whole core.
type Pipeline struct {
	config Config
	world  *engine.World
	memory memory
	registers
}

// registers are all of its state.
type registers struct {
	front
	executing operation
	access    access
	data      port
	loaded    isa.Reg // the destination of the instruction before, if that was a load
	flushing  engine.Timer
}

// operation is an instruction, or one of its steps.
type operation struct {
	inst     *engine.Inst // nil if the stage is empty
	word     engine.Word
	row      engine.Row
	left     engine.Timer
	phase    phase
	unitWait engine.Cause // while it is refusedByUnit
	// targetIsLate is for a taken branch whose target takes a second cycle to add up.
	resolved, jumps, targetIsLate bool
}

type phase uint8

const (
	decoded phase = iota
	working
	accessing
	refusedByUnit
	inUnit
)

// New returns an empty pipeline. Restart must come before its first Tick.
func New(config Config, world *engine.World) *Pipeline {
	p := &Pipeline{config: config, world: world, memory: connect(world)}
	p.pc = ^uint64(0)
	world.Machine().Trace.Sampler = takenSampler{}
	return p
}

// Tick runs one cycle. It is Base if an instruction starts its work, and is otherwise charged to what holds the stage.
func (p *Pipeline) Tick() (*engine.Inst, engine.Cause) {
	var signals engine.Signals
	if p.executing.phase >= refusedByUnit || p.instructions.listening() || p.data.listening() {
		signals = p.world.Signals()
	}
	p.arrived += p.instructions.advance(signals >> firstFetchSignal)
	p.data.advance(signals >> firstDataSignal)
	p.continueAccess()
	p.hearUnit(signals)
	inst, cause := p.handOver()
	if p.executing.inst != nil {
		inst, cause = p.execute()
	}
	p.retireAccess()
	p.fetch()
	return inst, cause
}

// Restart drops what was fetched and goes on from pc. After fence.i, the pipeline is already on its way there.
func (p *Pipeline) Restart(pc uint64) {
	if pc != p.pc {
		p.redirect(pc)
	}
}

// Quiet reports whether nothing is on its way to or from memory.
func (p *Pipeline) Quiet() bool { return p.instructions.count == 0 && p.data.count == 0 }

// Walk implements engine.Pipeline.
func (p *Pipeline) Walk(s *engine.State) { engine.Flat(s, &p.registers) }

// Tidy implements engine.Pipeline.
func (p *Pipeline) Tidy(shift engine.Word) {
	if p.executing.inst != nil {
		p.executing.word -= shift
	}
	if p.access.inst != nil {
		p.access.word -= shift
	}
}
