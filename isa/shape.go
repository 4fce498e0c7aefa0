// Package isa holds what behaviour hands to timing: the shape of each instruction, and a trace of what a
// shape cannot tell. Its folders decode and execute one architecture each. Nothing here counts a cycle.
// Only [Bytes] and [Address], the types of some keys, are for use outside the simulator.
package isa

// Bytes is a size.
type Bytes int64

// Address is a place in memory that a machine's description names.
type Address int64

// Binary multiples.
const (
	KiB Bytes = 1 << (10 * (iota + 1))
	MiB
	GiB
)

// Class groups the instructions that a pipeline treats alike.
//
// Deprecated: it is for the simulator.
type Class uint8

// The classes. Those from Load to Unit each leave one word in the Trace.
//
// Deprecated: it is for the simulator.
const (
	Illegal Class = iota // not an instruction, or not fetchable: met only on a wrong path
	IntALU
	BitManip // Zba, Zbb, Zbs, Zicond, Zbkb, Zbkx
	Crypto   // AES and SHA-2 steps, carry-less multiplication
	IntMul
	FloatAdd
	FloatMul  // fused forms too
	FloatMisc // compare, convert, move, sign injection
	Jump      // to a target that the instruction holds
	Fence
	System // ecall, ebreak, fence.i and gem5's markers

	Load         // word: an Access
	Store        // word: an Access
	Atomic       // word: an Access
	Branch       // word: the next pc
	JumpIndirect // word: the next pc
	IntDiv       // word: the quotient bits that a serial divider works out, 0 to 64; see ByZero
	FloatDiv     // word: 0 if an operand is zero, infinite or NaN, which leaves nothing to work out, and else 1
	FloatSqrt    // word: likewise, and 0 for a negative operand too
	CSR          // word: a second Base
	Unit         // word: the ticket that the unit's Execute returned

	Classes = iota
)

var classNames = [Classes]string{
	"illegal", "int_alu", "bit_manip", "crypto", "int_mul", "float_add", "float_mul", "float_misc", "jump", "fence",
	"system", "load", "store", "atomic", "branch", "jump_indirect", "int_div", "float_div", "float_sqrt", "csr", "unit",
}

func (c Class) String() string { return classNames[c] }

// Traced reports whether an instruction of this class leaves a word in the Trace.
func (c Class) Traced() bool { return c >= Load }

// Reg names a register for a scoreboard: 1 to 31 are integer and 32 to 63 floating point.
// Zero is no register, or the one that is wired to zero.
//
// Deprecated: it is for the simulator.
type Reg uint8

// Flags are the traits that an instruction's class leaves open.
//
// Deprecated: it is for the simulator.
type Flags uint16

// The traits.
//
// Deprecated: it is for the simulator.
const (
	Call         Flags = 1 << iota // a jump that pushes the return stack
	Return                         // a jump that pops it
	Acquire                        // an atomic with aq set
	Release                        // an atomic with rl set
	LoadReserved                   // an atomic that only reads
	Conditional                    // a store-conditional
	Blocking                       // a unit's instruction that nothing younger may pass
	Transfer                       // a unit's instruction that moves data instead of computing
	UsesMemory                     // a unit's instruction that is ordered with loads and stores
	Single                         // floating point in single precision
	Converts                       // a FloatMisc that changes a number's format
	Carryless                      // a Crypto that multiplies
	WritesCSR                      // a CSR instruction that does not only read
	SyncsCode                      // fence.i
	HighHalf                       // an IntMul that gives the upper half of its product
)

// Shape is all that timing may know of an instruction before it runs.
//
// Deprecated: it is for the simulator.
type Shape struct {
	Target  uint64 // of a Branch or a Jump
	Offset  int16  // that a Load adds to its first source; for a CSR instruction, the register's number
	Early   int16  // of a Unit: cycles before its sources are ready at which it may issue, or UsualEarly
	Flags   Flags
	Class   Class
	Size    uint8 // in bytes
	Width   uint8 // bytes that a Load, Store or Atomic touches
	Sources [3]Reg
	Results [2]Reg
	Block   BlockOperation // of a Fence, or of the Stores of cbo.zero
	// Before is set for an instruction that takes several steps, such as cm.push or cbo.zero. The Shape is then
	// that of the last, and these come first, each with a Size of zero and with its own word if its class has one.
	Before *[]Shape
}

// UsualEarly has a unit take its sources as early as the core's own instructions do.
//
// Deprecated: it is for the simulator.
const UsualEarly = -1

// BlockOperation is what a cbo instruction asks the caches to do with the block of its access. Zero is nothing.
//
// Deprecated: it is for the simulator.
type BlockOperation uint8

// The operations.
//
// Deprecated: it is for the simulator.
const (
	ZeroBlock BlockOperation = iota + 1 // each step is a true store of one register
	CleanBlock
	FlushBlock
	InvalidateBlock
)

// ByZero is added to the word of an IntDiv whose divisor is zero, on RV32.
//
// Deprecated: it is for the simulator.
const ByZero = 1 << 7

// Code shows timing the program, wrong paths included. No method faults or changes what the program does.
// What it has said holds until the hart reports that the code has changed.
//
// Deprecated: it is for the simulator.
type Code interface {
	// Shape decodes the instruction at pc. Where there is none, the class is Illegal and the size is still set.
	Shape(pc uint64) Shape
	// Physical returns the physical address of pc, or false if it cannot be fetched.
	Physical(pc uint64) (uint64, bool)
	// Readable returns the physical address of data, or false if it was not readable, or had no frame yet,
	// when the trace had so many words written.
	Readable(address, written uint64) (uint64, bool)
}
