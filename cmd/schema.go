package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func init() { register(newSchemaCommand) }

var schemas = map[string]func() []byte{"machine": config.MachineSchema[configs.Machine], "experiment": experiment.Schema}

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema machine|experiment",
		Short:     "Print the JSON Schema of a YAML file, for an editor",
		Example:   "  cyclesweep schema machine > machine.schema.json",
		Args:      oneArgument("machine or experiment"),
		ValidArgs: []string{"machine", "experiment"},
		RunE: func(c *cobra.Command, args []string) error {
			schema, ok := schemas[args[0]]
			if !ok {
				return fmt.Errorf("there is no schema called %s; ask for machine or experiment", args[0])
			}
			_, err := c.OutOrStdout().Write(schema())
			return err
		},
	}
}
