package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A stage is where an issued instruction has got to.
type stage uint8

const (
	counting  stage = iota // its timer says
	queued                 // a load, store or atomic that its unit has not taken
	floating               // in the floating-point unit, where its timer stops when it is held up
	awaiting               // its signal
	performed              // an atomic that has been answered
	draining               // a fence that is the oldest, and waits for the stores
)

// An operation is an entry of the scoreboard.
type operation struct {
	inst   *engine.Inst
	left   engine.Timer // 1 in the cycle of its write-back, when its result can be used; 0 from then on
	word   engine.Word
	row    engine.Row
	stage  stage
	depth  depth
	signal engine.Signal
}

// finishIn sets the write-back for so many cycles from now.
func (o *operation) finishIn(n event.Cycles) {
	o.stage, o.signal, o.left = counting, 0, engine.Timer(n+1)
}

func (o *operation) hasResult() bool {
	return o.stage == counting && o.left <= 1 && o.inst.Class != isa.CSR
}

func (o *operation) writes(r isa.Reg) bool {
	return r != 0 && (o.inst.Results[0] == r || o.inst.Results[1] == r)
}

func (o *operation) feeds(inst *engine.Inst) bool {
	return o.writes(inst.Sources[0]) || o.writes(inst.Sources[1]) || o.writes(inst.Sources[2])
}

// back is issue and commit.
type back struct {
	last       *engine.Inst // to issue
	unresolved uint64       // its prediction, if it is a branch or jump that issued in the last cycle
	lastWord   engine.Word
	refusal    engine.Cause // why a unit turned the next instruction away

	// What the commits of this cycle leave behind.
	wasFull   bool    // an entry can be used only from the cycle after it is freed
	csrResult isa.Reg // likewise
}

// A port is a way back into the scoreboard, which takes one result a cycle.
type port uint8

const (
	ownPort port = iota
	integerPort
	floatPort
)

var resultPorts = [isa.Classes]port{
	isa.Illegal: integerPort, isa.IntALU: integerPort, isa.BitManip: integerPort, isa.Crypto: integerPort,
	isa.IntMul: integerPort, isa.IntDiv: integerPort, isa.Jump: integerPort, isa.Branch: integerPort,
	isa.JumpIndirect: integerPort, isa.Fence: integerPort, isa.CSR: integerPort, isa.System: integerPort,
	isa.FloatAdd: floatPort, isa.FloatMul: floatPort, isa.FloatDiv: floatPort, isa.FloatSqrt: floatPort, isa.FloatMisc: floatPort,
}

func accessesMemory(inst *engine.Inst) bool {
	return inst.Class >= isa.Load && inst.Class <= isa.Atomic
}

// issue issues the decoded instruction if it can, and says what the cycle is charged to.
func (p *Pipeline) issue(memoryReady, floatReady bool) (*engine.Inst, engine.Cause) {
	flusher := p.flusher()
	if flusher == nil {
		return p.tryIssue(memoryReady, floatReady)
	}
	inst, cause := p.blame(flusher)
	// Nothing that a unit or the operating system does could be taken back.
	if next := p.decoded.inst; next != nil && next.Class != isa.Unit && flusher.inst.Class != isa.System {
		p.tryIssue(memoryReady, floatReady)
	}
	return inst, cause
}

func (p *Pipeline) tryIssue(memoryReady, floatReady bool) (*engine.Inst, engine.Cause) {
	inst := p.decoded.inst
	switch {
	case inst == nil:
		return p.blameFetch()
	case p.wasFull || p.again == 0 && !p.world.MayIssue():
		return p.blameOldest()
	}
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; p.holdsBack(o, inst) {
			return p.blame(o)
		} else if o.writes(inst.Results[0]) || o.writes(inst.Results[1]) {
			if o.stage == counting && o.left == 0 && i > 0 {
				return p.blameOldest() // o is done, and only waits its turn to commit
			}
			return p.blame(o)
		}
	}
	if r := p.csrResult; r != 0 && (r == inst.Sources[0] || r == inst.Sources[1] || r == inst.Sources[2]) {
		return inst, engine.Serialize
	}
	if accessesMemory(inst) && !memoryReady {
		return inst, p.memoryCause()
	}
	if resultPorts[inst.Class] == floatPort && !floatReady {
		return inst, engine.Float
	}

	o := operation{inst: inst, row: p.decoded.row}
	if inst.Class == isa.Unit {
		if cause := p.offer(&o); cause != engine.Base {
			return inst, cause
		}
	}
	o.word = p.take(inst)
	p.world.LogIssue(o.row, 1)
	switch {
	case accessesMemory(inst):
		o.stage = queued
	case resultPorts[inst.Class] == floatPort:
		o.stage, o.left = floating, engine.Timer(p.floatLatency(&o))
	case inst.Class == isa.IntDiv:
		o.finishIn(p.config.Latency.Division(&inst.Shape, p.world.Value(o.word)))
	case inst.Class != isa.Unit:
		o.finishIn(p.latency(inst))
	}
	p.scoreboard = append(p.scoreboard, o)
	p.last, p.lastWord, p.unresolved, p.decoded = inst, o.word, p.decoded.prediction, slot{}
	return inst, engine.Base
}

// latency is that of an instruction on the integer port.
func (p *Pipeline) latency(inst *engine.Inst) event.Cycles {
	if inst.Flags&isa.Carryless != 0 {
		return p.latencies[isa.IntMul]
	}
	return p.latencies[inst.Class]
}

// holdsBack reports whether inst needs the result of the older o, or something that o is using.
func (p *Pipeline) holdsBack(o *operation, inst *engine.Inst) bool {
	older := o.inst
	switch {
	case older.Class == isa.Atomic:
		// Once in the store unit, it gives a dependant a meaningless value. That is no use as an address.
		return o.writes(inst.Sources[0]) && accessesMemory(inst) || o.feeds(inst) && (o.stage == queued || o.left > 1)
	case !o.hasResult() && o.feeds(inst):
		return true
	case older.Class == isa.Unit:
		return o.stage == awaiting && (older.Flags&isa.Blocking != 0 || older.Flags&isa.UsesMemory != 0 && accessesMemory(inst))
	case resultPorts[inst.Class] != integerPort || resultPorts[older.Class] != integerPort:
		return false
	case older.Class == isa.CSR || flushes(older):
		return p.scoreboard[0].stage != draining // such a fence keeps emptying the CSR buffer
	case older.Class == isa.IntDiv:
		return o.left > 0
	default:
		return o.left == engine.Timer(p.latency(inst)+1) // both would write back in one cycle
	}
}

// offer hands an instruction to its plug-in unit, and returns Base if it was taken.
func (p *Pipeline) offer(o *operation) engine.Cause {
	if p.awaited.Has(unitRetrySignal) {
		return p.refusal
	}
	if o.inst.Flags&isa.UsesMemory != 0 && !p.memoryIdle() {
		return o.inst.Latency()
	}
	done := firstUnitSignal
	for p.awaited.Has(done) {
		done++
	}
	if p.refusal = p.world.Offer(done, unitRetrySignal); p.refusal != engine.Base {
		p.await(unitRetrySignal)
		return p.refusal
	}
	o.stage, o.signal = awaiting, done
	p.await(done)
	return engine.Base
}
