package model

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/cmodel"
)

// A design is a model that its language's tools have read. It never changes, so runs share it.
type design struct {
	tool   string // the name and version of what read it
	digest string // of that, the parameters, the sources and all that they include

	stateSize isa.Bytes // what a thread switch moves; zero if it has no state
	measured  bool      // each call says how many cycles it took

	// physical is what synthesis found, if that was asked for.
	physical *units.Physical
	// unread holds the parameters that nothing in the sources names.
	unread []string

	// find checks that the model can serve an instruction.
	find func(name string, e encoding) (entry, error)
	// start returns the model as it is after reset.
	start func() (instance, error)
}

// An entry is how one instruction gets into a design.
type entry struct {
	encoding
	function *cmodel.Function // nil in Verilog
	memory   bool             // it may touch guest memory
	works    bool             // it may report work
}

// An instance is the model in one run.
type instance interface {
	// call executes an instruction, and sets c.Rd. An error ends the run.
	call(at *entry, c *units.Call) (effort, error)
	// Save copies the state, and returns a function that puts the copy back.
	Save() (restore func())
}

// effort is what one call did that costs time.
type effort struct {
	cycles event.Cycles // as measured
	work   uint64
	moves  []isa.Bytes // the size of each transfer, until the next call
}
