package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// sampled returns the registers that the timing model wants to see at a branch or a CSR instruction.
func (h *Hart) sampled(pc uint64) (first, second uint8) {
	if h.trace.Sampler == nil {
		return 0, 0
	}
	a, b := h.trace.Sampler.Sample(pc, func(pc uint64) isa.Shape {
		i, _ := decode.Decode(h.peekWord(pc), h.extensions)
		return i.Shape(pc)
	})
	return uint8(a), uint8(b)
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
	return h.memory.Readable(h.Unsigned(address), written)
}
