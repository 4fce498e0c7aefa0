package configs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

// doubler stands for a unit of a user's.
type doubler struct {
	units.Common `yaml:",inline"`
	Double       units.Operation `yaml:"double" help:"Doubling."`
}

func (*doubler) Build(*units.Hardware) {}

func init() { units.Register("doubler", func() units.Unit { return new(doubler) }) }

// write takes names and contents in turn, and makes their folder the working one.
func write(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(files[i]), 0o777))
		require.NoError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o666))
	}
}

func load(t *testing.T, name string, set ...string) *configs.Machine {
	t.Helper()
	machine, err := configs.LoadMachine(name, set...)
	require.NoError(t, err)
	return machine
}

func TestTheCanonicalFormDescribesTheSameMachine(t *testing.T) {
	all := []*configs.Machine{load(t, "minor", "l2=none", "memory.timing.tCL=11.25ns", "offload.f={symbol: '010', latency: 3}",
		"offload.g={symbol: g, latency: 1, per_block: {count: A2 * 8, latency: 0}, reads: [{address: 0x80000000, bytes: 1KiB}, {address: a0, bytes: a1}], writes: []}")}
	for _, preset := range configs.Presets() {
		all = append(all, load(t, preset))
	}
	for _, machine := range all {
		write(t, "full.yaml", string(machine.YAML()), "full.json", string(machine.JSON()))
		assert.Equal(t, machine, load(t, "full.yaml"))
		assert.Equal(t, machine, load(t, "full.json"))

		var fromYAML map[string]any
		require.NoError(t, yaml.Unmarshal(machine.YAML(), &fromYAML))
		delete(fromYAML, "format")
		converted, err := json.Marshal(fromYAML)
		require.NoError(t, err)
		assert.JSONEq(t, string(converted), string(machine.JSON()))
	}
}

func TestFilesAndSettingsLayOverOneAnother(t *testing.T) {
	write(t,
		"lab/base.yaml", "extends: minor\nx-l1: &l1 {size: 16kB, ways: '2'}\nl1i: *l1\nl1d: {<<: *l1, ways: 8}\nmemory: {model: fixed, latency: 30}",
		"lab/slow.yaml", "core.clock: 500 mhz",
		"mine.yaml", "format: 1\nextends: [lab/base.yaml, lab/slow.yaml]\nl2: none\nunits: {aeskey: none}")
	m := load(t, "mine.yaml", "l1d.size=8KiB", "l1d.size=64KiB")
	assert.Equal(t, event.Hertz(500e6), m.Core.Clock)
	assert.Equal(t, []any{16 * isa.KiB, 2, 64 * isa.KiB, 8}, []any{m.L1I.Size, m.L1I.Ways, m.L1D.Size, m.L1D.Ways})
	assert.Equal(t, event.Cycles(30), m.Memory.Latency)
	assert.Nil(t, m.L2)
	assert.Nil(t, m.L2Bus, "the preset's bus goes with its L2")
	assert.NotContains(t, m.Units, "aeskey")
	assert.Contains(t, m.Units, "keccak")

	assert.Equal(t, dram.Default(), load(t, "mine.yaml", "memory.model=ddr3").Memory, "the inherited latency is dropped")
}

func TestALatencyMayBeATime(t *testing.T) {
	for clock, want := range map[string]event.Cycles{"1GHz": 50, "2GHz": 100, "110MHz": 6} {
		assert.Equal(t, want, load(t, "cva6", "memory.latency=50 ns", "core.clock="+clock).Memory.Latency, clock)
	}
	assert.Equal(t, event.Cycles(1500), load(t, "minor", "offload.f={symbol: f, latency: 1.5us}").Offload["f"].Latency)
}

func TestPartsOfOnePresetFitTheOther(t *testing.T) {
	assert.Nil(t, load(t, "cva6").L2)
	assert.Equal(t, load(t, "minor").L2, load(t, "cva6", "l2={size: 256KiB}").L2)
	assert.Equal(t, load(t, "minor").Memory, load(t, "cva6", "memory.model=ddr3").Memory)
	assert.Equal(t, load(t, "cva6").Memory, load(t, "minor", "memory={model: fixed, latency: 20}").Memory)
	assert.Equal(t, load(t, "cva6").Units, load(t, "minor").Units)
	assert.NotContains(t, string(load(t, "minor", "core.pipeline=cva6").YAML()), "minor")
	assert.NotContains(t, string(load(t, "cva6", "core.pipeline=minor").YAML()), "cva6")
}

func TestARegisteredUnitGetsKeys(t *testing.T) {
	assert.NotContains(t, load(t, "minor").Units, "doubler")
	m := load(t, "minor", "units.doubler.opcode=custom-1", "units.doubler.double.latency=7")
	assert.Equal(t, event.Cycles(7), m.Units["doubler"].(*doubler).Double.Latency)
	assert.Contains(t, string(config.MachineSchema[configs.Machine]()), `"doubler"`)

	_, err := configs.LoadMachine("minor", "units.doubler.opcode=custom-1")
	assert.ErrorContains(t, err, "--set: units.doubler.double.latency: missing", "a cost has no default")
}

func TestMistakesNameTheLineTheKeyAndTheFix(t *testing.T) {
	for line, want := range map[string]string{
		"l1d: {sise: 32KiB}":                              "l1d.sise: unknown key; did you mean l1d.size?",
		"width: 1":                                        "width: unknown key here; did you mean core.width",
		"units: {kecak: {}}":                              "units.kecak: unknown key; did you mean units.keccak?",
		"units.keccak.round.latency: 0":                   "units.keccak.round.latency: 0 is too small; it must be at least 1",
		"units.keccak.round.latency: -1":                  "units.keccak.round.latency: -1 is too small",
		"units.keccak.round.latency: 2.5":                 `units.keccak.round.latency: "2.5" is not a whole number of cycles`,
		"units.keccak.round.latency:":                     "units.keccak.round.latency: it has no value",
		"units.keccak.round.latency: ~":                   "units.keccak.round.latency: it cannot be ~",
		"units.keccak.round.latency: [1, 2]":              "units.keccak.round.latency: expected a whole number of cycles, but found a list",
		"units.keccak.round.latency: 2ns":                 "units.keccak.round.latency: a unit may have several clocks",
		"l2.tag_latency: 2us":                             "l2.tag_latency: 2us in cycles of 1GHz: 2000 is too large",
		"units.splitadd.bits: 3":                          `units.splitadd.bits: "3" is not allowed; choose from 32, 16`,
		"memory: {latency: 20}":                           "memory.latency: it applies only when memory.model is fixed; set memory.model=fixed too",
		"memory: {model: fixed, timing: {tCL: 1ns}}":      "memory.timing.tCL: it applies only when memory.model is ddr3",
		"memory: {model:fixed}":                           "memory.model:fixed: put a space after the colon",
		"memory: {size: 1TiB}":                            "memory.size: 1TiB is too large; the limit is 256GiB",
		"l2: {size: 64GB}":                                "l2.size: 64GB is too large; the limit is 1GiB",
		"l1d: {ways: 3}":                                  "l1d.size: 32768 bytes is not a whole number of sets",
		"l1d: {line: 128B}":                               "l2.line: 64 bytes is shorter",
		"l1d: {ways: 2}\nl1d.ways: 4":                     "l1d.ways: also given at m.yaml:2",
		"l2: none\nl2_bus.width: 8B":                      "l2_bus.width: it applies only when l2 is given; give l2 too",
		"l1i.prefetcher.entries: 4":                       "l1i.prefetcher.entries: unknown key here; did you mean l1d.prefetcher.entries",
		"units.aeskey.opcode: custom-0":                   "units.aeskey (aeskw) and units.keccak (shatr) both claim",
		"units.aeskey.opcode: custom-3":                   "units.aeskey.opcode: custom-3 overlaps gem5's region markers",
		"format: 2":                                       "format: this cyclesweep reads format 1, not 2",
		"workload: sha3-shatr":                            "workload: this is an experiment",
		"offload.a.per_block.count: x12":                  "offload.a.per_block.count: \"x12\" is not an argument register from a0 to a7",
		"offload.a.reads: [{bytes: a8}]":                  "offload.a.reads.bytes: \"a8\" is not",
		"offload.a.writes: [{bytes: -1}]":                 "offload.a.writes.bytes: \"-1\" is not",
		"offload: {a: {latency: 1}}":                      "offload.a.symbol: missing",
		"offload: {a: &a {symbol: f, latency: 1}, b: *a}": "offload.b.symbol: offload.a prices f too",
	} {
		write(t, "m.yaml", "extends: minor\n"+line)
		_, err := configs.LoadMachine("m.yaml")
		assert.ErrorContains(t, err, fmt.Sprintf("m.yaml:%d: %s", 2+strings.Count(line, "\n"), want))
	}
}

func TestBadChainsOfFiles(t *testing.T) {
	files := []string{"a.yaml", "extends: b.yaml", "b.yaml", "\nextends: ./a.yaml", "typo.yaml", "extends: mnior", "alone.yaml", "l1d: {size: 1KiB}"}
	for i := range 40 {
		files = append(files, fmt.Sprint(i, ".yaml"), fmt.Sprintf("extends: %d.yaml", i+1))
	}
	write(t, files...)
	for name, want := range map[string]string{
		"a.yaml":     "b.yaml:2: extends: these files form a cycle: a.yaml → b.yaml → a.yaml",
		"typo.yaml":  "typo.yaml:1: extends: mnior is neither a preset nor a file; did you mean minor?",
		"alone.yaml": "with `extends: minor`",
		"0.yaml":     "more files than the limit of 32",
		"gone.yaml":  "gone.yaml is neither a preset nor a file",
	} {
		_, err := configs.LoadMachine(name)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzMachine(f *testing.F) {
	for _, seed := range []string{"l2: {size: 1MiB}\ncore.pipeline: cva6", "memory: {model: fixed, latency: 3}", "units: none", "offload.f: {symbol: g, latency: 1}"} {
		f.Add(seed, "l1d.ways=2")
	}
	path := filepath.Join(f.TempDir(), "m.yaml")
	f.Fuzz(func(t *testing.T, body, setting string) {
		require.NoError(t, os.WriteFile(path, []byte("extends: minor\n"+body), 0o666))
		machine, err := configs.LoadMachine(path, setting)
		if err != nil {
			return
		}
		require.NoError(t, os.WriteFile(path, machine.YAML(), 0o666))
		require.Equal(t, string(machine.JSON()), string(load(t, path).JSON()))
	})
}
