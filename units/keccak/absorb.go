package keccak

import (
	"encoding/binary"
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

// absorbers are the instructions with which the unit fetches a message for itself. Given a second state to use as
// a buffer, it can fetch one block while it permutes the one before.
func (u *unit) absorbers() []units.Instruction {
	return []units.Instruction{{
		Name: "shatxm", Encoding: "0010 iiiiiiii sssss 100 00000", Reads: units.Rs1, Kind: units.MoveMemory,
		Legal: func(imm uint32) bool {
			return int(stateOf(imm)) < u.States && indexOf(imm) >= 1 && indexOf(imm) <= laneCount
		},
		Format:  func(imm uint32) string { return format(imm, true) },
		Execute: u.xorMemory,
		Time: func(p units.Plan) {
			p.Hold(u.ready[stateOf(p.Imm())])
			p.Move(u.port, u.Transfer, 8*isa.Bytes(indexOf(p.Imm())))
		},
	}, {
		Name: "shatxs", Encoding: "0010 iiiiiiii 00000 010 00000", Kind: units.MoveRegister,
		Legal:   func(imm uint32) bool { return int(max(stateOf(imm), indexOf(imm))) < u.States },
		Format:  func(imm uint32) string { return fmt.Sprintf("state%d, state%d", stateOf(imm), indexOf(imm)) },
		Execute: u.xorState,
		Time: func(p units.Plan) {
			p.Hold(u.ready[indexOf(p.Imm())])
			u.timeLane(p)
		},
	}}
}

func (u *unit) xorMemory(c *units.Call) {
	if c.Memory.Load(c.Rs1, u.image[:8*indexOf(c.Imm)]) {
		for i := range indexOf(c.Imm) {
			u.states[stateOf(c.Imm)][i] ^= binary.LittleEndian.Uint64(u.image[8*i:])
		}
	}
}

func (u *unit) xorState(c *units.Call) {
	to, from := u.states[stateOf(c.Imm)], u.states[indexOf(c.Imm)]
	for i, lane := range from {
		to[i] ^= lane
	}
	*from = lanes{}
}
