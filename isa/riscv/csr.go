package riscv

import "github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"

// A CSR op keeps the register's number above its five-bit immediate.
const csrShift = 8

func (p *op) csr() decode.CSR { return decode.CSR(p.imm >> csrShift) }

func (p *op) writesCSR() bool { return p.code == decode.CSRRW || p.rs1 != 0 || uint8(p.imm) != 0 }

// updated returns what a CSR op makes of a register's value.
func (h *Hart) updated(p *op, old uint64) uint64 {
	operand := h.Unsigned(h.X[p.rs1]) | uint64(uint8(p.imm))
	switch p.code {
	case decode.CSRRS:
		return old | operand
	case decode.CSRRC:
		return old &^ operand
	}
	return operand
}

// The fields of fcsr.
const (
	inexact       = 0x01
	flagsMask     = 0x1f
	roundingShift = 5
	roundingMask  = 7 << roundingShift
)

func (h *Hart) accessCSR(p *op) error {
	csr := p.csr()
	isFloat := csr >= decode.FFlags && csr <= decode.FCSR
	if h.machine != nil && !isFloat {
		if err := h.machine.CheckCSR(uint16(csr), p.writesCSR()); err != nil {
			return err
		}
	}
	h.recordBases(p)
	switch {
	case isFloat:
		h.accessFCSR(p)
	case csr == decode.Seed:
		const ready = 2 << 30 // the status ES16: the low 16 bits are fresh
		h.registers()[p.rd] = h.Signed(ready | h.entropy.Uint64()>>48)
	case h.machine != nil:
		h.stop.Reason, h.deferred = Deferred, deferred{op: *p}
	default:
		h.stop.Reason, h.result = ReadCycle+Reason(csr&^decode.UpperHalf-decode.Cycle), p.rd
		h.resultShift = 32 * uint8(bit(csr&decode.UpperHalf != 0))
	}
	return nil
}

func (h *Hart) accessFCSR(p *op) {
	mask, shift := uint32(flagsMask|roundingMask), 0
	switch p.csr() {
	case decode.FFlags:
		mask = flagsMask
	case decode.FRM:
		mask, shift = roundingMask, roundingShift
	}
	old := uint64(h.FCSR & mask >> shift)
	h.FCSR = h.FCSR&^mask | uint32(h.updated(p, old))<<shift&mask
	h.registers()[p.rd] = old
}
