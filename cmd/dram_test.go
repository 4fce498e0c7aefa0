package cmd

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/dram"
)

func runDRAM(t *testing.T, args ...string) (status int, output string) {
	var text strings.Builder
	return execute(t.Context(), append([]string{"dram"}, args...), nil, &text, &text), text.String()
}

func dramFigures(t *testing.T, args ...string) [3]float64 {
	path := filepath.Join(t.TempDir(), "dram.json")
	status, output := runDRAM(t, append(args, "--json", path)...)
	require.Zero(t, status, output)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var figures struct {
		Bandwidth float64 `json:"bandwidth_gb_per_s"`
		Latency   float64 `json:"read_latency_ns"`
		RowHits   float64 `json:"row_hit_rate"`
	}
	require.NoError(t, json.Unmarshal(data, &figures))
	return [3]float64{figures.Bandwidth, figures.Latency, figures.RowHits}
}

func TestDRAMGivesGem5sFiguresAndReplaysItsOwnTrace(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "requests.trace")
	figures := dramFigures(t, "--pattern", "linear", "--reads", "70", "--period", "200ns", "--duration", "2ms", "--write-trace", trace)
	assert.InEpsilonSlice(t, []float64{0.320, 44.97, 0.9139}, figures[:], 0.001)
	assert.Equal(t, figures, dramFigures(t, "--trace", trace, "--duration", "2ms"))
	assert.Greater(t, dramFigures(t, "--trace", trace, "--set", "memory.timing.tCL=20ns")[1], figures[1]+6)

	status, output := runDRAM(t, "--trace", trace, "--write-trace", trace)
	assert.Equal(t, statusOwnError, status)
	assert.Contains(t, output, "would overwrite it")
}

func TestDRAMRefusesBadFlags(t *testing.T) {
	for flags, message := range map[string]string{
		"--pattern randon":             "did you mean random?",
		"--reads 101":                  "--reads: 101 is too large",
		"--period 10":                  "--period: 10 needs a unit",
		"--period 0ns":                 "--period: 0ns is too small",
		"--period 1ms --duration 1us":  "make --duration longer",
		"--range 16GiB":                "no more than memory.size",
		"--trace missing.trace":        "--trace: open missing.trace",
		"--machine cva6":               "has no DDR3",
		"--set memory.geometry.rows=2": "geometry.rows",
	} {
		status, output := runDRAM(t, strings.Fields(flags)...)
		assert.Equal(t, statusOwnError, status, flags)
		assert.Contains(t, output, message)
	}
}

func TestTheMinorPresetHasTheMemoryThatIsComparedWithGem5(t *testing.T) {
	machine, err := configs.LoadMachine("minor")
	require.NoError(t, err)
	assert.Equal(t, dram.Default(), machine.Memory)
}
