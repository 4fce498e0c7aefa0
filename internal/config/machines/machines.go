// Package machines is how the commands read a machine: as configs.LoadMachine does, but a step at a time,
// and with warnings.
package machines

import (
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config/machinefile"
)

// A Description is a machine that settings can still change.
type Description = machinefile.Description[configs.Machine]

func presets() machinefile.Presets {
	return machinefile.Presets{Names: configs.Presets(), Default: configs.DefaultMachine, Source: configs.Source}
}

// Open reads a preset or a file, with all that it extends.
func Open(nameOrFile string) (*Description, error) {
	return machinefile.Open[configs.Machine](presets(), nameOrFile)
}

// Load is configs.LoadMachine, with a warning for each key that was set to no effect.
func Load(nameOrFile string, set []string) (machine *configs.Machine, warnings []string, err error) {
	machine, description, err := machinefile.Load[configs.Machine](presets(), nameOrFile, set)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range Dependents(machine, description) {
		if key.Inert {
			warnings = append(warnings, key.Origin+": "+key.Warning())
		}
	}
	return machine, warnings, nil
}

// Schema returns a JSON Schema of a machine's file.
func Schema() []byte { return machinefile.Schema[configs.Machine]() }
