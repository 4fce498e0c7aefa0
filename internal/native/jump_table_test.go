package native

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJumpTableKeepsEveryTargetOfASlot(t *testing.T) {
	c, table, pc, result := newCode(t), new(JumpTable), Reg(0), Reg(1)
	table.Reset(c, pc, c.Here())
	c.Move(result, Const(0))
	c.Return()
	start := c.Here()
	table.Jump(result)
	require.NoError(t, table.Commit())
	jump := func(to uint64) uint64 {
		registers := Registers{to}
		c.Run(start, &registers)
		return registers[result.Number()]
	}

	targets := []uint64{0x1000, 0x1002, 0x1000 + 2*jumpSlots, 0x1000 + 1<<40}
	for i, target := range targets {
		table.Add(target)
		c.Move(result, Const(i+1))
		c.Return()
		assert.Zero(t, jump(target), "before a commit")
		require.NoError(t, table.Commit())
	}
	for i, target := range targets {
		assert.EqualValues(t, i+1, jump(target))
	}
	assert.Zero(t, jump(0x1000+4*jumpSlots))
}
