package experiment

import (
	"strings"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config/keys"
)

// Schema returns a JSON Schema of an experiment's file, for editors.
func Schema() []byte {
	schema, machine := keys.For[File]().FileSchema("A cyclesweep experiment"), keys.For[configs.Machine]()
	// A value under these two may be a placeholder, a list or a range, so they offer the keys and check no value.
	dotted := map[string]*keys.Schema{}
	for _, key := range machine.All() {
		if key.Shape == keys.Leaf && !strings.Contains(key.Path, "NAME") {
			dotted[key.Path] = &keys.Schema{Description: key.Help}
		}
	}
	for _, name := range []string{"set", "sweep"} {
		schema.Properties[name].Type, schema.Properties[name].Properties = []string{"object"}, dotted
	}
	offload, _ := machine.Lookup("offload")
	schema.Properties["offload"].AnyOf = offload.Schema().AnyOf
	return schema.JSON()
}
