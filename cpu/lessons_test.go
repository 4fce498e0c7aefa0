package cpu_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The teacher's machine lacks one setting of the pupil's, so a key that Tick reads and a topic leaves out shows.
func TestALessonFromAnotherMachineChangesNoStatistic(t *testing.T) {
	given := 0
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(seed, 3))
		preset, settings := randomMachine(random)
		program := func() []inst { return randomProgram(rand.New(rand.NewPCG(seed, 4))) }
		dropped := random.IntN(len(settings) + 1)
		others := slices.Concat(settings[:dropped], settings[min(dropped+1, len(settings)):])
		if _, err := configs.LoadMachine(preset, others...); err != nil || len(others) < len(settings) && strings.HasPrefix(settings[dropped], "map.") {
			continue
		}
		var lessons cpu.Lessons //nolint:staticcheck // it is deprecated for others
		teacher := newRig(t, preset, others, program(), false)
		if !strings.Contains(strings.Join(settings, " "), "map.code") { // whose frames are pinned
			teacher.moved = 5 << isa.PageBits
		}
		teacher.run(5000)
		lessons.Keep(teacher.Core, "")

		pupil := newRig(t, preset, settings, program(), false)
		if !lessons.Give(pupil.Core, "") {
			continue
		}
		given++
		history := func(r *rig) []string { return drive(t, r, rand.New(rand.NewPCG(seed, 5)), 1, false)[:10] }
		require.True(t, slices.Equal(history(newRig(t, preset, settings, program(), false)), history(pupil)), "seed %d: %s %v", seed, preset, settings)
	}
	assert.Greater(t, given, int(*seeds/4))
}

func TestALessonAboutOtherCodeIsRefused(t *testing.T) {
	var lessons cpu.Lessons //nolint:staticcheck // it is deprecated for others
	teacher := newRig(t, "minor", nil, []inst{op(isa.IntALU, 5, 5), jump(textStart)}, false)
	teacher.run(1000)
	lessons.Keep(teacher.Core, "")
	assert.False(t, lessons.Give(newRig(t, "minor", nil, []inst{op(isa.IntMul, 5, 5), jump(textStart)}, false).Core, ""))
}
