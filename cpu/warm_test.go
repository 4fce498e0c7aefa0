package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// What warming has left shows in the timed runs between.
func TestWarmingInBasicBlocksChangesNoStatistic(t *testing.T) {
	native.Eager = true
	defer func() { native.Eager = false }()
	statistics := func(seed uint64, plain bool) (all []string) {
		random := rand.New(rand.NewPCG(seed, 2))
		preset, settings := randomMachine(random)
		r := newRig(t, preset, settings, randomProgram(random), plain)
		for range 8 {
			for range 1 + random.IntN(4) {
				n := pick(random, 1, 70, 500, 4000)
				r.retire(n)
				r.Warm(n)
			}
			r.run(pick(random, 1, 300))
			if random.IntN(8) == 0 {
				r.Forget()
			}
			r.Resume(r.pc)
			all = append(all, fmt.Sprint(r.Now(), *r.Stats(), r.caches.L1I.Stats(), r.caches.L1D.Stats()))
		}
		return all
	}
	for seed := range uint64(100) {
		require.Equal(t, statistics(seed, true), statistics(seed, false), "seed %d", seed)
	}
}
