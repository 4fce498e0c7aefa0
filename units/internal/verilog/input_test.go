package verilog_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

// Each of these is one line, and a test's own text goes on the second.
const (
	plain   = "module m(input [63:0] rs1, rs2, output reg [63:0] rd);\n"
	clocked = "module m(input clk, reset, cmd_valid, rsp_ready, output cmd_ready, rsp_valid, input [9:0] cmd_payload_function_id, " +
		"input [31:0] cmd_payload_inputs_0, cmd_payload_inputs_1, output [31:0] rsp_payload_outputs_0); " +
		"reg [31:0] q; assign rsp_payload_outputs_0 = q;\n"
	atOnce = " assign cmd_ready = 1, rsp_valid = cmd_valid; endmodule"
)

func TestBadVerilogIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{plain + "always @* rd = rs1 +; endmodule", "m.v:2: syntax error"},
		{plain + "`include \"gone.vh\"\nendmodule", "gone.vh"},
		{plain + "adder a(rs1); endmodule", "m.v:2: there is no module adder; list its file under model"},
		{plain + "addr a(rs1); endmodule module adder(input a); endmodule", "there is no module addr, which something instantiates; did you mean adder?"},
		{plain + "adder a(.b(rs1)); endmodule module adder(input a); endmodule", "m.v:2: the module of the instance a does not have a port named 'b'"},
		{"module m(input rs1,\noutput logic rd); always_comb if (rs1) rd = 1; endmodule", "m.v:2: rd is a latch"},
		{plain + "wire [63:0] a = 0; assign a = rs1 + 1; always @* rd = a; endmodule", "m.v:2: a has more than one driver"},
		{plain + "wire [63:0] a = rs1; assign a[63:32] = 0; always @* rd = a; endmodule", "m.v:2: a has more than one driver"},
		{plain + "always @* rd = 1; always @* rd = 2; endmodule", "m.v:1: rd has more than one driver"},
		{plain + "reg t; always @* t = 0; always @* if (rs1[0]) t = 1; always @* rd = t; endmodule", "m.v:2: t has more than one driver"},
		{plain + "wire [3:0] a, b; assign {a[1], b} = 0, a[2:0] = rs1; always @* rd = a; endmodule", "m.v:2: a has more than one driver"},
		{plain + "assign rs2 = 5; always @* rd = rs1 + rs2; endmodule", "m.v:1: rs2 has more than one driver"},
		{plain + "wire a = 0; part p(a); always @* rd = a; endmodule module part(output o); assign o = 1; endmodule", "m.v:2: the wire on the output o of p has more than one driver"},
		{plain + "wire a; part #(2) p(rs1[0], a); always @* rd = a; endmodule\nmodule part #(parameter N = 1) (input i, output o); " +
			"generate if (N == 2) begin : two wire t = !i; assign t = 0, o = t; end endgenerate endmodule", "m.v:3: two.t has more than one driver"},
		{"\ufeff" + plain + "always @* rd = rs1 +; endmodule", "m.v:2: syntax error"},
		{"\xff\xfem\x00", "m.v is in UTF-16"},
		{"", "the Verilog has no module"},
		{plain + "endmodule module other; endmodule", "any of the modules m, other: name the unit's with the key top"},
		{"module m(input [63:0] rs1,\noutput [63:0] rd_o); assign rd_o = rs1; endmodule", "m.v:1: the module has no port rd, only rd_o, rs1"},
		{"module m(output rd,\ninput rs_1); assign rd = rs_1; endmodule", "m.v:2: nothing would drive the port rs_1; did you mean rs1?"},
		{"module m(input rd, rs1); endmodule", "the port rd is an input: make it an output"},
		{"module m(input [127:0] rs1, output rd); assign rd = ^rs1; endmodule", "the port rs1 has 128 bits"},
		{"module m(input clk, cmd_valid,\nrset); endmodule", "m.v:2: the module has no port reset; did you mean rset"},
		{plain + "wire [63:0] a, b = a + rs1; assign a = b ^ rs2; always @* rd = a; endmodule", "m.v:2: there is a combinational loop through"},
		{plain + "always @* if (rs1[0]) rd = rs2; endmodule", "m.v:2: rd is a latch"},
		{plain + "always @(posedge rs1[0]) rd <= rs2; endmodule", "m.v:2: rd is a register, but the module has no port clk"},
		{plain + "wire [63:0] sum; always @* rd = sum + 1; endmodule", "m.v:2: nothing drives sum"},
		{plain + "wire [63:0] a = rs1 + 1; assign a = rs2 + 1; always @* rd = a; endmodule", "m.v:2: a has more than one driver"},
		{plain + "wire w; box b(w); always @* rd = w; endmodule (* blackbox *) module box(output o); endmodule", "m.v:2: box is a black box"},
		{clocked + "reg half; always @(posedge clk) half <= !half; always @(posedge half) q <= q + 1;" + atOnce, "m.v:2: q has a second clock, half"},
		{clocked + "always @(negedge clk) q <= q + 1;" + atOnce, "m.v:2: q has a second clock, the falling edge"},
		{clocked + "reg [31:0] big[0:1<<24]; always @(posedge clk) begin big[q] <= 1; q <= big[q+1]; end" + atOnce, "m.v:2: the circuit is too large"},
		{plain + "always @* rd = {200{rs1}} / {190{rs2}}; endmodule", "the circuit is too large"},
	} {
		_, err := tryToLoad(t, write(t, c.text))
		assert.ErrorContains(t, err, c.want, c.text)
	}
}

func TestAWrongTopOrParameterIsNamed(t *testing.T) {
	d := write(t, "module mixer #(parameter ROUNDS = 1) (output rd); localparam FIXED = 2; assign rd = 1; endmodule module bench; mixer m(); endmodule")
	d.Top = "mixr"
	_, err := tryToLoad(t, d)
	assert.EqualError(t, err, `top: there is no module "mixr"; did you mean mixer?`)
	d.Top, d.Parameters = "mixer", map[string]string{"rounds": "2"}
	_, err = tryToLoad(t, d)
	assert.EqualError(t, err, `parameters: the module mixer has no parameter "rounds"; did you mean ROUNDS?`)
}

func TestAModuleThatNeverAnswersIsStopped(t *testing.T) {
	for ready, want := range map[string]string{"0": "cmd_ready stayed low", "1": "rsp_valid stayed low"} {
		_, _, err := load(t, write(t, clocked+"initial q = 0; assign rsp_valid = 0, cmd_ready = "+ready+"; endmodule")).Start().Call(verilog.Operands{})
		assert.ErrorContains(t, err, want)
	}
}

func answerOf(t *testing.T, i *verilog.Instance, rs1 uint64) uint64 {
	rd, _, err := i.Call(verilog.Operands{Rs1: rs1})
	require.NoError(t, err)
	return rd
}

func TestTwoBlocksMayShareALoopsCounter(t *testing.T) {
	m := load(t, write(t, plain+"integer i; always @* for (i = 0; i < 8; i = i + 1) rd[i] = rs1[7-i]; "+
		"always @* begin rd[63:8] = 1; if (rs2 == 0) for (i = 8; i < 64; i = i + 1) rd[i] = 0; end endmodule"))
	assert.EqualValues(t, 0xc0, answerOf(t, m.Start(), 3))
}

func TestParametersStayText(t *testing.T) {
	d := write(t, "module m #(parameter P = 0) (output [63:0] rd); assign rd = P; endmodule")
	for value, want := range map[string]uint64{
		"-2": 1<<64 - 2, "0x1F": 31, "0xFEDCBA9876543210": 0xFEDCBA9876543210, "8'hA5": 0xa5, "12345678901": 12345678901,
		"pi": 0x7069, `"12"`: 0x3132, "1); `\"\n\\": 0x31293b2060220a5c,
	} {
		d.Parameters = map[string]string{"P": value}
		assert.Equal(t, want, answerOf(t, load(t, d).Start(), 0), value)
	}
}

func TestFileNamesStayTextAndEveryFileReadIsListed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	testenv.Tool(t, "yosys")
	folder := filepath.Join(t.TempDir(), "my designs; é")
	var paths []string
	save := func(name, text string) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		paths = append(paths, path)
		return path
	}
	save("-a1.v", "this is what the wildcard would match")
	paths = nil
	d := verilog.Design{Sources: []string{
		save("-a[1].v", "module m(input [63:0] rs1, output [63:0] rd);\r\n part p(rs1[0], rd);\r\nendmodule\r\n"),
		save(`sub/b "x"; stat $(y) #'.v`, "\ufeff`include \"n.vh\"\n"+
			`module part(input at, output [63:0] bit); reg [7:0] t[0:1]; initial $readmemh("t.hex", t); assign bit = t[at] + `+"`N; endmodule"),
	}}
	save("sub/n.vh", "`define N 1\n")
	save("t.hex", "10\r\n20\r\n")
	_, files, err := verilog.Read(d)
	require.NoError(t, err)
	assert.ElementsMatch(t, paths, files)
	assert.EqualValues(t, 0x21, answerOf(t, load(t, d).Start(), 1))

	save("sub/n.vh", "\ufeff`define N 1\n")
	_, _, err = verilog.Read(d)
	assert.Regexp(t, "n.vh starts with a byte-order mark|n.vh:1: syntax error", err, "by Yosys's version")
}

func TestEachInstanceAndEachSavedCopyHasItsOwnState(t *testing.T) {
	m := load(t, write(t, clocked+"reg [7:0] sums[0:15]; wire [3:0] at = cmd_payload_inputs_0; reg [3:0] calls; always @* q = {1'b1, 19'd0, calls, sums[at]};"+
		"always @(posedge clk) if (cmd_valid) begin sums[at] <= sums[at] + at; calls <= calls + 1; end"+atOnce))
	assert.EqualValues(t, 17, m.StateBytes)
	const signs = 0xffffffff80000000
	first := m.Start()
	answerOf(t, first, 5)
	restore := first.Save()
	assert.Equal(t, uint64(signs|0x105), answerOf(t, first, 5))
	assert.Equal(t, uint64(signs|0x20a), answerOf(t, first, 5))
	restore()
	assert.Equal(t, uint64(signs|0x105), answerOf(t, first, 5))
	assert.Equal(t, uint64(signs), answerOf(t, m.Start(), 5))
}
