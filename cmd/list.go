package cmd

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the bundled experiments, machines, workloads and units",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(c.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "Experiments (cyclesweep sweep NAME)")
			for _, name := range configs.Experiments() {
				fmt.Fprintf(table, "  %s\t%s\n", name, headline(name))
			}
			fmt.Fprintln(table, "\nMachines (--machine NAME)")
			for _, name := range configs.Presets() {
				fmt.Fprintf(table, "  %s\t%s\n", name, headline(name))
			}
			fmt.Fprintln(table, "\nWorkloads (cyclesweep run NAME)")
			for _, workload := range workloads.All() {
				fmt.Fprintf(table, "  %s\t%s\n", workload.Name, workload.Description)
			}
			fmt.Fprintf(table, "\nUnits (units.NAME in a machine)\n  %s\n", strings.Join(units.Names(), "\n  "))
			return table.Flush()
		},
	}
}

// headline returns a bundled file's title, or else its first line, which is a comment.
func headline(name string) string {
	source, _ := configs.Source(name)
	if file, err := config.Parse(name, source); err == nil && file.Get("title") != nil {
		return file.Get("title").Text
	}
	first, _, _ := strings.Cut(string(source), "\n")
	return strings.TrimSpace(strings.TrimPrefix(first, "#"))
}
