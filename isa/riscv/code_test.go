package riscv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

func TestAStoreOverDecodedCodeStopsTheHart(t *testing.T) {
	g := running(t, sw(a1, a2, 64), sw(a1, a2, 8), addi(a0, zero, 1))
	g.X[a1], g.X[a2] = uint64(addi(a3, zero, 2)), codeAddress
	require.NoError(t, g.memory.Write(codeAddress+12, encode(ecall)))
	assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged, Retired: 2}, g.Run(99), "the first store is to data")
	assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged}, g.Run(99), "until it is answered")
	assert.Equal(t, "addi a0, zero, 1", g.Disassemble(g.PC))
	g.RefreshCode()
	assert.Equal(t, "addi a3, zero, 2", g.Disassemble(g.PC))
	g.Run(1)
	assert.Equal(t, []uint64{0, 2}, []uint64{g.X[a0], g.X[a3]})
}

func TestOnlyAStoreThatOverlapsCodeIsAChange(t *testing.T) {
	const start, end = codeAddress + 256, codeAddress + 256 + 12
	for address := uint64(start - 10); address < end+3; address++ {
		g := running(t)
		// The first store opens a window beside the code, from which the second must not spill.
		require.NoError(t, g.memory.Write(start, encode(sd(zero, a0, 0), sd(zero, a1, 0), ecall)))
		g.PC, g.X[a0], g.X[a1] = start, address-64+128*(address/end), address
		overlaps := address+8 > start && address < end
		assert.Equal(t, overlaps, g.Run(99).Reason == riscv.CodeChanged, "%#x", address)
	}
}

func TestCodeThatWasDataIsWatchedOnceItRuns(t *testing.T) {
	g := running(t, sw(a1, a2, 0), jalr(ra, a2, 0), sw(zero, a2, 0), ecall)
	g.X[a1], g.X[a2] = uint64(jalr(zero, ra, 0)), codeAddress+512
	assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged, Retired: 2}, g.Run(99))
	g.RefreshCode()
	assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged, Retired: 2}, g.Run(99))
}

func TestAWrongPathDoesNotSeeWhatTheHartHasWrittenSince(t *testing.T) {
	const buffer, loaded = 1 << 30, 1<<30 + riscv.PageSize
	g := running(t, sw(a1, a2, 0), ld(a3, a0, 0), ecall, sw(zero, a2, 0), ecall)
	require.NoError(t, g.memory.Map(buffer, 2*riscv.PageSize, everything))
	g.X[a0], g.X[a1], g.X[a2] = loaded, uint64(ecall), buffer
	require.Equal(t, riscv.Stop{Reason: riscv.Ecall, Retired: 3}, g.Run(99))
	for _, pc := range []uint64{buffer, loaded} {
		_, fetchable := g.Physical(pc)
		assert.False(t, fetchable, "%#x had no frame when the batch began", pc)
	}

	g.RefreshCode()
	require.Equal(t, riscv.Stop{Reason: riscv.Ecall, Retired: 2}, g.Run(99))
	assert.Equal(t, "ecall", g.Disassemble(buffer), "though the hart had a quick way to store there")
}

func TestTheHartNeverRunsWhatTimingWasNotTold(t *testing.T) {
	const buffer = codeAddress + 512
	g := running(t, sw(a1, a2, 0), jalr(zero, a2, 0))
	g.X[a1], g.X[a2] = uint64(ecall), buffer
	require.Equal(t, isa.Shape{Size: 2}, g.Shape(buffer), "as on a wrong path")
	assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged, Retired: 2}, g.Run(99))
	assert.Equal(t, isa.Shape{Size: 2}, g.Shape(buffer))
	g.RefreshCode()
	assert.Equal(t, riscv.Stop{Reason: riscv.Ecall, Retired: 1}, g.Run(99))
}

func TestAMappingChangeOverCodeStopsTheHart(t *testing.T) {
	for name, change := range map[string]func(*riscv.Memory) error{
		"unmap":   func(m *riscv.Memory) error { return m.Unmap(0, 1<<40) },
		"protect": func(m *riscv.Memory) error { return m.Protect(codeAddress, 1, riscv.Read) },
		"discard": func(m *riscv.Memory) error { return m.Discard(codeAddress, 1) },
		"move":    func(m *riscv.Memory) error { return m.Move(codeAddress, 1<<30, 1) },
		"write":   func(m *riscv.Memory) error { return m.Write(codeAddress, make([]byte, 4)) },
	} {
		g := running(t, jump(0))
		g.Run(9)
		physical, _ := g.Physical(codeAddress)
		require.NoError(t, change(g.memory))
		assert.Equal(t, riscv.Stop{Reason: riscv.CodeChanged}, g.Run(9), name)
		still, ok := g.Physical(codeAddress)
		assert.True(t, ok && still == physical, name)
		g.RefreshCode()
		if name == "discard" { // the page has no frame until the fetch gives it one
			require.Equal(t, riscv.Stop{Reason: riscv.CodeChanged}, g.Run(9))
			g.RefreshCode()
		}
		assert.Equal(t, riscv.Faulted, g.Run(9).Reason, name)
	}
}

func TestAWrongPathTouchesNothing(t *testing.T) {
	g := running(t, nop)
	require.NoError(t, g.memory.Map(1<<30, 1<<20, everything))
	for _, pc := range []uint64{0, dataAddress, 1 << 30, ones - 1} {
		_, fetchable := g.Physical(pc)
		assert.False(t, fetchable)
		assert.Equal(t, isa.Shape{Size: 2}, g.Shape(pc))
	}
	assert.Equal(t, isa.Bytes(riscv.PageSize), g.memory.Touched())
}

func TestAStoreSeesAPermissionChange(t *testing.T) {
	g := running(t, sd(a0, a0, 0), jump(-4))
	g.X[a0] = dataAddress
	g.Run(10)
	require.NoError(t, g.memory.Protect(dataAddress, 1, riscv.Read))
	assert.ErrorIs(t, g.Run(10).Fault, riscv.ErrProtected)
}
