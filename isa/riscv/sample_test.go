package riscv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// nextTwo samples the first sources of the next two instructions.
type nextTwo struct{}

func (nextTwo) Sample(pc uint64, peek func(uint64) isa.Shape) (first, second isa.Reg) {
	return peek(pc + 4).Sources[0], peek(pc + 8).Sources[0]
}

func TestABranchLeavesOneSampledRegister(t *testing.T) {
	const skipOne = 0x00050463 // beq a0, zero, +8
	for operand, want := range []isa.Base{isa.NewBase(a2, 222), isa.NewBase(a1, 111)} {
		g := running(t, skipOne, ld(a3, a1, 0), ld(a3, a2, 0))
		g.X[a0], g.X[a1], g.X[a2], g.trace.Sampler = uint64(operand), 111, 222, nextTwo{}
		g.Run(1)
		assert.Equal(t, want, g.trace.Bases[0])
	}
}

func TestACSRInstructionLeavesBoth(t *testing.T) {
	g := running(t, csrrs(a0, decode.FFlags, zero), ld(a3, a1, 0), ld(a3, a2, 0))
	g.X[a1], g.X[a2], g.trace.Sampler = 111, 222, nextTwo{}
	g.Run(1)
	assert.Equal(t, isa.NewBase(a1, 111), g.trace.Bases[0])
	assert.Equal(t, []uint64{uint64(isa.NewBase(a2, 222))}, g.traced())
}

func TestAPageIsNotReadableBeforeItsFirstTouch(t *testing.T) {
	g := running(t, ld(a3, a1, 0), ld(a3, a2, 0), ecall)
	g.X[a1], g.X[a2] = codeAddress, dataAddress
	require.Equal(t, 3, g.Run(99).Retired)
	_, readable := g.Readable(dataAddress+8, 0)
	assert.False(t, readable, "though the hart has since run on")
	physical, readable := g.Readable(dataAddress+8, 1)
	assert.True(t, readable)
	assert.Equal(t, g.physical(t, dataAddress+8), physical)
	for _, address := range []uint64{0, dataAddress + riscv.PageSize, ones} {
		_, readable = g.Readable(address, 2)
		assert.False(t, readable, "%#x", address)
	}
}
