package test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func TestLinuxAnswersAsOnAHost(t *testing.T) {
	for _, linking := range []string{"-static", "-pie"} {
		output, _ := succeed(t, newJob(t, compile(t, "kernel.c", linking)), "argument")
		assert.Equal(t, "done\n", output, linking)
	}
}

func TestAProgramCanLearnAboutTheMachine(t *testing.T) {
	// On minor, a small loop takes 2 × (the L1I's latency + 1) cycles.
	path := compile(t, "hardware.c")
	output, _ := succeed(t, newJob(t, path))
	assert.Equal(t, "probe 0 zbb 1 zkne 1 unknown -1\nl1d 32768 4 64 l2 262144\na pass takes 6 cycles and 2 instructions\n", output)
	output, _ = succeed(t, newJob(t, path, "core.isa=rv64gc_zbb", "l1d={size: 8KiB, ways: 2, line: 32B}", "l2=none", "l1i.data_latency=3"))
	assert.Equal(t, "probe 0 zbb 1 zkne 0 unknown -1\nl1d 8192 2 32 l2 0\na pass takes 8 cycles and 2 instructions\n", output)
}

// A sysroot holds the toolchain's C library, two stripped libraries of ours, and at its top the program that uses them.
type sysroot struct {
	*testing.T
	folder string
}

func newSysroot(t *testing.T) sysroot {
	s := sysroot{t, t.TempDir()}
	require.NoError(t, os.Mkdir(filepath.Join(s.folder, "lib"), 0o777))
	for _, name := range []string{"libc.so.6", "ld-linux-riscv64-lp64d.so.1"} {
		library, err := os.ReadFile(string(bytes.TrimSpace(s.gcc("-print-file-name=" + name))))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(s.folder, "lib", name), library, 0o666))
	}
	s.library("libsum.so", "-DNAME=sum", "-DSCALE=1")
	s.library("libplugin.so", "-DNAME=late_sum", "-DSCALE=1")
	s.gcc("-O2", "testdata/guests/library/main.c", "-L"+filepath.Join(s.folder, "lib"), "-lsum", "-o", filepath.Join(s.folder, "main"))
	return s
}

func (s sysroot) gcc(args ...string) []byte {
	output, err := testenv.Command(s, testenv.Tool(s, "riscv64-linux-gnu-gcc"), args...).CombinedOutput()
	require.NoError(s, err, "%s", output)
	return output
}

func (s sysroot) library(name string, macros ...string) {
	s.gcc(append(macros, "-O2", "-s", "-shared", "-fPIC", "testdata/guests/library/sum.c", "-o", filepath.Join(s.folder, "lib", name))...)
}

func (s sysroot) job(settings ...string) cyclesweep.Job {
	job := newJob(s, filepath.Join(s.folder, "main"), settings...)
	job.Sysroot = s.folder
	return job
}

func TestDynamicPrograms(t *testing.T) {
	const printed = "500500 55 5050 12\n"
	s := newSysroot(t)

	t.Run("regions and profiles reach libraries", func(t *testing.T) {
		var written bytes.Buffer
		job := s.job()
		job.Regions = []cyclesweep.Region{{Name: "linked", At: "sum"}, {Name: "opened", At: "late_sum"}, {Name: "resolved", At: "chosen"}}
		job.Outputs.Profile = &written
		output, record := succeed(t, job)
		assert.Equal(t, printed, output)
		for i, want := range []struct {
			function        string
			entries, passes uint64
		}{{"sum", 2, 1010}, {"late_sum", 1, 100}, {"twice", 3, 0}} {
			region := record.Regions[i]
			assert.Equal(t, want.function, region.Functions[0].Name)
			assert.Equal(t, want.entries, region.Entries, want.function)
			assert.InDelta(t, 3*want.passes, region.Instructions, 12, want.function)
		}
		parsed, err := profile.Parse(&written)
		require.NoError(t, err)
		assert.Contains(t, parsed.String(), " late_sum ")
	})

	t.Run("the core times what ran, from the loader's first instruction", func(t *testing.T) {
		var log bytes.Buffer
		job := s.job()
		job.Outputs.CommitLog = &log
		_, record := succeed(t, job)
		loads := regexp.MustCompile(`(?m)^.*\) [xf].* mem 0x\w+$`).FindAll(log.Bytes(), -1)
		assert.InDelta(t, len(loads), record.Mix["load"], float64(record.Mix["atomic"]))
	})

	t.Run("an offload reaches a library", func(t *testing.T) {
		output, record := succeed(t, s.job("offload.f={symbol: sum, latency: 7}"))
		assert.Equal(t, printed, output)
		assert.EqualValues(t, 14, record.Offloads["f"].Cycles)
	})

	t.Run("mistakes name their fix", func(t *testing.T) {
		job := s.job()
		job.Regions = []cyclesweep.Region{{Name: "r", At: "late_sun"}}
		_, err := cyclesweep.Run(t.Context(), job)
		assert.ErrorContains(t, err, "near names: late_sum")
		job.Sysroot = t.TempDir()
		_, err = cyclesweep.Run(t.Context(), job)
		assert.ErrorContains(t, err, "has no /lib/ld-linux-riscv64-lp64d.so.1")
	})

	t.Run("a changed library changes the stored run's key", func(t *testing.T) {
		file := filepath.Join(s.folder, "experiment.yaml")
		require.NoError(t, os.WriteFile(file, []byte("workload: ./main\nsysroot: .\n"), 0o666))
		before, _, err := sweep.Fingerprint(t.Context(), file)
		require.NoError(t, err)
		s.library("libplugin.so", "-DNAME=late_sum", "-DSCALE=2")
		after, _, err := sweep.Fingerprint(t.Context(), file)
		require.NoError(t, err)
		assert.NotEqual(t, before, after)
	})
}
