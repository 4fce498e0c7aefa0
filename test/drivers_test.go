package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/formats/intrinsics"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

// The tests here build their guests against the header of the machine that runs them.

// The ways to link a guest.
var (
	forBoard      = []string{"-nostdlib", "-ffreestanding", "-mcmodel=medany", "-Wl,--no-relax", "-T", "testdata/bare/virt.ld"}
	withNoLibrary = []string{"-nostdlib", "-ffreestanding", "-static", "-mno-relax", "-Wl,-Tdata=0x100000", "-lgcc"}
	withGlibc     = []string{"-static", "-pthread"}
)

func driven(t *testing.T, machine configs.Machine, source string, flags ...string) cyclesweep.Job {
	t.Helper()
	folder := t.TempDir()
	header, err := intrinsics.Header(machine.Units, widthOf(machine))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "units.h"), header, 0o666))
	compiler, target := "riscv64-unknown-elf-gcc", []string{"-march=rv64imac_zicsr", "-mabi=lp64"}
	if slices.Contains(flags, "-pthread") {
		compiler, target = "riscv64-linux-gnu-gcc", nil
	} else if widthOf(machine) == 32 {
		target = []string{"-march=rv32imc_zicsr", "-mabi=ilp32"}
	}
	path := filepath.Join(folder, "guest")
	output, err := testenv.Command(t, testenv.Tool(t, compiler), slices.Concat(target, []string{"-O2", "-I", folder, "-o", path, source}, flags)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	job := newJob(t, path)
	job.Machine = machine
	return job
}

func widthOf(machine configs.Machine) int {
	return map[string]int{"rv32": 32, "rv64": 64}[machine.Core.ISA[:4]]
}

func written(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// overlaid is a preset with a file laid over it.
func overlaid(t *testing.T, preset, file string, settings ...string) configs.Machine {
	return newMachine(t, written(t, "machine.yaml", fmt.Sprintf("extends: [%s, %q]", preset, testenv.Path(t, file))), settings...)
}

func engineMachine(t *testing.T, preset string, settings ...string) configs.Machine {
	testenv.Tool(t, "riscv64-unknown-elf-gcc")
	return overlaid(t, preset, "test/testdata/devices/engine.yaml", settings...)
}

// placements returns the settings that put a unit in each place.
func placements(unit string) [][]string {
	set := func(settings ...string) []string {
		for i := range settings {
			settings[i] = "units." + unit + "." + settings[i]
		}
		return settings
	}
	const outside = "coprocessor={clock: 700MHz, queue: 2, crossing: 1, dma_lines: 2}"
	return [][]string{
		set("placement=core"), set("placement=coprocessor", outside, "background_dma=true"),
		set("placement=device", outside, "device={address: 0x50000000, latency: 3}"),
	}
}

// shuffler is a unit with every kind of operand: it reads rd, and writes two registers.
type shuffler struct {
	units.Common `yaml:",inline"`
}

func (*shuffler) Build(h *units.Hardware) {
	h.Add(units.Instruction{
		Name: "swap", Encoding: "rrrrr ii 00000 sssss 111 ddddd", Reads: units.Rd | units.Rs1 | units.Rs3, Writes: units.Rd | units.Rs3,
		Execute: func(c *units.Call) { c.Rd, c.Rs3 = c.Rs3*3+c.Rs1<<c.Imm, c.Rd*c.Rs1 }, Time: func(units.Plan) {},
	})
}

func init() { units.Register("shuffler", func() units.Unit { return new(shuffler) }) }

// exercise returns a C program that makes random calls to a unit, and writes out all that comes back.
func exercise(name string, machine configs.Machine) string {
	hardware := units.Hardware{RV32: widthOf(machine) == 32}
	machine.Units[name].Build(&hardware)
	random, calls := rand.New(rand.NewPCG(1, 17)), ""
	for i := range 120 {
		in, arguments := pick(random, hardware.Instructions...), []string{}
		for _, register := range []units.Registers{units.Rd, units.Rs1, units.Rs2, units.Rs3} {
			switch {
			case in.Reads&register == 0:
			case in.Kind == units.MoveMemory:
				arguments = append(arguments, fmt.Sprint("out + ", 2*random.IntN(100)))
			case in.Writes&register != 0 && register != units.Rd:
				arguments = append(arguments, fmt.Sprint("out + ", random.IntN(i+1)))
			default:
				arguments = append(arguments, fmt.Sprintf("out[%d] + (unsigned long)%#xull", random.IntN(i+1), random.Uint64()))
			}
		}
		if bits := strings.Count(in.Encoding, "i"); bits > 0 {
			imm := random.Uint32N(1 << bits)
			for in.Legal != nil && !in.Legal(imm) {
				imm = random.Uint32N(1 << bits)
			}
			arguments = append(arguments, fmt.Sprint(imm))
		}
		if in.Writes&units.Rd != 0 {
			calls += fmt.Sprintf("out[%d] = ", i)
		}
		calls += fmt.Sprintf("%s_%s(%s);\n", name, in.Name, strings.Join(arguments, ", "))
	}
	return `#include "units.h"
unsigned long out[300];
void _start(void) {` + calls + name + `_unit_wait();
    asm volatile("li a0, 1; la a1, out; li a2, %0; li a7, 64; ecall; li a0, 0; li a7, 93; ecall" :: "i"(sizeof out / 2) : "memory");
}`
}

func TestEveryUnitGivesTheSameValuesInEveryPlacement(t *testing.T) {
	for _, preset := range []string{"minor", "ibex"} {
		for name, settings := range map[string][]string{
			"keccak": {"units.keccak.states=2", "units.keccak.absorb=true"}, "splitadd": nil, "aeskey": nil, "shuffler": {"units.shuffler.opcode=custom-0"},
		} {
			source := written(t, "exercise.c", exercise(name, newMachine(t, preset, settings...)))
			var outputs []string
			for _, placement := range placements(name) {
				output, record := succeed(t, driven(t, newMachine(t, preset, append(placement, settings...)...), source, append(withNoLibrary, "-O0")...))
				_, onBus := record.Counters["units."+name+".register_accesses"]
				assert.Equal(t, strings.HasSuffix(placement[0], "device"), onBus)
				outputs = append(outputs, output)
			}
			assert.Greater(t, len(strings.ReplaceAll(outputs[0], "\x00", "")), 50, "%s on %s", name, preset)
			assert.Len(t, slices.Compact(outputs), 1, "%s on %s", name, preset)
		}
	}
}

func TestAsconGivesTheSameValuesInEveryPlacement(t *testing.T) {
	guest, err := os.ReadFile(testenv.Path(t, "examples/ascon/guest/aead.c"))
	require.NoError(t, err)
	source := written(t, "aead.c", string(guest)) // away from the example's own header
	want, _ := succeed(t, newJob(t, testenv.Path(t, "examples/ascon/guest/aead-software.elf")))
	for language, tool := range map[string]string{"c": "riscv64-unknown-elf-gcc", "verilog": "yosys"} {
		t.Run(language, func(t *testing.T) {
			testenv.Tool(t, tool)
			for _, width := range [][]string{nil, {"core.pipeline=ibex", "core.isa=rv32imc"}} {
				for _, placement := range placements("ascon") {
					machine := newMachine(t, testenv.Path(t, "examples/ascon/"+language+".yaml"), append(placement, width...)...)
					got, _ := succeed(t, driven(t, machine, source, append(withNoLibrary, "-DUNIT")...))
					assert.Equal(t, want, got, "%v %v", width, placement)
				}
			}
		})
	}
}

// overlapped runs overlap.c, and returns its three regions.
func overlapped(t *testing.T, machine configs.Machine, defines ...string) (engine, core, both results.Measure, output string) {
	job := driven(t, machine, "testdata/devices/overlap.c", append(defines, forBoard...)...)
	job.Regions, job.FastForward = regions("engine_alone", "core_alone", "together"), cyclesweep.FastForwardOff
	output, record := succeed(t, job)
	assert.EqualValues(t, 3*7, shown(t, output, "total"))
	_, output, _ = strings.Cut(output, "\n") // the first line is the warm-up's
	return record.Regions[0].Measure, record.Regions[1].Measure, record.Regions[2].Measure, output
}

func TestStartingWorkComputingAndWaitingTakesTheLongerOfTheTwo(t *testing.T) {
	background := []string{"units.engine.placement=coprocessor", "units.engine.background_dma=true"}
	for _, c := range []struct {
		preset, wait string
		settings     []string
	}{
		{"minor", "blocking", nil}, {"minor", "polling", nil}, {"minor", "sleeping", nil}, {"minor", "blocking", background},
		{"cva6", "sleeping", nil}, {"cva6", "polling", background}, {"ibex", "polling", nil}, {"ibex", "sleeping", nil}, {"ibex", "blocking", background},
	} {
		machine := engineMachine(t, c.preset, append(c.settings, "platform=bare", "memory.model=fixed", "l2=none")...)
		for steps, longer := range map[int]string{3000: "engine", 15000: "core"} {
			engine, core, both, _ := overlapped(t, machine, "-DBYTES=0x40000", fmt.Sprint("-DSTEPS=", steps), "-DWORK=computing", "-DWAIT="+c.wait)
			most := map[string]event.Cycles{"engine": engine.Cycles, "core": core.Cycles}[longer]
			assert.InEpsilon(t, int(most), int(both.Cycles), 0.05, "%v, %d steps", c, steps)
			assert.Greater(t, min(engine.Cycles, core.Cycles), most/6, "or their sum would pass too")
			if c.wait == "sleeping" {
				assert.EqualValues(t, 1, both.Counters["bare.interrupts"])
			}
		}
	}
	waited := engineMachine(t, "minor", "platform=bare", "units.engine.placement=coprocessor")
	engine, core, both, _ := overlapped(t, waited, "-DBYTES=0x40000", "-DSTEPS=10000", "-DWORK=computing", "-DWAIT=blocking")
	assert.InEpsilon(t, int(engine.Cycles+core.Cycles), int(both.Cycles), 0.05, "a coprocessor that does not ask for it")
}

func TestDMAAndTheCoreShareDRAM(t *testing.T) {
	const bytes, peak = 2 << 20, 12.8 // of DDR3-1600 on 64 bits, in bytes a nanosecond
	machine := engineMachine(t, "minor", "platform=bare", "units.engine.coprocessor.dma_lines=32", "l1d.prefetcher.degree=4", "l1d.mshrs=8", "core.clock=4GHz")
	engine, core, both, output := overlapped(t, machine, fmt.Sprint("-DBYTES=", bytes), "-DSTEPS=0", "-DWORK=streaming", "-DWAIT=blocking")
	rate := func(m results.Measure) float64 {
		return float64(m.Counters["memory.bytes_read"]+m.Counters["memory.bytes_written"]) * float64(event.Nanosecond) / float64(m.Time)
	}
	assert.Greater(t, shown(t, output, "beside"), shown(t, output, "alone")*5/4)
	assert.InEpsilon(t, bytes+bytes/4, both.Counters["memory.bytes_read"], 0.1)
	assert.EqualValues(t, bytes, both.Counters["units.engine.dma_bytes"])
	assert.Greater(t, rate(engine)+rate(core), peak, "apart, they ask for more than there is")
	assert.LessOrEqual(t, rate(both), peak)
}

func TestADriverPaysForDMAThatIsNotCoherent(t *testing.T) {
	run := func(coherent bool, careless int) *results.Run {
		machine := engineMachine(t, "minor", "platform=bare", "core.isa=rv64gc_zicbom", fmt.Sprint("units.engine.coprocessor.coherent=", coherent))
		job := driven(t, machine, "testdata/devices/buffers.c", append(forBoard, fmt.Sprint("-DCARELESS=", careless))...)
		job.Regions = regions("job")
		assert.EqualValues(t, 511, shown(t, assertExact(t, job), "first"))
		_, record := succeed(t, job)
		return record
	}
	const lines, lookUp, readOut = 64, 2, 2
	snooped, managed := run(true, 0), run(false, 0)
	assert.Empty(t, append(snooped.Warnings, managed.Warnings...))
	assert.EqualValues(t, lines, snooped.Counters["l1d.writebacks"])
	assert.EqualValues(t, lines, managed.Counters["l1d.writebacks"])
	assert.EqualValues(t, 2*lines, managed.Mix["fence"]-snooped.Mix["fence"])
	assert.Greater(t, managed.Cycles-snooped.Cycles, event.Cycles(lines*(2*lookUp+readOut)))
	for careless, fix := range map[int]string{1: "cbo.clean before", 2: "cbo.flush or cbo.inval after"} {
		warnings := run(false, careless).Warnings
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], fix)
	}
}

func TestThreadsShareADeviceUnderLinux(t *testing.T) {
	job := driven(t, engineMachine(t, "minor"), "testdata/devices/threads.c", withGlibc...)
	for _, policy := range []string{"eager", "lazy"} {
		job.Machine = engineMachine(t, "minor", "os.slice=101", "os.context_switch.unit_state="+policy)
		assert.Equal(t, "100 200 300 ", assertExact(t, job))
		_, record := succeed(t, job)
		assert.Greater(t, record.Counters["units.engine.state_restores"], uint64(10))
	}
	_, record := run(t, job, "fixed")
	assert.Equal(t, results.Fault, record.Status)
	assert.Regexp(t, `at pc 0x\w+ .*mmap.*\(ecall\): it mapped memory over the device units.engine.*change units.engine.device.address`, record.Reason)
}

func TestAFaultNamesTheDMAOrTheModel(t *testing.T) {
	machine := engineMachine(t, "minor")
	for call, want := range map[string]string{
		"engine_add(8, 4096)":           "a DMA fault in add: cannot read from address 0x8: nothing is mapped there; check the address and the length",
		"engine_fill(buffer, 1l << 60)": "a DMA fault in fill: cannot write to address",
		"engine_crash(1l << 40)":        "units.engine stopped the run in crash",
	} {
		source := written(t, "wild.c", "#include \"units.h\"\nchar buffer[8192];\nvoid _start(void) { "+call+"; for (;;); }")
		_, record := run(t, driven(t, machine, source, withNoLibrary...))
		assert.Equal(t, results.Fault, record.Status, call)
		assert.Regexp(t, `^at pc 0x\w+ .*_start.*`+want, record.Reason)
	}
}
