package experiment

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// validator checks files as an editor would.
func validator(t *testing.T, schema []byte) func(text string) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", document))
	compiled, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	return func(text string) error {
		var file any
		require.NoError(t, yaml.Unmarshal([]byte(text), &file))
		return compiled.Validate(file)
	}
}

func TestTheMachineSchemaAgreesWithTheLoader(t *testing.T) {
	validate := validator(t, config.MachineSchema[configs.Machine]())
	for _, name := range configs.Presets() {
		source, _ := configs.Source(name)
		machine, err := configs.LoadMachine(name)
		require.NoError(t, err)
		assert.NoError(t, validate(string(source)), name)
		assert.NoError(t, validate(string(machine.YAML())), name)
	}
	assert.NoError(t, validate("extends: minor\nl2: none\ncore.clock: 1ghz\nx-a: 1\nl1d: {size: 32 kB, ways: '4'}"))
	for _, wrong := range []string{"l1d: {sise: 1KiB}", "core: {clock: 1000}", "memory: {model: dram}", "units: {keccak: {round: {latency: 0}}}", "l1d: {ways: 2.5}", "format: 2"} {
		assert.Error(t, validate(wrong), wrong)
	}
}

func TestTheExperimentSchemaAgreesWithTheLoader(t *testing.T) {
	validate := validator(t, Schema())
	for _, name := range configs.Experiments() {
		source, _ := configs.Source(name)
		assert.NoError(t, validate(string(source)), name)
	}
	for _, wrong := range []string{"baseline: b", "seeds: 0", "check: nothing", "baselines: [{label: b}]", "offload: {f: {symbl: g}}"} {
		assert.Error(t, validate(wrong), wrong)
	}
}
