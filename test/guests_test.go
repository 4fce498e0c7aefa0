package test

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// underQEMU returns what a guest prints, and its status as a shell gives it.
func underQEMU(t *testing.T, path, input string, env []string, args ...string) (string, int) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, testenv.Tool(t, "qemu-riscv64"), append([]string{path}, args...)...)
	command.Dir, command.Env, command.Stdin = t.TempDir(), env, strings.NewReader(input)
	output, err := command.Output()
	require.NotNil(t, command.ProcessState, "%v", err)
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return string(output), 128 + int(status.Signal())
	}
	return string(output), command.ProcessState.ExitCode()
}

func TestGuestsBehaveAsUnderQEMU(t *testing.T) {
	const input = "0.5 -3 1e-3 700 0.5\n"
	for source, status := range map[string]int{
		"libc.c": 3, "threads.c": 0, "signals.c": 128 + 15, "files.c": 0, "exceptions.cpp": 128 + 6, "goroutines": 4,
		"attributes.c": 0, "events.c": 0,
	} {
		t.Run(source, func(t *testing.T) {
			var path string
			if filepath.Ext(source) == "" {
				path = compileGo(t, "./testdata/guests/"+source, "build")
			} else {
				path = compile(t, source)
			}
			job := newJob(t, path)
			job.Stdin, job.Env, job.Scratch = strings.NewReader(input), []string{"GREETING=hello there"}, t.TempDir()
			output, record := run(t, job, "one", "", "two words")
			assert.Equal(t, status, record.ExitStatus, record.Reason)
			assert.Empty(t, record.UnknownSyscalls)

			want, wantStatus := underQEMU(t, path, input, job.Env, "one", "", "two words")
			require.NotEmpty(t, want)
			assert.Equal(t, want, output)
			assert.Equal(t, wantStatus, record.ExitStatus)
		})
	}
}

func TestGoStandardLibraryTestsPass(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds ten test binaries")
	}
	root, err := testenv.Command(t, testenv.Tool(t, "go"), "env", "GOROOT").Output()
	require.NoError(t, err)
	for _, pkg := range []string{
		"container/heap", "encoding/base64", "encoding/csv", "encoding/hex", "errors", "io/ioutil", "math/cmplx", "path",
		"text/tabwriter", "unicode/utf8",
	} {
		t.Run(pkg, func(t *testing.T) {
			job := newJob(t, compileGo(t, pkg, "test", "-c", "-vet=off", "-ldflags=-w"))
			var errors bytes.Buffer
			job.Stderr, job.Scratch = &errors, t.TempDir()
			source := filepath.Join(strings.TrimSpace(string(root)), "src", pkg)
			job.Folders = []cyclesweep.Folder{{Host: source, Guest: "."}, {Host: filepath.Dir(source), Guest: ".."}}
			// Only the start is timed: the tests are about behaviour.
			job.Regions, job.FastForward = []cyclesweep.Region{{Name: "start", At: "runtime.schedinit"}}, cyclesweep.FastForwardCold
			output, record := run(t, job, "-test.short", "-test.v")
			require.Zero(t, record.ExitStatus, "%s\n%s\n%s", record.Reason, output, &errors)
			assert.Contains(t, output, "--- PASS")
			assert.True(t, strings.HasSuffix(output, "\nPASS\n"))
		})
	}
}
