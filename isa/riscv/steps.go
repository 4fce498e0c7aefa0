package riscv

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// opOfSteps translates an instruction that stands for several. Its scale is how far they round their base down.
func (h *Hart) opOfSteps(pc uint64, i decode.Instruction) op {
	var steps []op
	for _, step := range i.Steps() {
		steps = append(steps, h.opOf(pc, step))
	}
	p := op{code: opSteps, size: i.Size, pc: pc, imm: uint64(len(steps)), target: &steps[0]}
	if i.Op == decode.CBOZERO {
		p.scale = uint8(bits.TrailingZeros(decode.BlockSize))
	}
	return p
}

func (p *op) steps() []op { return unsafe.Slice(p.target, p.imm) }

// returns reports whether an op is a series of steps that ends with a jump.
func (p *op) returns() bool { return p.code == opSteps && p.steps()[p.imm-1].code == decode.JALR }

// executeSteps is the end of advance for such an op. Steps take room in a batch as instructions do.
// A fault leaves the earlier accesses done and sp as it was, so the instruction can start again.
func (h *Hart) executeSteps(p *op, remaining int) (*op, int) {
	retired, steps := h.budget-remaining, p.steps()
	room := isa.MaxBatch - retired - h.stop.Steps - len(steps)
	if room < 0 {
		h.budget = retired
		return nil, 0
	}
	x, written, next := h.registers(), h.trace.Written, p.pc+uint64(p.size)
	for n := range steps {
		step := &steps[n]
		var err error
		switch sum := x[step.rs1]&-uint64(p.width()) + step.imm; step.code {
		case decode.LD, decode.LW:
			err = h.loadMemory(step, sum)
		case decode.SD, decode.SW:
			err = h.storeMemory(step, sum)
		case decode.JALR:
			next = sum & h.pcMask
			h.record(next)
		default:
			x[step.rd] = h.Signed(sum)
		}
		if err != nil {
			h.trace.Written = written
			h.fault(p.pc, err)
			return nil, remaining
		}
	}
	h.PC, h.stop.Steps, remaining = next, h.stop.Steps+len(steps)-1, min(remaining-1, room)
	if h.budget = retired + 1 + remaining; h.stale {
		h.stop.Reason = CodeChanged
	}
	if !p.returns() {
		return p.after(1), remaining
	}
	if h.follower != nil {
		h.reportTurn(&steps[len(steps)-1], remaining)
	}
	return nil, remaining
}
