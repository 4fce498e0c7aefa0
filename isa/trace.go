package isa

// TraceWords is the size of a Trace's ring.
//
// Deprecated: it is for the simulator.
const TraceWords = 1 << 13

// MaxBatch is the most instructions that a hart may retire between two calls to the timing model.
// The rest of the ring keeps the words of instructions that are still in the pipeline.
//
// Deprecated: it is for the simulator.
const MaxBatch = TraceWords / 2

// Trace is a ring with one word for each retired instruction of a Traced class, in program order.
// With the Code and a starting pc, it is enough to follow the program.
//
// Deprecated: it is for the simulator.
type Trace struct {
	Words   [TraceWords]uint64
	Bases   [TraceWords]Base // beside the word of each conditional branch and CSR instruction
	Written uint64           // words ever written; the next goes to Written % TraceWords
	Sampler Sampler          // chooses the Bases. Without one they mean nothing. Set it before the hart first runs
}

// Sampler lets a timing model see a few register values, which it otherwise never does.
//
// Deprecated: it is for the simulator.
type Sampler interface {
	// Sample chooses two registers for the conditional branch or CSR instruction at pc. A branch leaves the first
	// in the trace if it falls through, and else the second. A CSR instruction leaves both.
	// Peek decodes standard instructions, and has no effect.
	Sample(pc uint64, peek func(pc uint64) Shape) (first, second Reg)
}

// Base is a sampled register, and its value before the instruction that sampled it.
//
// Deprecated: it is for the simulator.
type Base uint64

// NewBase drops the top byte of the value, which no address has.
//
// Deprecated: it is for the simulator.
func NewBase(register Reg, value uint64) Base { return Base(value<<8 | uint64(register)) }

// Register is zero if none was sampled.
func (b Base) Register() Reg { return Reg(b) }

// Value returns what the register held.
func (b Base) Value() uint64 { return uint64(b) >> 8 }

// PhysicalBits is the width of a physical address, and PageBits that of an offset within a page.
//
// Deprecated: it is for the simulator.
const (
	PhysicalBits = 38
	PageBits     = 12
)

// Access is the trace word of a load, store or atomic: its physical address and, above that and only if
// it crosses into another page, the number of that page's frame.
//
// Deprecated: it is for the simulator.
type Access uint64

// Address returns the physical address of the first byte.
func (a Access) Address() uint64 { return uint64(a) & (1<<PhysicalBits - 1) }

// At returns the physical address of the byte at the given offset within the access.
func (a Access) At(offset uint64) uint64 {
	const pageSize = 1 << PageBits
	if inPage := uint64(a)%pageSize + offset; inPage >= pageSize {
		return uint64(a)>>PhysicalBits<<PageBits + inPage - pageSize
	}
	return a.Address() + offset
}

// Turn is a point at which the call stack may have changed: a jump, or else a change of stack, whose Size is zero.
//
// Deprecated: it is for the simulator.
type Turn struct {
	Retired int // instructions of the batch, up to and including this one
	PC      uint64
	Size    uint8
	Flags   Flags
	LinksRA bool // and not the register of a millicode call
}
