package test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

var machines = flag.Uint64("machines", 40, "how many random machines to run with and without shortcuts")

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// extremeSettings returns, for each timing key of the reference, a setting for each end of its range or each
// of its words, and for a few values between.
func extremeSettings(t *testing.T) (byKey [][]string) {
	reference, err := os.ReadFile("../docs/keys.md")
	require.NoError(t, err)
	rows := regexp.MustCompile("(?m)^\\| `((?:core|l1|l2|memory|os.slice|os.context|units.keccak)[^`]*)` \\| ([^|]*) \\|.*$")
	for _, row := range rows.FindAllStringSubmatch(string(reference), -1) {
		key, takes := row[1], strings.TrimSuffix(row[2], " cycles")
		if key == "core.pipeline" || strings.Contains(row[0], "**Behaviour") {
			continue
		}
		values := strings.Split(strings.ReplaceAll(takes, "`", ""), ", ")
		if least, most, isRange := strings.Cut(takes, " to "); isRange {
			values = []string{least, least, most, "2", "3", "7", "16B", "256B", "2KiB", "3ns", "333MHz"}
		} else if takes == "true or false" {
			values = []string{"true", "false"}
		} else if len(values) == 1 {
			continue
		}
		for i, value := range values {
			values[i] = key + "=" + value
		}
		byKey = append(byKey, values)
	}
	require.Greater(t, len(byKey), 100)
	return byKey
}

// randomSettings piles up as many settings as the loader lets it.
func randomSettings(random *rand.Rand, preset string, byKey [][]string) (settings []string) {
	try := func(more ...string) {
		machine, err := configs.LoadMachine(preset, append(settings, more...)...)
		if err == nil && max(machine.L1I.Size, machine.L1D.Size) < 1<<24 && (machine.L2 == nil || machine.L2.Size < 1<<24) {
			settings = append(settings, more...)
		}
	}
	for _, change := range []string{
		"l1i.size=1KiB", "l1d.size=1KiB", "l2.size=4KiB", "l2=none", "l2_bus=none", "core.pipeline=ibex", "memory_bus=none",
		"memory.model=fixed", "memory.model=ddr3", "l1d.write_policy=write_back", "l1d.write_policy=write_through",
		"l1i.prefetcher.confidence=1", "l1d.prefetcher.confidence=1", "units.keccak.placement=coprocessor",
	} {
		if random.IntN(3) == 0 {
			try(change)
		}
	}
	for range pick(random, 5, 30, 90) {
		try(pick(random, pick(random, byKey...)...))
	}
	return settings
}

// takesAges finds a latency of 100,000 cycles or more, each of which the plain path would tick through.
func takesAges(setting string) bool { return strings.HasSuffix(setting, "00000") }

func randomJob(t *testing.T, random *rand.Rand) cyclesweep.Job {
	if random.IntN(2) == 0 {
		job := newJob(t, compile(t, "mixed.c"))
		if job.Regions = pick(random, nil, regions("mix"), regions("stream")); job.Regions != nil {
			job.FastForward = pick(random, cyclesweep.FastForwardOff, cyclesweep.FastForwardWarm, cyclesweep.FastForwardWarm, cyclesweep.FastForwardCold)
		}
		return job
	}
	if random.IntN(3) == 0 {
		return newJob(t, testenv.Program(t, pick(random, "decimal", "graph_search", "store_bytes", "large_code", "call_indirect", "copy")))
	}
	job := workloadJob(t, pick(random, "sha3-shatr", "threads-shatr", "keccak-streams", "mlkem-shatr", "sha256-engine", "aes-software"))
	if job.Program != "threads-shatr" {
		job.FastForward = pick(random, cyclesweep.FastForwardOff, cyclesweep.FastForwardWarm, cyclesweep.FastForwardCold)
	}
	return job
}

func TestShortcutsChangeNothingOnExtremeMachines(t *testing.T) {
	byKey := extremeSettings(t)
	for seed := range *machines {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			preset := pick(random, "minor", "cva6")
			job, settings := randomJob(t, random), randomSettings(random, preset, byKey)
			job.Machine, job.Seed, job.InstructionLimit = newMachine(t, preset, settings...), seed%2, 40_000
			t.Logf("%s --machine %s --seed %d --set %s", job.Program, preset, job.Seed, strings.Join(settings, " --set "))
			assertExact(t, job)
		})
	}
}

func TestShortcutsSeeTheMissThatAStoreSendsOnItsWay(t *testing.T) {
	job := newJob(t, compile(t, "mixed.c"))
	job.Machine = newMachine(t, "cva6", "l1d.replacement=lru", "l1d.ways=1", "l1d.prefetcher.degree=1")
	assertExact(t, job)
}

func TestShortcutsWarmTheSameBehindAPrefetch(t *testing.T) {
	job := newJob(t, compile(t, "mixed.c"), "l1d.size=1KiB", "l1d.prefetcher.degree=4")
	job.Regions = regions("stream")
	assertExact(t, job)
}

func TestShortcutsChangeNoAttribution(t *testing.T) {
	unreached := workloadJob(t, "mlkem-optimized")
	unreached.Regions, unreached.InstructionLimit = regions("inverse_ntt"), 100_000
	jobs := []cyclesweep.Job{unreached}
	for _, settings := range [][]string{
		{"os.slice=5000", "l1d.size=128B", "l1d.line=16B", "l1d.data_latency=9", "l1i.line=16B", "l2=none"},
		{"os.slice=331"},
		{"os.slice=1000", "core.minor.store_buffer=32", "memory.model=fixed", "memory.latency=400"},
	} {
		jobs = append(jobs, newJob(t, compile(t, "preempted.c"), append(settings, "offload.w={symbol: work, latency: 50}")...))
	}
	for i, job := range jobs {
		var quick, plain bytes.Buffer
		job.Outputs.Profile = &quick
		_, quickRecord := run(t, job)
		job.Outputs.Profile, job.NoShortcuts = &plain, true
		_, plainRecord := run(t, job)
		assert.Equal(t, plainRecord, quickRecord, "job %d", i)
		assert.True(t, bytes.Equal(plain.Bytes(), quick.Bytes()), "the profiles of job %d differ", i)
	}
}

func TestTimeRunsOutBeforeItOverflows(t *testing.T) {
	for workload, cost := range map[string]string{
		"sha3-shatr":     "units.keccak.round.latency=1000000",
		"sha3-optimized": "offload.f={symbol: keccak_f1600, latency: 1000000000}",
		"threads-shatr":  "os.context_switch.latency=1000000000",
	} {
		job := workloadJob(t, workload, "core.clock=1kHz", "os.slice=100", cost)
		job.Args = []string{"--bytes", "60000"}
		_, err := cyclesweep.Run(t.Context(), job)
		assert.ErrorIs(t, err, cpu.ErrOutOfTime, workload)
	}
}
