// Package minor is an in-order pipeline that behaves as gem5's Minor core does, cycle by cycle.
//
// It has four stages: fetch reads cache lines, split cuts them into instructions and predicts branches, decode
// regroups them, and execute issues them to functional units and commits them. The units only model delay:
// a branch is resolved when it commits. What one stage writes, the next reads a cycle later, so a cycle runs the
// stages last to first.
package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The signals. Each access that misses takes the lowest free one of its range, and so does a unit's instruction.
const (
	fetchSignal engine.Signal = iota + 1
	unitRetrySignal
	firstDataSignal
	firstUnitSignal = firstDataSignal + 17
	signalCount     = 64

	dataSignals engine.Signals = 1<<firstUnitSignal - 1<<firstDataSignal
)

// Pipeline is the whole core.
type Pipeline struct {
	config     Config
	width      int
	operations [isa.Classes]Operation
	world      *engine.World
	fence      *engine.Inst // the micro-op that decode puts before an atomic with rl, and after one with aq

	front
	execute
	memory

	awaited engine.Signals
	report  report // from execute to the front, which reads it in the next cycle
	asleep  bool
	// active means that something moved in this cycle, or was woken since the last one, so the clock keeps going.
	active bool
}

// New returns an empty pipeline. Restart must come before its first Tick.
func New(config Config, width int, world *engine.World) *Pipeline {
	p := &Pipeline{config: config, width: width, world: world, fence: world.Invent(isa.Shape{Class: isa.Fence})}
	p.operations = [isa.Classes]Operation{
		isa.Illegal: config.Integer, isa.IntALU: config.Integer, isa.Jump: config.Integer,
		isa.Branch: config.Integer, isa.JumpIndirect: config.Integer,
		isa.BitManip: config.BitManip, isa.Crypto: config.Crypto, isa.IntMul: config.Multiply, isa.IntDiv: config.Divide,
		isa.FloatAdd: config.FloatAdd, isa.FloatMul: config.FloatMul, isa.FloatDiv: config.FloatDiv,
		isa.FloatSqrt: config.FloatSqrt, isa.FloatMisc: config.FloatMisc,
		isa.Load: config.Address, isa.Store: config.Address, isa.Atomic: config.Address,
	}
	world.Trace.Sampler = baseFinder{}
	return p
}

// Tick runs one cycle.
func (p *Pipeline) Tick() (*engine.Inst, engine.Cause) {
	for i := range p.inFlight {
		countDown(&p.inFlight[i].ready)
	}
	p.receive()
	if p.asleep {
		p.asleep = !p.active
		return p.blame()
	}

	heard := p.report
	p.report = report{}
	p.stepMemory()
	committed := p.commit()
	p.issue()
	p.advanceUnits()
	p.decode()
	predicted := p.predicted
	p.split(heard)
	p.fetch(heard, predicted)

	p.asleep = p.config.Idling && !p.active && !p.mustTick()
	p.active = false
	if committed != nil {
		return committed, engine.Base
	}
	return p.blame()
}

// receive takes in the replies of this cycle, which come whether or not the clock is running.
func (p *Pipeline) receive() {
	var raised engine.Signals
	if p.awaited != 0 {
		raised = p.world.Signals()
		p.awaited &^= raised
	}
	p.sentHit = false
	p.receiveLine(raised)
	p.receiveData(raised)
	if raised>>firstUnitSignal != 0 {
		p.receiveResults(raised)
	}
}

// freeSignal returns the lowest signal from first on that is not awaited, or signalCount.
func (p *Pipeline) freeSignal(first engine.Signal) engine.Signal {
	for first < signalCount && p.awaited.Has(first) {
		first++
	}
	return first
}

func (p *Pipeline) await(s engine.Signal) { p.awaited |= 1 << s }

// Restart drops what was fetched and goes on from pc.
func (p *Pipeline) Restart(pc uint64) {
	p.expected = p.world.At(pc)
	if p.report.verdict.redirects() {
		p.report.target = p.expected // the front has yet to hear of the last redirect, so it can hear of this one instead
	} else {
		p.report = report{verdict: drops, younger: p.predictionsAfter(-1), target: p.expected}
	}
	p.changeStream(engine.Serialize)
	p.asleep = false
}

// Quiet reports whether nothing is on its way to or from memory.
func (p *Pipeline) Quiet() bool { return p.awaited == 0 && len(p.stores) == 0 }

// countDown steps a timer, and reports whether it has just run out.
func countDown(timer *event.Cycles) bool {
	if *timer == 0 {
		return false
	}
	*timer--
	return *timer == 0
}

// remove takes out one element. The queues here are so short that moving the rest is quickest.
func remove[T any](queue []T, i int) []T { return queue[:i+copy(queue[i:], queue[i+1:])] }
