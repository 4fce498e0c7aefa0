package studies

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func TestThePlacementStudyFindsWhereTheLeadChanges(t *testing.T) {
	summary := summaryOf(t, "sha3-placement", experiment.Flags{Set: []string{"processor=minor"}, Axes: []string{"vars.bytes=65536,64,8192"}})
	assert.Regexp(t, `\| core +\| 64 B +\| 8 KiB +\| 2 `, summary, "while the message fits the L1D")
	assert.Regexp(t, `\| coprocessor +\| 64 KiB +\| 64 KiB +\| 2 `, summary)
	assert.Regexp(t, `\| far device +\| 1 +\| +8 KiB \| +never `, summary, "it loses to software on a short message")
	assert.Regexp(t, `\| device +\| 2 +\| +always \| +8 KiB \| +8 KiB `, summary, "a second buffer needs a second block")
}
