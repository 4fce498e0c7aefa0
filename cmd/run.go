package cmd

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func init() { register(newRunCommand) }

// runFlags are the flags of run, as they were typed.
type runFlags struct {
	machine         string
	set, env        []string
	dirs, regions   []string
	seed            uint64
	maxInstructions uint64
	fastForward     string
	sysroot         string
	json            string
	kanata          string
	kanataWindow    string
	noShortcuts     bool
	noNative        bool
	warm            bool
	quiet           bool
	outputs         outputFlags
}

func newRunCommand() *cobra.Command {
	var f runFlags
	c := &cobra.Command{
		Use:   "run PROGRAM [flags] [-- ARGS...]",
		Short: "Run one program, and say where its cycles went",
		Long: "Run a bundled workload or an ELF file. The program gets standard input and output, and the summary goes\n" +
			"to standard error. The exit status is the program's; 128 + the signal if it was killed; 124 at the limit on\n" +
			"instructions; and 125 for an error of cyclesweep's own.",
		Example: "  cyclesweep run sha3-shatr --set units.keccak.round.latency=8 -- --bytes 1024\n" +
			"  cyclesweep run ./a.out --roi compress --dir data -- data/input.txt",
		Args:              needsProgram,
		ValidArgsFunction: completeProgram,
		RunE:              f.run,
	}
	flags := c.Flags()
	f.registerJob(c)
	flags.BoolVar(&f.warm, "warm", false, "also measure each region with the caches and predictors as it has just left them")
	flags.StringVar(&f.json, "json", "", "write the full record to `FILE`")
	flags.StringVar(&f.kanata, "kanata", "", "write a pipeline log for the Konata viewer to `FILE`")
	flags.StringVar(&f.kanataWindow, "kanata-window", "0:10000", "the timed instructions to log: `FIRST:COUNT`")
	f.outputs.register(c)
	flags.BoolVar(&f.noShortcuts, "no-shortcuts", false, "work out every cycle afresh: slow, with the same results")
	flags.BoolVar(&f.noNative, "no-native", false, noNativeUsage)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "leave out the summary")
	return c
}

func needsProgram(c *cobra.Command, args []string) error {
	if len(args) == 0 || c.ArgsLenAtDash() == 0 {
		return fmt.Errorf("%s needs a program: an ELF file, or a workload from `cyclesweep list`", c.Name())
	}
	return nil
}

// registerJob adds the flags that say what runs, and on which machine.
func (f *runFlags) registerJob(c *cobra.Command) {
	c.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help; the program's own flags go after --)", err, c.CommandPath())
	})
	flags := c.Flags()
	flags.StringVar(&f.machine, "machine", "", "a preset's `NAME`, or a YAML file (default "+configs.DefaultMachine+", or ibex for an RV32 program, or atmega128 for an AVR one)")
	flags.StringArrayVar(&f.set, "set", nil, "change a key of the machine: `KEY=VALUE`")
	countFlag(flags, &f.seed, "seed", 0, "draw random bytes, page placement and refresh phase from `N`")
	flags.StringArrayVar(&f.env, "env", nil, "give the program an environment variable: `NAME=VALUE`")
	flags.StringArrayVar(&f.dirs, "dir", nil, "let the program read the folder `PATH`, or also change it with PATH:rw")
	flags.StringVar(&f.sysroot, "sysroot", "", "find a dynamic program's loader and libraries under `DIR` (default the cross toolchain's)")
	flags.StringArrayVar(&f.regions, "roi", nil, "measure a function or a gem5 work id: `[NAME=]SYMBOL`")
	flags.StringVar(&f.fastForward, "fast-forward", "auto", "outside regions, run in this `MODE`: off, warm or cold; auto is warm with --roi, else off")
	countFlag(flags, &f.maxInstructions, "max-instructions", 0, "stop after `N` instructions (default no limit)")
	_ = c.RegisterFlagCompletionFunc("machine", completeMachine)
	_ = c.RegisterFlagCompletionFunc("set", completeKey)
	_ = c.RegisterFlagCompletionFunc("fast-forward", cobra.FixedCompletions([]string{"auto", "off", "warm", "cold"}, cobra.ShellCompDirectiveNoFileComp))
}

func (f *runFlags) run(c *cobra.Command, args []string) error {
	if c.Flags().Changed("kanata-window") && f.kanata == "" {
		return errors.New("--kanata-window: it has no effect without --kanata FILE")
	}
	job, err := f.job(args[0], args[1:], c.ErrOrStderr())
	if err != nil {
		return err
	}
	job.Stdin, job.Stdout, job.Stderr = newGuestInput(c.Context(), c.InOrStdin()), c.OutOrStdout(), c.ErrOrStderr()

	// Files are made before the run, so that a bad path does not cost its results.
	files := outputFiles{stdout: c.OutOrStdout()}
	files.protect(args[0], "the program")
	files.protect(f.machine, "the machine's file")
	json := files.create("--json", f.json)
	if job.Kanata != nil {
		job.Kanata.Output = files.create("--kanata", f.kanata)
	}
	job.Outputs, job.Lines = f.outputs.create(&files), json != nil || !f.quiet && f.outputs.functions > 0
	if files.err != nil {
		return files.close()
	}

	record, err := cyclesweep.Run(c.Context(), job)
	if json != nil {
		files.note("--json", record.WriteJSON(json))
	}
	for _, warning := range record.Warnings {
		fmt.Fprintln(c.ErrOrStderr(), "cyclesweep: warning:", warning)
	}
	for _, caveat := range record.Caveats {
		fmt.Fprintln(c.ErrOrStderr(), "cyclesweep: note:", caveat)
	}
	if err == nil && !f.quiet {
		printRun(c.ErrOrStderr(), record, f.outputs.functions)
	}
	fmt.Fprint(c.ErrOrStderr(), &f.outputs.listing)
	if record.Status == results.Fault || record.Status == results.Limit {
		fmt.Fprintf(c.ErrOrStderr(), "cyclesweep: %s: %s\n", record.Program, record.Reason)
	}
	if err := errors.Join(err, files.close()); err != nil {
		return err
	}
	return exitStatus(record.ExitStatus)
}

func (f *runFlags) job(program string, args []string, stderr io.Writer) (cyclesweep.Job, error) {
	job := cyclesweep.Job{
		Program: program, Args: args, Env: lastOfEach(f.env), Seed: f.seed, InstructionLimit: f.maxInstructions, NoShortcuts: f.noShortcuts,
		NoNative: f.noNative, Warm: f.warm,
	}
	var err error
	if job.ELF, err = readProgram(program); err != nil {
		return job, err
	}
	name, set := f.machine, f.set
	if name == "" {
		name, set = cyclesweep.DefaultMachine(job.ELF), append(settingsNeededBy(program), set...)
	}
	machine, err := loadMachine(name, set, stderr)
	if err != nil {
		return job, err
	}
	job.Machine = *machine
	if workload, bundled := workloads.Lookup(program); bundled {
		if job.ELF, err = workload.ELFFor(machine.Core.ISA); err != nil {
			return job, err
		}
	}
	if f.fastForward != "auto" {
		job.FastForward = cyclesweep.FastForward(f.fastForward)
	}
	job.Folders, job.Sysroot = grantedFolders(f.dirs, slices.Concat(args, f.env)), f.sysroot
	for _, text := range f.regions {
		name, at, named := strings.Cut(text, "=")
		if !named {
			at = name
		}
		job.Regions = append(job.Regions, cyclesweep.Region{Name: name, At: at})
	}
	if f.kanata != "" {
		job.Kanata, err = parseKanataWindow(f.kanataWindow)
	}
	return job, err
}

func parseKanataWindow(text string) (*cyclesweep.Kanata, error) {
	const most = 1_000_000
	first, count, _ := strings.Cut(text, ":")
	skip, firstErr := strconv.ParseUint(first, 10, 63)
	length, countErr := strconv.ParseUint(count, 10, 63)
	if firstErr != nil || countErr != nil || length < 1 || length > most {
		return nil, fmt.Errorf("--kanata-window %s: write FIRST:COUNT, with a count from 1 to %d", text, most)
	}
	return &cyclesweep.Kanata{Skip: skip, Count: length}, nil
}
