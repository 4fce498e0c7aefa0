// Package riscv executes RV64GC user programs, with the bit-manipulation and scalar cryptography extensions and
// a machine's custom instructions. A Hart computes values and writes an isa.Trace; it never counts a cycle.
package riscv

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Extensions is a set of standard extensions. Its Letters method gives Linux's AT_HWCAP.
type Extensions = decode.Extensions

// AllExtensions is everything that a Hart can execute.
const AllExtensions = decode.All

// ParseExtensions reads an ISA string, such as rv64gc_zba_zbb.
func ParseExtensions(text string) (Extensions, error) { return decode.ParseExtensions(text) }

// Indexes into State.X. The arguments a0 to a7 are consecutive.
const (
	RA = 1
	SP = 2
	TP = 4
	A0 = 10
	A7 = 17
)

// State is the registers of one thread.
type State struct {
	X       [32]uint64
	F       [32]uint64
	discard uint64 // where writes to x0 go
	PC      uint64
	FCSR    uint32

	reportedBreakpoint uint64 // the complement of the pc at which Run has just stopped, or zero
}

// Hart runs one thread at a time. Between calls to Run its State may be read, copied and changed.
type Hart struct {
	State
}

// NewHart returns a hart with zeroed registers. A Memory serves only one. custom may be nil.
func NewHart(mem *Memory, extensions Extensions, custom Custom, trace *isa.Trace) *Hart {
	return &Hart{}
}

// Run executes until it has retired budget instructions, or something needs the driver. Under a timing model
// the budget is at most isa.MaxBatch.
func (h *Hart) Run(budget int) Stop {
	return Stop{Reason: Faulted, Fault: &Fault{Err: errors.ErrUnsupported}}
}

// Switch replaces the State, as a change of thread or a signal does, and so breaks any load reservation.
func (h *Hart) Switch(to State) { h.State = to }

// SetResult completes the counter read or gem5 operation at which Run has just stopped.
func (h *Hart) SetResult(value uint64) {}

// SetBreakpoint makes Run stop before the instruction at pc. Setting and clearing one again is cheap.
func (h *Hart) SetBreakpoint(pc uint64) {}

// ClearBreakpoint undoes SetBreakpoint.
func (h *Hart) ClearBreakpoint(pc uint64) {}

// RefreshCode answers CodeChanged. Until it is called, Shape and Physical describe the code as it was.
func (h *Hart) RefreshCode() {}

// Shape implements isa.Code.
func (h *Hart) Shape(pc uint64) isa.Shape { return isa.Shape{Size: 2} }

// Physical implements isa.Code.
func (h *Hart) Physical(pc uint64) (uint64, bool) { return 0, false }

// Disassemble returns the instruction that Shape describes, as text without tabs.
func (h *Hart) Disassemble(pc uint64) string { return "" }
