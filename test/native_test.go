package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// assertExact demands the same bytes from native code, however cold, from the portable shortcuts, and from none.
// It returns the output.
func assertExact(t *testing.T, job cyclesweep.Job, args ...string) string {
	native.Eager = true
	defer func() { native.Eager = false }()
	outcome := func(noNative, noShortcuts bool) (output, record string) {
		job.NoNative, job.NoShortcuts = noNative, noShortcuts
		output, result := run(t, job, args...)
		text, err := json.MarshalIndent(result, "", " ")
		require.NoError(t, err)
		return output, string(text)
	}
	plainOutput, plain := outcome(true, true)
	for _, noNative := range []bool{false, true} {
		output, record := outcome(noNative, false)
		assert.Equal(t, plainOutput, output, "NoNative is %v", noNative)
		assert.Equal(t, plain, record, "NoNative is %v", noNative)
	}
	return plainOutput
}

func TestThreePathsAgreeOnChangingCodeWithThreadsSignalsAndUnits(t *testing.T) {
	byKey := extremeSettings(t)
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 3))
			job, preset, settings := newJob(t, compile(t, "restless.c")), []string{"minor", "cva6"}[seed%2], []string{"os.slice=7001"}
			if seed >= 4 {
				settings = randomSettings(random, preset, byKey)
			} else if seed >= 2 {
				job.Regions = regions("on_signal")
			}
			job.Machine, job.Seed, job.InstructionLimit = newMachine(t, preset, settings...), seed, 400_000
			// A random machine may take thousands of cycles an instruction, and the plain path ticks through them all.
			for seed >= 4 && job.InstructionLimit > 1000 {
				if _, record := run(t, job, fmt.Sprint(seed)); record.Cycles < 10_000_000 {
					break
				}
				job.InstructionLimit /= 4
			}
			if output := assertExact(t, job, fmt.Sprint(seed)); seed < 4 {
				assert.Greater(t, shown(t, output, "ticks"), uint64(4))
			}
		})
	}
}

func TestThreePathsAgreeOnChangingCodeWithInterrupts(t *testing.T) {
	seed := 0
	eachCore(t, func(t *testing.T, c core) {
		seed++
		job := c.job(t, compileBare(t, "../guests/restless.c", c.xlen, fmt.Sprint("-DSEED=", seed)), "platform=bare", "core.clock=200MHz")
		assert.Greater(t, shown(t, assertExact(t, job), "ticks"), uint64(4))
	})
}
