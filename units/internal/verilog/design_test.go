package verilog

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Whatever a parameter's value is, it becomes one token of Verilog.
func FuzzLiteral(f *testing.F) {
	for _, value := range []string{"-1", "0x1f", "8'hA5", "1)); initial $finish; //", "`include \"x\"", "1\n", `"`} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		assert.Regexp(t, `^("(\\[0-7]{3})*"|-?[\w'.]+([-+]\d+)?)$`, literal(value))
	})
}
