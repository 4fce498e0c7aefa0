package cache

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Config holds the sections of a machine that lie between the core and memory. All run on the core's clock.
type Config struct {
	L1I       LevelConfig `yaml:"l1i" omit:"prefetcher.entries" or:"none" help:"The instruction cache, or none."`
	L1D       DataConfig  `yaml:"l1d" or:"none" help:"The data cache, or none."`
	L2        *DataConfig `yaml:"l2" default:"{ways: 8, tag_latency: 20, data_latency: 20, response_latency: 20, mshrs: 20, targets: 12}" help:"A second level for both, which need not hold what they hold."`
	L2Bus     *BusConfig  `yaml:"l2_bus" when:"l2" help:"The bus that the first level shares to reach the L2. Without it they are wired directly."`
	MemoryBus *BusConfig  `yaml:"memory_bus" help:"The bus from the last level to memory. Without it they are wired directly."`
}

// Replacement names the rule that picks the line to evict.
type Replacement string

// The rules.
const (
	LRU    Replacement = "lru"
	Random Replacement = "random" // CVA6's 8-bit shift register
)

// WritePolicy says when a store reaches the next level.
type WritePolicy string

// The policies.
const (
	WriteBack    WritePolicy = "write_back"    // on eviction; a store that misses fetches its line
	WriteThrough WritePolicy = "write_through" // at once; a store that misses fetches nothing
)

// LevelConfig describes a cache that is only read.
type LevelConfig struct {
	Size            isa.Bytes       `yaml:"size" min:"8B" max:"1GiB" help:"The capacity: a whole number of sets."`
	Ways            int             `yaml:"ways" min:"1" max:"1024" default:"4" help:"Lines in a set."`
	Line            isa.Bytes       `yaml:"line" min:"8B" max:"4KiB" default:"64B" help:"The size of a line: a power of two, and in the L2 no less than in an L1."`
	Replacement     Replacement     `yaml:"replacement" enum:"lru,random" default:"lru" help:"Evict the least recently used line, or the way that CVA6's generator draws."`
	TagLatency      event.Cycles    `yaml:"tag_latency" min:"1" max:"1000" default:"2" help:"Cycles to tell a hit from a miss."`
	DataLatency     event.Cycles    `yaml:"data_latency" min:"1" max:"1000" default:"2" help:"Cycles to read or fill a line. A read hit takes the longer of this and the tag latency."`
	ResponseLatency event.Cycles    `yaml:"response_latency" min:"0" max:"1000" default:"2" help:"Cycles from the arrival of a line to the answer to the miss."`
	MSHRs           int             `yaml:"mshrs" min:"1" max:"256" default:"4" help:"Lines that can be awaited at once. The cache refuses everything while all are taken."`
	Prefetcher      *PrefetchConfig `yaml:"prefetcher" help:"A stride prefetcher."`
}

// DataConfig describes a cache that is also written.
type DataConfig struct {
	LevelConfig  `yaml:",inline"`
	Targets      int         `yaml:"targets" min:"1" max:"256" default:"20" help:"Accesses that can wait for one line. The cache refuses everything while a line has this many."`
	WritePolicy  WritePolicy `yaml:"write_policy" enum:"write_back,write_through" default:"write_back" help:"Pass a store on when its line is evicted, or at once and without fetching the line."`
	WriteBuffers int         `yaml:"write_buffers" min:"1" max:"64" default:"8" help:"Writes that can be on their way to the next level."`
}

// BusConfig describes a crossbar. A packet holds its direction for one cycle, plus those that its data takes.
type BusConfig struct {
	RequestLatency  event.Cycles `yaml:"request_latency" min:"0" max:"1000" help:"Cycles added on the way down."`
	ResponseLatency event.Cycles `yaml:"response_latency" min:"0" max:"1000" help:"Cycles added on the way back."`
	Width           isa.Bytes    `yaml:"width" min:"1B" max:"4KiB" help:"What it carries each cycle, in each direction."`
}

// PrefetchConfig describes a stride prefetcher.
type PrefetchConfig struct {
	Degree     int `yaml:"degree" min:"1" max:"64" default:"4" help:"Strides that it runs ahead of an access."`
	Entries    int `yaml:"entries" min:"1" max:"4096" default:"64" help:"Loads and stores whose strides it follows."`
	Confidence int `yaml:"confidence" min:"1" max:"16" default:"2" help:"Times in a row that a stride must be seen before it is followed."`
}

const (
	maxLines      = 1 << 22 // bounds the host's memory
	maxRandomWays = 128     // all that an 8-bit generator, which is never zero, can reach
)

// Validate checks that the sizes make a cache.
func (c LevelConfig) Validate() error {
	set := c.Line * isa.Bytes(c.Ways)
	switch {
	case c.Line&(c.Line-1) != 0:
		return fmt.Errorf("line: %d bytes is not a power of two", c.Line)
	case set <= 0 || c.Size%set != 0:
		return fmt.Errorf("size: %d bytes is not a whole number of sets; with %d ways of %d bytes, use a multiple of %d",
			c.Size, c.Ways, c.Line, set)
	case c.Size/c.Line > maxLines:
		return fmt.Errorf("size: %d lines is over the limit of %d; use a smaller cache or longer lines", c.Size/c.Line, maxLines)
	case c.Replacement == Random && c.Ways > maxRandomWays:
		return fmt.Errorf("ways: random replacement draws from at most %d ways; use fewer, or lru", maxRandomWays)
	}
	return nil
}

// Validate checks that the levels fit together.
func (c Config) Validate() error {
	if longest := max(c.L1I.Line, c.L1D.Line); c.L2 != nil && c.L2.Line < longest {
		return fmt.Errorf("l2.line: %d bytes is shorter than a first-level line; use at least %d", c.L2.Line, longest)
	}
	return nil
}
