package minor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/isa"
)

func TestTheBasesSampledAreThoseOfLoadsThatCouldGoAtOnce(t *testing.T) {
	load := func(result, base isa.Reg) isa.Shape {
		return isa.Shape{Class: isa.Load, Results: [2]isa.Reg{result}, Sources: [3]isa.Reg{base}}
	}
	sample := func(code ...isa.Shape) [2]isa.Reg {
		first, second := baseFinder{}.Sample(0, func(pc uint64) isa.Shape {
			code[pc/4].Size = 4
			return code[pc/4]
		})
		return [2]isa.Reg{first, second}
	}
	assert.Equal(t, [2]isa.Reg{12, 11}, sample(
		isa.Shape{Class: isa.Branch, Target: 16},
		load(13, 2), load(13, 13), load(13, 11), // only the third is neither the stack's nor dependent
		isa.Shape{Class: isa.Jump, Target: 24}, load(13, 11), load(13, 12)))
	assert.Equal(t, [2]isa.Reg{11, 12}, sample(
		isa.Shape{Class: isa.CSR, Results: [2]isa.Reg{10}}, load(13, 10), load(13, 11), load(13, 11), load(13, 12)))
}
