package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units"
)

const (
	mixer   = "long mix(long a, long b) { return a ^ b; }\nstatic long hidden(long a) { return a; }\n"
	justMix = "instructions: {mix: {latency: 1, encoding: " + rType + "}}"
)

func TestMistakesAreNamedWithTheirPlaceAndFix(t *testing.T) {
	d := newDesk(t, "mine.c", mixer, "mine.h", "", "mine.v", "", "text.elf", "text",
		"broken.c", "#include \"inner.h\"", "inner.h", "\nlong mix(long a) { return a +; }",
		"files.c", "#include <stdio.h>\nlong mix(long a) {\n return !fopen((char *)a, 0); }",
		"declared.c", "long pointer(long *p) { return *p; } double real(long a) { return a; } long wide(__int128 a) { return a; }\n"+
			"long early(long a, long imm) { return a << imm; } long five(int a, int b, int c, int d, int e) { return e; }",
		"fixed.c", "#define N 3\nlong mix(void) { return N; }",
		"huge.c", "char big[1 << 25]; long mix(long a) { return big[a]++; }",
		"loads.c", "#include <cyclesweep_model.h>\nlong mix(long a) { model_load(&a, a, 8); return a; }")
	d.build(bareGCC, "mine.c", "-nostdlib", "-Wl,-e,0", "-march=rv32i", "-mabi=ilp32")
	with := func(old, replacement string) string {
		return "model: mine.c, " + strings.Replace(justMix, old, replacement, 1)
	}
	for keys, want := range map[string]string{
		justMix:                                            `m.yaml:4: units.mine: unknown unit; .* any other needs a .model.`,
		"model: [], " + justMix:                            `m.yaml:6: units.mine.model: name its sources`,
		"model: mien.c, " + justMix:                        `m.yaml:6: units.mine.model: there is no file .*mien.c; did you mean mine.c\?`,
		"model: mine.h, " + justMix:                        `mine.h is not a .c`,
		"model: [mine.c, mine.v], " + justMix:              `mine.c is C and mine.v is Verilog`,
		"model: [mine.c, ./mine.c], " + justMix:            `listed twice`,
		"model: text.elf, " + justMix:                      `text.elf: not an ELF file`,
		"model: built.elf, " + justMix:                     `a model is RV64 whatever the machine`,
		"model: built.elf, parameters: {N: 1}, " + justMix: `units.mine.parameters: a prebuilt model`,
		"model: broken.c, " + justMix:                      `(?s)m.yaml:6: units.mine.model: .* could not compile it:.*inner.h:2:\d+: error`,
		"model: files.c, " + justMix:                       `(?s)files.c:3.*fopen.*no files`,
		"model: fixed.c, parameters: {N: 1}, " + justMix:   `fixed.c:1 defines N itself, .* #ifndef N`,
		"model: huge.c, " + justMix:                        `the limit is 16 MiB`,
		"model: loads.c, " + justMix:                       `units.mine.transfer: missing, and mix calls model_load`,
		"model: mine.c":                                    `units.mine.instructions: missing`,
		"model: mine.c, latency: 1":                        `did you mean units.mine.instructions.NAME.latency\?`,
		"model: mine.c, parameter: {N: 1}":                 `did you mean units.mine.parameters\?`,
		"model: mine.c, parameters: {-o x: 1}":             `"-o x" is no name`,
		"model: mine.c, parameters: {N: \"1\\n2\"}":        `units.mine.parameters.N: write the value on one line`,
		"model: mine.c, parameters: {N: 010}":              `units.mine.parameters.N: 010 is octal in C and decimal in Verilog`,
		"model: mine.v, synthesis: {}":                     `units.mine.synthesis: give either liberty or fpga`,
		with("mix", "\nmxi"):                               `m.yaml:7: units.mine.instructions.mxi: mine.c has no function mxi; did you mean mix\?`,
		with("mix", "hidden"):                              `neither static nor inline`,
		with("mix", `"a,b"`):                               `"a,b" is no name for a C function`,
		with("latency: 1,", ""):                            `instructions.mix.latency: missing`,
		with("latency: 1", "latency: 0"):                   `at least 1`,
		with("latency: 1", "latency: fit"):                 `fit needs a delay`,
		with("000 ddddd", "00 ddddd"):                      `m.yaml:6: units.mine.instructions.mix.encoding: .* has 24 bits`,
		with("ttttt sssss", "sssss ttttt"):                 `instructions.mix.encoding: it uses rs1, so just bits 19 to 15`,
	} {
		_, err := d.load(keys)
		if assert.Error(t, err, keys) {
			assert.Regexp(t, want, err.Error())
		}
	}

	for name, want := range map[string]string{
		"pointer": "units.mine.instructions.pointer: pointer takes p as a pointer, but a model has its own memory",
		"real":    "real returns double",
		"wide":    "wide takes a as __int128",
		"early":   "early has imm where it gets rs2; declare it as uint64_t early(uint64_t rs1, uint64_t rs2, uint64_t rs3, uint64_t imm)",
		"five":    "five has more than 4 parameters",
	} {
		_, err := d.load("model: declared.c, " + strings.Replace(justMix, "mix", name, 1))
		assert.ErrorContains(t, err, want)
	}

	for setting, want := range map[string]string{
		"units.keccak.enabled=true":   "units.keccak (shatr) and units.mine (mix) both claim",
		"units.keccak.model=mine.c":   "keccak is a unit in Go; give yours another name",
		"units.kecak.enabled=false":   "did you mean units.keccak?",
		"units.kecak.round.latency=2": "did you mean units.keccak?",
		"units.mine.opcode=custom-3":  "region markers",
	} {
		_, err := d.load("model: mine.c, "+justMix, setting)
		assert.ErrorContains(t, err, want)
	}
}

func TestASwitchIsOneOrZeroInBothLanguages(t *testing.T) {
	testenv.Tool(t, "yosys")
	d := newDesk(t, "mine.c", "long mix(void) {\n#if FAST\nreturn 5 + FAST;\n#endif\nreturn 2; }",
		"mine.v", "module m #(parameter FAST = 7) (output [7:0] rd); assign rd = FAST ? 5 + FAST : 2; endmodule")
	for _, source := range []string{"mine.c", "mine.v"} {
		for value, want := range map[string]uint64{"true": 6, "False": 2} {
			assert.Equal(t, want, d.bench("model: "+source+", parameters: {FAST: "+value+"}, "+justMix).do("mix", units.Call{}).Rd, source)
		}
	}
}

func TestFitIsTheDelayInWholeCyclesOfTheUnitsClock(t *testing.T) {
	d := newDesk(t, "mine.c", mixer)
	coprocessor := []string{"units.mine.placement=coprocessor", "units.mine.coprocessor={clock: 250MHz, queue: 1, crossing: 0, dma_lines: 1}"}
	for want, set := range map[string][]string{"5": nil, "4": {"units.mine.physical.delay=4ns"}, "9": {"core.clock=2GHz"}, "2": coprocessor} {
		machine := d.machine("model: mine.c, physical: {delay: 4.1ns, source: a guess}, instructions: {mix: {latency: fit, encoding: "+rType+"}}", set...)
		assert.Contains(t, string(machine.JSON()), `ddddd","latency":`+want+"}")
	}
}

func TestAResolvedMachineIsTheSameInAnyFolderAndFollowsItsIncludes(t *testing.T) {
	const keys = "model: src/mine.c, parameters: {N: 2, M: 0x10}, " + justMix
	files := []string{"src/mine.c", "#include \"k.h\"\nlong mix(void) { return K * N + M; }", "src/k.h", "#define K 3"}
	d := newDesk(t, files...)
	machine := d.machine(keys)
	assert.Equal(t, string(machine.JSON()), string(newDesk(t, files...).machine(keys).JSON()))
	var record struct {
		Units map[string]struct {
			Parameters map[string]any
			Tool       string
		}
	}
	require.NoError(t, json.Unmarshal(machine.JSON(), &record))
	assert.Equal(t, map[string]any{"N": 2.0, "M": "0x10"}, record.Units["mine"].Parameters)
	assert.Contains(t, record.Units["mine"].Tool, "gcc")

	elsewhere := newDesk(t, "shown.yaml", string(machine.YAML()))
	again, err := configs.LoadMachine(elsewhere.path("shown.yaml"))
	require.NoError(t, err)
	assert.Equal(t, string(machine.YAML()), string(again.YAML()))

	assert.EqualValues(t, 22, d.bench(keys).do("mix", units.Call{}).Rd)
	d.write("src/k.h", "#define K 4")
	assert.EqualValues(t, 24, d.bench(keys).do("mix", units.Call{}).Rd)
	assert.NotEqual(t, string(machine.JSON()), string(d.machine(keys).JSON()))
}

func TestADisabledModelIsNotRead(t *testing.T) {
	newDesk(t).machine("model: absent.c, enabled: false, instructions: {mix: {latency: fit, encoding: " + rType + "}}")
}
