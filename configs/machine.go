// Package configs describes machines: the presets, and the strict loader for the YAML files that extend them.
// It also embeds the bundled experiments. docs/machines.md is the guide, and docs/keys.md lists every key.
package configs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/units"
	_ "github.com/cyclesweep/cyclesweep/units/bundled" // the presets list them
)

// Machine is a resolved description: every key has its value, and a key that does not apply is zero.
type Machine struct {
	Core         cpu.Config `yaml:"core" help:"The core."`
	cache.Config `yaml:",inline" when:"core.pipeline!=avr"`
	Memory       dram.Config             `yaml:"memory" when:"core.pipeline!=avr" help:"Main memory."`
	Map          map[string]cache.Region `yaml:"map" when:"core.pipeline!=avr" help:"Memory that bypasses the caches, such as a scratchpad or flash, each under a name of your choice."`
	Platform     string                  `yaml:"platform" when:"core.pipeline!=avr" kind:"behaviour" default:"auto" enum:"auto,linux,bare" help:"What the program runs on. auto is bare for a program with tohost or semihosting calls, and for any on RV32."`
	OS           linux.Config            `yaml:"os" when:"core.pipeline!=avr" help:"The operating system that the guest sees."`
	Units        map[string]units.Unit   `yaml:"units" when:"core.pipeline!=avr" help:"Custom instructions and accelerators."`
	Offload      map[string]Offload      `yaml:"offload" when:"core.pipeline!=avr" help:"Functions that are priced as hardware, each under a name of your choice."`
	AVR          atmega.Config           `yaml:"avr" when:"core.pipeline=avr" help:"The memories of the ATmega128."`
}

// Validate checks what no one section can.
func (m *Machine) Validate() error {
	named := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(m.Offload)) {
		symbol := m.Offload[name].Symbol
		if other, taken := named[symbol]; taken {
			return fmt.Errorf("offload.%s.symbol: offload.%s prices %s too; keep one of the two", name, other, symbol)
		}
		named[symbol] = name
	}
	if err := m.ValidateMap(m.Map); err != nil {
		return fmt.Errorf("map.%w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Map)) {
		if base := m.Map[name].Base; base > math.MaxUint32 && strings.HasPrefix(strings.ToLower(m.Core.ISA), "rv32") {
			return fmt.Errorf("map.%s.base: %#x is beyond an RV32 program's addresses; use one below 0x100000000", name, base)
		}
	}
	return cmp.Or(m.Config.Validate(), attach.CheckDevices(m.Units, m.Map), attach.Check(m.Units))
}

// LoadMachine reads a preset or a file, and applies settings of the form KEY=VALUE, as --set does.
func LoadMachine(nameOrFile string, set ...string) (*Machine, error) {
	machine, _, err := config.Presets[Machine]{Names: Presets(), Default: DefaultMachine, Source: Source}.Load(nameOrFile, set)
	return machine, err
}

// YAML returns a file that describes the machine in full. Equal machines give the same bytes.
func (m *Machine) YAML() []byte {
	return append([]byte("format: "+config.Format+"\n"), config.EncodeFile(m).YAML()...)
}

// JSON returns the keys that YAML does, on one line.
func (m *Machine) JSON() []byte { return config.Encode(m).AppendJSON(nil) }
