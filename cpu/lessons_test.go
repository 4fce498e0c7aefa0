package cpu_test

import (
	"fmt"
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
	const instructions = 2000
	given := 0
	for seed := range *seeds / 5 {
		preset, settings := randomMachine(rand.New(rand.NewPCG(seed, 3)))
		build := func(settings []string) *rig {
			return newRig(t, preset, settings, randomProgram(rand.New(rand.NewPCG(seed, 4))), false)
		}
		statistics := func(r *rig) string {
			return fmt.Sprint(r.run(instructions), *r.Stats(), r.caches.L1I.Stats(), r.caches.L1D.Stats())
		}
		alone := statistics(build(settings))
		for i, dropped := range settings {
			others := slices.Concat(settings[:i], settings[i+1:])
			if strings.HasPrefix(dropped, "map.") || strings.HasPrefix(dropped, "core."+preset[:4]) { // these never share
				continue
			}
			if _, err := configs.LoadMachine(preset, others...); err != nil {
				continue
			}
			var lessons cpu.Lessons
			teacher, pupil := build(others), build(settings)
			if !strings.Contains(fmt.Sprint(settings), "map.code") { // whose frames are pinned
				teacher.moved = 5 << isa.PageBits
			}
			teacher.run(instructions)
			if lessons.Keep(teacher.Core, ""); lessons.Give(pupil.Core, "") {
				given++
				require.Equal(t, alone, statistics(pupil), "%s %v, taught without %s", preset, settings, dropped)
			}
		}
	}
	assert.Greater(t, given, int(*seeds/4))
}

func TestALessonAboutOtherCodeIsRefused(t *testing.T) {
	var lessons cpu.Lessons
	teacher := newRig(t, "minor", nil, []inst{op(isa.IntALU, 5, 5), jumpToStart()}, false)
	teacher.run(1000)
	lessons.Keep(teacher.Core, "")
	assert.False(t, lessons.Give(newRig(t, "minor", nil, []inst{op(isa.IntMul, 5, 5), jumpToStart()}, false).Core, ""))
}
