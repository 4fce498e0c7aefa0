package cmd

import (
	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/formats/intrinsics"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units/model"
)

func init() { register(newHeaderCommand) }

func newHeaderCommand() *cobra.Command {
	var name string
	var set []string
	var forModel bool
	c := &cobra.Command{
		Use:   "header",
		Short: "Print C intrinsics for every enabled unit of a machine",
		Long: "Print a C header with a macro named UNIT_INSTRUCTION for each instruction of each enabled unit.\n" +
			"For a device, the macros of the same names drive its registers. It serves RV64 and RV32, with gcc or clang.",
		Example: "  cyclesweep header --machine machine.yaml > units.h",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			text := model.Header()
			if !forModel {
				machine, err := loadMachine(name, set, c.ErrOrStderr())
				if err != nil {
					return err
				}
				extensions, _ := riscv.ParseExtensions(machine.Core.ISA) // the loader has checked it, and the AVR has no units
				if text, err = intrinsics.Header(machine.Units, extensions.XLEN()); err != nil {
					return err
				}
			}
			_, err := c.OutOrStdout().Write(text)
			return err
		},
	}
	c.Flags().StringVar(&name, "machine", configs.DefaultMachine, "a preset or a machine's file, as `NAME|FILE`")
	c.Flags().StringArrayVar(&set, "set", nil, "change a key of the machine, as `KEY=VALUE`")
	c.Flags().BoolVar(&forModel, "model", false, "print cyclesweep_model.h instead, to build a C model by hand")
	c.MarkFlagsMutuallyExclusive("model", "machine")
	c.MarkFlagsMutuallyExclusive("model", "set")
	_ = c.RegisterFlagCompletionFunc("machine", cobra.FixedCompletions(configs.Presets(), cobra.ShellCompDirectiveDefault))
	_ = c.RegisterFlagCompletionFunc("set", completeKey)
	return c
}
