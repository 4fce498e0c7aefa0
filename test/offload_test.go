package test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

// offloaded returns a job for calls.cpp in which each function costs 10 cycles, and 3 + 20/8 to transfer.
func offloaded(t *testing.T, symbols ...string) cyclesweep.Job {
	settings := []string{"memory.model=fixed", "os.slice=10000"}
	for _, symbol := range symbols {
		settings = append(settings, fmt.Sprintf("offload.%s={symbol: %[1]s, latency: 10, transfer: {latency: 3, bytes: 20, bytes_per_cycle: 8}}", symbol))
	}
	return newJob(t, compile(t, "calls.cpp"), settings...)
}

func TestOffloadChargesEachOutermostCall(t *testing.T) {
	want, plain := succeed(t, offloaded(t))
	output, record := succeed(t, offloaded(t, "leaf", "forward", "countdown", "outer", "spin", "jumps"))
	assert.Equal(t, want, output)
	assert.Equal(t, map[string]results.Offload{
		"leaf":    {Calls: 100, Cycles: 1600}, // not the 30 calls from within other offloads
		"forward": {Calls: 10, Cycles: 160}, "countdown": {Calls: 10, Cycles: 160}, "outer": {Calls: 10, Cycles: 160},
		"spin": {Calls: 2, Cycles: 32}, "jumps": {Calls: 1, Cycles: 16},
	}, record.Offloads)
	assert.EqualValues(t, 133*10, record.CPIStack["unit_compute"])
	assert.EqualValues(t, 133*6, record.CPIStack["unit_transfer"])

	instructions := record.Instructions
	for name := range record.Offloads {
		instructions += record.Counters["offload."+name+".instructions"]
	}
	assert.Equal(t, plain.Instructions, instructions)
	assert.Equal(t, plain.Counters["os.context_switches"], record.Counters["os.context_switches"])
}

func TestOneMoreCycleOfLatencyAddsOnePerCall(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		var last *results.Run
		for _, latency := range []int{1, 2, 3, 24, 25} {
			job := workloadJob(t, "sha3-optimized")
			job.Machine = newMachine(t, preset, "memory.model=fixed", fmt.Sprintf("offload.f={symbol: keccak_f1600, latency: %d}", latency))
			_, record := succeed(t, job, "--bytes", "1360")
			require.EqualValues(t, 11, record.Offloads["f"].Calls)
			if last != nil {
				assert.Equal(t, record.Offloads["f"].Cycles-last.Offloads["f"].Cycles, record.Cycles-last.Cycles, "%s, latency %d", preset, latency)
			}
			last = record
		}
	}
}

func TestOffloadLeavesNoTrace(t *testing.T) {
	job := offloaded(t, "stream")
	job.Regions = regions("stream")
	_, record := succeed(t, job)
	assert.Zero(t, record.Instructions)
	assert.EqualValues(t, 16, record.Cycles)
	assert.Zero(t, record.Counters["l1d.misses"]+record.Counters["predictor.lookups"])
}

func TestOffloadCostsTheSameWhateverTheBody(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		cycles := func(symbol string) event.Cycles {
			job := newJob(t, compile(t, "bodies.S", "-static", "-nostdlib", "-DBODY="+symbol))
			job.Machine = newMachine(t, preset, "offload.f={symbol: body, latency: 24}")
			_, record := succeed(t, job)
			return record.Cycles
		}
		assert.Equal(t, cycles("nothing"), cycles("calls"), preset)
		assert.Equal(t, cycles("nothing"), cycles("stores"), preset)
	}
}

func TestOffloadInGoLeavesOtherGoroutinesTimed(t *testing.T) {
	job := newJob(t, compileGo(t, "./testdata/guests/goroutines", "build"), "offload.f={symbol: main.yield, latency: 1}")
	_, record := run(t, job)
	assert.EqualValues(t, 4, record.Offloads["f"].Calls)
	assert.Less(t, record.Counters["offload.f.instructions"], uint64(4*2000))
}

func TestOffloadKeepsTheReturnStackInStep(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		mispredicted := func(settings ...string) uint64 {
			job := newJob(t, compile(t, "calls.cpp"))
			job.Machine, job.Regions = newMachine(t, preset, settings...), regions("caller")
			_, record := succeed(t, job)
			return record.Counters["predictor.mispredicted"]
		}
		assert.LessOrEqual(t, mispredicted("offload.f={symbol: leaf, latency: 1}"), mispredicted()+10, preset)
	}
}

func TestOffloadOfAMissingFunctionIsAnError(t *testing.T) {
	for symbol, want := range map[string]string{
		"forwrd": `offload.forwrd.symbol: no function "forwrd" (if it was inlined, mark it __attribute__((noinline))); near names: forward`,
		"unused": "offload.unused.symbol: unused was never called",
	} {
		_, err := cyclesweep.Run(t.Context(), offloaded(t, symbol))
		assert.ErrorContains(t, err, want)
	}
}
