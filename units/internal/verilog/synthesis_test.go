package verilog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

const eightNands = "module m(input clk, input [7:0] a, b, output reg [7:0] q); always @(posedge clk) q <= ~(a & b); endmodule"

func TestCellsHaveTheLibrarysAreas(t *testing.T) {
	library, err := os.ReadFile(liberty(t))
	require.NoError(t, err)
	target := verilog.Target{Liberty: filepath.Join(t.TempDir(), "my cells; stat.lib")}
	require.NoError(t, os.WriteFile(target.Liberty, append([]byte("\ufeff"), library...), 0o600))

	e, err := verilog.Synthesise(write(t, eightNands), target)
	require.NoError(t, err)
	const nand, flipFlop = 24, 96 // NAND2X1 and DFFPOSX1
	assert.EqualValues(t, 8*(nand+flipFlop), e.Area)
	assert.Equal(t, 8, e.FlipFlops)
	assert.Regexp(t, `^Yosys \S+ with the library osu018_stdcells, .* before place and route$`, e.Source)

	adder, err := verilog.Synthesise(write(t, "module m(input [31:0] a, b, output [31:0] s); assign s = a + b; endmodule"), target)
	require.NoError(t, err)
	assert.Positive(t, e.Delay)
	assert.Greater(t, adder.Delay, 5*e.Delay, "a carry crosses at least log2(32) gates")

	require.NoError(t, os.WriteFile(target.Liberty, []byte(eightNands), 0o600))
	_, err = verilog.Synthesise(write(t, eightNands), target)
	assert.ErrorContains(t, err, "is not a Liberty file")
}

func TestEachFamilyCountsLUTsAndFlipFlops(t *testing.T) {
	testenv.Tool(t, "yosys")
	for _, family := range []string{"xilinx", "ice40", "ecp5"} {
		e, err := verilog.Synthesise(write(t, eightNands), verilog.Target{FPGA: family})
		require.NoError(t, err)
		assert.Equal(t, verilog.Estimate{Area: 8, AreaUnit: "LUTs", FlipFlops: 8, Source: e.Source}, e)
		assert.Contains(t, e.Source, family+": 8 LUTs, 8 flip-flops")
	}
}
