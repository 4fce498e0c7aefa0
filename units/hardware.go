package units

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Hardware is what a unit adds to one run's machine. Build fills it through its methods and [NewState].
type Hardware struct {
	// RV32 tells Build that the core's registers have 32 bits. Sources are then zero-extended, and results cut short.
	RV32 bool

	Instructions []Instruction
	Pools        []Pool // indexed by Resource
	Counters     []*Counter
	States       []State

	// Caveat, if set, is one short sentence that must go wherever the results do, as when the unit's keys
	// make it compute something other than the standard that it is named after.
	Caveat string

	// PathCycles is how many cycles the unit gives its critical path. A run warns if physical.delay is longer.
	// Zero is the latency of its slowest instruction, so set it if an instruction goes through that path several times.
	PathCycles event.Cycles
}

// Add gives the unit more instructions.
func (h *Hardware) Add(instructions ...Instruction) {
	h.Instructions = append(h.Instructions, instructions...)
}

// A Resource is anything with a ready time: a datapath, a port, or a value inside the unit.
type Resource int

// A Pool is a named resource and the number of its interchangeable copies.
type Pool struct {
	Name   string
	Copies int
}

// Resource declares a resource. The cycles spent waiting for those of one name are reported together.
func (h *Hardware) Resource(name string) Resource { return h.Pool(name, 1) }

// Pool declares a resource with several copies. An instruction gets the one that is ready first.
func (h *Hardware) Pool(name string, copies int) Resource {
	h.Pools = append(h.Pools, Pool{Name: name, Copies: copies})
	return Resource(len(h.Pools) - 1)
}

// A Counter is a statistic, reported for each region as units.UNIT.NAME.
type Counter struct {
	Name, Help string
	Value      uint64
}

// Counter declares a statistic for Execute to add to. Each instruction is counted already.
func (h *Hardware) Counter(name, help string) *Counter {
	c := &Counter{Name: name, Help: help}
	h.Counters = append(h.Counters, c)
	return c
}

// State is storage in a unit of which each thread has its own copy.
type State struct {
	Size isa.Bytes // what a thread switch moves
	Cost Transfer  // of moving it, besides the cache accesses
	// Unpriced says that the machine gives no Cost, so the run ends if a second thread uses the unit.
	//
	// Deprecated: it is for the units made from C or Verilog.
	Unpriced bool
	// Save copies the state, and returns a function that puts the copy back.
	Save func() (restore func())
}

// NewState declares per-thread state, which starts as zero. It is saved by assignment, so T must hold
// no pointers, slices or maps. A thread switch is charged for moving size bytes each way at the given cost.
func NewState[T comparable](h *Hardware, size isa.Bytes, cost Transfer) *T {
	state := new(T)
	h.States = append(h.States, State{Size: size, Cost: cost, Save: func() func() {
		saved := *state
		return func() { *state = saved }
	}})
	return state
}
