package units

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Instruction is one encoding of a unit, with its behaviour and its cost.
type Instruction struct {
	Name string

	// Encoding gives bits 31 to 7; the opcode comes from YAML. A bit is 0 or 1, or belongs to a field:
	// d for rd, s for rs1, t for rs2, r for rs3 and i for the immediate. Spaces are ignored.
	//
	//	R:  "0000000 ttttt sssss 000 ddddd"
	//	R4: "rrrrr 00 ttttt sssss 000 ddddd"
	//	I:  "iiiiiiiiiiii sssss 000 ddddd"
	Encoding string

	Reads  Registers // three at most
	Writes Registers // two at most
	Kind   Kind

	// Legal, if set, says which immediates exist. The others are illegal instructions.
	Legal func(imm uint32) bool
	// Format, if set, writes the immediate in disassembly.
	Format func(imm uint32) string

	// Execute changes registers, state and memory, at once.
	Execute func(c *Call)
	// Time states the cost, from the unit's keys and the plan's Imm and Work alone.
	Time func(p Plan)
}

// Registers is a set of an instruction's register fields.
type Registers uint8

// The fields.
const (
	Rd Registers = 1 << iota
	Rs1
	Rs2
	Rs3
)

// Kind says what an instruction's cycles are charged to, and whether it may touch memory.
type Kind uint8

// The kinds.
const (
	Compute      Kind = iota
	MoveRegister      // a transfer to or from registers
	MoveMemory        // a transfer to or from memory, ordered with the core's loads and stores
)

// Call is one execution of an instruction.
type Call struct {
	// Those that the instruction Reads hold the registers' values, and those that it Writes go back
	// in this order, so the later wins if two name one register.
	Rd, Rs1, Rs2, Rs3 uint64
	// Imm is the encoding's i bits, side by side, without sign extension.
	Imm uint32
	// Work is for Execute to set if the cost depends on values, such as the steps that a loop took.
	Work int
	// Memory is nil unless the instruction's Kind is MoveMemory.
	Memory Memory
	// Err is for Execute to set if the unit itself has failed. The run ends, with the instruction and its pc.
	Err error
}

// Memory is the guest's address space. Every line that an instruction touches is charged to it.
// After a false, Execute should return with its state unchanged: the guest gets a fault.
type Memory interface {
	Load(address uint64, into []byte) bool
	Store(address uint64, from []byte) bool
}

// A Plan collects the cost of one instruction. The instruction starts once every resource that it waits for is
// ready. It then makes its memory accesses, if any, and finishes after the longest latency given to Use or Move,
// or after one cycle if it only starts work in the background.
type Plan interface {
	// Imm and Work are those of the instruction's Call.
	Imm() uint32
	Work() int

	// Use waits for r, takes the operation's latency, and keeps r for its interval.
	Use(r Resource, cost Operation)
	// UseFor is Use with a latency and an interval that were worked out.
	UseFor(r Resource, latency, interval event.Cycles)
	// Move is Use for a transfer of the given size.
	Move(r Resource, cost Transfer, size isa.Bytes)
	// Hold waits for r and keeps it until the instruction finishes, as for state that it reads or changes.
	Hold(r Resource)
	// Await waits until r will be ready within the given cycles of the start, and leaves it as it is.
	Await(r Resource, within event.Cycles)
	// Produce has r ready no sooner than the given cycles after the start, without waiting for it.
	// That may be after the instruction finishes: the unit works on in the background.
	Produce(r Resource, after event.Cycles)
	// ProduceOn is Produce for work in another clock domain, counted from that clock's next edge.
	ProduceOn(clock event.Clock, r Resource, after event.Cycles)
}
