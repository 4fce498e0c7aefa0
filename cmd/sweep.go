package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	_ "github.com/cyclesweep/cyclesweep/internal/studies" // the sections that bundled experiments add to their reports
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// statusFailedPoints is the exit status of a sweep or report in which a point failed or is missing.
const statusFailedPoints exitStatus = 1

const maxJobs = 4096

func init() { register(newSweepCommand) }

type sweepCommand struct {
	flags   experiment.Flags
	options sweep.Options
	seeds   int
	dryRun  bool
	shard   string
	plan    string
	slurm   slurmFlags
}

func newSweepCommand() *cobra.Command {
	var s sweepCommand
	c := &cobra.Command{
		Use:   "sweep NAME|FILE",
		Short: "Run an experiment and write its report",
		Long: "Run every point of a bundled experiment or a YAML file, print the summary, and write the tables, figures\n" +
			"and report.html. Points that the output folder already holds are not run again. It exits 1 if a point failed.",
		Example: "  cyclesweep sweep shatr-latency\n" +
			"  cyclesweep sweep shatr-latency --set machine=cva6 --axis memory.latency=5,20,80\n" +
			"  cyclesweep sweep my/experiment.yaml --slurm --partition short",
		Args:              oneArgument("an experiment, such as shatr-latency; `cyclesweep list` shows the bundled ones"),
		ValidArgsFunction: completeExperiment,
		RunE:              func(c *cobra.Command, args []string) error { return s.run(c, args[0]) },
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringArrayVar(&s.flags.Set, "set", nil, "fix a key for every point, as `KEY=VALUE`; it pins an axis on that key")
	f.StringArrayVar(&s.flags.Axes, "axis", nil, "add or replace an axis, as `KEY=A,B,C`")
	f.StringArrayVar(&s.flags.Search, "search", nil, "find where an axis breaks even or gives a speed-up, as `KEY[=SPEEDUP]`")
	countFlag(f, &s.seeds, "seeds", 0, "run each setting with `N` seeds")
	f.StringVar(&s.options.Folder, "out", "", "write to this `DIR` (default out/NAME)")
	countFlag(f, &s.options.Jobs, "jobs", 0, "run `N` points at a time, on at most as many host cores (default: all)")
	f.BoolVar(&s.options.Fresh, "fresh", false, "reuse no stored result")
	f.BoolVar(&s.options.NoNative, "no-native", false, noNativeUsage)
	f.BoolVar(&s.dryRun, "dry-run", false, "print the points and run nothing")
	f.StringVar(&s.shard, "shard", "", "run only part `I/N`, counted from 0, and leave the report to cyclesweep report")
	s.slurm.add(f)
	f.StringVar(&s.plan, "plan", "", "refuse to run unless the experiment has this digest")
	_ = f.MarkHidden("plan")
	_ = c.MarkFlagDirname("out")
	for _, name := range []string{"set", "axis", "search"} {
		_ = c.RegisterFlagCompletionFunc(name, completeKey)
	}
	return c
}

// oneArgument says what the argument is when it is missing.
func oneArgument(what string) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one argument, not %d: %s", c.Name(), len(args), what)
		}
		return nil
	}
}

func (s *sweepCommand) check(c *cobra.Command) (shard sweep.Shard, err error) {
	if c.Flags().Changed("seeds") {
		s.flags.Seeds = &s.seeds
	}
	if c.Flags().Changed("jobs") && (s.options.Jobs < 1 || s.options.Jobs > maxJobs) {
		return shard, fmt.Errorf("--jobs %d: it must be from 1 to %d", s.options.Jobs, maxJobs)
	}
	if err := s.slurm.check(c.Flags(), s.options.Jobs); err != nil {
		return shard, err
	}
	switch sharded := c.Flags().Changed("shard"); {
	case !sharded:
		return sweep.Whole, nil
	case s.slurm.enabled:
		return shard, errors.New("--slurm makes its own shards; drop --shard, and use --tasks for how many")
	case s.dryRun:
		return shard, errors.New("--dry-run lists the whole sweep; drop --shard")
	}
	return sweep.ParseShard(s.shard)
}

func (s *sweepCommand) run(c *cobra.Command, nameOrFile string) error {
	shard, err := s.check(c)
	if err != nil {
		return err
	}
	if jobs := s.options.Jobs; jobs > 0 && jobs < runtime.GOMAXPROCS(0) {
		// Planning, the report and Go's collector then keep to as many cores too, as a shared host expects.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(jobs))
	}
	stderr := c.ErrOrStderr()
	if terminalWidth(stderr) > 0 {
		s.options.Progress = stderr
	}
	planned, err := sweep.New(c.Context(), nameOrFile, s.flags, s.options)
	switch {
	case err != nil:
		return err
	case s.plan != "" && s.plan != planned.Digest():
		return fmt.Errorf("%s, or a file that it names, has changed since the sweep was submitted; submit it again", nameOrFile)
	case s.dryRun:
		count, err := planned.List(c.OutOrStdout())
		if err == nil {
			fmt.Fprintln(stderr, count)
		}
		return err
	case s.slurm.enabled:
		words := s.flags.Words()
		if s.options.NoNative {
			words = append(words, "--no-native")
		}
		return s.slurm.submit(c, planned, append(words, "--", nameOrFile))
	}

	tally, err := planned.Run(c.Context(), shard)
	if err != nil {
		if c.Context().Err() != nil {
			fmt.Fprintf(stderr, "%s; the same command goes on from here\n", tally)
		}
		return err
	}
	if s.shard != "" {
		for _, failure := range tally.Failures {
			fmt.Fprintln(stderr, "failed:", failure)
		}
		fmt.Fprintf(stderr, "shard %s: %s. When every shard has ended, run: cyclesweep report %s\n", s.shard, tally, planned.Folder)
		if len(tally.Failures) > 0 {
			return statusFailedPoints
		}
		return nil
	}
	outcome, err := planned.Report()
	if err != nil {
		return fmt.Errorf("%w; every point is stored, so `cyclesweep report %s` can try again", err, planned.Folder)
	}
	return printOutcome(c, outcome, planned.Folder, tally.String()+". ")
}

// terminalWidth returns zero for anything but a terminal.
func terminalWidth(w io.Writer) int {
	const usual = 80
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return usual
}
