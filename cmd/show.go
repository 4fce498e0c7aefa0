package cmd

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func init() { register(newShowCommand) }

func newShowCommand() *cobra.Command {
	var set []string
	c := &cobra.Command{
		Use:   "show NAME",
		Short: "Print a machine with every key resolved, or a bundled experiment, workload or unit",
		Long: "Print a preset or a machine's file with every key resolved, a bundled experiment's file to start your own from,\n" +
			"what a bundled workload is, or the keys of a unit.",
		Example: "  cyclesweep show cva6 --set l2.size=256KiB\n  cyclesweep show shatr-latency > mine.yaml",
		Args:    oneArgument("a machine, an experiment, a workload or a unit; `cyclesweep list` shows them"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return bundledNames(), cobra.ShellCompDirectiveDefault
		},
		RunE: func(c *cobra.Command, args []string) error {
			text, err := show(args[0], set, c.ErrOrStderr())
			if err == nil {
				_, err = c.OutOrStdout().Write(text)
			}
			return err
		},
	}
	c.Flags().StringArrayVar(&set, "set", nil, "change a key of the machine, as `KEY=VALUE`")
	_ = c.RegisterFlagCompletionFunc("set", completeKey)
	return c
}

func bundledNames() []string {
	names := slices.Concat(configs.Presets(), configs.Experiments(), units.Names())
	for _, workload := range workloads.All() {
		names = append(names, workload.Name)
	}
	return names
}

func show(name string, set []string, stderr io.Writer) ([]byte, error) {
	names := bundledNames()
	bundled := slices.Contains(names, name)
	if _, err := os.Stat(name); !bundled && err != nil {
		hint := "`cyclesweep list` shows what is"
		if nearest := suggest.Nearest(name, names); len(nearest) > 0 {
			hint = "did you mean " + nearest[0] + "?"
		}
		return nil, fmt.Errorf("%s is neither a file nor bundled; %s", name, hint)
	}
	if !bundled || slices.Contains(configs.Presets(), name) {
		machine, err := loadMachine(name, set, stderr)
		if err != nil {
			return nil, err
		}
		return machine.YAML(), nil
	}

	if len(set) > 0 {
		return nil, fmt.Errorf("--set changes a machine, and %s is not one; for an experiment, use sweep --dry-run", name)
	}
	if source, ok := configs.Source(name); ok {
		return source, nil
	}
	if workload, ok := workloads.Lookup(name); ok {
		return fmt.Appendf(nil, "%s: %s\nRun it with: cyclesweep run %s\n", name, workload.Description, name), nil
	}
	unit, err := config.For[configs.Machine]().Lookup("units." + name)
	if err != nil {
		return nil, err
	}
	return []byte(unit.Reference("units." + name)), nil
}
