package verilog

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func TestALoopThatNeverEndsIsStopped(t *testing.T) {
	testenv.Tool(t, "yosys")
	defer func(usual limit) { readingLimit = usual }(readingLimit)
	readingLimit = limit{2 * time.Second, 100 << 20}
	path := filepath.Join(t.TempDir(), "m.v")
	require.NoError(t, os.WriteFile(path, []byte("module m(output reg rd); integer i; always @* for (i = 0; i < 1; i = i) rd = i; endmodule"), 0o600))
	_, _, err := Read(Design{Sources: []string{path}})
	assert.ErrorContains(t, err, "look for a loop that never ends")
}

// Whatever a parameter's value is, it becomes one token of Verilog.
func FuzzLiteral(f *testing.F) {
	for _, value := range []string{"-1", "0x1f", "8'hA5", "1)); initial $finish; //", "`include \"x\"", "1\n", `"`} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		assert.Regexp(t, `^("(\\[0-7]{3})*"|-?[\w'.]+([-+]\d+)?)$`, literal(value))
	})
}

func FuzzCheckDrivers(f *testing.F) {
	f.Add("module \\m\n  wire width 4 input 1 \\a\n  process $p\n    sync always\n      update { \\a [1] } 1'0\n  end\n  connect \\a [3:2] 2'00\nend\n")
	f.Fuzz(func(t *testing.T, rtlil string) {
		if err := checkDrivers(rtlil); err != nil {
			assert.ErrorContains(t, err, "has more than one driver")
		}
	})
}
