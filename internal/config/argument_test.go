package config

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArguments(t *testing.T) {
	registers := [8]uint64{10, 11, 12, 7: 1 << 63}
	for text, want := range map[string]uint64{
		"a0": 10, " A2 ": 12, "a1*16": 176, "a2 * 1KiB": 12288, "a1*0": 0, "a7*2": math.MaxUint64, "64": 64, "4KiB": 4096, "0x2000001b": 0x2000001b,
	} {
		a, err := ParseArgument(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, a.At(&registers), text)
	}
	for _, text := range []string{"", "a", "a8", "a10", "x10", "a1*", "a1*a2", "a1+4", "a1*-1", "-1", "1.5", "010"} {
		_, err := ParseArgument(text)
		assert.ErrorContains(t, err, "a0 to a7", text)
	}
}

func FuzzArgument(f *testing.F) {
	for _, seed := range []string{"a2", "a7*16", "a1*11", "1MiB", "0x80000000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if a, err := ParseArgument(text); err == nil {
			again, err := ParseArgument(a.String())
			require.NoError(t, err)
			assert.Equal(t, a, again)
		}
	})
}
