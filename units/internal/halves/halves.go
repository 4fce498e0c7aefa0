// Package halves fits a unit's moves of 64 bits to RV32, where each takes two instructions.
package halves

import (
	"fmt"
	"math"
	"strings"

	"github.com/cyclesweep/cyclesweep/units"
)

// Move returns an instruction that moves 64 bits, at a place that its immediate names, as it is on RV64. On RV32
// it moves 32 of them, and bit 8 of the immediate's field picks the upper half. For an instruction that
// overwrites, old gives what is there; for one that reads or combines, it is nil.
func Move(h *units.Hardware, whole units.Instruction, old func(imm uint32) uint64) units.Instruction {
	if !h.RV32 {
		return whole
	}
	upper := uint32(1) << strings.Count(whole.Encoding, "i")
	half := whole
	half.Encoding = "000i" + strings.TrimPrefix(whole.Encoding, "0000")
	half.Legal = func(imm uint32) bool { return whole.Legal == nil || whole.Legal(imm&^upper) }
	half.Time = func(p units.Plan) { whole.Time(plan{p, upper}) }
	half.Execute = func(c *units.Call) {
		shift := c.Imm / upper * 32
		if c.Imm, c.Rs1 = c.Imm&^upper, c.Rs1<<shift; old != nil {
			c.Rs1 |= old(c.Imm) &^ (math.MaxUint32 << shift)
		}
		whole.Execute(c)
		c.Rd >>= shift
	}
	half.Format = func(imm uint32) string {
		text := fmt.Sprint(imm &^ upper)
		if whole.Format != nil {
			text = whole.Format(imm &^ upper)
		}
		return text + [...]string{"", ", upper"}[imm/upper]
	}
	return half
}

// plan hides the choice of half from the unit's timing.
type plan struct {
	units.Plan
	upper uint32
}

func (p plan) Imm() uint32 { return p.Plan.Imm() &^ p.upper }
