package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// executeRare executes an op that the fast loop has left, none of which jumps. With an error nothing has changed.
func (h *Hart) executeRare(p *op) error {
	x := h.registers()
	switch code := p.code; {
	case isFloat(code) || code >= opQuickFADD:
		return h.executeFloat(p)
	case code == opCustom:
		return h.executeCustom(h.custom.entries[p.imm])
	case code >= decode.LD && code <= decode.FLW:
		return h.load(p)
	case code >= decode.SD && code <= decode.SH:
		return h.store(p)
	case code >= decode.DIV && code <= decode.REMU:
		var work uint64
		x[p.rd], work = divide(code, p.width(), x[p.rs1], x[p.rs2])
		h.record(work)
	case code >= decode.MULH && code <= decode.SHA512SUM1:
		x[p.rd] = compute(code, x[p.rs1], x[p.rs2]+p.imm) // it has one or the other
	case code >= decode.LR && code <= decode.AMOMAXU:
		return h.atomic(p)
	default:
		return h.executeSystem(p)
	}
	return nil
}

// record appends a word to the trace.
func (h *Hart) record(word uint64) {
	h.trace.Words[h.trace.Written%isa.TraceWords] = word
	h.trace.Written++
}

func (h *Hart) executeSystem(p *op) error {
	switch p.code {
	case decode.CSRRW, decode.CSRRS, decode.CSRRC:
		h.recordBases(p)
		h.accessCSR(p)
	case decode.ECALL:
		h.stop.Reason, h.reservation = Ecall, reservation{}
	case decode.EBREAK:
		return errEbreak
	case decode.FENCEI:
		h.stale = true
	case decode.RegionBegin:
		h.stop.Reason = RegionBegin
	case decode.RegionEnd:
		h.stop.Reason = RegionEnd
	case decode.M5Op:
		h.callM5(M5Function(p.imm))
	default:
		return h.whyIllegal(p.pc)
	}
	return nil
}

func (h *Hart) whyIllegal(pc uint64) error {
	word, _ := h.word(pc)
	if entry := h.custom.find(word); entry != nil {
		return entry.err
	}
	_, err := decode.Decode(word, h.extensions)
	return err
}

func (h *Hart) callM5(function M5Function) {
	h.stop.Reason, h.stop.M5 = M5Op, M5Call{function, h.X[A0], h.X[A0+1]}
	var result uint64
	if function == M5Sum {
		for _, argument := range h.X[A0 : A0+6] {
			result += argument
		}
	}
	h.X[A0], h.result = result, A0
}

// A CSR op keeps the register's number above its five-bit immediate.
const csrShift = 8

// The fields of fcsr.
const (
	inexact       = 0x01
	flagsMask     = 0x1f
	roundingShift = 5
	roundingMask  = 7 << roundingShift
)

func (h *Hart) accessCSR(p *op) {
	var mask, shift uint32
	switch csr := decode.CSR(p.imm >> csrShift); csr {
	case decode.FFlags:
		mask = flagsMask
	case decode.FRM:
		mask, shift = roundingMask, roundingShift
	case decode.FCSR:
		mask = flagsMask | roundingMask
	default:
		h.stop.Reason, h.result = ReadCycle+Reason(csr-decode.Cycle), p.rd
		return
	}
	x := h.registers()
	old := h.FCSR & mask
	operand := (uint32(x[p.rs1]) | uint32(uint8(p.imm))) << shift & mask
	switch p.code {
	case decode.CSRRW:
		h.FCSR = h.FCSR&^mask | operand
	case decode.CSRRS:
		h.FCSR |= operand
	default:
		h.FCSR &^= operand
	}
	x[p.rd] = uint64(old >> shift)
}
