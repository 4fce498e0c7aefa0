package ibex

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// execute runs a cycle of the instruction in the execute stage.
func (p *Pipeline) execute() (*engine.Inst, engine.Cause) {
	o := &p.executing
	inst, cause := o.inst, o.inst.Latency()
	switch o.phase {
	case decoded:
		usesLoad := p.loaded != 0 && p.data.count > 0 && reads(inst, p.loaded)
		if !usesLoad {
			p.resolve() // even while an older access holds it up
		}
		if usesLoad || !p.data.answered(0) || p.access.unsent > 0 {
			return inst, p.accessCause()
		}
		p.retireAccess()
		cause = p.start()
	case working:
		if o.targetIsLate {
			p.redirect(inst.Target)
		}
		if inst.Control() {
			cause = engine.Fetch
		}
	case accessing:
		cause = p.accessCause()
	case refusedByUnit:
		cause = o.unitWait
	}
	switch o.phase {
	case working:
		if o.left--; o.left == 0 {
			p.finish()
		}
	case accessing:
		if p.access.unsent == 0 && (p.config.WritebackStage && p.data.answeredButLast() || p.data.answered(0)) {
			*o = operation{}
		}
	}
	return inst, cause
}

func reads(inst *engine.Inst, r isa.Reg) bool {
	return inst.Sources[0] == r || inst.Sources[1] == r || inst.Sources[2] == r
}

// resolve finds where a branch or jump goes, once, and sends fetch there if the target is ready too.
func (p *Pipeline) resolve() {
	o := &p.executing
	if o.resolved {
		return
	}
	o.resolved = true
	switch inst := o.inst; {
	case inst.Class == isa.Jump:
		p.redirect(inst.Target)
	case inst.Class == isa.JumpIndirect:
		p.redirect(p.world.Value(o.word))
	case inst.Flags&isa.SyncsCode != 0:
		p.redirect(inst.End())
	case inst.Class != isa.Branch || !p.memory.taken(p.world, inst, o.word):
		return
	case p.config.BranchTargetALU:
		p.redirect(inst.Target)
	default:
		o.targetIsLate = true
	}
	o.jumps = true
}

// start begins an instruction's work, and returns what its first cycle is charged to.
func (p *Pipeline) start() engine.Cause {
	o := &p.executing
	p.loaded = 0
	switch o.inst.Class {
	case isa.Unit:
		if wait := p.world.Offer(unitDoneSignal, unitRetrySignal); wait != engine.Base {
			o.phase, o.unitWait = refusedByUnit, wait
			return wait
		}
		o.phase, o.word = inUnit, p.world.Issue(o.inst)
	case isa.Load, isa.Store, isa.Atomic:
		o.phase = accessing
		p.startAccess()
	default:
		p.resolve()
		o.phase, o.left = working, engine.Timer(p.work())
	}
	p.world.LogIssue(o.row, 0)
	return engine.Base
}

// work returns the cycles for which an instruction holds the stage, unless memory or a unit decides that.
func (p *Pipeline) work() event.Cycles {
	o, latency := &p.executing, &p.config.Latency
	switch o.inst.Class {
	case isa.IntMul:
		if o.inst.Flags&isa.HighHalf != 0 {
			return latency.MultiplyHigh
		}
		return latency.Multiply
	case isa.IntDiv:
		return latency.Division(p.memory.byZero.Ask(o.word) != 0)
	case isa.BitManip:
		return latency.BitManip
	case isa.Crypto:
		return latency.Crypto
	case isa.FloatAdd, isa.FloatMul, isa.FloatMisc:
		return latency.Float
	case isa.FloatDiv, isa.FloatSqrt:
		return latency.FloatDivide
	}
	if o.jumps && !p.config.BranchTargetALU {
		return 2
	}
	return 1
}

// hearUnit commits a unit's instruction that finished with the cycle before, or offers it again.
func (p *Pipeline) hearUnit(signals engine.Signals) {
	switch o := &p.executing; {
	case o.phase == inUnit && signals.Has(unitDoneSignal):
		p.finish()
	case o.phase == refusedByUnit && signals.Has(unitRetrySignal):
		o.phase, o.unitWait = decoded, 0
	}
}

func (p *Pipeline) finish() {
	const mscratch, mepc, flushCycles = 0x340, 0x341, 2
	o := &p.executing
	if o.inst.Flags&isa.WritesCSR != 0 && o.inst.Offset != mscratch && o.inst.Offset != mepc {
		p.flushing = flushCycles
	}
	p.world.Commit(o.inst, o.row)
	*o = operation{}
}
