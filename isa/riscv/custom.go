package riscv

import "github.com/cyclesweep/cyclesweep/isa"

// Custom decodes the instructions that a machine adds on the four custom opcodes.
type Custom interface {
	// Decode returns nil and no error for a word that nothing claims, and an error for one that is claimed but
	// illegal. It is asked once for each distinct word, perhaps on a wrong path, so it must have no effect.
	Decode(word uint32) (CustomInstruction, error)
}

// CustomInstruction is one decoded word.
type CustomInstruction interface {
	// Shape gives the registers and flags. The hart sets Size to 4. The class is isa.Unit, or else one that
	// leaves nothing in the trace.
	Shape() isa.Shape
	// String is the disassembly.
	String() string
	// Execute takes the values of the shape's Sources, and returns those of its Results and the word for the
	// trace. An error that wraps an *AccessError is a memory fault, and any other an illegal instruction.
	Execute(sources [3]uint64, memory *Memory) (results [2]uint64, ticket uint64, err error)
}
