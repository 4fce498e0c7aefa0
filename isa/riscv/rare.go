package riscv

import (
	"cmp"
	"errors"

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
		h.PC = p.pc // for the report, should the unit's code panic
		return h.executeCustom(h.custom.entries[p.imm])
	case p.isLoad():
		return h.load(p)
	case code >= decode.SD && code <= decode.SH:
		return h.store(p)
	case code >= decode.DIV && code <= decode.REMU:
		result, work := divide(code, p.width(), x[p.rs1], x[p.rs2])
		if h.isRV32() && x[p.rs2] == 0 {
			work += isa.ByZero
		}
		x[p.rd] = result
		h.record(work)
	case code >= decode.MULH && code <= decode.SHA512SUM1:
		x[p.rd] = compute(code, x[p.rs1], x[p.rs2]+p.imm) // it has one or the other
	case code >= decode.MULHW && code <= decode.SM3P1:
		x[p.rd] = extend32(computeWord(code, uint32(x[p.rs1]), uint32(x[p.rs2]+p.imm)))
	case code >= decode.AES32ESI && code <= decode.SM4KS:
		x[p.rd] = extend32(uint32(x[p.rs1]) ^ cipherByte(code, uint32(x[p.rs2]), 8*int(p.imm)))
	case code >= decode.CBOCLEAN && code <= decode.CBOINVAL:
		return h.manageBlock(p)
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
		return h.accessCSR(p)
	case decode.MRET, decode.WFI:
		return h.deferPrivileged(p)
	case decode.ECALL:
		h.stop.Reason, h.reservation = Ecall, reservation{}
	case decode.EBREAK:
		return errEbreak
	case opFence:
		h.deferFence(p)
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
	if lack, ok := errors.AsType[*decode.Lack](err); ok {
		lack.Prefer(h.extensions, h.builtFor)
	}
	return cmp.Or(err, errFloatIsOff)
}

// SetBuiltFor names the program's own extensions, so that one message can ask for all that the machine lacks.
func (h *Hart) SetBuiltFor(extensions Extensions) { h.builtFor = extensions }

func (h *Hart) callM5(function M5Function) {
	h.stop.Reason, h.stop.M5 = M5Op, M5Call{function, h.Unsigned(h.X[A0]), h.Unsigned(h.X[A0+1])}
	var result uint64
	if function == M5Sum {
		for _, argument := range h.X[A0 : A0+6] {
			result += argument
		}
	}
	h.X[A0], h.result, h.resultShift = h.Signed(result), A0, 0
}
