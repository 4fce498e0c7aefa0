// Package cva6 is a single-issue pipeline that behaves as the CVA6 core's RTL does, cycle by cycle.
//
// Fetch reads a word a cycle, splits it into instructions, predicts their branches and queues them. They issue
// in order into a scoreboard, finish in any order, and commit in order. A branch is resolved in the cycle after it
// issues, so nothing on a wrong path ever issues. What follows a fence may issue twice (flush.go).
//
// What commits in a cycle follows from the state in which the cycle begins. So each Tick ends by deciding the
// commits of the next cycle, and a hart that has stopped for a commit can go on in time to issue beside it.
package cva6

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The signals. A unit's instruction takes the lowest free one of the last range.
const (
	fetchedSignal engine.Signal = iota
	loadedSignal
	performedSignal
	roomSignal
	drainedSignal
	unitRetrySignal
	firstUnitSignal
)

// Pipeline is the whole core.
type Pipeline struct {
	config    Config
	world     *engine.World
	ports     *ports
	ask       questions
	predictor predictor
	latencies [isa.Classes]event.Cycles
	caches    cacheTiming

	registers
	queue      []slot // of fetched instructions
	scoreboard []operation
	raised     engine.Signals // in this cycle
}

// cacheTiming is all that the pipeline knows of its caches.
type cacheTiming struct {
	fetchLineMask uint64
	fetch, read   event.Cycles // for a hit
	writeBack     bool         // the L1D
}

// registers are all the state that is not in a queue.
type registers struct {
	front
	back
	awaited engine.Signals
	repeats
	memory
	floatUnit
}

// New returns an empty pipeline. Restart must come before its first Tick.
func New(config Config, world *engine.World, predictor *predict.Predictor) *Pipeline {
	m, l := world.Machine(), config.Latency
	ports := &ports{m, controller.New(m.L1I, m.L1D, m.Queue, m.Clock, config.WritesInFlight, m, controller.Tokens{
		Fetched: fetchedSignal.Token(), Loaded: loadedSignal.Token(), Atomic: performedSignal.Token(),
		Room: roomSignal.Token(), Drained: drainedSignal.Token(),
	})}
	return &Pipeline{
		config: config, world: world, ports: ports, ask: defineQuestions(world, ports), predictor: connectPredictor(world, predictor),
		caches: cacheTiming{^uint64(m.L1I.Line() - 1), m.L1I.ReadLatency(), m.L1D.ReadLatency(), m.L1D.Config().WritePolicy == cache.WriteBack},
		latencies: [isa.Classes]event.Cycles{
			isa.Illegal: 1, isa.IntALU: 1, isa.Jump: 1, isa.Branch: 1, isa.JumpIndirect: 1,
			isa.Fence: 1, isa.CSR: 1, isa.System: 1,
			isa.BitManip: l.BitManip, isa.Crypto: l.Crypto, isa.IntMul: l.Multiply, isa.IntDiv: l.Divide,
		},
	}
}

// Tick runs one cycle. It is Base if an instruction issues, and is otherwise charged to what held it back.
func (p *Pipeline) Tick() (*engine.Inst, engine.Cause) {
	p.receive()
	mayFetch := len(p.queue) < p.config.InstructionQueue-1 && int(p.targets) < p.config.TargetQueue && !p.world.Settling()
	decodable := len(p.queue) > 0
	queued := len(p.queue)
	turn := p.split()
	for i := queued; i < len(p.queue); i++ {
		p.queue[i].row = p.world.LogFetch(3)
	}
	p.predictStraddler()
	if p.resolve(); p.redirected {
		p.flush()
		turn, decodable = turnBack, false
	}
	memoryReady := !p.memoryBusy
	p.stepMemory()
	inst, cause := p.issue(memoryReady, p.stepFloat())
	if decodable && p.decoded.inst == nil {
		p.decode()
	}
	p.fetch(turn, mayFetch)
	p.commit()
	return inst, cause
}

// receive takes in the replies of this cycle.
func (p *Pipeline) receive() {
	if p.raised = 0; p.awaited == 0 {
		return
	}
	p.raised = p.world.Signals()
	p.awaited &^= p.raised
	for i := range p.scoreboard {
		switch o := &p.scoreboard[i]; {
		case o.stage != awaiting || !p.raised.Has(o.signal):
		case o.inst.Class == isa.Load:
			o.finishIn(resultRegister)
		case o.inst.Class == isa.Atomic:
			o.stage, o.signal = performed, 0
		default:
			o.finishIn(0)
		}
	}
}

func (p *Pipeline) await(s engine.Signal) { p.awaited |= 1 << s }

// Restart drops what was fetched and goes on from pc.
func (p *Pipeline) Restart(pc uint64) {
	p.last = p.world.At(pc)
	p.redirect(pc, engine.Serialize)
}

// Quiet reports whether nothing is on its way to or from memory.
func (p *Pipeline) Quiet() bool { return p.awaited == 0 && p.ports.idle(p.world.Now()) }

// CatchUp implements engine.Lagging: the controller runs behind.
func (p *Pipeline) CatchUp() { p.ports.idle(p.world.Now()) }

// remove takes out the first element. The queues here are so short that moving the rest is quickest.
func remove[T any](queue []T) []T { return queue[:copy(queue, queue[1:])] }
