package riscv

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// execute is the fast loop. It returns at an op that it leaves to executeRare, or else just after a jump to h.PC
// that it cannot follow, because the target is unknown or costs more than the budget that remains.
//
// Its form is dictated by measurement. It picks a case by comparisons, commonest first, since hosts mispredict a
// jump table's one indirect branch far more often: that halved the speed. Each case ends in its own goto, which
// saves one or two jumps. And it makes no call, which would have the compiler spill its variables on every pass.
//
//nolint:staticcheck // a tagged switch would not keep the order of the comparisons
func (h *Hart) execute(p *op, budget int) (last *op, remaining int, jumped bool) {
	x, tlb, trace := h.registers(), h.memory.TLB, h.trace
	_, _, _ = x[0], tlb.Loads[0], trace.Words[0] // one nil check each, outside the loop
	written := trace.Written
	credit := budget - int(p.left) // what would remain at the end of this block
next:
	if p.code == decode.ADD {
		x[p.rd], p = x[p.rs1]+x[p.rs2]+p.imm, p.after(1)
		goto next
	}
	code := p.code
	a := x[p.rs1]
	switch {
	case code <= decode.SLLUW:
		b := x[p.rs2] + p.imm // an op has one or the other
		switch {
		case code <= decode.OR:
			switch {
			case code == decode.XOR:
				x[p.rd], p = a^b, p.after(1)
				goto next
			case code == decode.AND:
				x[p.rd], p = a&b, p.after(1)
				goto next
			default:
				x[p.rd], p = a|b, p.after(1)
				goto next
			}
		case code <= decode.SUB:
			switch {
			case code == decode.SLL:
				x[p.rd], p = a<<(b&63), p.after(1)
				goto next
			case code == decode.SRL:
				x[p.rd], p = a>>(b&63), p.after(1)
				goto next
			case code == decode.SUB:
				x[p.rd], p = a-b, p.after(1)
				goto next
			default:
				x[p.rd], p = uint64(int64(a)>>(b&63)), p.after(1)
				goto next
			}
		case code <= decode.SUBW:
			switch {
			case code == decode.ADDW:
				x[p.rd], p = uint64(int32(a+b)), p.after(1)
				goto next
			case code == decode.SLLW:
				x[p.rd], p = uint64(int32(a)<<(b&31)), p.after(1)
				goto next
			case code == decode.SRLW:
				x[p.rd], p = uint64(int32(uint32(a)>>(b&31))), p.after(1)
				goto next
			case code == decode.SUBW:
				x[p.rd], p = uint64(int32(a-b)), p.after(1)
				goto next
			default:
				x[p.rd], p = uint64(int32(a)>>(b&31)), p.after(1)
				goto next
			}
		case code == decode.MUL:
			x[p.rd], p = a*b, p.after(1)
			goto next
		case code == decode.SLTU:
			x[p.rd], p = bit(a < b), p.after(1)
			goto next
		case code == decode.ROR:
			x[p.rd], p = bits.RotateLeft64(a, -int(b)), p.after(1)
			goto next
		case code == decode.ANDN:
			x[p.rd], p = a&^b, p.after(1)
			goto next
		}
		switch code {
		case decode.SLT:
			x[p.rd] = bit(int64(a) < int64(b))
		case decode.ORN:
			x[p.rd] = a | ^b
		case decode.XNOR:
			x[p.rd] = ^(a ^ b)
		case decode.ROL:
			x[p.rd] = bits.RotateLeft64(a, int(b))
		case decode.RORW:
			x[p.rd] = uint64(int32(bits.RotateLeft32(uint32(a), -int(b))))
		case decode.MULW:
			x[p.rd] = uint64(int32(a * b))
		case decode.MULHU:
			x[p.rd], _ = bits.Mul64(a, b)
		case decode.ADDUW:
			x[p.rd] = uint64(uint32(a)) + b
		case decode.SH1ADD, decode.SH2ADD, decode.SH3ADD:
			x[p.rd] = a<<((code-decode.SH1ADD+1)&3) + b
		case decode.SH1ADDW, decode.SH2ADDW, decode.SH3ADDW:
			x[p.rd] = uint64(int32(a<<((code-decode.SH1ADDW+1)&3) + b))
		case decode.SH1ADDUW, decode.SH2ADDUW, decode.SH3ADDUW:
			x[p.rd] = uint64(uint32(a))<<((code-decode.SH1ADDUW+1)&3) + b
		case decode.SLLUW:
			x[p.rd] = uint64(uint32(a)) << (b & 63)
		}
		p = p.after(1)
		goto next

	case code <= decode.FLW:
		w := tlb.Loads.For(a + p.imm)
		offset := a + p.imm - w.Start
		if offset >= uint64(w.Fits[p.scale&3]) {
			break
		}
		host := unsafe.Add(w.Host, offset)
		trace.Words[written%isa.TraceWords] = w.Physical + offset
		written++
		switch {
		case code == decode.LD:
			x[p.rd], p = *(*uint64)(host), p.after(1)
			goto next
		case code == decode.LW:
			x[p.rd], p = uint64(*(*int32)(host)), p.after(1)
			goto next
		case code == decode.LBU:
			x[p.rd], p = uint64(*(*uint8)(host)), p.after(1)
			goto next
		case code == decode.LWU:
			x[p.rd], p = uint64(*(*uint32)(host)), p.after(1)
			goto next
		case code == decode.FLW:
			x[p.rd], p = uint64(*(*uint32)(host))|nanBox, p.after(1)
			goto next
		case code == decode.LHU:
			x[p.rd], p = uint64(*(*uint16)(host)), p.after(1)
			goto next
		case code == decode.LH:
			x[p.rd], p = uint64(*(*int16)(host)), p.after(1)
			goto next
		default:
			x[p.rd], p = uint64(*(*int8)(host)), p.after(1)
			goto next
		}

	case code <= decode.SH:
		w := tlb.Stores.For(a + p.imm)
		offset := a + p.imm - w.Start
		if offset >= uint64(w.Fits[p.scale&3]) {
			break
		}
		host, value := unsafe.Add(w.Host, offset), x[p.rs2]
		trace.Words[written%isa.TraceWords] = w.Physical + offset
		written++
		switch {
		case code == decode.SD:
			*(*uint64)(host), p = value, p.after(1)
			goto next
		case code == decode.SW:
			*(*uint32)(host), p = uint32(value), p.after(1)
			goto next
		case code == decode.SB:
			*(*uint8)(host), p = uint8(value), p.after(1)
			goto next
		default:
			*(*uint16)(host), p = uint16(value), p.after(1)
			goto next
		}

	case code <= decode.BGEU:
		b := x[p.rs2]
		at := written % isa.TraceWords
		written++
		switch {
		case code <= decode.BEQ:
			if (a == b) != (code == decode.BEQ) {
				trace.Bases[at], p = isa.NewBase(isa.Reg(p.rd), x[p.rd]), p.after(1)
				trace.Words[at] = p.pc
				goto next
			}
		case code <= decode.BGE:
			if (int64(a) < int64(b)) != (code == decode.BLT) {
				trace.Bases[at], p = isa.NewBase(isa.Reg(p.rd), x[p.rd]), p.after(1)
				trace.Words[at] = p.pc
				goto next
			}
		case (a < b) != (code == decode.BLTU):
			trace.Bases[at], p = isa.NewBase(isa.Reg(p.rd), x[p.rd]), p.after(1)
			trace.Words[at] = p.pc
			goto next
		}
		trace.Words[at], trace.Bases[at] = p.imm, isa.NewBase(isa.Reg(p.rs3), x[p.rs3])
		credit += int(p.left) - 1
		if p.target == nil || int(p.target.left) > credit {
			h.PC, trace.Written = p.imm, written
			return p, credit, true
		}
		p, credit = p.target, credit-int(p.target.left)
		goto next

	case code == decode.JALR:
		pc := (a + p.imm) & h.pcMask
		x[p.rd] = p.link()
		trace.Words[written%isa.TraceWords] = pc
		written++
		recent := &h.recent[pc/2%recentOps]
		if recent.key != ^pc || int(recent.op.left) > credit {
			h.PC, trace.Written = pc, written
			return p, credit, true
		}
		p, credit = recent.op, credit-int(recent.op.left)
		goto next

	case code == decode.JAL || code == opLink:
		x[p.rd] = p.link()
		if p.target == nil || int(p.target.left) > credit {
			h.PC, trace.Written = p.imm, written
			return p, credit, true
		}
		p, credit = p.target, credit-int(p.target.left)
		goto next

	case code <= opQuickFDIV && code >= opQuickFADD:
		left, right := math.Float64frombits(a), math.Float64frombits(x[p.rs2])
		var result float64
		switch {
		case code == opQuickFMUL:
			result = left * right
		case code == opQuickFADD:
			result = left + right
		case code == opQuickFSUB:
			result = left - right
		default:
			result = left / right
		}
		if h.roundsAsHostAndIsInexact() && isOrdinary(result) {
			if code == opQuickFDIV {
				trace.Words[written%isa.TraceWords] = 1
				written++
			}
			x[p.rd], p = math.Float64bits(result), p.after(1)
			goto next
		}

	case code == opQuickLess:
		if left, right := math.Float64frombits(a), math.Float64frombits(x[p.rs2]); left < right || left > right {
			x[p.rd], p = bit(left < right), p.after(1)
			goto next
		}
	}
	trace.Written = written
	return p, credit + int(p.left), false
}

func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}
