package cmd

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Rebuild a sweep's tables, figures and report without simulating",
		Long: "Rebuild the report of the last sweep in a folder from its stored results, and print the summary.\n" +
			"It names the points that are missing, and exits 1 if any is missing or failed.",
		Example:           "  cyclesweep report out/shatr-latency",
		Args:              oneArgument("the folder of a sweep, such as out/shatr-latency"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(c *cobra.Command, args []string) error { return printReport(c, args[0]) },
	}
}

func printReport(c *cobra.Command, folder string) error {
	outcome, err := sweep.Report(folder)
	if err != nil {
		return err
	}
	return printOutcome(c, outcome, folder, "")
}

func printOutcome(c *cobra.Command, outcome *report.Outcome, folder, tally string) error {
	stdout, stderr := c.OutOrStdout(), c.ErrOrStderr()
	if _, err := fmt.Fprint(stdout, outcome.Summary); err != nil {
		return err
	}
	if width := terminalWidth(stdout); width > 0 {
		fmt.Fprintln(stdout, "\n"+outcome.Chart(width))
	}
	fmt.Fprintf(stderr, "%sThe report is %s\n", tally, filepath.Join(folder, "report.html"))
	if outcome.Failed > 0 {
		fmt.Fprintf(stderr, "Failed points: %d. The summary and points.csv give the reasons.\n", outcome.Failed)
	}
	if outcome.Missing > 0 {
		fmt.Fprintf(stderr, "Missing points and searches: %d. The summary names them, and the same sweep command runs only those.\n", outcome.Missing)
	}
	if outcome.Failed+outcome.Missing > 0 {
		return statusFailedPoints
	}
	return nil
}
