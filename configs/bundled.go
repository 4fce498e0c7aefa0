package configs

import (
	"embed"
	"strings"
)

// DefaultMachine is the preset that runs a RISC-V program when none is named.
const DefaultMachine = "minor"

const (
	presetFolder     = "machines"
	experimentFolder = "experiments"
	extension        = ".yaml"
)

//go:embed machines experiments
var bundled embed.FS

// Presets returns the names of the bundled machines, sorted.
func Presets() []string { return namesIn(presetFolder) }

// Experiments returns the names of the bundled experiments, sorted.
func Experiments() []string { return namesIn(experimentFolder) }

// Source returns the file of a bundled machine or experiment, with its comments, or false if there is none.
// A part that the presets extend goes by its path, as parts/units.
//
// Deprecated: it is for the loader and for `cyclesweep show`. Use [LoadMachine] and [Machine.YAML].
func Source(name string) ([]byte, bool) {
	for _, folder := range []string{presetFolder, experimentFolder} {
		if data, err := bundled.ReadFile(folder + "/" + name + extension); err == nil {
			return data, true
		}
	}
	return nil, false
}

func namesIn(folder string) []string {
	entries, _ := bundled.ReadDir(folder) // both folders are embedded
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, name)
		}
	}
	return names
}
