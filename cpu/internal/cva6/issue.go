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
	queued                 // a load or store that its unit has not taken
	awaiting               // its signal
	performed              // an atomic that has been answered
)

// An operation is an entry of the scoreboard.
type operation struct {
	inst   *engine.Inst
	left   event.Cycles // 1 in the cycle of its write-back, when its result can be used; 0 from then on
	word   engine.Word
	stage  stage
	signal engine.Signal
	times  engine.Times
}

// finishIn sets the write-back for so many cycles from now.
func (o *operation) finishIn(n event.Cycles) { o.stage, o.signal, o.left = counting, 0, n+1 }

func (o *operation) hasResult() bool {
	return o.stage == counting && o.left <= 1 && o.inst.Class != isa.CSR
}

func (o *operation) writes(r isa.Reg) bool {
	return r != 0 && (o.inst.Results[0] == r || o.inst.Results[1] == r)
}

// back is issue and commit.
type back struct {
	scoreboard []operation
	last       *engine.Inst // to issue
	unresolved uint64       // its prediction, if it is a branch or jump that issued in the last cycle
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

var ports = [isa.Classes]port{
	isa.Illegal: integerPort, isa.IntALU: integerPort, isa.BitManip: integerPort, isa.Crypto: integerPort,
	isa.IntMul: integerPort, isa.IntDiv: integerPort, isa.Jump: integerPort, isa.Branch: integerPort,
	isa.JumpIndirect: integerPort, isa.Fence: integerPort, isa.CSR: integerPort, isa.System: integerPort,
	isa.FloatAdd: floatPort, isa.FloatMul: floatPort, isa.FloatDiv: floatPort, isa.FloatSqrt: floatPort, isa.FloatMisc: floatPort,
}

// flushes reports whether fetch starts again when inst commits.
func flushes(inst *engine.Inst) bool {
	return inst.Class == isa.Fence || inst.Class == isa.System || inst.Class == isa.Atomic ||
		inst.Class == isa.CSR && inst.Sources[0] != 0
}

func accessesMemory(inst *engine.Inst) bool {
	return inst.Class >= isa.Load && inst.Class <= isa.Atomic
}

func iterates(inst *engine.Inst) bool {
	return inst.Class == isa.FloatDiv || inst.Class == isa.FloatSqrt
}

// issue issues the decoded instruction if it can, and says what the cycle is charged to.
func (p *Pipeline) issue(memoryReady bool) (*engine.Inst, engine.Cause) {
	inst := p.decoded.inst
	switch {
	case inst == nil:
		return p.blameFetch()
	case p.wasFull || !p.world.MayIssue():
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

	o := operation{inst: inst, times: p.decoded.times}
	switch inst.Class {
	case isa.Unit:
		if cause := p.offer(&o); cause != engine.Base {
			return inst, cause
		}
	case isa.Load, isa.Store:
		o.stage = queued
	default:
		o.finishIn(p.latencies[inst.Class])
	}
	o.word, o.times.Issued = p.world.Issue(inst), p.world.Stamp()-1
	if inst.Class == isa.IntDiv {
		o.left += event.Cycles(p.world.Value(o.word))
	}
	p.scoreboard = append(p.scoreboard, o)
	p.last, p.unresolved, p.decoded = inst, p.decoded.prediction, slot{}
	return inst, engine.Base
}

// holdsBack reports whether inst needs the result of the older o, or something that o is using.
func (p *Pipeline) holdsBack(o *operation, inst *engine.Inst) bool {
	older, port := o.inst, ports[inst.Class]
	switch {
	case flushes(older):
		return true
	case !o.hasResult() && (o.writes(inst.Sources[0]) || o.writes(inst.Sources[1]) || o.writes(inst.Sources[2])):
		return true
	case older.Class == isa.Unit:
		return o.stage == awaiting && (older.Flags&isa.Blocking != 0 || older.Flags&isa.UsesMemory != 0 && accessesMemory(inst))
	case port == ownPort || port != ports[older.Class]:
		return false
	case older.Class == isa.CSR:
		return true
	case older.Class == isa.IntDiv:
		return o.left > 0
	case iterates(older) && iterates(inst) && o.left > 1:
		return true
	default:
		return o.left == p.latencies[inst.Class]+1 // both would write back in one cycle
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
