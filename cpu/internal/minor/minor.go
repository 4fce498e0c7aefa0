// Package minor is an in-order pipeline that behaves as gem5's Minor core does, cycle by cycle.
//
// It has four stages: fetch reads cache lines, split cuts them into instructions and predicts branches, decode
// regroups them, and execute issues them to functional units and commits them. The units only model delay:
// a branch is resolved when it commits. What one stage writes, the next reads a cycle later, so a cycle runs the
// stages last to first.
package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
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

// fence is the micro-op that decode puts before an atomic with rl, and after one with aq. It is not in the program,
// so it is never issued to the World, committed or charged.
var fence = &engine.Inst{Site: engine.Site{Shape: isa.Shape{Class: isa.Fence}}}

// Pipeline is the whole core.
type Pipeline struct {
	config     Config
	width      int
	operations [isa.Classes]Operation
	caches     cacheTiming
	world      *engine.World
	ask        questions
	predictor  predict.Port

	registers
	// Instructions travel in groups of the pipeline's width, filled up with bubbles. A group keeps its place
	// in a buffer until its last slot has been taken, bubble or not.
	toDecode, toIssue []slot
	inFlight          []operation     // oldest first
	stores            []bufferedStore // likewise
}

// cacheTiming is all that the pipeline knows of its caches.
type cacheTiming struct {
	fetchLine          uint64
	fetch, read, write engine.Timer // for a hit
}

// registers are all the state that is not in a queue.
type registers struct {
	front
	execute
	report  report // from execute to the front, which reads it in the next cycle
	awaited engine.Signals
	memory
	asleep bool
	// active means that something moved in this cycle, or was woken since the last one, so the clock keeps going.
	active bool
}

// New returns an empty pipeline. Restart must come before its first Tick.
func New(config Config, width int, world *engine.World, predictor *predict.Predictor) *Pipeline {
	m := world.Machine()
	m.Trace.Sampler = baseFinder{}
	p := &Pipeline{
		config: config, width: width, world: world, ask: defineQuestions(world), predictor: predictor.Connect(world),
		caches: cacheTiming{
			uint64(m.L1I.Line()), engine.Timer(m.L1I.ReadLatency()), engine.Timer(m.L1D.ReadLatency()), engine.Timer(m.L1D.WriteLatency()),
		},
	}
	p.operations = [isa.Classes]Operation{
		isa.Illegal: config.Integer, isa.IntALU: config.Integer, isa.Jump: config.Integer,
		isa.Branch: config.Integer, isa.JumpIndirect: config.Integer,
		isa.BitManip: config.BitManip, isa.Crypto: config.Crypto, isa.IntMul: config.Multiply, isa.IntDiv: config.Divide,
		isa.FloatAdd: config.FloatAdd, isa.FloatMul: config.FloatMul, isa.FloatDiv: config.FloatDiv,
		isa.FloatSqrt: config.FloatSqrt, isa.FloatMisc: config.FloatMisc,
		isa.Load: config.Address, isa.Store: config.Address, isa.Atomic: config.Address,
	}
	return p
}

// Tick runs one cycle.
func (p *Pipeline) Tick() (*engine.Inst, engine.Cause) {
	for i := range p.inFlight {
		p.inFlight[i].ready -= min(p.inFlight[i].ready, 1)
	}
	p.receive()
	if p.asleep {
		p.asleep = !p.active
		return p.blame()
	}

	news := p.report
	p.report = report{}
	p.stepMemory()
	committed := p.commit()
	p.issue()
	p.advanceUnits()
	p.decode()
	predicted := p.predicted
	p.split(news)
	p.fetch(news, predicted)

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
		p.report.target = p.expected // the front has yet to learn of the last redirect, so it can learn of this one instead
	} else {
		p.report = report{verdict: drops, younger: int16(p.predictionsAfter(-1)), target: p.expected}
	}
	p.changeStream(engine.Serialize)
	p.asleep = false
}

// Quiet reports whether nothing is on its way to or from memory.
func (p *Pipeline) Quiet() bool { return p.awaited == 0 && len(p.stores) == 0 }

// countDown steps a timer, and reports whether it has just run out.
func countDown(timer *engine.Timer) bool {
	if *timer == 0 {
		return false
	}
	*timer--
	return *timer == 0
}

// bit is for the busiest loops of a Tick, where the host would mispredict a branch.
func bit(b bool) engine.Timer {
	if b {
		return 1
	}
	return 0
}

// remove takes out one element. The queues here are so short that moving the rest is quickest.
func remove[T any](queue []T, i int) []T { return queue[:i+copy(queue[i:], queue[i+1:])] }
