package riscv

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// op is an instruction, translated for the fast loop. A block is an array of them in address order. It runs on
// past conditional branches, always ends with a jump or an opLink, and may be entered at any op.
type op struct {
	code              decode.Op
	rd, rs1, rs2, rs3 uint8 // indexes into Hart.registers; branches and CSR ops keep their sampled registers in the spare ones
	size              uint8
	left              uint8  // instructions from this one to the end of its block
	scale             uint8  // the width in bytes is 1<<scale
	imm               uint64 // the immediate or target; a CSR, floating-point or custom op keeps its details here
	pc                uint64
	target            *op // of a direct jump, once it has been taken
}

// The codes that only an op has.
const (
	opLink       = decode.Ops + iota // no instruction: go on to the target
	opBreakpoint                     // no instruction: a block of its own, before its target
	opPause                          // stands in for the op at which the budget ends
	opCustom
	opSteps       // its target is the first of imm ops that stand for it
	opCheckedJump // its target is the jump itself
	opSpin        // a jump to itself, of which machine mode wants to know
	opFence       // one of which the machine wants to know

	// See quickCode. All but the last are in double precision.
	opQuickFADD
	opQuickFSUB
	opQuickFMUL
	opQuickFDIV
	opQuickLess // flt and fle, which agree on unequal numbers
	opQuickMulAdd
	opQuickSingle
)

const (
	maxBlock        = 250
	discardRegister = uint8(unsafe.Offsetof(State{}.discard) / 8)
)

// after returns a later op of the same block.
func (p *op) after(n int) *op { return (*op)(unsafe.Add(unsafe.Pointer(p), n*int(unsafe.Sizeof(*p)))) }

func (p *op) width() uint8 { return 1 << p.scale }

// link returns what a jump writes to rd. Its rs3 is all ones if RV32's sign extension sets the upper half.
func (p *op) link() uint64 { return p.pc + uint64(p.size) | uint64(int8(p.rs3))<<32 }

func destination(register uint8) uint8 {
	if register == 0 {
		return discardRegister
	}
	return register
}

// recentOp is an entry of the direct-mapped cache in which indirect jumps find their targets.
type recentOp struct {
	key uint64 // the complement of the pc, so that the zero entry matches nothing
	op  *op
}

const recentOps = 1 << 13

// enter returns the op at the pc. If there can be none, it stops the hart and returns nil.
func (h *Hart) enter() *op {
	recent := &h.recent[h.PC/2%recentOps]
	if recent.key == ^h.PC^h.recentSalt && recent.op != nil {
		return recent.op
	}
	if err := h.touchInstruction(h.PC); err != nil {
		h.fault(h.PC, err)
		return nil
	}
	p := h.translated(h.PC)
	if p == nil {
		if p = h.translate(h.PC); p == nil {
			h.stale, h.stop.Reason = true, CodeChanged
			return nil
		}
	}
	*recent = recentOp{^h.PC ^ h.recentSalt, p}
	return p
}

// link returns the op at the pc to which a jump has just gone, and chains a direct jump to it.
func (h *Hart) link(jump *op, budget int) *op {
	switch {
	case budget == 0: // whatever is wrong there belongs to the next Run
		return nil
	case jump.code == decode.JALR:
		return h.enter()
	case jump.target == nil:
		jump.target = h.enter()
	}
	return jump.target
}

func (h *Hart) translated(pc uint64) *op {
	if page := h.code[pc/PageSize]; page != nil && page.ops != nil {
		return page.ops[pc%PageSize/2]
	}
	return nil
}

// slot returns the place that holds the op for a pc.
func (h *Hart) slot(pc uint64) **op {
	page := h.codePage(pc)
	if page.ops == nil {
		page.ops = new([pageHalfwords]*op)
	}
	return &page.ops[pc%PageSize/2]
}

func (h *Hart) dropBlocks() {
	for _, page := range h.code {
		page.ops = nil
	}
	clear(h.recent[:])
	h.compiler.forget()
}

// translate builds the block that starts at a pc. It returns nil if even the first instruction has changed.
func (h *Hart) translate(start uint64) *op {
	ops, pc := h.scratch[:0], start
	for len(ops) < maxBlock {
		if h.breakpoints[pc] && pc != start {
			break
		}
		word, ok := h.fetch(pc)
		if !ok {
			break
		}
		p := h.newOp(pc, word)
		ops, pc = append(ops, p), pc+uint64(p.size)
		if mayPrecedeData(p.code) || p.returns() || h.writesFollowed(p.pc) {
			break
		}
	}
	count := len(ops)
	if count == 0 {
		return nil
	}
	if last := ops[count-1].code; last != decode.JAL && last != decode.JALR {
		ops = append(ops, op{code: opLink, rd: discardRegister, imm: pc, pc: pc})
		if h.writesFollowed(ops[count-1].pc) {
			ops[count].scale = afterFollowedWrite
		}
	}
	block := slices.Clone(ops)
	h.scratch = ops
	for i := range block[:count] {
		block[i].left = uint8(count - i)
		if slot := h.slot(block[i].pc); *slot == nil {
			*slot = &block[i]
		}
	}
	if h.breakpoints[start] {
		*h.slot(start) = &op{code: opBreakpoint, pc: start, target: &block[0]}
	}
	return *h.slot(start)
}

// mayPrecedeData reports whether what follows an instruction need not be code, or may be about to change.
func mayPrecedeData(code decode.Op) bool {
	switch code {
	case decode.JAL, decode.JALR, decode.ECALL, decode.EBREAK, decode.FENCEI, decode.M5Op, decode.MRET, decode.Illegal, opCheckedJump, opSpin:
		return true
	}
	return false
}

func (h *Hart) newOp(pc uint64, word uint32) op {
	if entry := h.custom.find(word); entry != nil {
		if entry.err != nil {
			return op{code: decode.Illegal, size: 4, pc: pc}
		}
		return op{code: opCustom, size: 4, pc: pc, imm: uint64(entry.index)}
	}
	i, _ := decode.Decode(word, h.usable)
	p := h.opOf(pc, i)
	if h.mayMisalign(pc, i) {
		jump := p
		return op{code: opCheckedJump, size: i.Size, pc: pc, target: &jump}
	}
	return p
}

func (h *Hart) opOf(pc uint64, i decode.Instruction) op {
	p := op{code: i.Op, rd: destination(i.Rd), rs1: i.Rs1, rs2: i.Rs2, rs3: i.Rs3, size: i.Size, scale: uint8(bits.TrailingZeros8(i.Width)), imm: uint64(i.Imm), pc: pc}
	switch i.Op {
	case decode.AUIPC:
		p.code, p.imm = decode.ADD, h.Signed(pc+p.imm)
	case decode.FENCE: // one hart sees its own accesses in order
		if p.code = decode.ADD; h.fences != nil {
			p.code = opFence
		}
	case decode.JAL:
		p.imm, p.rs3 = i.Target(pc), h.linkSign(pc+uint64(i.Size))
		if h.machine != nil && i.Imm == 0 && i.Rd == 0 {
			p.code = opSpin
		}
	case decode.JALR:
		p.rs3 = h.linkSign(pc + uint64(i.Size))
	case decode.BEQ, decode.BNE, decode.BLT, decode.BGE, decode.BLTU, decode.BGEU:
		p.imm = i.Target(pc)
		p.rd, p.rs3 = h.sampled(pc)
	case decode.CSRRW, decode.CSRRS, decode.CSRRC:
		p.imm |= uint64(i.CSR) << csrShift
		p.rs2, p.rs3 = h.sampled(pc)
	}
	switch {
	case i.Op == decode.FSGNJ && i.Width == 8 && i.Rs1 == i.Rs2: // fmv.d
		p.code, p.rs2 = decode.ADD, 0
	case isFloat(i.Op):
		p.code, p.imm = quickCode(i), uint64(i.Op)<<floatOpShift|uint64(i.Rounding)|uint64(i.Imm)<<floatConstantShift
	case i.Op >= decode.CMPUSH && i.Op <= decode.CBOZERO:
		p = h.opOfSteps(pc, i)
	}
	return p
}

func (h *Hart) linkSign(link uint64) uint8 {
	if h.Signed(link) != link {
		return 0xff
	}
	return 0
}
