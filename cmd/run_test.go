package cmd

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func runRun(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var output, errors bytes.Buffer
	status = execute(t.Context(), append([]string{"run"}, args...), strings.NewReader(""), &output, &errors)
	return status, output.String(), errors.String()
}

func TestRunKeepsTheContract(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	status, stdout, stderr := runRun(t, "sha3-shatr", "--set", "core.clock=500MHz", "--seed", "3", "--json", path, "--", "--hex", "616263")
	require.Zero(t, status, stderr)
	assert.Equal(t, "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532\n", stdout)
	assert.Contains(t, stderr, "sha3-shatr, region of interest\n  cycles ")

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var record struct {
		Format, Seed, Cycles, Instructions int
		Time                               int            `json:"time_ps"`
		Stack                              map[string]int `json:"cpi_stack"`
	}
	require.NoError(t, json.Unmarshal(data, &record))
	assert.Equal(t, []int{1, 3, 2000 * record.Cycles}, []int{record.Format, record.Seed, record.Time})
	assert.Positive(t, record.Instructions)
	for _, cycles := range record.Stack {
		record.Cycles -= cycles
	}
	assert.Zero(t, record.Cycles)
}

func TestRunExitStatuses(t *testing.T) {
	truncated := filepath.Join(t.TempDir(), "truncated")
	data, err := os.ReadFile(testenv.Program(t, "quicksort"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(truncated, data[:300], 0o666))
	for _, c := range []struct {
		args    []string
		status  int
		message string
	}{
		{nil, 125, "run needs a program"},
		{[]string{"sha3-shart"}, 125, "did you mean sha3-shatr?"},
		{[]string{truncated}, 125, truncated + ": the ELF file is truncated"},
		{[]string{t.TempDir()}, 125, "a folder"},
		{[]string{"sha3-shatr", "--bytes", "1"}, 125, "go after --"},
		{[]string{"sha3-shatr", "--set", "units.keccak.round.latency=0"}, 125, "units.keccak.round.latency"},
		{[]string{"sha3-shatr", "--json", filepath.Join(truncated, "x")}, 125, "--json: "},
		{[]string{truncated, "--json", truncated}, 125, "is the program"},
		{[]string{"sha3-shatr", "--json", truncated + "2", "--stats", truncated + "2"}, 125, "already written by --json"},
		{[]string{"sha3-shatr", "--kanata", "x", "--kanata-window", "5"}, 125, "FIRST:COUNT"},
		{[]string{"sha3-shatr", "--roi", "hash=mian"}, 125, "near names: main"},
		{[]string{"sha3-shatr", "--max-instructions", "100"}, 124, "limit of 100 instructions"},
		{[]string{"sha3-shatr", "--set", "units.keccak.enabled=false"}, 132, "units.keccak.enabled is false"},
		{[]string{"sha3-shatr", "--", "--colour"}, 2, "--colour"},
	} {
		status, stdout, stderr := runRun(t, append([]string{"--quiet"}, c.args...)...)
		assert.Equal(t, c.status, status, stderr)
		assert.Contains(t, stderr, c.message)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
		assert.Empty(t, stdout)
	}
}

func TestADashIsStandardOutput(t *testing.T) {
	_, stdout, _ := runRun(t, "sha3-shatr", "--json", "-")
	_, record, _ := strings.Cut(stdout, "\n") // after the digest
	assert.True(t, json.Valid([]byte(record)), stdout)
}

func TestRunWritesAWindowOfThePipeline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	status, _, stderr := runRun(t, "sha3-shatr", "--kanata", path, "--kanata-window", "100:20")
	require.Zero(t, status, stderr)
	log, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.HasPrefix(log, []byte("Kanata\t0004\n")))
	assert.Len(t, regexp.MustCompile(`(?m)^R\t\d+\t\d+\t0$`).FindAll(log, -1), 20)
}

func TestGrantsFollowTheWorkingFolder(t *testing.T) {
	parent := t.TempDir()
	data := filepath.Join(parent, "here", "data")
	require.NoError(t, os.MkdirAll(data, 0o777))
	require.NoError(t, os.Mkdir(filepath.Join(parent, "beside"), 0o777))
	t.Chdir(filepath.Dir(data))
	assert.Equal(t, cyclesweep.Folder{Host: data, Guest: "data", Writable: true}, grantedFolders([]string{data + ":rw"}, nil)[0])
	assert.Equal(t, []cyclesweep.Folder{{Host: ".", Guest: "."}, {Host: "..", Guest: ".."}, experiment.ParseFolder(parent)}, grantedFolders([]string{parent}, nil))
	assert.Equal(t, []cyclesweep.Folder{{Host: "../beside", Guest: "../beside"}}, grantedFolders([]string{"../beside:ro"}, nil))

	absolute := cyclesweep.Folder{Host: "data", Guest: experiment.ParseFolder(data).Guest}
	assert.NotContains(t, grantedFolders([]string{"data"}, []string{"data/input"}), absolute)
	assert.Contains(t, grantedFolders([]string{"data"}, []string{"--in=" + filepath.Join(data, "input")}), absolute)
}

func TestGuestInputDoesNotShowHowItArrived(t *testing.T) {
	input, data := newGuestInput(t.Context(), iotest.OneByteReader(strings.NewReader("abcde"))), make([]byte, 3)
	for _, want := range []string{"abc", "de"} {
		n, err := input.Read(data)
		require.NoError(t, err)
		assert.Equal(t, want, string(data[:n]))
	}
	_, err := input.Read(data)
	assert.ErrorIs(t, err, io.EOF)
}

func TestTheSummarySaysUnderWhichConditionsItHolds(t *testing.T) {
	_, _, cold := runRun(t, "sha3-shatr")
	for _, want := range []string{"µs), cold: ", "first-touch misses; --warm (warm: true)", "units that ran: keccak"} {
		assert.Contains(t, cold, want)
	}
	_, _, both := runRun(t, "sha3-shatr", "--warm")
	assert.Regexp(t, `cycles +6,035 .*cold.*\n +warm cycles +2,9\d\d `, both)
	assert.NotContains(t, both, "first-touch")
	_, _, long := runRun(t, "sha3-reference", "--roi", "keccak_f1600")
	assert.Contains(t, long, "each call     median ")
	assert.NotRegexp(t, "first-touch|units that ran", long)
}

func TestABundledWorkloadGetsTheHardwareThatItNeeds(t *testing.T) {
	const abc = "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532\n" // FIPS 202's example
	for _, workload := range []string{"keccak-dma", "keccak-device"} {
		status, stdout, stderr := runRun(t, workload, "--", "--hex", "616263")
		assert.Equal(t, []any{0, abc}, []any{status, stdout}, stderr)
	}
}
