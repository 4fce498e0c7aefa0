package engine

import "github.com/cyclesweep/cyclesweep/event"

// Times are the cycles in which an instruction entered each stage; zero where it did not get there.
// They are for observers only, so a pipeline's Walk leaves them out.
type Times struct {
	Fetched, Decoded, Issued event.Cycles
}

// Passage is one instruction's way through the pipeline.
type Passage struct {
	Site *Site // its pc and shape
	Times
	Left      event.Cycles
	Committed bool // or else it was on a wrong path
}

// Observer watches every cycle and instruction.
type Observer interface {
	// Charge reports cycles spent on an instruction, after whatever left the pipeline in them.
	Charge(site *Site, cause Cause, n event.Cycles)
	// Leave reports an instruction that commits or is thrown away. Those that commit come in program order.
	Leave(Passage)
}
