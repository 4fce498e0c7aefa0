package cmd

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// countValue is a flag that reads a number as YAML files do: 1e6 is a million, and 010 is refused, not taken for 8.
type countValue[T int | uint64] struct{ value *T }

func countFlag[T int | uint64](flags *pflag.FlagSet, value *T, name string, fallback T, usage string) {
	*value = fallback
	flags.Var(countValue[T]{value}, name, usage)
}

func (c countValue[T]) String() string { return fmt.Sprint(*c.value) }
func (c countValue[T]) Type() string   { return "int" }

func (c countValue[T]) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 64) // a seed may be too large for a key
	if err != nil || strconv.FormatUint(n, 10) != text {
		value, err := config.Number(true).Parse(text)
		if err != nil {
			return err
		}
		if n, err = strconv.ParseUint(value.Text, 10, 64); err != nil {
			return errors.New("it cannot be negative")
		}
	}
	if *c.value = T(n); *c.value < 0 || uint64(*c.value) != n {
		return errors.New("it is too large")
	}
	return nil
}

// lastOfEach keeps the later of two NAME=VALUE with one name, as --set does. A guest's getenv would find the earlier.
func lastOfEach(variables []string) (kept []string) {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		kept = append(slices.DeleteFunc(kept, func(earlier string) bool { return strings.HasPrefix(earlier, name+"=") }), variable)
	}
	return kept
}

// loadMachine reads the machine of --machine and --set, and warns of keys that were set to no effect.
func loadMachine(nameOrFile string, set []string, stderr io.Writer) (*configs.Machine, error) {
	machine, warnings, err := config.Presets[configs.Machine]{Names: configs.Presets(), Default: configs.DefaultMachine, Source: configs.Source}.Load(nameOrFile, set)
	for _, warning := range warnings {
		fmt.Fprintln(stderr, "cyclesweep: warning:", warning)
	}
	return machine, err
}

const noNativeUsage = "make no machine code for the host: slower, with the same results"
