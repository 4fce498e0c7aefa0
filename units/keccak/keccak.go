// Package keccak is the Keccak-f[1600] unit: shatr, which runs one round on a state held in the unit, and
// the instructions that move that state. Importing it registers units.keccak.
package keccak

import (
	"encoding/binary"
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/halves"
)

func init() { units.Register("keccak", func() units.Unit { return new(config) }) }

// config is the section units.keccak.
type config struct {
	units.Common `yaml:",inline"`

	States   int             `yaml:"states" min:"1" max:"8" default:"1" kind:"behaviour" help:"The 200-byte states that the unit holds."`
	Absorb   bool            `yaml:"absorb" default:"false" kind:"behaviour" help:"Whether it has shatxm and shatxs, which take in a block of the message from memory."`
	Round    units.Operation `yaml:"round" help:"One pass through the round logic: a round of shatr or a step of shatp. With a register, it is half of one."`
	Unroll   int             `yaml:"unroll" min:"1" max:"24" default:"1" help:"The rounds that shatp does in each step."`
	Register cut             `yaml:"register" enum:"none,theta,pi" default:"none" help:"The step after which a pipeline register cuts the round in two, so that two states can be in flight."`
	Transfer units.Transfer  `yaml:"transfer" help:"Moving a lane or a whole state."`
}

// A cut says where a two-stage round is cut.
type cut string

// The places.
const (
	noRegister cut = "none"
	afterTheta cut = "theta"
	afterPi    cut = "pi"
)

// Validate checks the keys against each other.
func (c *config) Validate() error {
	if c.Register != noRegister && c.Unroll > 1 {
		return fmt.Errorf("unroll: a round with a register after %s cannot be unrolled: set unroll to 1 or register to none", c.Register)
	}
	return nil
}

const stateBytes = 8 * laneCount

// An immediate holds a state's number above a lane's or a round's.
func stateOf(imm uint32) uint32 { return imm >> 5 }
func indexOf(imm uint32) uint32 { return imm & 31 }

type unit struct {
	*config
	states []*lanes
	image  [stateBytes]byte // a state as memory holds it
	rounds *units.Counter

	ready             []units.Resource // of each state
	port, entry, loop units.Resource
	// A state returns to the round logic once a lap, and that leaves room for so many in flight.
	pass, lap, inFlight event.Cycles
}

// Build describes the unit.
func (c *config) Build(h *units.Hardware) {
	h.PathCycles = c.Round.Latency
	u := &unit{config: c, pass: c.Round.Latency}
	if c.Register != noRegister {
		u.pass *= 2
	}
	u.lap = max(u.pass, c.Round.Gap())
	u.inFlight = min(u.lap/c.Round.Gap(), event.Cycles(c.States))
	u.port, u.entry, u.loop = h.Resource("port"), h.Resource("round"), h.Pool("round", int(u.inFlight))
	u.rounds = h.Counter("rounds", "Keccak rounds computed, by shatr and shatp")
	for range c.States {
		u.states = append(u.states, units.NewState[lanes](h, stateBytes, c.Transfer))
		u.ready = append(u.ready, h.Resource("state"))
	}

	for _, in := range []struct {
		units.Instruction
		indices uint32 // the rounds or lanes that imm may name
	}{
		{units.Instruction{Name: "shatr", Encoding: "0000 iiiiiiii 00000 000 00000",
			Execute: u.oneRound, Time: u.timeRound}, rounds},
		{units.Instruction{Name: "shatw", Encoding: "0000 iiiiiiii sssss 001 00000", Reads: units.Rs1, Kind: units.MoveRegister,
			Execute: func(c *units.Call) { *u.lane(c) = c.Rs1 }, Time: u.timeLane}, laneCount},
		{units.Instruction{Name: "shatx", Encoding: "0000 iiiiiiii sssss 010 00000", Reads: units.Rs1, Kind: units.MoveRegister,
			Execute: func(c *units.Call) { *u.lane(c) ^= c.Rs1 }, Time: u.timeLane}, laneCount},
		{units.Instruction{Name: "shatrd", Encoding: "0000 iiiiiiii 00000 011 ddddd", Writes: units.Rd, Kind: units.MoveRegister,
			Execute: func(c *units.Call) { c.Rd = *u.lane(c) }, Time: u.timeLane}, laneCount},
		{units.Instruction{Name: "shatld", Encoding: "0000 iiiiiiii sssss 100 00000", Reads: units.Rs1, Kind: units.MoveMemory,
			Execute: u.load, Time: u.timeState}, 1},
		{units.Instruction{Name: "shatst", Encoding: "0000 iiiiiiii sssss 101 00000", Reads: units.Rs1, Kind: units.MoveMemory,
			Execute: u.store, Time: u.timeState}, 1},
		{units.Instruction{Name: "shatp", Encoding: "0000 iiiiiiii 00000 110 00000",
			Execute: u.permute, Time: u.timePermutation}, rounds},
	} {
		in.Legal = func(imm uint32) bool { return int(stateOf(imm)) < c.States && indexOf(imm) < in.indices }
		in.Format = func(imm uint32) string { return format(imm, in.indices > 1) }
		switch in.Name {
		case "shatw":
			in.Instruction = halves.Move(h, in.Instruction, func(imm uint32) uint64 { return u.states[stateOf(imm)][indexOf(imm)] })
		case "shatx", "shatrd":
			in.Instruction = halves.Move(h, in.Instruction, nil)
		}
		h.Add(in.Instruction)
	}
	if c.Absorb {
		h.Add(u.absorbers()...)
	}
}

// format writes the lane or round, if there is one, and any state but the first.
func format(imm uint32, indexed bool) string {
	switch state := stateOf(imm); {
	case indexed && state > 0:
		return fmt.Sprintf("%d, state%d", indexOf(imm), state)
	case indexed:
		return fmt.Sprint(indexOf(imm))
	case state > 0:
		return fmt.Sprintf("state%d", state)
	}
	return ""
}

func (u *unit) lane(c *units.Call) *uint64 { return &u.states[stateOf(c.Imm)][indexOf(c.Imm)] }

func (u *unit) oneRound(c *units.Call) { u.run(c.Imm, indexOf(c.Imm)+1) }
func (u *unit) permute(c *units.Call)  { u.run(c.Imm, rounds) }

func (u *unit) run(imm, end uint32) {
	state := u.states[stateOf(imm)]
	for round := indexOf(imm); round < end; round++ {
		state.firstStage(u.Register)
		state.secondStage(u.Register, round)
		u.rounds.Value++
	}
}

func (u *unit) load(c *units.Call) {
	if c.Memory.Load(c.Rs1, u.image[:]) {
		for i := range laneCount {
			u.states[stateOf(c.Imm)][i] = binary.LittleEndian.Uint64(u.image[8*i:])
		}
	}
}

func (u *unit) store(c *units.Call) {
	for i, lane := range u.states[stateOf(c.Imm)] {
		binary.LittleEndian.PutUint64(u.image[8*i:], lane)
	}
	c.Memory.Store(c.Rs1, u.image[:])
}

func (u *unit) timeLane(p units.Plan) {
	p.Hold(u.ready[stateOf(p.Imm())])
	p.Move(u.port, u.Transfer, units.RegisterBytes)
}

func (u *unit) timeState(p units.Plan) {
	p.Hold(u.ready[stateOf(p.Imm())])
	p.Move(u.port, u.Transfer, stateBytes)
}

func (u *unit) timeRound(p units.Plan) { u.timeSteps(p, 1) }

func (u *unit) timePermutation(p units.Plan) {
	left := rounds - int(indexOf(p.Imm()))
	u.timeSteps(p, event.Cycles((left+u.Unroll-1)/u.Unroll))
}

// timeSteps sends a state round the loop. It takes the entry for its first step, and a place in the loop until its last.
func (u *unit) timeSteps(p units.Plan, steps event.Cycles) {
	lastStep, gap := (steps-1)*u.lap, u.Round.Gap()
	p.Hold(u.ready[stateOf(p.Imm())])
	p.UseFor(u.entry, u.pass, gap)
	p.UseFor(u.loop, lastStep+u.pass, lastStep+u.inFlight*gap)
}
