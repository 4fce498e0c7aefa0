package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// strayReach is how many instructions to search. An in-order pipeline issues few more before a branch resolves.
const strayReach = 8

// strayBase returns the base register of the first load from pc on that could go to memory before anything on its
// path has committed, or zero. It passes over a set of registers, and over the stack's loads, which nearly always hit.
func (h *Hart) strayBase(pc, passed uint64) uint8 {
	passed |= 1 << SP
	for range strayReach {
		i, _ := decode.Decode(h.peekWord(pc), h.extensions)
		switch i.Class() {
		case isa.Load:
			if passed>>i.Rs1&1 == 0 {
				return i.Rs1
			}
		case isa.Jump:
			pc += uint64(i.Imm) - uint64(i.Size)
		case isa.JumpIndirect, isa.Illegal:
			return 0
		}
		passed |= 1 << i.Rd
		pc += uint64(i.Size)
	}
	return 0
}

// recordBases writes a CSR instruction's part of the trace.
func (h *Hart) recordBases(p *op) {
	h.trace.Bases[h.trace.Written%isa.TraceWords] = isa.NewBase(isa.Reg(p.rs2), h.X[p.rs2])
	h.record(uint64(isa.NewBase(isa.Reg(p.rs3), h.X[p.rs3])))
}

// peekWord reads code that may never run, so it is neither copied nor watched.
func (h *Hart) peekWord(pc uint64) uint32 {
	frame, _ := h.memory.Peek(pc)
	low := halfwordIn(frame, pc)
	if (pc+2)%PageSize == 0 {
		frame, _ = h.memory.Peek(pc + 2)
	}
	return uint32(halfwordIn(frame, pc+2))<<16 | uint32(low)
}

// Readable implements isa.Code.
func (h *Hart) Readable(address, written uint64) (uint64, bool) {
	return h.memory.Readable(address, written)
}
