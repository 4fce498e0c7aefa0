package predict

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func bimodalOf(counters, targets, stack int) *Predictor {
	return New(Config{Kind: "bimodal", Bimodal: BimodalConfig{Counters: counters, Targets: targets, ReturnStack: stack}})
}

func TestANewLoopBranchIsWrongOnlyTheSecondTime(t *testing.T) {
	b := bimodalOf(128, 32, 2).Bimodal
	assert.Zero(t, b.Direction(0x1000, 0), "a forward branch")
	var directions []uint64
	for range 4 {
		directions = append(directions, b.Direction(0x1000, 1))
		b.Resolve(0x1000, true, false)
	}
	assert.Equal(t, []uint64{1, 0, 1, 1}, directions)
}

func TestBimodalEntriesAreSharedWithoutTags(t *testing.T) {
	branches := []outcome{{0x1000, Conditional, 0x800}, {0x1080, Conditional, FallThrough}}
	assert.EqualValues(t, 0, wrongPerPass(bimodalOf(128, 32, 2), branches))
	assert.EqualValues(t, 1, wrongPerPass(bimodalOf(64, 32, 2), branches))

	jumps := []outcome{{0x1000, Indirect, 0x2000}, {0x1020, Indirect, 0x3000}}
	assert.EqualValues(t, 0, wrongPerPass(bimodalOf(128, 32, 2), jumps))
	assert.EqualValues(t, 2, wrongPerPass(bimodalOf(128, 16, 2), jumps))
}

func TestTheBimodalStackLosesItsOldest(t *testing.T) {
	const returns = Indirect | Return
	nested := []outcome{
		{0x1000, Call, 0x2000}, {0x2000, Call, 0x3000}, {0x3000, Call, 0x4000},
		{0x4000, returns, 0x3004}, {0x3004, returns, 0x2004}, {0x2004, returns, 0x1004},
	}
	for entries, wrong := range map[int]uint64{3: 0, 2: 1, 1: 2} {
		assert.Equal(t, wrong, wrongPerPass(bimodalOf(128, 32, entries), nested), entries)
	}
}

func TestAShadowedJumpLeavesTheStack(t *testing.T) {
	b := bimodalOf(128, 32, 2).Bimodal
	b.Jump(0x1000, 4, Call, 0x2000)
	b.Jump(0x2000, 4, Call|Shadowed, 0x3000)
	assert.EqualValues(t, 0x1004, b.Jump(0x3000, 2, Indirect|Return|Shadowed, 0))
	assert.EqualValues(t, 0x1004, b.Jump(0x3000, 2, Indirect|Return, 0))
	assert.Equal(t, FallThrough, b.Jump(0x3000, 2, Indirect|Return, 0))
}
