package machines

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config/keys"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
)

// A Dependent is a key that other values can leave with no effect on any program. That earns only a warning,
// since the machine has the part that it describes.
type Dependent struct {
	Key, Origin string
	Condition   string // when it has an effect
	Inert       bool
}

// Warning says what an Inert key needs.
func (d Dependent) Warning() string { return d.Key + " has no effect unless " + d.Condition }

// prefetchMSHRs are one for the miss that starts a prefetch, one for the prefetch, and one that it leaves free.
const prefetchMSHRs = 3

// Dependents returns those that the user set. One at its default is passed over, since `show` writes every key.
func Dependents(m *configs.Machine, description *Description) (found []Dependent) {
	check := func(key string, inert bool, condition string) {
		if given := description.Given(key); given != nil {
			if field, _ := keys.For[configs.Machine]().Lookup(key); !field.IsDefault(given) {
				found = append(found, Dependent{key, given.At.String(), condition, inert})
			}
		}
	}
	level := func(name string, c cache.LevelConfig) {
		check(name+".replacement", c.Ways == 1, name+".ways is 2 or more")
		if c.Prefetcher != nil {
			check(name+".prefetcher", c.MSHRs < prefetchMSHRs, fmt.Sprintf("%s.mshrs is %d or more", name, prefetchMSHRs))
		}
	}
	if m.Core.Pipeline == "avr" {
		return nil
	}
	level("l1i", m.L1I)
	level("l1d", m.L1D.LevelConfig)
	if m.L2 != nil {
		level("l2", m.L2.LevelConfig)
	}
	check("l1i.mshrs", m.L1I.Prefetcher == nil, "l1i has a prefetcher")

	cva6, writesBack := m.Core.Pipeline == "cva6", m.L1D.WritePolicy == cache.WriteBack
	for _, key := range []string{"l1d.mshrs", "l1d.targets"} {
		check(key, cva6 && !writesBack && m.L1D.Prefetcher == nil, "l1d writes back or has a prefetcher, since cva6 has one miss at a time")
	}
	check("core.cva6.writes_in_flight", cva6 && writesBack, "l1d.write_policy is write_through")

	check("memory.timing.tCS", m.Memory.Geometry.Ranks == 1, "memory.geometry.ranks is 2 or more")
	check("memory.controller.max_row_accesses", m.Memory.Controller.PagePolicy == "close", "memory.controller.page_policy can leave a row open")
	check("os.context_switch.trap_latency", m.OS.ContextSwitch.UnitState == linux.Eager, "os.context_switch.unit_state is lazy")
	for _, name := range slices.Sorted(maps.Keys(m.Offload)) {
		transfer := "offload." + name + ".transfer."
		check(transfer+"bytes_per_cycle", m.Offload[name].Transfer.Bytes == 0, transfer+"bytes is given")
	}
	return found
}
