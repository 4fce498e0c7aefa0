package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// completeKey completes KEY=VALUE: first a key of the machine, and then its value if it has only a few.
func completeKey(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var found []cobra.Completion
	name, _, valued := strings.Cut(typed, "=")
	for _, key := range config.For[configs.Machine]().All() {
		switch {
		case valued && key.Path == name:
			for _, choice := range key.Choices() {
				found = append(found, name+"="+choice)
			}
			return found, cobra.ShellCompDirectiveNoFileComp
		case key.Shape == config.Leaf && strings.HasPrefix(key.Path, typed):
			found = append(found, cobra.CompletionWithDesc(key.Path+"=", key.Help))
		}
	}
	return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func completeMachine(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return completeNameOrFile(configs.Presets(), typed)
}

func completeExperiment(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return completeNameOrFile(configs.Experiments(), typed)
}

// completeNameOrFile offers the bundled names that match. Where none does, the shell offers files.
func completeNameOrFile(names []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var found []cobra.Completion
	for _, name := range names {
		if strings.HasPrefix(name, typed) {
			found = append(found, cobra.CompletionWithDesc(name, headline(name)))
		}
	}
	return found, cobra.ShellCompDirectiveDefault
}
