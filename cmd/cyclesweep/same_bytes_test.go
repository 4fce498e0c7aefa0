package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// Its names would do harm if a shell or Slurm read them.
const (
	experimentFile = "it's $(touch pwned).yaml"
	experiment     = `
name: "<script> =1+1 a,b 50%_x $(touch pwned)"
workload: sha3-shatr
baselines: [sha3-optimized, sha3-optimized-shatr]
args: [--bytes, 200]
sweep:
  machine: [minor, cva6]
  units.keccak.round.latency: [1, 4, 16]
seeds: 2
search: {axis: units.keccak.round.latency, baseline: sha3-optimized, where: {machine: minor}}
`
)

// A lab is a folder with the experiment in it.
type lab struct {
	*testing.T
	folder string
	env    []string
}

func newLab(t *testing.T) lab {
	t.Parallel()
	l := lab{t, t.TempDir(), []string{"TMPDIR=" + t.TempDir()}}
	require.NoError(t, os.WriteFile(filepath.Join(l.folder, experimentFile), []byte(experiment), 0o666))
	return l
}

func (l lab) command(program string, args ...string) *exec.Cmd {
	command := testenv.Command(l, program, args...)
	command.Dir, command.Env = l.folder, append(os.Environ(), l.env...)
	return command
}

func (l lab) sweep(out string, flags ...string) *exec.Cmd {
	return l.command("cyclesweep", append([]string{"sweep", experimentFile, "--out", out, "--set", "notes=$(touch pwned) `it's`"}, flags...)...)
}

func (l lab) succeed(command *exec.Cmd) string {
	l.Helper()
	output, err := command.CombinedOutput()
	require.NoError(l, err, string(output))
	return string(output)
}

func (l lab) together(commands ...*exec.Cmd) {
	l.Helper()
	for _, command := range commands {
		require.NoError(l, command.Start())
	}
	for _, command := range commands {
		assert.NoError(l, command.Wait())
	}
}

// files returns a digest of every file in an output folder, the store's included, but for Slurm's scripts and logs.
func (l lab) files(out string) map[string]string {
	digests, folder := map[string]string{}, os.DirFS(filepath.Join(l.folder, out))
	require.NoError(l, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(path, "slurm/") {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		digests[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	}))
	return digests
}

func (l lab) undisturbed() map[string]string {
	l.succeed(l.sweep("undisturbed", "--jobs", "1"))
	files := l.files("undisturbed")
	require.Contains(l, files, "report.html")
	return files
}

func TestTheBytesDoNotDependOnHowASweepWasRun(t *testing.T) {
	l := newLab(t)
	start := time.Now()
	want := l.undisturbed()
	whole := time.Since(start)

	l.succeed(l.sweep("eight", "--jobs", "8"))
	assert.Equal(t, want, l.files("eight"), "--jobs 8")

	l.together(l.sweep("shards", "--shard", "0/3"), l.sweep("shards", "--shard", "1/3"), l.sweep("shards", "--shard", "2/3"))
	l.succeed(l.command("cyclesweep", "report", "shards"))
	assert.Equal(t, want, l.files("shards"), "three shards")

	l.together(l.sweep("twice"), l.sweep("twice", "--fresh"))
	assert.Equal(t, want, l.files("twice"), "two at once")

	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		victim := l.sweep("killed")
		require.NoError(t, victim.Start())
		time.Sleep(time.Duration(random.Int64N(int64(whole / 3))))
		_ = victim.Process.Kill() // it may have finished
		_ = victim.Wait()
	}
	l.succeed(l.sweep("killed"))
	assert.Equal(t, want, l.files("killed"), "killed and resumed")
}

func TestTwoDifferentSweepsInOneFolderKeepEveryResult(t *testing.T) {
	l := newLab(t)
	one, other := []string{"--set", "units.keccak.round.latency=1"}, []string{"--set", "units.keccak.round.latency=2"}
	l.together(l.sweep("both", one...), l.sweep("both", other...))
	for _, flags := range [][]string{one, other} {
		assert.Contains(t, l.succeed(l.sweep("both", flags...)), "\n0 runs simulated")
	}
}

func TestAFullDiskStopsTheSweepAndLosesNothing(t *testing.T) {
	shell := testenv.Tool(t, "sh")
	l := newLab(t)
	pinned := []string{"--set", "machine=cva6", "--set", "units.keccak.round.latency=1", "--seeds"}
	l.succeed(l.sweep("full", append(pinned, "1")...))
	before := l.files("full")

	// A limit on the size of files makes writes fail part of the way through, as a full disk does, and needs no privilege.
	limited := l.command(shell, append([]string{"-c", `ulimit -f 8 && exec "$@"`, "sh"}, l.sweep("full", append(pinned, "2")...).Args...)...)
	output, err := limited.CombinedOutput()
	assert.EqualError(t, err, "exit status 125")
	assert.Contains(t, string(output), "file too large")
	after := l.files("full")
	after["store/plan"] = before["store/plan"]
	assert.Subset(t, after, before)

	assert.Regexp(t, "\n[1-3] runs? simulated", l.succeed(l.sweep("full", append(pinned, "2")...)))
	l.succeed(l.sweep("roomy", append(pinned, "2")...))
	assert.Equal(t, l.files("roomy"), l.files("full"))
}
