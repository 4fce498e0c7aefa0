package riscv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

func TestABranchLeavesTheBaseOfTheLoadThatItAvoids(t *testing.T) {
	const skipFour = 0x00050a63 // beq a0, zero, +20
	code := []uint32{
		skipFour,
		ld(a3, riscv.SP, 0), ld(a3, a3, 0), ld(a3, a1, 8), ecall, // only the third is neither the stack's nor dependent
		jump(8), ld(a3, a1, 0), ld(a3, a2, 0), ecall,
	}
	for operand, want := range []isa.Base{isa.NewBase(a1, 111), isa.NewBase(a2, 222)} {
		g := running(t, code...)
		g.X[a0], g.X[a1], g.X[a2] = uint64(operand), 111, 222
		g.Run(1)
		assert.Equal(t, want, g.trace.Bases[0])
	}
}

func TestACSRInstructionLeavesTheBasesOfTheNextTwoLoads(t *testing.T) {
	g := running(t, csrrs(a0, decode.FFlags, zero), ld(a3, a0, 0), ld(a3, a1, 0), ld(a3, a1, 8), ld(a3, a2, 0))
	g.X[a1], g.X[a2] = 111, 222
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
