package verilog_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

var modules = flag.Uint64("modules", 6, "how many random modules to compare with Icarus")

// A generator writes a module of random expressions. None of them gives x, which would hide the rest from the comparison.
type generator struct {
	*rand.Rand
	signals []signal
	text    strings.Builder
}

type signal struct {
	name  string
	width int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) line(format string, values ...any) { fmt.Fprintf(&g.text, format+"\n", values...) }

// declare adds a signal, which later expressions may read.
func (g *generator) declare(kind string) signal {
	s := signal{fmt.Sprint("s", len(g.signals)), pick(g, 1, 2+g.IntN(30), 32, 33+g.IntN(30), 64, 65+g.IntN(70), 128, 200)}
	start := ""
	if kind == "reg" {
		start = fmt.Sprintf(" = 64'd%d", g.Uint64())
	}
	g.line("%s %s [%d:0] %s%s;", strings.TrimPrefix(kind, "combinational "), pick(g, "", "signed"), s.width-1, s.name, start)
	return s
}

func (g *generator) leaf() string {
	s := pick(g, g.signals...)
	switch low := g.IntN(s.width); g.IntN(8) {
	case 0:
		return fmt.Sprintf("%d'%sd%d", 8+g.IntN(20), pick(g, "", "s"), g.IntN(128))
	case 1, 2:
		return fmt.Sprintf("%s[%d:%d]", s.name, low+g.IntN(s.width-low), low)
	case 3:
		return fmt.Sprintf("%s[rs2[15:0] %% %d +: %d]", s.name, low+1, s.width-low)
	case 4:
		return "$signed(" + s.name + ")"
	}
	return s.name
}

func (g *generator) expression(depth int) string {
	if depth == 0 {
		return g.leaf()
	}
	a, b := g.expression(depth-1), g.expression(g.IntN(depth))
	switch g.IntN(16) {
	case 0:
		return fmt.Sprintf("(%s(%s))", pick(g, "~", "-", "+", "~", "-", "!", "&", "|", "^", "~^", "~&", "~|"), a)
	case 1, 2:
		return fmt.Sprintf("(%s %s %s ? %s : %s)", g.leaf(), pick(g, "<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"), g.leaf(), a, b)
	case 3, 4:
		return fmt.Sprintf("(%s %s %s)", a, pick(g, "<<", ">>", "<<<", ">>>"), pick(g, "rs1[4:0]", "rs2[7:0]", "rs1", "{rs2[0], rs1}", "7"))
	case 5:
		return fmt.Sprintf("{%s, {%d{%s}}}", g.leaf(), 1+g.IntN(3), g.leaf())
	case 6:
		return fmt.Sprintf("$signed(%s)", a)
	}
	return fmt.Sprintf("(%s %s %s)", a, pick(g, "+", "-", "*", "&", "|", "^", "~^", "+", "-", "^"), b)
}

// logic adds a signal that follows from those before it.
func (g *generator) logic() {
	style := g.IntN(10)
	s := g.declare(map[bool]string{true: "combinational reg", false: "wire"}[style < 2])
	switch part := 1 + g.IntN(s.width); style {
	case 0:
		g.line("always @* casez (rs1[2:0]) 3'b00?: %s = %s; 3'b?10: %[1]s = %[3]s; 3'd7: %[1]s = %[4]s; default: %[1]s = %[5]s; endcase",
			s.name, g.expression(1), g.expression(1), g.leaf(), g.leaf())
	case 1: // Yosys 0.23 does not extend the sign of what goes into such a part, so it has none
		g.line("always @* begin %s = %s; %[1]s[rs1[15:0] %% %[3]d +: %[4]d] = {%[5]s}; end", s.name, g.expression(1), s.width-part+1, part, g.leaf())
	case 2: // gates of one bit, some of which read the bit before
		a, b := pick(g, g.signals...), pick(g, g.signals...)
		for bit := range s.width {
			other := fmt.Sprintf("%s[%d]", b.name, g.IntN(b.width))
			if bit > 0 && g.IntN(3) == 0 {
				other = fmt.Sprintf("%s[%d]", s.name, g.IntN(bit))
			}
			g.line("assign %s[%d] = %s[%d] %s %s;", s.name, bit, a.name, bit%a.width, pick(g, "^", "^", "& ~", "|", "? rs1[0] :"), other)
		}
	case 3:
		g.line("assign %s = $signed(%s) ** rs2[3:0];", s.name, pick(g, "rs1[2:0]", "rs2[20:0]"))
	case 4: // Icarus can hang on a division of more than 64 bits
		g.line("wire %s [%d:0] %s_a = %s, %[3]s_b = %[5]s;", pick(g, "", "signed"), g.IntN(64), s.name, g.expression(1), g.leaf())
		g.line("assign %s = %[1]s_b == 0 ? 0 : {%[1]s_a %[2]s %[1]s_b};", s.name, pick(g, "/", "%"))
	default:
		g.line("assign %s = %s;", s.name, g.expression(3))
	}
	g.signals = append(g.signals, s)
}

// digest folds every signal into a word, so that a wrong bit anywhere shows.
func (g *generator) digest() string {
	parts := []string{"64'd0"}
	for _, s := range g.signals {
		for low := 0; low < s.width; low += 64 {
			parts = append(parts, fmt.Sprintf("%s[%d:%d] * 64'd%d", s.name, min(low+64, s.width)-1, low, g.Uint64()|1))
		}
	}
	return strings.Join(parts, " + ")
}

func randomModule(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), signals: []signal{{"rs1", 64}, {"rs2", 64}, {"funct", 10}}}
	if seed%2 == 0 {
		g.line("module m(input [63:0] rs1, rs2, rs3, input [11:0] imm, input [9:0] funct, output [63:0] rd);")
		g.signals = append(g.signals, signal{"rs3", 64}, signal{"imm", 12})
		for range 16 {
			g.logic()
		}
		g.line("assign rd = %s;\nendmodule", g.digest())
		return g.text.String()
	}

	g.line("module m(input clk, reset, cmd_valid, rsp_ready, output cmd_ready, rsp_valid, input [9:0] cmd_payload_function_id,")
	g.line("  input [63:0] cmd_payload_inputs_0, cmd_payload_inputs_1, output [63:0] rsp_payload_outputs_0);")
	g.line("wire [63:0] rs1 = cmd_payload_inputs_0, rs2 = cmd_payload_inputs_1; wire [9:0] funct = cmd_payload_function_id;")
	for range 4 {
		g.signals = append(g.signals, g.declare("reg"))
	}
	registers, read := g.signals[3:], g.declare("wire")
	g.line("reg [%d:0] memory[3:10]; integer i; initial for (i = 3; i <= 10; i = i + 1) memory[i] = i * 77;", read.width-1)
	g.line("assign %s = memory[3 + rs1[2:0]];", read.name)
	g.signals = append(g.signals, read)
	for range 10 {
		g.logic()
	}
	for _, r := range registers {
		g.line("always @(posedge clk%s) if (reset) %s <= 5; else if (^%s) %[2]s <= %[4]s;", pick(g, "", ", posedge reset"), r.name, g.leaf(), g.expression(2))
	}
	g.line("always @(posedge clk) if (!reset) begin memory[rs2[3:0]] <= %s; if (^%s) memory[rs1[7:4]][0] <= %s; end", g.leaf(), g.leaf(), g.leaf())
	// It waits before it takes a command and again before it answers, for as long as its values say.
	g.line("assign rsp_payload_outputs_0 = %s;", g.digest())
	g.line("reg busy; reg [2:0] timer; wire go = timer == 0 || rsp_payload_outputs_0[40];")
	g.line("assign cmd_ready = !busy && go, rsp_valid = busy ? go : cmd_valid && go && rs1[1];")
	g.line("always @(posedge clk) {busy, timer} <= reset ? 0 : {(busy || cmd_valid && go) && !rsp_valid, timer + 3'd1};\nendmodule")
	return g.text.String()
}

func TestRandomModulesAgreeWithIcarus(t *testing.T) {
	for seed := range *modules {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := randomModule(seed)
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(text)
				}
			})
			design := write(t, text)
			agreeWithIcarus(t, design, load(t, design), randomCalls(rand.New(rand.NewPCG(seed, 1)), 60))
		})
	}
}

func TestWideDivisionAgreesWithMathBig(t *testing.T) {
	instance := load(t, write(t, `module m(input [63:0] rs1, rs2, rs3, input [1:0] funct, output [63:0] rd);
		wire signed [127:0] a = {rs1, rs2}, b = $signed({rs3, rs2[7:0]}), quotient = a / b, remainder = a % b;
		assign rd = {remainder, quotient} >> 64 * funct;
		endmodule`)).Start()
	join := func(high, low uint64, lowBits uint) *big.Int {
		n := big.NewInt(int64(high))
		return n.Or(n.Lsh(n, lowBits), new(big.Int).SetUint64(low))
	}
	for _, call := range randomCalls(rand.New(rand.NewPCG(5, 6)), 2000) {
		quotient, remainder := new(big.Int), new(big.Int) // a division by zero gives x, and so 0
		if b := join(call.Rs3, call.Rs2&0xff, 8); b.Sign() != 0 {
			quotient.QuoRem(join(call.Rs1, call.Rs2, 64), b, remainder)
		}
		want := []*big.Int{quotient, remainder}[call.Funct>>1&1]
		want.And(want.Rsh(want, uint(call.Funct&1)*64), new(big.Int).SetUint64(math.MaxUint64))
		rd, _, err := instance.Call(call)
		require.NoError(t, err)
		require.Equal(t, want.Uint64(), rd, "%+v", call)
	}
}

// Icarus 11 gets some of these wrong. The values are those of IEEE 1364's table 5-6.
func TestNegativePowers(t *testing.T) {
	instance := load(t, write(t, "module m(input signed [63:0] rs1, rs2, output [63:0] rd); assign rd = rs1 ** rs2; endmodule")).Start()
	for _, c := range []struct{ base, exponent, want int64 }{{1, -1, 1}, {-1, -1, -1}, {-1, -2, 1}, {3, -1, 0}, {-3, -2, 0}} {
		rd, _, err := instance.Call(verilog.Operands{Rs1: uint64(c.base), Rs2: uint64(c.exponent)})
		require.NoError(t, err)
		require.Equal(t, c.want, int64(rd), "%+v", c)
	}
}

func TestTheExamplesAgreeWithIcarus(t *testing.T) {
	for _, design := range []verilog.Design{
		{Sources: []string{testenv.Path(t, "examples/ascon/ascon.v")}},
		{Sources: []string{testenv.Path(t, "examples/ascon/ascon.v")}, Parameters: map[string]string{"UNROLL": "4"}},
		{Sources: []string{testenv.Path(t, "cmd/internal/starter/verilog/crc.v")}},
		{Sources: []string{testenv.Path(t, "cmd/internal/starter/verilog/crc.v")}, Parameters: map[string]string{"BITS": "32"}},
	} {
		t.Run(filepath.Base(design.Sources[0]), func(t *testing.T) {
			agreeWithIcarus(t, design, load(t, design), randomCalls(rand.New(rand.NewPCG(7, 8)), 40))
		})
	}
}

func TestAUnitOfManyFeaturesAgreesWithIcarus(t *testing.T) {
	design := verilog.Design{
		Sources:    []string{"testdata/features.sv", "testdata/parts/ripple.v"},
		Parameters: map[string]string{"OFFSET": "-3", "MODE": "offset"},
	}
	agreeWithIcarus(t, design, load(t, design), randomCalls(rand.New(rand.NewPCG(3, 4)), 600))
}
