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
	"github.com/cyclesweep/cyclesweep/cpu/internal/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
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
	latencies [isa.Classes]event.Cycles
	lineMask  uint64
	writeBack bool // the L1D

	front
	back
	memory
	floatUnit
	repeats

	awaited engine.Signals
	raised  engine.Signals // in this cycle
}

// New returns an empty pipeline. Restart must come before its first Tick.
func New(config Config, world *engine.World) *Pipeline {
	world.UseController(config.WritesInFlight, controller.Tokens{
		Fetched: 1 << fetchedSignal, Loaded: 1 << loadedSignal, Atomic: 1 << performedSignal,
		Room: 1 << roomSignal, Drained: 1 << drainedSignal,
	})
	l := config.Latency
	return &Pipeline{
		config: config, world: world, lineMask: ^uint64(world.L1I.Line() - 1),
		writeBack: world.L1D.Config().WritePolicy == cache.WriteBack,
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
	mayFetch := len(p.queue) < p.config.InstructionQueue-1 && p.targets < p.config.TargetQueue && !p.world.Settling()
	decodable := len(p.queue) > 0
	turn := p.split()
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
func (p *Pipeline) Quiet() bool { return p.awaited == 0 && p.world.ControllerIdle() }

// remove takes out the first element. The queues here are so short that moving the rest is quickest.
func remove[T any](queue []T) []T { return queue[:copy(queue, queue[1:])] }
