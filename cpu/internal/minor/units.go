package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// unit names a functional unit.
type unit uint8

const (
	noUnit unit = iota
	integerUnit
	secondIntegerUnit
	multiplyUnit
	divideUnit
	floatUnit
	addressUnit
	// The plug-in units time themselves. These two are only the ways into them and out.
	computePort
	transferPort
	unitCount
)

type unitState struct {
	gap engine.Timer // until it takes another instruction
	// frozen means that an instruction waits at its end to commit. Nothing in the unit moves, and nothing enters.
	frozen bool
}

func unitOf(inst *engine.Inst) unit {
	switch inst.Class {
	case isa.Fence, isa.CSR, isa.System:
		return noUnit
	case isa.IntMul:
		return multiplyUnit
	case isa.IntDiv:
		return divideUnit
	case isa.FloatAdd, isa.FloatMul, isa.FloatDiv, isa.FloatSqrt, isa.FloatMisc:
		return floatUnit
	case isa.Load, isa.Store, isa.Atomic:
		return addressUnit
	case isa.Unit:
		if inst.Flags&isa.Transfer != 0 {
			return transferPort
		}
		return computePort
	default:
		return integerUnit
	}
}

// alike returns the last unit that can do what u does.
func (p *Pipeline) alike(u unit) unit {
	if u == integerUnit {
		return u + unit(p.config.IntegerUnits-1)
	}
	return u
}

// freeUnit returns the first unit like u that can take an instruction now, or noUnit.
func (p *Pipeline) freeUnit(u unit) unit {
	for last := p.alike(u); u <= last; u++ {
		if p.units[u] == (unitState{}) {
			return u
		}
	}
	return noUnit
}

// early returns how long before its sources are ready an instruction may issue. That stands for forwarding: it
// needs them only in a later stage of its unit.
func (p *Pipeline) early(inst *engine.Inst) engine.Timer {
	switch {
	case inst.Class != isa.Unit:
		return engine.Timer(p.operations[inst.Class].Early)
	case inst.Early != isa.UsualEarly:
		return engine.Timer(inst.Early)
	case inst.Flags&isa.UsesMemory != 0:
		return engine.Timer(p.config.Address.Early)
	default:
		return engine.Timer(p.config.Integer.Early)
	}
}

func (p *Pipeline) enterUnit(o *operation, timing *Operation) {
	if o.unit == noUnit {
		return
	}
	p.units[o.unit].gap = engine.Timer(max(timing.Interval, 1))
	if o.signal != 0 {
		return
	}
	o.left, o.ready = engine.Timer(max(timing.Latency, 1)), engine.Timer(timing.Latency)
	o.stayBehind(p.inFlight)
	if o.unit == addressUnit {
		o.ready += engine.Timer(p.config.AssumedLoad)
		o.after = int8(p.mustPrecede(o.inst))
	}
}

// stayBehind keeps a quick instruction from passing a slow one in its unit.
func (o *operation) stayBehind(older []operation) {
	for i := range older {
		if ahead := &older[i]; ahead.unit == o.unit {
			o.left = max(o.left, ahead.left+1)
		}
	}
}

// leaveUnit lets an instruction out of the end of its unit.
func (p *Pipeline) leaveUnit(o *operation) {
	u := o.unit
	o.unit = noUnit
	p.units[u].frozen = false
	for i := range p.inFlight {
		if other := &p.inFlight[i]; u >= computePort && other.unit == u && other.atEnd() {
			p.units[u].frozen = true
		}
	}
}

func (o *operation) atEnd() bool { return o.left == 0 && o.signal == 0 }

// advanceUnits moves every unit that is not frozen on by a cycle. A plug-in unit may finish out of order, so there
// only an older instruction holds one back, and only in the stages by which it issued early.
func (p *Pipeline) advanceUnits() {
	var moving [unitCount]engine.Timer // 1 or 0
	for u := range p.units {
		moving[u] = 1 - bit(p.units[u].frozen)
		p.units[u].gap -= min(p.units[u].gap, moving[u])
	}
	moving[computePort], moving[transferPort] = 1, 1
	for i := range p.inFlight {
		o := &p.inFlight[i]
		step, u := moving[o.unit], &p.units[o.unit]
		if o.unit >= computePort {
			moving[o.unit], step = step&^bit(o.atEnd()), step|bit(p.early(o.inst) <= 0)
		}
		u.frozen = bit(u.frozen)|step&bit(o.left == 1) != 0
		o.left -= min(o.left, step)
	}
}

// offer hands an instruction to its plug-in unit. It returns the signal of its result, or zero and the cause.
func (p *Pipeline) offer(inst *engine.Inst) (engine.Signal, engine.Cause) {
	if p.awaited.Has(unitRetrySignal) {
		return 0, p.refusal
	}
	done := p.freeSignal(firstUnitSignal)
	if done == signalCount || inst.Flags&isa.UsesMemory != 0 && !p.memoryIdle() {
		return 0, inst.Latency()
	}
	if p.refusal = p.world.Offer(done, unitRetrySignal); p.refusal != engine.Base {
		p.await(unitRetrySignal)
		return 0, p.refusal
	}
	p.await(done)
	return done, engine.Base
}

// blocker returns a plug-in unit's instruction that inst may not start beside.
func (p *Pipeline) blocker(inst *engine.Inst) *operation {
	if p.awaited>>firstUnitSignal == 0 {
		return nil
	}
	blocks := isa.Blocking
	if unitOf(inst) == addressUnit {
		blocks |= isa.UsesMemory
	}
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.signal != 0 && o.inst.Flags&blocks != 0 {
			return o
		}
	}
	return nil
}

// receiveResults ends the latency of a plug-in unit. Its instruction still has the stages by which it issued early.
func (p *Pipeline) receiveResults(raised engine.Signals) {
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.signal != 0 && raised.Has(o.signal) {
			if o.signal, o.left, o.ready = 0, p.early(o.inst), p.early(o.inst); o.left > 0 {
				o.stayBehind(p.inFlight[:i])
			} else {
				p.units[o.unit].frozen = true
			}
		}
	}
}
