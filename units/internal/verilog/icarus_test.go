package verilog_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

// write makes a design of one file, m.v.
func write(t testing.TB, text string) verilog.Design {
	path := filepath.Join(t.TempDir(), "m.v")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return verilog.Design{Sources: []string{path}}
}

func tryToLoad(t testing.TB, d verilog.Design) (*verilog.Module, error) {
	testenv.Tool(t, "yosys")
	flattened, _, err := verilog.Read(d)
	if err != nil {
		return nil, err
	}
	return verilog.Load(flattened)
}

func load(t testing.TB, d verilog.Design) *verilog.Module {
	m, err := tryToLoad(t, d)
	require.NoError(t, err)
	return m
}

// randomWord favours the values at which arithmetic has its edges.
func randomWord(random *rand.Rand) uint64 {
	switch random.IntN(8) {
	case 0:
		return random.Uint64N(3) - 1
	case 1:
		return random.Uint64N(200)
	case 2:
		return 1<<random.IntN(64) - random.Uint64N(2)
	}
	return random.Uint64()
}

func randomCalls(random *rand.Rand, count int) (calls []verilog.Operands) {
	for range count {
		calls = append(calls, verilog.Operands{
			Rs1: randomWord(random), Rs2: randomWord(random), Rs3: randomWord(random),
			Imm: random.Uint64N(1 << 12), Funct: random.Uint32N(1<<10) >> random.IntN(10),
		})
	}
	return calls
}

// The benches follow docs/verilog.md, and print each call's result and cycles.
const (
	combinationalCall = `
  task call; begin
    #1 $display("= %b 0", unit.rd);
  end endtask
  initial begin`
	clockedCall = `
  reg clk = 0, reset = 1, cmd_valid = 0, rsp_ready = 1, taken, answered;
  wire [63:0] cmd_payload_inputs_0 = rs1, cmd_payload_inputs_1 = rs2, cmd_payload_function_id = funct;
  integer cycles;
  task tick; begin #1 clk = 1; #1 clk = 0; end endtask
  task call; begin
    cmd_valid = 1; taken = 0; answered = 0;
    for (cycles = 1; answered !== 1 && cycles < 10000; cycles = cycles + 1) begin
      #1 taken = taken || unit.cmd_ready;
      answered = taken && unit.rsp_valid;
      if (answered) $display("= %b %0d", unit.rsp_payload_outputs_0, cycles);
      tick;
      cmd_valid = !taken;
    end
  end endtask
  initial begin
    repeat (4) tick;
    reset = 0;`
)

var (
	firstModule = regexp.MustCompile(`(?m)^module (\w+)`)
	answer      = regexp.MustCompile(`(?m)^= (\w+) (\d+)$`)
)

func bench(t *testing.T, d verilog.Design, m *verilog.Module, calls []verilog.Operands) string {
	source, err := os.ReadFile(d.Sources[0])
	require.NoError(t, err)
	top := d.Top
	if top == "" {
		top = string(firstModule.FindSubmatch(source)[1])
	}
	var text strings.Builder
	var connections []string
	for _, port := range m.Ports {
		connections = append(connections, fmt.Sprintf(".%s(%[1]s)", port))
	}
	text.WriteString("module bench;\n  reg [63:0] rs1 = 0, rs2 = 0, rs3 = 0, imm = 0, funct = 0;")
	text.WriteString(map[bool]string{false: combinationalCall, true: clockedCall}[m.Clocked])
	for _, c := range calls {
		fmt.Fprintf(&text, "\n    rs1 = 64'd%d; rs2 = 64'd%d; rs3 = 64'd%d; imm = %d; funct = %d; call;", c.Rs1, c.Rs2, c.Rs3, c.Imm, c.Funct)
	}
	fmt.Fprintf(&text, "\n  end\n  %s unit(%s);\n", top, strings.Join(connections, ", "))
	for name, value := range d.Parameters {
		if _, err := strconv.Atoi(value); err != nil {
			value = strconv.Quote(value)
		}
		fmt.Fprintf(&text, "  defparam unit.%s = %s;\n", name, value)
	}
	return text.String() + "endmodule\n"
}

// agreeWithIcarus compares the cycles of each call, and every bit of its result that Icarus does not call x or z.
func agreeWithIcarus(t *testing.T, d verilog.Design, m *verilog.Module, calls []verilog.Operands) {
	benchFile := write(t, bench(t, d, m, calls)).Sources[0]
	folder, err := filepath.Abs(filepath.Dir(d.Sources[0]))
	require.NoError(t, err)
	arguments := []string{"-g2012", "-gstrict-expr-width", "-s", "bench", "-I", folder, "-o", benchFile + "vp", benchFile}
	output, err := testenv.Command(t, testenv.Tool(t, "iverilog"), append(arguments, d.Sources...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	simulate := exec.CommandContext(ctx, testenv.Tool(t, "vvp"), benchFile+"vp")
	simulate.Dir = folder
	output, err = simulate.CombinedOutput()
	require.NoError(t, err, "%s", output)

	answers := answer.FindAllStringSubmatch(string(output), -1)
	require.Len(t, answers, len(calls), "%s", output)
	instance, unknown := m.Start(), 0
	for i, call := range calls {
		rd, cycles, err := instance.Call(call)
		require.NoError(t, err)
		want := answers[i][1]
		got := []byte(fmt.Sprintf("%064b", rd)[64-len(want):])
		for at, digit := range []byte(want) {
			if digit != '0' && digit != '1' {
				got[at] = digit
				unknown++
			}
		}
		require.Equal(t, want+" in "+answers[i][2], fmt.Sprintf("%s in %d", got, cycles), "call %d: %+v", i, call)
	}
	require.Less(t, unknown, len(calls)*len(answers[0][1])/2, "too few bits were compared")
}
