package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// following is how a hart reports turns. The fast loop knows nothing of it: it stops at any jump that is not
// chained to its target, and a turn never is.
type following struct {
	follower   func(isa.Turn)
	followed   isa.Reg
	recentSalt uint64 // in the keys of Hart.recent, where it hides them from the fast loop
	budget     int    // of the Run in progress
}

// Follow has Run report each call and indirect jump just after it, and each write to a register unless that is x0.
// A write that ends a Run may go unreported. The follower must not change the hart.
func (h *Hart) Follow(register isa.Reg, follower func(isa.Turn)) {
	h.following = following{follower: follower, followed: register, recentSalt: 1}
	h.dropBlocks()
}

func (h *Hart) writesFollowed(pc uint64) bool {
	return h.followed != 0 && h.Shape(pc).Results[0] == h.followed
}

// reportTurn tells the follower of the op that has just ended a block, if it is a turn.
func (h *Hart) reportTurn(p *op, remaining int) (isTurn bool) {
	turn := isa.Turn{Retired: h.budget - remaining}
	switch {
	case p.code == decode.JALR || p.code == decode.JAL && p.rd != discardRegister:
		turn.PC, turn.Size, turn.Flags, turn.LinksRA = p.pc, p.size, decode.JumpFlags(p.rd, p.rs1), p.rd == RA
	case p.code != opLink || p.scale != afterFollowedWrite:
		return false
	}
	h.follower(turn)
	return true
}

// afterFollowedWrite is the scale of an opLink that is a turn.
const afterFollowedWrite = 1
