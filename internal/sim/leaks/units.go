package leaks

import (
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
)

// unitFlow follows data through the units. Their insides are closed, so all that a unit gives out is taken to come from
// all that its instruction was given, and if it has state, from all that it was ever given.
type unitFlow struct {
	given  operands         // to the running instruction
	result label            // of the latest
	states map[string]label // by unit
}

func (r *RISCV) giveToUnit(sources [3]isa.Reg) {
	r.units.given = operands{}
	for _, register := range sources {
		r.units.given.take(r.registers[register], r.value(&r.before, register))
	}
}

func (o *operands) take(from label, value uint64) {
	if o.from = o.from.or(from); from == 0 {
		o.public = mix(o.public+1, value)
	}
}

// UnitRan is told of each of a unit's instructions.
func (r *RISCV) UnitRan(e attach.Effect) {
	if !r.probe.Following() {
		return
	}
	given, bytes := r.units.given, uint64(0)
	given.from = given.from.or(r.units.states[e.Unit])
	r.probe.use(given.from)
	for _, a := range e.Accesses {
		if bytes += a.Size; !a.Write {
			given.from = given.from.or(r.probe.load(extent{a.Address, a.Size}))
		}
	}
	r.observe(unitTraffic, pack(uint64(len(e.Accesses)), bytes), given)
	for _, a := range e.Accesses {
		r.observe(unitAddress, a.Address, given)
		if r.observe(unitSize, a.Size, given); a.Write {
			r.probe.shadow.set(extent{a.Address, a.Size}, given.from)
		}
	}
	r.observe(unitCost, pack(uint64(e.Latency), uint64(e.Busy)), given)
	if r.units.result = given.from; e.HasState {
		r.units.states[e.Unit] = given.from
	}
}

func pack(high, low uint64) uint64 { return high<<32 | uint64(uint32(low)) }
