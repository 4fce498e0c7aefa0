package test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func TestWrongJobsAreErrors(t *testing.T) {
	for want, spoil := range map[string]func(*cyclesweep.Job){
		"no machine":      func(job *cyclesweep.Job) { *job = cyclesweep.Job{} },
		"use off, warm":   func(job *cyclesweep.Job) { job.FastForward = "hot" },
		"marks no region": func(job *cyclesweep.Job) { job.FastForward = cyclesweep.FastForwardWarm },
		"NAME=VALUE":      func(job *cyclesweep.Job) { job.Env = []string{"HOME"} },
		"two regions":     func(job *cyclesweep.Job) { job.Regions = regions("1", "1") },
		"has no symbols":  func(job *cyclesweep.Job) { job.Regions = regions("main") },
		"cannot grant the fol": func(job *cyclesweep.Job) {
			job.Folders = []cyclesweep.Folder{{Host: "missing", Guest: "missing", Writable: true}}
		},
	} {
		job := wordsJob(t, nop)
		spoil(&job)
		record, err := cyclesweep.Run(t.Context(), job)
		require.ErrorContains(t, err, want)
		assert.Equal(t, results.Error, record.Status)
		assert.Contains(t, record.Reason, want)
	}
}

// cancelling ends a context when the guest writes to it.
type cancelling context.CancelFunc

func (c cancelling) Write(data []byte) (int, error) {
	c()
	return len(data), nil
}

func TestCancellingEndsARun(t *testing.T) {
	const mvA1SP, spin = 0x00010593, 0x0000006f
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := wordsJob(t, li(a0, 1), mvA1SP, li(a1+1, 1), li(a7, 64), ecall, spin)
	job.Stdout = cancelling(cancel)
	_, err := cyclesweep.Run(ctx, job)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestShortcutsChangeNothingAcrossThreadsRegionsAndOffloads(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		threads, offloads := workloadJob(t, "threads-shatr"), workloadJob(t, "sha3-optimized")
		threads.Machine = newMachine(t, preset, "os.slice=333", "os.context_switch.latency=50")
		offloads.Machine = newMachine(t, preset, "offload.f={symbol: keccak_f1600, latency: 24}")
		offloads.Regions = regions("main", "keccak_f1600")
		for _, job := range []cyclesweep.Job{threads, offloads} {
			job.Seed = 3
			_, want := succeed(t, job, "--bytes", "1000")
			job.NoShortcuts = true
			_, plain := succeed(t, job, "--bytes", "1000")
			assert.Equal(t, want, plain, "%s on %s", job.Program, preset)
		}
	}
}

// A run takes over the TLB of an earlier one, whose pages lay at the same addresses.
func TestARunSeesNothingOfTheOneBefore(t *testing.T) {
	machine, err := configs.LoadMachine("minor")
	require.NoError(t, err)
	run := func(name string, seed uint64) *results.Run {
		workload, _ := workloads.Lookup(name)
		record, err := cyclesweep.Run(t.Context(), cyclesweep.Job{Machine: *machine, Program: name, ELF: workload.ELF(), Seed: seed})
		require.NoError(t, err)
		require.Equal(t, results.OK, record.Status, record.Reason)
		return record
	}
	first := run("sha3-shatr", 0)
	for seed := range uint64(4) {
		run("aes-engine", seed)
		assert.Equal(t, first, run("sha3-shatr", 0))
	}
}
