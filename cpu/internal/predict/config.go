package predict

import "fmt"

// Config chooses and sizes a predictor.
type Config struct {
	Kind       string           `yaml:"kind" enum:"tournament,bimodal" default:"tournament" help:"gem5's tournament predictor, or CVA6's table of counters."`
	Tournament TournamentConfig `yaml:"tournament" when:"kind=tournament" help:"Local and global histories with a chooser. Every target comes from a table, and a wrong path leaves no trace."`
	Bimodal    BimodalConfig    `yaml:"bimodal" when:"kind=bimodal" help:"One counter for each branch. Direct targets come from the instruction, and the return stack is never repaired."`
}

// TournamentConfig sizes the tournament predictor.
type TournamentConfig struct {
	LocalHistories int `yaml:"local_histories" default:"2048" min:"1" max:"1048576" help:"Per-branch histories, indexed by the pc. A power of two."`
	LocalCounters  int `yaml:"local_counters" default:"2048" min:"1" max:"1048576" help:"Counters that a per-branch history selects among. A power of two."`
	GlobalCounters int `yaml:"global_counters" default:"8192" min:"1" max:"1048576" help:"Counters, and as many choosers, that the global history selects among. A power of two."`
	Targets        int `yaml:"targets" default:"4096" min:"1" max:"1048576" help:"Entries in the direct-mapped, tagged buffer of direct targets. A power of two."`
	IndirectSets   int `yaml:"indirect_sets" default:"256" min:"1" max:"1048576" help:"Two-way sets of indirect targets, indexed by the pc, the history and the last three targets. A power of two."`
	ReturnStack    int `yaml:"return_stack" default:"16" min:"1" max:"1024" help:"Entries in the return stack."`
}

// BimodalConfig sizes the bimodal predictor.
type BimodalConfig struct {
	Counters    int `yaml:"counters" default:"128" min:"1" max:"1048576" help:"Untagged two-bit counters. A power of two."`
	Targets     int `yaml:"targets" default:"32" min:"1" max:"1048576" help:"Untagged targets of indirect jumps. A power of two."`
	ReturnStack int `yaml:"return_stack" default:"2" min:"1" max:"1024" help:"Entries in the return stack."`
}

// Validate checks the table sizes.
func (c TournamentConfig) Validate() error {
	return powersOfTwo(table{"local_histories", c.LocalHistories}, table{"local_counters", c.LocalCounters},
		table{"global_counters", c.GlobalCounters}, table{"targets", c.Targets}, table{"indirect_sets", c.IndirectSets})
}

// Validate checks the table sizes.
func (c BimodalConfig) Validate() error {
	return powersOfTwo(table{"counters", c.Counters}, table{"targets", c.Targets})
}

type table struct {
	key     string
	entries int
}

func powersOfTwo(tables ...table) error {
	for _, t := range tables {
		if t.entries&(t.entries-1) != 0 {
			return fmt.Errorf("%s: %d is not a power of two, which a table indexed by address bits needs", t.key, t.entries)
		}
	}
	return nil
}

// Unused stands in for the predictor of a pipeline that has none. Only warming ever looks at it.
var Unused = Config{Kind: "bimodal", Bimodal: BimodalConfig{Counters: 2, Targets: 2, ReturnStack: 1}}
