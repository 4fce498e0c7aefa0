package cmd

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/cmd/internal/starter"
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	var language string
	c := &cobra.Command{
		Use:   "init DIR",
		Short: "Write an experiment and a machine to start from, and with --unit a unit of your own",
		Example: "  cyclesweep init study && cyclesweep sweep study/experiment.yaml\n" +
			"  cyclesweep init crc --unit c && sh crc/build.sh && cyclesweep sweep crc/experiment.yaml",
		Args:              oneArgument("the folder to write in"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(c *cobra.Command, args []string) error {
			files, err := starter.Files(language)
			if err != nil {
				return fmt.Errorf("--unit: %w", err)
			}
			for name, schema := range schemas {
				files[name+".schema.json"] = schema()
			}
			if err := writeNew(args[0], files); err != nil {
				return err
			}
			fmt.Fprint(c.OutOrStdout(), starter.NextSteps(args[0], language))
			return nil
		},
	}
	c.Flags().StringVar(&language, "unit", "", "add a working unit in `c|verilog|go`, with a guest and its build script")
	_ = c.RegisterFlagCompletionFunc("unit", cobra.FixedCompletions(starter.Languages, cobra.ShellCompDirectiveNoFileComp))
	return c
}

// writeNew writes nothing if any of the files exists.
func writeNew(folder string, files map[string][]byte) error {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%s exists, and init overwrites nothing; name another folder", filepath.Join(folder, name))
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, contents := range files {
		mode := os.FileMode(0o666)
		if strings.HasSuffix(name, ".sh") {
			mode = 0o777
		}
		if err := os.WriteFile(filepath.Join(folder, name), contents, mode); err != nil {
			return err
		}
	}
	return nil
}
