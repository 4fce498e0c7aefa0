package units_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func inExample(t *testing.T, program string, args ...string) (string, error) {
	command := testenv.Command(t, program, args...)
	command.Dir = testenv.Path(t, "examples/ntt")
	output, err := command.CombinedOutput()
	return string(output), err
}

func contents(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

func TestTheExampleBuildsAsAnOutsideModuleAndSweeps(t *testing.T) {
	goTool, out := testenv.Tool(t, "go"), t.TempDir()
	tool := filepath.Join(out, "ntt.exe")
	must := func(program string, args ...string) {
		output, err := inExample(t, program, args...)
		require.NoError(t, err, "%v:\n%s", args, output)
	}
	must(goTool, "build", "-buildvcs=false", "-o", tool, ".") // after a new dependency, run `go mod tidy` in examples/ntt
	must(goTool, "test", ".")

	must(tool, "sweep", "experiment.yaml", "--out", out)
	rows, err := csv.NewReader(bytes.NewReader(contents(t, out, "summary.csv"))).ReadAll()
	require.NoError(t, err)
	var speedups []float64
	for _, row := range rows[1:] {
		speedup, err := strconv.ParseFloat(row[slices.Index(rows[0], "speedup")], 64)
		require.NoError(t, err)
		speedups = append(speedups, speedup)
	}
	require.Len(t, speedups, 6)
	assert.IsDecreasing(t, speedups)
	assert.Greater(t, speedups[0], 1.0)
	assert.Contains(t, string(contents(t, out, "stats.csv")), "units.ntt.instructions.ntt.bf,16384")
	assert.Contains(t, string(contents(t, out, "stats.csv")), "units.ntt.trivial")

	run := []string{"run", "guest/ntt-unit.elf", "--machine", "machine.yaml"}
	must(tool, append(run, "--kanata", filepath.Join(out, "log"), "--kanata-window", "0:50000")...)
	assert.True(t, bytes.Contains(contents(t, out, "log"), []byte("ntt.bf a")), "the pipeline view has its disassembly")

	output, err := inExample(t, tool, append(run, "--set", "units.ntt.opcode=custom-2")...)
	assert.Error(t, err)
	assert.Contains(t, output, "units.aeskey (aesst) and units.ntt (ntt.bf) both claim")

	assert.Less(t, bytes.Count(contents(t, testenv.Path(t, "examples/ntt/main.go")), []byte("\n")), 80)
}

func TestTheExamplesGuestsMatchTheirSource(t *testing.T) {
	testenv.Tool(t, "riscv64-unknown-elf-gcc")
	out := t.TempDir()
	output, err := inExample(t, testenv.Tool(t, "sh"), "guest/build.sh", out)
	require.NoError(t, err, output)
	for _, name := range []string{"ntt-software.elf", "ntt-unit.elf"} {
		assert.True(t, bytes.Equal(contents(t, out, name), contents(t, testenv.Path(t, "examples/ntt/guest"), name)), "run examples/ntt/guest/build.sh")
	}
}
