package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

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
	// trace. An error that wraps an *AccessError is a memory fault, a *Fault gives its own Signal and Err,
	// and any other is an illegal instruction.
	// On RV32 the sources are zero-extended, and only the low 32 bits of a result count.
	Execute(sources [3]uint64, memory *Memory) (results [2]uint64, ticket uint64, err error)
}

// customTable remembers what the machine's Custom has said of each word.
type customTable struct {
	decoder Custom
	byWord  map[uint32]*customEntry // nil for a word that nothing claims
	entries []*customEntry
}

type customEntry struct {
	instruction CustomInstruction
	shape       isa.Shape
	err         error
	index       int // in entries
}

// find returns nil unless the word is claimed.
func (t *customTable) find(word uint32) *customEntry {
	if _, ok := decode.CustomOpcode(word); !ok || t.decoder == nil {
		return nil
	}
	entry, asked := t.byWord[word]
	if asked {
		return entry
	}
	if instruction, err := t.decoder.Decode(word); err != nil {
		entry = &customEntry{err: err}
	} else if instruction != nil {
		entry = &customEntry{instruction: instruction, shape: instruction.Shape(), index: len(t.entries)}
		t.entries = append(t.entries, entry)
	}
	if entry != nil {
		entry.shape.Size = 4
	}
	t.byWord[word] = entry
	return entry
}

func convertIntegers(values []uint64, registers []isa.Reg, convert func(uint64) uint64) {
	for n, register := range registers {
		if register < decode.FloatRegister {
			values[n] = convert(values[n])
		}
	}
}

func (h *Hart) executeCustom(entry *customEntry) error {
	x, shape := h.registers(), &entry.shape
	sources := [3]uint64{x[shape.Sources[0]], x[shape.Sources[1]], x[shape.Sources[2]]}
	if h.isRV32() {
		convertIntegers(sources[:], shape.Sources[:], h.Unsigned)
	}
	results, ticket, err := entry.instruction.Execute(sources, h.memory.Memory)
	if err != nil {
		return err
	}
	if h.isRV32() {
		convertIntegers(results[:], shape.Results[:], h.Signed)
	}
	x[destination(uint8(shape.Results[0]))] = results[0]
	x[destination(uint8(shape.Results[1]))] = results[1]
	if shape.Class.Traced() {
		h.record(ticket)
	}
	return nil
}
