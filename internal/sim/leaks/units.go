package leaks

import (
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// unitFlow follows data through the units. Their insides are closed, so all that a unit gives out is taken to come from
// all that its instruction was given, and if it has state, from all that it was ever given.
type unitFlow struct {
	given  operands         // to the running instruction
	result label            // of the latest
	states map[string]label // by unit

	devices   map[uint64]*deviceFlow // by address
	commanded *deviceFlow            // the one whose command is about to run, or nil
}

// deviceFlow is what has been written to a device's registers, by offset / 8.
type deviceFlow [attach.ResultRegister/8 + 1]struct {
	from  label
	value uint64
}

// WatchUnits comes before the program runs.
func (r *RISCV) WatchUnits(set *attach.Set) {
	set.Watcher, r.units = r.unitRan, unitFlow{states: map[string]label{}, devices: map[uint64]*deviceFlow{}}
	for _, d := range set.Devices() {
		r.units.devices[d.Address] = new(deviceFlow)
	}
}

// accessDevice follows a load or a store that has reached a device, which has yet to act on it. Only a unit keeps data.
func (r *RISCV) accessDevice(in *isa.Shape, at uint64) (loaded label) {
	offset := at % riscv.PageSize
	d := r.units.devices[at-offset]
	switch {
	case d == nil || offset > attach.ResultRegister:
		return 0
	case in.Class == isa.Load:
		return d[offset/8].from
	case offset == attach.CommandRegister:
		r.units.commanded = d
	}
	d[offset/8].from, d[offset/8].value = r.registers[in.Sources[1]], r.value(&r.hart.X, in.Sources[1])
	return 0
}

func (d *deviceFlow) operands(reads units.Registers) (given operands) {
	given.take(d[attach.CommandRegister/8].from, d[attach.CommandRegister/8].value)
	for field := units.Rd; field <= units.Rs3; field <<= 1 {
		if register := d[attach.OperandRegisters[field]/8]; reads&field != 0 {
			given.take(register.from, register.value)
		}
	}
	return given
}

func (r *RISCV) giveToUnit(sources [3]isa.Reg) {
	r.units.given, r.units.commanded = operands{}, nil
	for _, register := range sources {
		r.units.given.take(r.registers[register], r.value(&r.before, register))
	}
}

func (o *operands) take(from label, value uint64) {
	if o.from = o.from.or(from); from == 0 {
		o.public = mix(o.public+1, value)
	}
}

func (r *RISCV) unitRan(e attach.Effect) {
	if !r.probe.Following() {
		return
	}
	given, bytes := r.units.given, uint64(0)
	if d := r.units.commanded; d != nil {
		given = d.operands(e.Reads)
		defer func() { d[attach.ResultRegister/8].from = given.from }()
	}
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
