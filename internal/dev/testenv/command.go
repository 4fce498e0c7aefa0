package testenv

import (
	"context"
	"os/exec"
	"testing"
	"time"
)

// patience is enough for a cold Go build on a busy host, and well short of go test's own limit, which would end
// every other test too.
const patience = 5 * time.Minute

// Command is exec.Command for a test. A program that hangs is killed, and the test fails with its command line.
func Command(t testing.TB, program string, args ...string) *exec.Cmd {
	return commandWithin(t, patience, program, args...)
}

func commandWithin(t testing.TB, limit time.Duration, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = 10 * time.Second // for a child that outlives it, and holds its pipes
	command.Cancel = func() error {
		if t.Context().Err() == nil {
			t.Errorf("%s was still running after %v", command, limit)
		}
		return command.Process.Kill()
	}
	return command
}
