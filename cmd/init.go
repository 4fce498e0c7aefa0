package cmd

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

var (
	//go:embed starter/experiment.yaml
	starterExperiment []byte
	//go:embed starter/machine.yaml
	starterMachine []byte
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "init DIR",
		Short:             "Write an experiment and a machine to start from, with schemas for an editor",
		Example:           "  cyclesweep init study && cyclesweep sweep study/experiment.yaml",
		Args:              oneArgument("the folder to write in"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(c *cobra.Command, args []string) error {
			if err := writeStarter(args[0]); err != nil {
				return err
			}
			fmt.Fprintf(c.OutOrStdout(), "Wrote an experiment and its machine. Run it with: cyclesweep sweep %s\n", filepath.Join(args[0], "experiment.yaml"))
			return nil
		},
	}
}

// writeStarter writes nothing if any of its files exists.
func writeStarter(folder string) error {
	files := map[string][]byte{"experiment.yaml": starterExperiment, "machine.yaml": starterMachine}
	for name, schema := range schemas {
		files[name+".schema.json"] = schema()
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%s exists, and init overwrites nothing; name another folder", filepath.Join(folder, name))
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, contents := range files {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o666); err != nil {
			return err
		}
	}
	return nil
}
