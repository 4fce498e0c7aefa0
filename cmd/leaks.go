package cmd

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
)

func init() { register(newLeaksCommand) }

type leaksFlags struct {
	runFlags
	secrets []string
	trials  int
}

func newLeaksCommand() *cobra.Command {
	var f leaksFlags
	c := &cobra.Command{
		Use:   "leaks PROGRAM --roi SYMBOL --secret SYMBOL|aN:BYTES... [flags] [-- ARGS...]",
		Short: "Find the branches, addresses and latencies that depend on a secret",
		Long: "Run a region many times, changing only the secret, and list each instruction whose branch, address or latency on\n" +
			"this machine depends on it. Build with -g for lines. A program may also mark its own region and secrets.\n" +
			"The exit status is 0 if nothing was found, 1 if something was, and 125 for an error.",
		Example: "  cyclesweep leaks ./a.out --roi encrypt --secret key --machine cva6\n" +
			"  cyclesweep leaks sha3-optimized --roi keccak_f1600 --secret a0:200",
		Args:              needsProgram,
		ValidArgsFunction: completeProgram,
		RunE:              f.run,
	}
	f.registerJob(c)
	flags := c.Flags()
	flags.Lookup("roi").Usage = "check a function or a gem5 work id: `SYMBOL`"
	flags.StringArrayVar(&f.secrets, "secret", nil, "a global variable, or the bytes that an argument points to as the region begins: `SYMBOL|aN:BYTES`")
	countFlag(flags, &f.trials, "trials", leaks.DefaultTrials, "try `N` values of the secret")
	flags.StringVar(&f.json, "json", "", "write every leak to `FILE`")
	return c
}

func (f *leaksFlags) run(c *cobra.Command, args []string) error {
	// An argument that strays from --secret would otherwise go to the program, and that secret would not be checked.
	if before := c.ArgsLenAtDash(); before > 1 || before < 0 && len(args) > 1 {
		return fmt.Errorf("%q is not a flag: give each secret its own --secret, and put the program's arguments after --", args[1])
	}
	options, err := leaks.NewOptions(f.secrets, f.trials)
	if err != nil {
		return err
	}
	job, err := f.job(args[0], args[1:], c.ErrOrStderr())
	if err != nil {
		return err
	}
	job.Stdin, job.Stderr = newGuestInput(c.Context(), c.InOrStdin()), c.ErrOrStderr()

	files, summary := outputFiles{stdout: c.OutOrStdout()}, c.OutOrStdout()
	files.protect(args[0], "the program")
	files.protect(f.machine, "the machine's file")
	record := files.create("--json", f.json)
	if files.err != nil {
		return files.close()
	}
	check, err := sim.CheckLeaks(c.Context(), job, options)
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w", job.Program, err), files.close())
	}
	if f.json == "-" {
		summary = c.ErrOrStderr()
	}
	printLeaks(summary, job.Program, check)
	if record != nil {
		encoder := json.NewEncoder(record)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		files.note("--json", encoder.Encode(check))
	}
	if err := files.close(); err != nil {
		return err
	}
	return exitStatus(min(len(check.Leaks), 1))
}
