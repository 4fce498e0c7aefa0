package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/workloads"
)

var presets = config.Presets[configs.Machine]{Names: configs.Presets(), Default: configs.DefaultMachine, Source: configs.Source}

// cycles runs two threads that move a unit's state through memory.
func cycles(t *testing.T, machine *configs.Machine) event.Cycles {
	t.Helper()
	workload, _ := workloads.Lookup("threads-shatr")
	args := []string{"--bytes", "1000", "--state", "permutation", "--moves", "block"}
	run, err := cyclesweep.Run(t.Context(), cyclesweep.Job{Machine: *machine, Program: workload.Name, ELF: workload.ELF(), Args: args, Seed: 1})
	require.NoError(t, err)
	require.Empty(t, run.Reason)
	return run.Cycles
}

func TestAKeyThatIsSaidToHaveNoEffectHasNone(t *testing.T) {
	for _, c := range []struct{ preset, around, setting, cure string }{
		{"minor", "", "l1i.mshrs=1", "l1i.prefetcher.degree=1"},
		{"minor", "l1d.ways=1", "l1d.replacement=random", "l1d.ways=2"},
		{"minor", "l1i.mshrs=2", "l1i.prefetcher={confidence: 1}", "l1i.mshrs=3"},
		{"minor", "l2.mshrs=2", "l2.prefetcher={confidence: 1}", "l2.mshrs=3"},
		{"cva6", "", "l1d.mshrs=1", "l1d.write_policy=write_back"},
		{"cva6", "", "l1d.targets=1", "l1d.prefetcher.degree=1"},
		{"cva6", "l1d.write_policy=write_back", "core.cva6.writes_in_flight=1", "l1d.write_policy=write_through"},
		{"minor", "memory.geometry.ranks=1", "memory.timing.tCS=1us", "memory.geometry.ranks=2"},
		{"minor", "memory.controller.page_policy=close", "memory.controller.max_row_accesses=1", "memory.controller.page_policy=open"},
		{"minor", "", "os.context_switch.trap_latency=500", "os.context_switch.unit_state=lazy"},
		{"minor", "offload.f.symbol=sponge_finish offload.f.latency=1", "offload.f.transfer.bytes_per_cycle=1", "offload.f.transfer.bytes=200"},
		{"minor", "offload.f.symbol=sponge_finish offload.f.latency=1", "offload.f.placement=coprocessor", "offload.f.reads={address: a0, bytes: 200}"},
	} {
		key, _, _ := strings.Cut(c.setting, "=")
		t.Run(key, func(t *testing.T) {
			load := func(more ...string) (*configs.Machine, string) {
				machine, warnings, err := presets.Load(c.preset, append(strings.Fields("os.slice=200 l1d.size=1KiB "+c.around), more...))
				require.NoError(t, err)
				return machine, strings.Join(warnings, "\n")
			}
			without, _ := load()
			with, warnings := load(c.setting)
			assert.Contains(t, warnings, "--set: "+key+" has no effect unless ")
			assert.Equal(t, cycles(t, without), cycles(t, with))
			_, warnings = load(c.setting, c.cure)
			assert.NotContains(t, warnings, key+" has no effect")
		})
	}
}

func TestWhatAPresetOrShowWroteGetsNoWarning(t *testing.T) {
	_, warnings, err := presets.Load("cva6", []string{"l1d.ways=1"})
	require.NoError(t, err)
	assert.Empty(t, warnings)
	for _, preset := range configs.Presets() {
		machine, err := configs.LoadMachine(preset)
		require.NoError(t, err)
		file := filepath.Join(t.TempDir(), "shown.yaml")
		require.NoError(t, os.WriteFile(file, machine.YAML(), 0o666))
		_, warnings, err := presets.Load(file, nil)
		require.NoError(t, err)
		assert.Empty(t, warnings, preset)
	}
}

func TestAKeyThatALaterPresetPutsBackGetsAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"big.yaml": "extends: minor\nl1d.size: 64KiB", "narrow.yaml": "extends: minor\ncore.width: 1", "both.yaml": "extends: [big.yaml, narrow.yaml]",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
	machine, warnings, err := presets.Load("both.yaml", nil)
	require.NoError(t, err)
	assert.EqualValues(t, 32<<10, machine.L1D.Size)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "big.yaml:2: l1d.size has no effect unless it comes after minor")
	_, warnings, err = presets.Load("both.yaml", []string{"l1d.size=8KiB"})
	require.NoError(t, err)
	assert.Empty(t, warnings)
}
