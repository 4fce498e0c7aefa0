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
// It calls nothing that is not inlined, since a call would make the compiler spill its variables on every pass.
func (h *Hart) execute(p *op, budget int) (last *op, remaining int, jumped bool) {
	x, tlb, trace := h.registers(), h.memory.TLB, h.trace
	_, _, _ = x[0], tlb.Loads[0], trace.Words[0] // one nil check each, outside the loop
	written := trace.Written
	credit := budget - int(p.left) // what will remain at the end of this block
	for {
		var word uint64    // for the trace
		var result float64 // of a quick floating-point op
		switch p.code {
		case decode.LUI:
			x[p.rd] = p.imm
		case decode.ADD:
			x[p.rd] = x[p.rs1] + x[p.rs2]
		case decode.ADDI:
			x[p.rd] = x[p.rs1] + p.imm
		case decode.SUB:
			x[p.rd] = x[p.rs1] - x[p.rs2]
		case decode.AND:
			x[p.rd] = x[p.rs1] & x[p.rs2]
		case decode.ANDI:
			x[p.rd] = x[p.rs1] & p.imm
		case decode.OR:
			x[p.rd] = x[p.rs1] | x[p.rs2]
		case decode.ORI:
			x[p.rd] = x[p.rs1] | p.imm
		case decode.XOR:
			x[p.rd] = x[p.rs1] ^ x[p.rs2]
		case decode.XORI:
			x[p.rd] = x[p.rs1] ^ p.imm
		case decode.SLL:
			x[p.rd] = x[p.rs1] << (x[p.rs2] & 63)
		case decode.SLLI:
			x[p.rd] = x[p.rs1] << (p.imm & 63)
		case decode.SRL:
			x[p.rd] = x[p.rs1] >> (x[p.rs2] & 63)
		case decode.SRLI:
			x[p.rd] = x[p.rs1] >> (p.imm & 63)
		case decode.SRA:
			x[p.rd] = uint64(int64(x[p.rs1]) >> (x[p.rs2] & 63))
		case decode.SRAI:
			x[p.rd] = uint64(int64(x[p.rs1]) >> (p.imm & 63))
		case decode.SLT:
			x[p.rd] = bit(int64(x[p.rs1]) < int64(x[p.rs2]))
		case decode.SLTI:
			x[p.rd] = bit(int64(x[p.rs1]) < int64(p.imm))
		case decode.SLTU:
			x[p.rd] = bit(x[p.rs1] < x[p.rs2])
		case decode.SLTIU:
			x[p.rd] = bit(x[p.rs1] < p.imm)
		case decode.ADDW:
			x[p.rd] = uint64(int32(x[p.rs1] + x[p.rs2]))
		case decode.ADDIW:
			x[p.rd] = uint64(int32(x[p.rs1] + p.imm))
		case decode.SUBW:
			x[p.rd] = uint64(int32(x[p.rs1] - x[p.rs2]))
		case decode.SLLW:
			x[p.rd] = uint64(int32(x[p.rs1]) << (x[p.rs2] & 31))
		case decode.SLLIW:
			x[p.rd] = uint64(int32(x[p.rs1]) << (p.imm & 31))
		case decode.SRLW:
			x[p.rd] = uint64(int32(uint32(x[p.rs1]) >> (x[p.rs2] & 31)))
		case decode.SRLIW:
			x[p.rd] = uint64(int32(uint32(x[p.rs1]) >> (p.imm & 31)))
		case decode.SRAW:
			x[p.rd] = uint64(int32(x[p.rs1]) >> (x[p.rs2] & 31))
		case decode.SRAIW:
			x[p.rd] = uint64(int32(x[p.rs1]) >> (p.imm & 31))
		case decode.MUL:
			x[p.rd] = x[p.rs1] * x[p.rs2]
		case decode.MULW:
			x[p.rd] = uint64(int32(x[p.rs1] * x[p.rs2]))
		case decode.MULHU:
			x[p.rd], _ = bits.Mul64(x[p.rs1], x[p.rs2])
		case decode.FENCE:

		case decode.ADDUW:
			x[p.rd] = uint64(uint32(x[p.rs1])) + x[p.rs2]
		case decode.SH1ADD:
			x[p.rd] = x[p.rs1]<<1 + x[p.rs2]
		case decode.SH2ADD:
			x[p.rd] = x[p.rs1]<<2 + x[p.rs2]
		case decode.SH3ADD:
			x[p.rd] = x[p.rs1]<<3 + x[p.rs2]
		case decode.SH1ADDUW:
			x[p.rd] = uint64(uint32(x[p.rs1]))<<1 + x[p.rs2]
		case decode.SH2ADDUW:
			x[p.rd] = uint64(uint32(x[p.rs1]))<<2 + x[p.rs2]
		case decode.SH3ADDUW:
			x[p.rd] = uint64(uint32(x[p.rs1]))<<3 + x[p.rs2]
		case decode.SLLIUW:
			x[p.rd] = uint64(uint32(x[p.rs1])) << (p.imm & 63)
		case decode.ANDN:
			x[p.rd] = x[p.rs1] &^ x[p.rs2]
		case decode.ORN:
			x[p.rd] = x[p.rs1] | ^x[p.rs2]
		case decode.XNOR:
			x[p.rd] = ^(x[p.rs1] ^ x[p.rs2])
		case decode.ROL:
			x[p.rd] = bits.RotateLeft64(x[p.rs1], int(x[p.rs2]))
		case decode.RORI:
			x[p.rd] = bits.RotateLeft64(x[p.rs1], -int(p.imm))
		case decode.RORIW:
			x[p.rd] = uint64(int32(bits.RotateLeft32(uint32(x[p.rs1]), -int(p.imm))))

		case decode.LB:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[0]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*int8)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LBU:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[0]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*uint8)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LH:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[1]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*int16)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LHU:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[1]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*uint16)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LW:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[2]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*int32)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LWU:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[2]) {
				goto rare
			}
			x[p.rd], word = uint64(*(*uint32)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.FLW:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[2]) {
				goto rare
			}
			x[p.rd], word = nanBox|uint64(*(*uint32)(unsafe.Add(w.Host, offset))), w.Physical+offset
			goto traced
		case decode.LD:
			address := x[p.rs1] + p.imm
			w := tlb.Loads.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[3]) {
				goto rare
			}
			x[p.rd], word = *(*uint64)(unsafe.Add(w.Host, offset)), w.Physical+offset
			goto traced
		case decode.SB:
			address := x[p.rs1] + p.imm
			w := tlb.Stores.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[0]) {
				goto rare
			}
			*(*uint8)(unsafe.Add(w.Host, offset)), word = uint8(x[p.rs2]), w.Physical+offset
			goto traced
		case decode.SH:
			address := x[p.rs1] + p.imm
			w := tlb.Stores.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[1]) {
				goto rare
			}
			*(*uint16)(unsafe.Add(w.Host, offset)), word = uint16(x[p.rs2]), w.Physical+offset
			goto traced
		case decode.SW:
			address := x[p.rs1] + p.imm
			w := tlb.Stores.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[2]) {
				goto rare
			}
			*(*uint32)(unsafe.Add(w.Host, offset)), word = uint32(x[p.rs2]), w.Physical+offset
			goto traced
		case decode.SD:
			address := x[p.rs1] + p.imm
			w := tlb.Stores.For(address)
			offset := address - w.Start
			if offset >= uint64(w.Fits[3]) {
				goto rare
			}
			*(*uint64)(unsafe.Add(w.Host, offset)), word = x[p.rs2], w.Physical+offset
			goto traced

		case decode.BEQ:
			if x[p.rs1] == x[p.rs2] {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.BNE:
			if x[p.rs1] != x[p.rs2] {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.BLT:
			if int64(x[p.rs1]) < int64(x[p.rs2]) {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.BGE:
			if int64(x[p.rs1]) >= int64(x[p.rs2]) {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.BLTU:
			if x[p.rs1] < x[p.rs2] {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.BGEU:
			if x[p.rs1] >= x[p.rs2] {
				goto taken
			}
			word = p.pc + uint64(p.size)
			goto traced
		case decode.JAL:
			x[p.rd] = p.pc + uint64(p.size)
			goto jump
		case opLink:
			credit++ // it is not an instruction
			goto jump
		case decode.JALR:
			pc := (x[p.rs1] + p.imm) &^ 1
			x[p.rd] = p.pc + uint64(p.size)
			trace.Words[written%isa.TraceWords] = pc
			written++
			recent := &h.recent[pc/2%recentOps]
			if recent.key != ^pc || int(recent.op.left) > credit {
				h.PC, trace.Written = pc, written
				return p, credit, true
			}
			p = recent.op
			credit -= int(p.left)
			continue

		case opQuickFADD:
			result = double(x[p.rs1]) + double(x[p.rs2])
			goto rounded
		case opQuickFSUB:
			result = double(x[p.rs1]) - double(x[p.rs2])
			goto rounded
		case opQuickFMUL:
			result = double(x[p.rs1]) * double(x[p.rs2])
			goto rounded
		case opQuickFDIV:
			result = double(x[p.rs1]) / double(x[p.rs2])
			goto rounded
		case opQuickFMADD:
			result = math.FMA(double(x[p.rs1]), double(x[p.rs2]), double(x[p.rs3]))
			goto rounded
		case opQuickFMSUB:
			result = math.FMA(double(x[p.rs1]), double(x[p.rs2]), -double(x[p.rs3]))
			goto rounded
		case opQuickFNMSUB:
			result = math.FMA(-double(x[p.rs1]), double(x[p.rs2]), double(x[p.rs3]))
			goto rounded
		case opQuickFNMADD:
			result = math.FMA(-double(x[p.rs1]), double(x[p.rs2]), -double(x[p.rs3]))
			goto rounded

		case decode.Illegal, opPause: // with both ends of the range listed, the jump table needs no bounds check
			goto rare
		default:
			goto rare
		}
		p = p.after(1)
		continue

	traced:
		trace.Words[written%isa.TraceWords] = word
		written++
		p = p.after(1)
		continue

	rounded:
		// The host's result will do if it rounded the right way and raises no flag that is not already up.
		if h.FCSR&(roundingMask|inexact) != inexact || !isOrdinary(math.Float64bits(result)) {
			goto rare
		}
		x[p.rd] = math.Float64bits(result)
		p = p.after(1)
		continue

	taken:
		trace.Words[written%isa.TraceWords] = p.imm
		written++
	jump:
		credit += int(p.left) - 1
		if p.target == nil || int(p.target.left) > credit {
			h.PC, trace.Written = p.imm, written
			return p, credit, true
		}
		p = p.target
		credit -= int(p.left)
	}
rare:
	trace.Written = written
	return p, credit + int(p.left), false
}

func bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

func double(register uint64) float64 { return math.Float64frombits(register) }

// isOrdinary reports whether a double is finite and above the lowest normal binade.
func isOrdinary(double uint64) bool { return double<<1>>53-2 < 0x7ff-2 }
