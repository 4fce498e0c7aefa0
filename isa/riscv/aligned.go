package riscv

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Without C, machine mode traps a jump that goes to the middle of a word. Such jumps stay out of the fast loop.

var errMisalignedTarget = errors.New("without the C extension, an instruction's address is a multiple of 4")

// mayMisalign passes over a plain return, which goes where a call came from.
func (h *Hart) mayMisalign(pc uint64, i decode.Instruction) bool {
	switch {
	case h.machine == nil || h.extensions&decode.C != 0:
		return false
	case i.Op == decode.JALR:
		return i.Rd != 0 || i.Rs1 != RA || i.Imm != 0
	}
	return (i.Class() == isa.Jump || i.Class() == isa.Branch) && i.Target(pc)%4 != 0
}

// checkedJump is the end of advance for an opCheckedJump.
func (h *Hart) checkedJump(p *op, remaining int) (*op, int) {
	jump, x := p.target, h.registers()
	target, a, b := jump.imm, x[jump.rs1], x[jump.rs2]
	falls := [...]bool{a == b, a != b, int64(a) >= int64(b), int64(a) < int64(b), a >= b, a < b, false, false}
	if falls[jump.code-decode.BNE] {
		h.trace.Bases[h.trace.Written%isa.TraceWords] = 0
		h.PC = p.pc + 4
		h.record(h.PC)
		return nil, remaining - 1
	}
	if jump.code == decode.JALR {
		target = (a + jump.imm) & h.pcMask
	}
	if target%4 != 0 {
		h.fault(p.pc, &AccessError{Address: target, Need: Execute, Err: errMisalignedTarget})
		return nil, remaining
	}
	x[jump.rd], h.PC = jump.link(), target
	if h.record(target); h.follower != nil {
		h.reportTurn(jump, remaining-1)
	}
	return nil, remaining - 1
}
