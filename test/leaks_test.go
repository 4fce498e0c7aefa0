package test

import (
	"cmp"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

const leakySource = "testdata/guests/leaks.c"

var leakyPresets = []string{"minor", "cva6", "ibex", "atmega128"}

func leakyJob(t *testing.T, preset string, flags ...string) cyclesweep.Job {
	compiler, target := "riscv64-unknown-elf-gcc", "-march=rv64imac -mabi=lp64 -nostdlib -ffreestanding -Wl,--no-relax"
	switch preset {
	case "ibex":
		target = strings.NewReplacer("rv64imac", "rv32imc", "lp64", "ilp32").Replace(target)
	case "atmega128":
		compiler, target = "avr-gcc", "-mmcu=atmega128"
	}
	compiler, flags = testenv.Tool(t, compiler), append(strings.Fields(target), flags...)
	job := newJob(t, build(t, "leaks"+strings.Join(flags, ""), func(output string) *exec.Cmd {
		return testenv.Command(t, compiler, append(flags, "-O2", "-g", "-I../workloads/guest/include", "-o", output, leakySource)...)
	}))
	job.Machine = newMachine(t, preset)
	return job
}

func checkLeaks(t *testing.T, job cyclesweep.Job, region string, secrets ...string) (*results.LeakCheck, error) {
	options, err := leaks.NewOptions(secrets, leaks.DefaultTrials)
	if err != nil {
		return nil, err
	}
	if region != "" {
		job.Regions = regions(region)
	}
	return sim.CheckLeaks(t.Context(), job, options)
}

func blamed(check *results.LeakCheck, place func(results.Leak) any) []string {
	found := []string{}
	for _, leak := range check.Leaks {
		found = append(found, fmt.Sprint(leak.Kind, " ", place(leak)))
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func byLine(leak results.Leak) any     { return leak.Line }
func byFunction(leak results.Leak) any { return leak.Function }

// markedLeaks reads what the source says of each of its regions.
func markedLeaks(t *testing.T, preset string) map[string][]string {
	source, err := os.ReadFile(leakySource)
	require.NoError(t, err)
	begins, marks := regexp.MustCompile(`^REGION\((\w+)\)`), regexp.MustCompile(`// (branch|address|latency)(?: on (.*))?$`)
	wanted, region, left := map[string][]string{}, "", false
	for i, line := range strings.Split(string(source), "\n") {
		switch mark := marks.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "#if"):
			left = strings.HasPrefix(line, "#ifdef __AVR__") != (preset == "atmega128")
		case line == "#else" || line == "#endif":
			left = line == "#else" && !left
		case left:
		case begins.MatchString(line):
			region = begins.FindStringSubmatch(line)[1]
			wanted[region] = []string{}
		case mark != nil && (mark[2] == "" || strings.Contains(mark[2], preset)):
			wanted[region] = append(wanted[region], fmt.Sprint(mark[1], " ", i+1))
		}
	}
	require.Greater(t, len(wanted), 10)
	return wanted
}

func TestLeaksAreFoundAtTheirLinesAndNowhereElse(t *testing.T) {
	for _, preset := range leakyPresets {
		for region, wanted := range markedLeaks(t, preset) {
			t.Run(preset+"/"+region, func(t *testing.T) {
				t.Parallel()
				job := leakyJob(t, preset)
				check, err := checkLeaks(t, job, region, "key")
				require.NoError(t, err)
				assert.ElementsMatch(t, wanted, blamed(check, byLine))
				for _, leak := range check.Leaks {
					assert.Equal(t, region, leak.Function)
					assert.NotEqual(t, leak.Witnesses[0].Secret, leak.Witnesses[1].Secret)
					assert.NotEqual(t, leak.Witnesses[0].Effect, leak.Witnesses[1].Effect)
				}

				// The pipeline itself is the judge of what takes time.
				job.Regions = regions(region)
				_, record := succeed(t, job)
				if len(wanted) == 0 {
					assert.Equal(t, []event.Cycles{record.Cycles, record.Cycles}, []event.Cycles{check.CyclesMin, check.CyclesMax})
				} else if strings.HasPrefix(wanted[0], "latency") {
					assert.Less(t, check.CyclesMin, check.CyclesMax)
				}
			})
		}
	}
}

func TestALatencyLeaksOnlyIfTheMachinesKeysMakeItVary(t *testing.T) {
	job := leakyJob(t, "ibex")
	check, err := checkLeaks(t, job, "secret_divisor", "key")
	require.NoError(t, err)
	require.Len(t, check.Leaks, 1)
	assert.Equal(t, [2]results.LeakWitness{
		{Trial: "its own", Secret: "359c4107e258bd166af3208fc4790bd1", Effect: "takes 37 cycles"},
		{Trial: "all zeros", Secret: strings.Repeat("00", 16), Effect: "takes 2 cycles"},
	}, check.Leaks[0].Witnesses)
	assert.EqualValues(t, 2*(37-2), check.CyclesMax-check.CyclesMin)

	job.Machine = newMachine(t, "ibex", "core.ibex.latency.divide_by_zero=37")
	check, err = checkLeaks(t, job, "secret_divisor", "key")
	require.NoError(t, err)
	assert.Empty(t, check.Leaks)
}

func TestEachWayToNameASecret(t *testing.T) {
	for _, preset := range leakyPresets {
		for _, c := range []struct {
			region, secret string
			leaks          int
		}{{"by_argument", "a1:4", 1}, {"by_argument", "a1+3:1", 1}, {"by_argument", "wrong_guess", 1}, {"look_up", "key+6:2", 1}, {"look_up", "key", 2}} {
			check, err := checkLeaks(t, leakyJob(t, preset), c.region, c.secret)
			require.NoError(t, err, "%s %v", preset, c)
			assert.Len(t, check.Leaks, c.leaks, "%s %v", preset, c)
		}

		job := leakyJob(t, preset, "-DMARKED")
		check, err := checkLeaks(t, job, "")
		require.NoError(t, err, preset)
		assert.Equal(t, []string{"address marked"}, blamed(check, byFunction), preset)
		require.Len(t, check.Leaks, 1)
		assert.Equal(t, []string{fmt.Sprint("marked at leaks.c:", check.Leaks[0].Line-3)}, check.Secrets)
		assert.Equal(t, "02", check.Leaks[0].Witnesses[0].Secret)
	}
}

func TestTheMarkersDoNothingElsewhere(t *testing.T) {
	_, status := underQEMU(t, leakyJob(t, "minor", "-DMARKED").Program, "", nil)
	assert.Zero(t, status)
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	for _, preset := range leakyPresets {
		for _, c := range [][3]string{
			{"look_up", "kye", `the secret kye: no variable "kye" (a local one has no symbol, and a static one may have been optimised away); near names: key`},
			{"lookup", "key", "near names: look_up"},
			{"look_up", "look_up", "look_up is a function, not a variable"},
			{"look_up", "key:17", "key has only 16 bytes"},
			{"look_up", "a0", "needs a size in bytes, as in a0:32"},
			{"look_up", "a0:0", "its size must be from 1 to 1048576 bytes"},
			{"look_up", "a8:4", "the arguments are a0 to a7"},
			{"look_up", "key:-1", "is not a secret"},
			{"look_up", "key:many", `"many" is not a whole number`},
			{"look_up", "key+8:8", "never read the secret key+8:8"},
			{"reads_nothing", "key", "never read the secret key"},
			{"never_called", "key", "never_called was never called"},
			{"", "key", "the region never ran"},
			{"", "a0:4", "only a function has arguments"},
		} {
			_, err := checkLeaks(t, leakyJob(t, preset), c[0], c[1])
			assert.ErrorContains(t, err, c[2], preset)
		}
		_, err := checkLeaks(t, leakyJob(t, preset), "look_up")
		assert.ErrorContains(t, err, "there is no secret", preset)
		_, err = checkLeaks(t, leakyJob(t, preset, "-DMARKED"), "look_up")
		assert.ErrorContains(t, err, "only after the region", preset)
		_, err = checkLeaks(t, leakyJob(t, preset), "look_up", "key", "right_guess")
		assert.ErrorContains(t, err, "never read the secret right_guess", preset)
	}
	_, err := checkLeaks(t, leakyJob(t, "minor"), "by_argument", "a0:4")
	assert.ErrorContains(t, err, "the secret a0:4: it is not in the program's memory")
	_, err = checkLeaks(t, leakyLinuxJob(t, "-static", "library"), "library", "own_key")
	assert.ErrorContains(t, err, "each thread has its own own_key")
	_, err = checkLeaks(t, leakyLinuxJob(t, "-static", "cloned"), "cloned", "a1:1")
	assert.ErrorContains(t, err, "the compiler may have dropped arguments")
}

// leaky is a unit whose work and addresses depend on its operands.
type leaky struct {
	units.Common `yaml:",inline"`
	PerBit       event.Cycles `yaml:"per_bit" default:"1" min:"0" max:"100" help:"Cycles for each bit that is set."`
}

func init() { units.Register("leaky", func() units.Unit { return new(leaky) }) }

func (u *leaky) Build(h *units.Hardware) {
	datapath := h.Resource("datapath")
	time := func(p units.Plan) { p.UseFor(datapath, 1+u.PerBit*event.Cycles(p.Work()), 1) }
	h.Add(units.Instruction{
		Name: "steps", Encoding: "0000000 00000 sssss 000 ddddd", Reads: units.Rs1, Writes: units.Rd, Time: time,
		Execute: func(c *units.Call) { c.Work = bits.OnesCount64(c.Rs1) },
	}, units.Instruction{
		Name: "fetch", Encoding: "0000000 ttttt sssss 001 ddddd", Reads: units.Rs1 | units.Rs2, Writes: units.Rd, Kind: units.MoveMemory, Time: time,
		Execute: func(c *units.Call) {
			var b [1]byte
			c.Memory.Load(c.Rs1+c.Rs2, b[:])
			c.Rd = uint64(b[0])
		},
	})
}

func leakyLinuxJob(t *testing.T, linking, region string, settings ...string) cyclesweep.Job {
	job := newJob(t, compile(t, "leaks_linux.c", "-g", linking))
	job.Machine = newMachine(t, "cva6", append([]string{"units.keccak.enabled=false", "units.leaky.opcode=custom-0"}, settings...)...)
	job.Args = []string{region}
	return job
}

func TestLeaksThroughUnitsAndTheSystem(t *testing.T) {
	for _, c := range []struct {
		linking, region, setting string
		wanted                   []string
		note                     string
	}{
		{region: "unit_work", wanted: []string{"latency unit_work"}},
		{region: "unit_work", setting: "units.leaky.per_bit=0"},
		{region: "unit_address", wanted: []string{"address unit_address"}},
		{region: "unit_result", wanted: []string{"address unit_result"}},
		{region: "unit_after_parting", wanted: []string{"branch unit_after_parting"}},
		{region: "float_division", wanted: []string{"latency float_division"}},
		{region: "library", wanted: []string{"branch strncmp"}},
		{region: "library", linking: "-pie", wanted: []string{"branch strncmp"}},
		{region: "library", setting: "offload.compare={symbol: strncmp, latency: 5}"},
		{region: "secret_length", setting: "offload.work={symbol: work, latency: 5}"},
		{region: "secret_length", setting: "offload.work={symbol: work, latency: 5, per_block: {count: a1, size: 16, latency: 2}}", wanted: []string{"latency work"}},
		{region: "secret_length", setting: "offload.work={symbol: work, latency: 5, reads: [{address: a0, bytes: a1}]}", wanted: []string{"address work", "latency work"}},
		{region: "through_a_pipe", wanted: []string{"address through_a_pipe"}},
		{region: "in_a_thread", wanted: []string{"address worker"}},
		{region: "tested", wanted: []string{"address tested"}},
		{region: "endless", wanted: []string{"branch endless"}, note: "ran far longer"},
		{region: "crashes", wanted: []string{"address crashes"}, note: "the program failed"},
	} {
		t.Run(c.region+c.linking, func(t *testing.T) {
			job := leakyLinuxJob(t, cmp.Or(c.linking, "-static"), c.region, cmp.Or(c.setting, "core.clock=1GHz"))
			job.Regions = regions(c.region)
			options, _ := leaks.NewOptions([]string{"key"}, 8)
			check, err := sim.CheckLeaks(t.Context(), job, options)
			require.NoError(t, err)
			assert.ElementsMatch(t, c.wanted, blamed(check, byFunction))
			assert.Contains(t, strings.Join(check.Notes, " "), c.note)
			assert.True(t, len(c.wanted) > 0 || check.CyclesMin == check.CyclesMax)
		})
	}
}

func TestAProgramMustRepeatItself(t *testing.T) {
	job := leakyLinuxJob(t, "-static", "counted")
	job.Stdin = strings.NewReader("a")
	check, err := checkLeaks(t, job, "counted", "key")
	require.NoError(t, err, "each run hears the same input")
	assert.Empty(t, check.Leaks)

	job.Folders = []cyclesweep.Folder{{Host: t.TempDir(), Guest: ".", Writable: true}}
	_, err = checkLeaks(t, job, "counted", "key")
	require.ErrorContains(t, err, "the program differs between two runs with one secret")

	job.Folders, job.Scratch = nil, t.TempDir()
	_, err = checkLeaks(t, job, "counted", "key")
	assert.NoError(t, err, "each run has its own copy of a scratch folder")
}

func TestWaitingForADeviceOnlyFollowsFromItsWork(t *testing.T) {
	job := leakyLinuxJob(t, "-static", "device", "units.leaky.per_bit=50", "units.leaky.placement=device", "units.leaky.device={address: 0x40000000, latency: 2}",
		"units.leaky.coprocessor={clock: 1GHz, queue: 2, crossing: 0, dma_lines: 1}")
	check, err := checkLeaks(t, job, "device", "key")
	require.NoError(t, err)
	require.NotEmpty(t, check.Leaks)
	at := func(kind string, after int) string { return fmt.Sprint(kind, " ", check.Leaks[0].Line+after) }
	assert.ElementsMatch(t, []string{at("branch", 0), at("latency", 2), at("address", 6)}, blamed(check, byLine))
}
