package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/workloads"
)

const maxProgramSize = 1 << 30

func workloadNames() []string {
	var names []string
	for _, workload := range workloads.All() {
		names = append(names, workload.Name)
	}
	return names
}

// settingsNeededBy returns those that a bundled workload's description names, for hardware that no preset has.
func settingsNeededBy(program string) []string {
	workload, _ := workloads.Lookup(program)
	return strings.Split(workload.Description, " --set ")[1:]
}

// readProgram returns a bundled workload, or else the file of that name.
func readProgram(name string) ([]byte, error) {
	if workload, bundled := workloads.Lookup(name); bundled {
		return workload.ELF(), nil
	}
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		hint := "`cyclesweep list` names the workloads"
		if near := suggest.Nearest(name, workloadNames()); len(near) > 0 {
			hint = "did you mean " + near[0] + "?"
		}
		return nil, fmt.Errorf("%s: no such file or bundled workload; %s", name, hint)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not an ELF file, but a folder or a device", name)
	case info.Size() > maxProgramSize:
		return nil, fmt.Errorf("%s: larger than the limit of %d GiB for an ELF file", name, maxProgramSize>>30)
	}
	return os.ReadFile(name)
}

func completeProgram(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, name := range workloadNames() {
		if len(args) == 0 && strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// guestInput fills each read, so that a run does not depend on how a pipe happened to deliver its bytes.
// Only a terminal gives a line at a time. An interrupt ends the wait.
type guestInput struct {
	ctx        context.Context
	source     io.Reader
	isTerminal bool
	buffer     []byte // its own, since a read that is given up goes on writing to it
}

func newGuestInput(ctx context.Context, source io.Reader) *guestInput {
	file, isFile := source.(*os.File)
	return &guestInput{ctx: ctx, source: source, isTerminal: isFile && term.IsTerminal(int(file.Fd()))}
}

func (g *guestInput) Read(data []byte) (int, error) {
	if err := g.ctx.Err(); err != nil {
		return 0, err
	}
	if len(g.buffer) < len(data) {
		g.buffer = make([]byte, len(data))
	}
	buffer, atLeast := g.buffer[:len(data)], len(data)
	if g.isTerminal {
		atLeast = min(atLeast, 1)
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = io.ReadAtLeast(g.source, buffer, atLeast)
		done <- err
	}()
	select {
	case <-g.ctx.Done():
		return 0, g.ctx.Err()
	case err := <-done:
		if n > 0 {
			err = nil
		}
		return copy(data, buffer[:n]), err
	}
}
