package cache

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Region is memory that bypasses the caches, such as a scratchpad or flash. It takes an access from each port in every cycle.
type Region struct {
	Base    isa.Address  `yaml:"base" min:"0" max:"0x1fffffffff" help:"Its first address, as the program sees it."`
	Size    isa.Bytes    `yaml:"size" min:"8B" max:"64GiB" help:"How far it reaches."`
	Latency event.Cycles `yaml:"latency" min:"1" max:"100000" help:"Cycles from a request to its answer. An access never takes less than a hit in its L1 would."`
}

// Holds reports whether an address lies in the region.
func (r Region) Holds(address uint64) bool { return address-uint64(r.Base) < uint64(r.Size) }

// ValidateMap checks that regions neither overlap nor share a line with what the caches hold. Its errors begin with a region's name.
//
// Deprecated: it is for the loader.
func (c Config) ValidateMap(regions map[string]Region) error {
	line, names := max(c.L1I.Line, c.L1D.Line, absentLine), slices.Sorted(maps.Keys(regions))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(regions[a].Base, regions[b].Base) })
	for i, name := range names {
		switch r := regions[name]; {
		case isa.Bytes(r.Base)%line != 0:
			return fmt.Errorf("%s.base: %#x lies inside a cache line; use a multiple of %d", name, r.Base, line)
		case r.Size%line != 0:
			return fmt.Errorf("%s.size: %d bytes ends inside a cache line; use a multiple of %d", name, r.Size, line)
		case i > 0 && regions[names[i-1]].Holds(uint64(r.Base)):
			return fmt.Errorf("%s.base: %#x lies inside map.%s; move one of them, or make that one smaller", name, r.Base, names[i-1])
		}
	}
	return nil
}

// Map adds a region, before the first access.
func (h *Hierarchy) Map(region Region) {
	for _, c := range []*Cache{h.L1I, h.L1D} {
		c.regions, c.bypassed = append(c.regions, region), true
	}
}

// absentLine is the most that one access moves where there is no cache.
const absentLine = 8

// orAbsent gives a cache that the machine lacks the description of one that passes everything on.
func orAbsent(config DataConfig) DataConfig {
	if config.Size > 0 {
		return config
	}
	return DataConfig{
		LevelConfig: LevelConfig{Ways: 1, Line: absentLine, TagLatency: 1, DataLatency: 1, MSHRs: 1},
		Targets:     1, WritePolicy: WriteThrough, WriteBuffers: 8,
	}
}

// Absent reports whether the machine has no such cache. It then holds nothing, and sends each access to the next level.
func (c *Cache) Absent() bool { return c.config.Size == 0 }

func (c *Cache) regionOf(address uint64) *Region {
	for i := range c.regions {
		if c.regions[i].Holds(address) {
			return &c.regions[i]
		}
	}
	return nil
}

// FixedLatency returns the cycles that an access takes, if nothing else in the machine can change them: in a Region,
// or with only a wire to a memory of fixed latency. A core with a port of its own there need not call Access.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) FixedLatency(address uint64) (event.Cycles, bool) {
	if r := c.regionOf(address); r != nil {
		return max(r.Latency, c.ReadLatency()), true
	}
	if memory, ok := c.below.bus.memory.(interface{ Latency() event.Picoseconds }); ok && c.Absent() && c.direct {
		return c.clock.Cycle(memory.Latency()), true
	}
	return 0, false
}

// FlatLatency is FixedLatency, if that is the same at every address.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) FlatLatency() (event.Cycles, bool) {
	cycles, fixed := c.FixedLatency(0)
	return cycles, fixed && len(c.regions) == 0
}

// passes reports whether the cache never holds an address.
func (c *Cache) passes(address uint64) bool {
	return c.bypassed && (c.Absent() || c.regionOf(address) != nil)
}

// pass serves an access that the cache never holds. It leaves at the given time.
func (c *Cache) pass(at event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if c.direct || c.regionOf(r.Address) != nil {
		return max(c.sendDirectly(at, r.Address, r.Size, r.Write), at+c.readTime), Hit
	}
	return c.bypass.Access(at, r)
}
