package results

import "github.com/cyclesweep/cyclesweep/event"

// LeakCheck is what came of running a region with many secrets. Finding no leak is not a proof that there is none.
type LeakCheck struct {
	Trials  int      `json:"trials"`  // the values that were tried, the program's own among them
	Secrets []string `json:"secrets"` // their names
	Leaks   []Leak   `json:"leaks"`   // in order of address
	// Suspects are branches and accesses that worked on data from a secret, but did the same in every trial.
	Suspects []LeakSite `json:"suspects,omitempty"`
	// CyclesMin and CyclesMax are the spread of the region's cycles over the trials, with its calls summed.
	CyclesMin event.Cycles `json:"cycles_min"`
	CyclesMax event.Cycles `json:"cycles_max"`
	Notes     []string     `json:"notes,omitempty"`
}

// Leak is an instruction that depends on a secret.
type Leak struct {
	Kind string `json:"kind"` // branch, address or latency
	LeakSite
	Instruction string         `json:"instruction,omitempty"`
	Witnesses   [2]LeakWitness `json:"witnesses"`
}

// LeakSite is where an instruction is. Files and lines need debug information.
type LeakSite struct {
	PC       uint64   `json:"pc"`
	Function string   `json:"function"` // the symbol, into which its line may have been inlined
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Callers  []string `json:"callers,omitempty"` // the calls that led to the line, inlined or not, the innermost first
}

// LeakWitness is one of two values of the secrets with which an instruction does different things.
type LeakWitness struct {
	Trial  string `json:"trial"`  // how it was chosen
	Secret string `json:"secret"` // in hex, with a space between two secrets; after 4 KiB it ends in "..."
	Effect string `json:"effect"` // what the instruction did
}
