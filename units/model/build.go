package model

import (
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// maxCycles is the most that one call may add to its instruction's latency.
const maxCycles event.Cycles = 1_000_000_000

// unit is the model in one run. It starts at the first call, since most machines that are built never run it.
type unit struct {
	*config
	running instance
	reset   func()

	datapath, state units.Resource
}

// Clocked reports whether the unit is a clocked module, which has no latency key.
func (u *config) Clocked() bool { return u.design != nil && u.design.measured }

// Build describes the unit.
func (u *config) Build(h *units.Hardware) {
	if u.design == nil {
		panic("a model that its machine disabled has not been read: enable it with a setting, when the machine is loaded")
	}
	b := &unit{config: u, datapath: h.Resource("datapath")}
	if u.Clocked() { // its critical path runs from one clock edge to the next
		h.PathCycles = 1
	}
	if size := u.design.stateSize; size > 0 {
		b.state = h.Resource("state")
		h.States = append(h.States, units.State{Size: size, Cost: stated(u.Transfer), Unpriced: u.Transfer == nil, Save: b.save})
	}
	var free []string
	for i := range u.entries {
		e := &u.entries[i]
		in := units.Instruction{
			Name: e.name, Encoding: e.text, Reads: e.reads, Writes: e.writes,
			Execute: func(c *units.Call) { c.Err = b.execute(e, c) },
			Time:    func(p units.Plan) { b.time(e, p) },
		}
		if e.memory {
			in.Kind = units.MoveMemory
		}
		if e.works && e.PerWork == nil {
			free = append(free, e.name)
		}
		h.Add(in)
		h.PathCycles = max(h.PathCycles, 1, stated(e.Latency)) // a clocked module has one cycle for its path
	}
	if free != nil {
		h.Caveat = fmt.Sprintf("The model_work of %s costs nothing, since no per_work is given.", strings.Join(free, " and "))
	}
}

func (u *unit) save() (restore func()) {
	if u.running != nil {
		return u.running.Save()
	}
	return func() {
		if u.running != nil {
			u.reset()
		}
	}
}

// execute leaves in Work the cycles that this call takes beyond its instruction's latency.
func (u *unit) execute(e *namedEntry, c *units.Call) error {
	if u.running == nil {
		started, err := u.design.start()
		if err != nil {
			return err
		}
		u.running, u.reset = started, started.Save()
	}
	did, err := u.running.call(&e.entry, c)
	if err != nil {
		return err
	}
	cycles := did.cycles + event.Cycles(min(did.work, uint64(maxCycles)+1))*stated(e.PerWork)
	for _, size := range did.moves {
		cycles += u.Transfer.Latency + u.Transfer.Beats(size)
	}
	if cycles > maxCycles {
		return fmt.Errorf("with a model_work of %d and %d transfers, it would take more than the limit of %d cycles", did.work, len(did.moves), maxCycles)
	}
	c.Work = int(cycles)
	return nil
}

func (u *unit) time(e *namedEntry, p units.Plan) {
	if u.design.stateSize > 0 {
		p.Hold(u.state)
	}
	cost, more := units.Operation{Latency: stated(e.Latency), Interval: e.Interval}, event.Cycles(p.Work())
	p.UseFor(u.datapath, cost.Latency+more, cost.Gap()+more)
}
