package test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/sim"
)

func TestASeriesGivesEachJobTheRecordThatItHasAlone(t *testing.T) {
	var series sim.Series
	for _, preset := range []string{"minor", "cva6"} {
		for seed, setting := range []string{"units.keccak.round.latency=1", "units.keccak.round.latency=9", "l1d.size=1KiB", "l1i.data_latency=3", "core.clock=2GHz"} {
			job := workloadJob(t, "sha3-shatr")
			job.Machine, job.Seed, job.Warm, job.Args = newMachine(t, preset, setting), uint64(seed), true, []string{"--bytes", "300"}
			requireSameInSeries(t, &series, job)
		}
	}
}

func TestARunWhoseCodeASystemCallEditsIsMadeAgain(t *testing.T) {
	const a2, mprotect, loadText = 12, 226, textAt | a0<<7 | 0x37
	job := wordsJob(t, slices.Concat(times(300, nop), []uint32{loadText, li(a1, 1), li(a2, 7), li(a7, mprotect), ecall})...)
	var series sim.Series
	requireSameInSeries(t, &series, job)
	_, err := series.Run(t.Context(), job)
	require.ErrorIs(t, err, sim.ErrRunAgain)
	requireSameInSeries(t, &series, job)
}

func requireSameInSeries(t *testing.T, series *sim.Series, job cyclesweep.Job) {
	t.Helper()
	alone, err := cyclesweep.Run(t.Context(), job)
	require.NoError(t, err)
	shared, err := series.Run(t.Context(), job)
	require.NoError(t, err)
	require.Equal(t, alone, shared)
}
