package workloads_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// newJob prepares a bundled workload for a preset with some KEY=VALUE settings.
func newJob(t testing.TB, name, preset string, settings ...string) cyclesweep.Job {
	t.Helper()
	workload, found := workloads.Lookup(name)
	require.True(t, found, "no workload is named %s", name)
	machine, err := configs.LoadMachine(preset, settings...)
	require.NoError(t, err)
	program, err := workload.ELFFor(machine.Core.ISA)
	require.NoError(t, err)
	return cyclesweep.Job{Machine: *machine, Program: name, ELF: program, InstructionLimit: 1e9}
}

// execute runs a job with more arguments, however it ends, and returns what it printed on both streams.
func execute(t testing.TB, job cyclesweep.Job, args ...string) (string, *results.Run) {
	t.Helper()
	var printed strings.Builder
	job.Stdout, job.Stderr = &printed, &printed
	job.Args = append(append([]string{}, job.Args...), args...)
	record, err := cyclesweep.Run(t.Context(), job)
	require.NoError(t, err)
	return printed.String(), record
}

// succeed is execute for a run that must end well. It leaves off the last newline.
func succeed(t testing.TB, job cyclesweep.Job, args ...string) (string, *results.Run) {
	t.Helper()
	printed, record := execute(t, job, args...)
	require.Equal(t, results.OK, record.Status, "%s: %s", record.Reason, printed)
	line, ended := strings.CutSuffix(printed, "\n")
	require.True(t, ended, "the output must end with a newline")
	return line, record
}

// run runs a bundled workload on minor.
func run(t testing.TB, name string, settings []string, args ...string) (string, *results.Run) {
	t.Helper()
	return succeed(t, newJob(t, name, "minor", settings...), args...)
}

func unhex(t testing.TB, digits string) []byte {
	t.Helper()
	data, err := hex.DecodeString(digits)
	require.NoError(t, err)
	return data
}
