package experiment

import (
	"strings"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// Schema returns a JSON Schema of an experiment's file, for editors.
func Schema() []byte {
	schema, machine := config.For[File]().FileSchema("A cyclesweep experiment"), config.For[configs.Machine]()
	// A value under these two may be a placeholder, a list or a range, so they offer the keys and check no value.
	dotted := map[string]*config.Schema{}
	for _, key := range machine.All() {
		if key.Shape == config.Leaf && !strings.Contains(key.Path, "NAME") {
			dotted[key.Path] = &config.Schema{Description: key.Help}
		}
	}
	for _, name := range []string{"set", "sweep"} {
		schema.Properties[name].Type, schema.Properties[name].Properties = []string{"object"}, dotted
	}
	offload, _ := machine.Lookup("offload")
	schema.Properties["offload"].AnyOf = offload.Schema().AnyOf
	return schema.JSON()
}
