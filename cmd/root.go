// Package cmd is the cyclesweep command line. A program that imports a unit of its own and calls Execute is
// the whole tool, with that unit in it.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit statuses of the tool's own. They are those of env and timeout, which also run another program.
const (
	statusOwnError    = 125
	statusInterrupted = 130
)

// version is set by the release build.
var version string

// ballast is never touched, so it takes no memory, but it spares a small heap a collection every few runs.
// A memory limit in its place makes a guest that outgrows the limit several times slower.
const ballast = 64 << 20

// commands holds a constructor for each subcommand. Each file adds its own, in init.
var commands []func() *cobra.Command

func register(newCommand func() *cobra.Command) { commands = append(commands, newCommand) }

// exitStatus ends the process with that status, and no message: the command has said what there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Execute runs the command that the process's arguments name, and exits with its status.
func Execute() {
	room := make([]byte, ballast)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(room)
	os.Exit(status)
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(stderr, "cyclesweep: interrupted")
		return statusInterrupted
	}
	fmt.Fprintln(stderr, "cyclesweep:", err)
	return statusOwnError
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "cyclesweep",
		Short: "Find what an instruction or accelerator buys, once its costs are paid",
		Long: "cyclesweep runs real binaries on a timed in-order core with caches and DDR3, and sweeps the\n" +
			"latency of a custom unit and the cost of moving its state.",
		Example:       "  cyclesweep sweep shatr-latency\n  cyclesweep run sha3-shatr --set units.keccak.round.latency=8",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, c.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// buildVersion returns the release's version, or else the module's as the Go tool recorded it.
func buildVersion() string {
	if version != "" {
		return version
	}
	const module = "github.com/cyclesweep/cyclesweep"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
