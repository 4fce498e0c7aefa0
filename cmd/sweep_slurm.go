package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

type slurmFlags struct {
	enabled bool
	sweep.Slurm
}

func (s *slurmFlags) add(f *pflag.FlagSet) {
	f.BoolVar(&s.enabled, "slurm", false, "submit the sweep as a Slurm job array, followed by a job that writes the report")
	f.StringVar(&s.Partition, "partition", "", "with --slurm, the partition's `NAME`")
	f.StringVar(&s.Time, "time", "", "with --slurm, each task's time `LIMIT`, such as 1:00:00")
	f.StringVar(&s.Account, "account", "", "with --slurm, the account's `NAME`")
	countFlag(f, &s.Concurrency, "concurrency", 0, "with --slurm, run at most `N` tasks at a time")
	countFlag(f, &s.Tasks, "tasks", 16, "with --slurm, divide the sweep into at most `N` tasks")
	f.StringArrayVar(&s.Extra, "sbatch", nil, "with --slurm, pass this `OPTION` to sbatch, as in --sbatch=--mem=4G")
	f.BoolVar(&s.Wait, "wait", false, "with --slurm, wait for the jobs and print the summary")
}

func (s *slurmFlags) check(f *pflag.FlagSet, jobs int) error {
	for _, name := range []string{"partition", "time", "account", "concurrency", "tasks", "sbatch", "wait"} {
		if f.Changed(name) && !s.enabled {
			return fmt.Errorf("--%s is for Slurm; add --slurm", name)
		}
	}
	if s.Tasks < 1 || f.Changed("concurrency") && s.Concurrency < 1 {
		return fmt.Errorf("--tasks and --concurrency must be at least 1")
	}
	s.CPUs = max(1, jobs)
	return nil
}

func (s *slurmFlags) submit(c *cobra.Command, planned *sweep.Sweep, arguments []string) error {
	jobs, err := planned.Submit(c.Context(), s.Slurm, arguments)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.ErrOrStderr(), "Submitted job array %s with %d tasks, and job %s to write the report in %s. Their logs go to %s.\n",
		jobs.Array, jobs.Tasks, jobs.Report, planned.Folder, jobs.Logs)
	if !s.Wait {
		return nil
	}
	return printReport(c, planned.Folder)
}
