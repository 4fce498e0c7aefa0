package model_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/formats/intrinsics"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

// targets returns each RISC-V preset, with the compiler's flags for each width of program that it runs.
func targets(t *testing.T) map[string][][]string {
	all := map[string][][]string{}
	for _, preset := range configs.Presets() {
		machine, err := configs.LoadMachine(preset)
		require.NoError(t, err)
		switch {
		case machine.Core.Pipeline == "avr":
		case strings.HasPrefix(machine.Core.ISA, "rv32"):
			all[preset] = [][]string{{"-march=rv32imc", "-mabi=ilp32"}}
		default:
			all[preset] = [][]string{{"-march=rv64imc", "-mabi=lp64"}}
		}
	}
	require.GreaterOrEqual(t, len(all), 2)
	return all
}

// inGo is a unit whose Build is given.
type inGo struct {
	units.Common `yaml:",inline"`
	build        func(*units.Hardware)
}

func (u *inGo) Build(h *units.Hardware) { u.build(h) }

// One unit is combinational and pipelined. The other has state, and takes as long as its operand says.
var twins = []struct {
	name, c, verilog, keys string
	timing                 []string // for C alone
	build                  func(*units.Hardware)
}{{
	name:    "combinational",
	c:       "int mix(unsigned a, unsigned b, unsigned c, unsigned imm) { return (a << 5 | a >> 27) + (b ^ imm); }",
	verilog: "module mix(input [31:0] rs1, rs2, imm, output [31:0] rd); assign rd = {rs1[26:0], rs1[31:27]} + (rs2 ^ imm); endmodule",
	keys:    "latency: 5, interval: 2",
	build: func(h *units.Hardware) {
		datapath := h.Resource("datapath")
		h.Add(mix(func(c *units.Call) {
			a := uint32(c.Rs1)
			c.Rd = uint64(int32((a<<5 | a>>27) + (uint32(c.Rs2) ^ c.Imm)))
		}, func(p units.Plan) { p.UseFor(datapath, 5, 2) }))
	},
}, {
	name: "clocked",
	c: `#include <cyclesweep_model.h>
		static uint32_t sum;
		int mix(unsigned a, unsigned b, unsigned c, unsigned imm) { model_work(b % 8 + 1); return sum = sum * 3 + a + (imm << 3); }`,
	verilog: `module mix(input clk, reset, cmd_valid, rsp_ready, output cmd_ready, rsp_valid, input [9:0] cmd_payload_function_id,
			input [31:0] cmd_payload_inputs_0, cmd_payload_inputs_1, output reg [31:0] rsp_payload_outputs_0);
		reg busy; reg [2:0] left;
		assign cmd_ready = !busy, rsp_valid = busy && left == 0;
		always @(posedge clk)
			if (reset) {busy, left, rsp_payload_outputs_0} <= 0;
			else if (busy) {busy, left} <= {left != 0, left - 3'd1};
			else if (cmd_valid) begin
				{busy, left} <= {1'b1, cmd_payload_inputs_1[2:0]};
				rsp_payload_outputs_0 <= rsp_payload_outputs_0 * 3 + cmd_payload_inputs_0 + cmd_payload_function_id;
			end
		endmodule`,
	timing: []string{"units.mine.instructions.mix={latency: 1, per_work: 1}"},
	build: func(h *units.Hardware) {
		datapath, sum := h.Resource("datapath"), units.NewState[uint32](h, 4, units.Transfer{})
		h.Add(mix(func(c *units.Call) {
			*sum = *sum*3 + uint32(c.Rs1) + c.Imm<<3
			c.Rd, c.Work = uint64(int32(*sum)), int(c.Rs2%8)
		}, func(p units.Plan) { p.Use(datapath, units.Operation{Latency: event.Cycles(2 + p.Work())}) }))
	},
}}

const mixEncoding = "00iiiii ttttt sssss 000 ddddd"

func mix(execute func(*units.Call), time func(units.Plan)) units.Instruction {
	return units.Instruction{Name: "mix", Encoding: mixEncoding, Reads: units.Rs1 | units.Rs2, Writes: units.Rd, Execute: execute, Time: time}
}

const mixingGuest = `
static long out[200];
void _start(void) {
	unsigned long x = 0x9e3779b9;
	for (int i = 0; i < 200; i += 4) {
		out[i] = x = mine_mix(x, i, 19), out[i + 1] = mine_mix(i, x >> 7, 3);
		out[i + 2] = mine_mix(out[i / 2], x, 31), out[i + 3] = x += mine_mix(x, x >> 3, 0);
	}
	register long a1 __asm__("a1") = (long)out, a2 __asm__("a2") = sizeof out;
	__asm__ volatile("li a0, 1; li a7, 64; ecall; li a0, 0; li a7, 93; ecall" :: "r"(a1), "r"(a2) : "memory");
}`

var placements = [][]string{nil, {"units.mine.blocking=true"},
	{"units.mine.placement=coprocessor", "units.mine.coprocessor={clock: 300MHz, queue: 2, crossing: 2, dma_lines: 1}"}}

func TestGoCAndVerilogGiveTheSameValuesAndCyclesOnEveryPreset(t *testing.T) {
	testenv.Tool(t, "yosys")
	for _, twin := range twins {
		t.Run(twin.name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "mine.c", twin.c, "mine.v", twin.verilog)
			keys := fmt.Sprintf("instructions: {mix: {encoding: %s, %s}}, model: ", mixEncoding, twin.keys)
			for preset, widths := range targets(t) {
				d.preset = preset
				for _, flags := range widths {
					program := d.guest(d.machine(keys+"mine.v"), mixingGuest, bareGCC, append(flags, "-nostdlib", "-mno-relax")...)
					for _, placement := range placements {
						inC, inVerilog := d.machine(keys+"mine.c", append(placement, twin.timing...)...), d.machine(keys+"mine.v", placement...)
						machine := d.machine(keys+"mine.v", placement...)
						machine.Units["mine"] = &inGo{*machine.Units["mine"].Settings(), twin.build}
						want, wantPrinted := run(t, machine, program)
						require.Equal(t, results.OK, want.Status, want.Reason)
						require.NotEmpty(t, wantPrinted)
						for _, other := range []*configs.Machine{inC, inVerilog} {
							got, printed := run(t, other, program)
							assert.Equal(t, wantPrinted, printed, "%s %v", preset, placement)
							assert.Equal(t, want.CPIStack, got.CPIStack, "%s %v", preset, placement)
						}
					}
				}
			}
		})
	}
}

func TestTheWarningOfMissedTimingNamesAFixThatTheModuleHas(t *testing.T) {
	testenv.Tool(t, "yosys")
	fixes := map[string]string{"combinational": "given 5; raise its latency", "clocked": "given 1; cut its longest path"}
	for _, twin := range twins {
		d := newDesk(t, "mine.v", twin.verilog)
		machine := d.machine(fmt.Sprintf("model: mine.v, physical: {delay: 9ns, source: a guess}, instructions: {mix: {encoding: %s, %s}}", mixEncoding, twin.keys))
		record, _ := run(t, machine, d.guest(machine, mixingGuest, bareGCC, "-nostdlib", "-mno-relax"))
		assert.Contains(t, fmt.Sprint(record.Warnings), fixes[twin.name])
	}
}

// asconGuests builds the example's guests, and returns a function that reads one.
func asconGuests(t *testing.T, flags ...string) func(name string) []byte {
	d := newDesk(t)
	output, err := testenv.Command(t, testenv.Tool(t, "sh"), append([]string{ascon(t, "guest/build.sh"), d.folder}, flags...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return func(name string) []byte { return contents(t, d.path(name)) }
}

func ascon(t *testing.T, name string) string { return testenv.Path(t, "examples/ascon/"+name) }

func contents(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestTheAsconExampleGivesTheKnownAnswersInTheSameCycles(t *testing.T) {
	testenv.Tool(t, "yosys")
	var want strings.Builder
	for _, line := range regexp.MustCompile(`CT = (\w+)`).FindAllSubmatch(contents(t, testenv.Vector(t, "ascon/LWC_AEAD_KAT_128_128.txt")), -1) {
		fmt.Fprintf(&want, "%s\n", line[1])
	}
	d, unrolls := newDesk(t), []string{"1", "3", "4"}
	for preset, widths := range targets(t) {
		for i, flags := range widths {
			guest := asconGuests(t, append(flags, "-DKNOWN_ANSWERS")...)
			var cycles []event.Cycles
			for _, language := range []string{"c.yaml", "verilog.yaml"} {
				example := strings.Replace(string(contents(t, ascon(t, language))), "minor, unit.yaml", preset+", "+ascon(t, "unit.yaml"), 1)
				d.write(language, strings.Replace(example, "model: ", "model: "+ascon(t, "")+"/", 1))
				machine, err := configs.LoadMachine(d.path(language), "units.ascon.parameters.UNROLL="+unrolls[(len(preset)+i)%len(unrolls)])
				require.NoError(t, err)
				record, printed := run(t, machine, guest("aead-unit.elf"))
				assert.True(t, want.String() == printed, "%s on %s: %s", language, preset, record.Reason)
				cycles = append(cycles, record.Cycles)
				if language == "c.yaml" {
					_, printed = run(t, machine, guest("aead-software.elf"))
					assert.True(t, want.String() == printed, "software on %s", preset)
				}
			}
			assert.Equal(t, cycles[0], cycles[1], preset)
		}
	}
}

func TestTheAsconExamplesGuestsMatchTheirSource(t *testing.T) {
	guest := asconGuests(t)
	for _, name := range []string{"aead-unit.elf", "aead-device.elf", "aead-software.elf"} {
		assert.True(t, string(guest(name)) == string(contents(t, ascon(t, "guest/"+name))), "run examples/ascon/guest/build.sh")
	}
	for file, written := range map[string]string{"c.yaml": "guest/units.h", "device.yaml": "guest/device.h"} {
		machine, err := configs.LoadMachine(ascon(t, file))
		require.NoError(t, err)
		header, err := intrinsics.Header(machine.Units, 64)
		require.NoError(t, err)
		assert.Equal(t, string(header), string(contents(t, ascon(t, written))), "write it again with cyclesweep header")
	}
}
