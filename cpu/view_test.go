package cpu_test

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
)

func viewedLoop(t *testing.T, preset string) *rig {
	t.Helper()
	stray := op(isa.JumpIndirect, 0)
	stray.Flags, stray.word = isa.Return, func(uint64) uint64 { return textStart }
	return newRig(t, preset, nil, []inst{access(isa.Load, dataStart, 5), op(isa.IntALU, 6, 5), stray}, false)
}

func TestTheKanataLogIsWellFormedAndChangesNothing(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		r := viewedLoop(t, preset)
		write := r.Kanata(20_001, 30, func(pc uint64) string { return r.Shape(pc).Class.String() })
		assert.Equal(t, viewedLoop(t, preset).run(60_000), r.run(60_000))
		var log strings.Builder
		require.NoError(t, write(&log))

		lines := strings.Split(strings.TrimSuffix(log.String(), "\n"), "\n")
		require.Equal(t, "Kanata\t0004", lines[0])
		require.Regexp(t, `^C=\t[1-9]\d{4,}$`, lines[1], "the log starts where the window does")
		open, introduced, retired := map[string]bool{}, 0, 0
		for _, line := range lines[2:] {
			switch field := strings.Split(line, "\t"); field[0] {
			case "C":
				require.Regexp(t, `^[1-9]\d?$`, field[1])
			case "I":
				require.Equal(t, strconv.Itoa(introduced), field[1])
				open[field[1]] = true
				introduced++
			case "R":
				require.True(t, open[field[1]], line)
				delete(open, field[1])
				if field[3] == "0" {
					require.Equal(t, strconv.Itoa(retired), field[2])
					retired++
				}
			default:
				require.True(t, open[field[1]], line)
			}
		}
		assert.Empty(t, open, preset)
		assert.Equal(t, 30, retired, preset)
		assert.Greater(t, introduced, retired, "%s shows the wrong paths", preset)
		assert.Contains(t, log.String(), "L\t0\t0\t1000", preset)
		assert.Contains(t, log.String(), "\nW\t", preset)
	}
}

func TestAWindowPastTheEndIsAnError(t *testing.T) {
	r := viewedLoop(t, "minor")
	write := r.Kanata(500, 10, func(uint64) string { return "" })
	r.run(100)
	assert.ErrorContains(t, write(io.Discard), "only 100 were timed")
}
