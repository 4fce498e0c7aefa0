package riscv

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Reason says why Run returned.
type Reason uint8

// The reasons. Those from Ecall to M5Op retired the instruction that caused them, as the last of the batch.
const (
	Budget       Reason = iota // the budget is spent, or the batch is full
	Ecall                      // the driver makes the system call
	ReadCycle                  // the driver gives the counter's value to SetResult
	ReadTime                   // likewise
	ReadInstret                // likewise
	RegionBegin                // xor x0,x0,x0
	RegionEnd                  // xor x0,x1,x1
	M5Op                       // one of gem5's operations: see Stop.M5
	CodeChanged                // the driver drains the timing model, has it forget the code, and calls RefreshCode
	AtBreakpoint               // the next instruction has a breakpoint; the next Run passes it
	Faulted                    // see Stop.Fault; the instruction, which may be an ebreak, did not retire
	Deferred                   // the last instruction retired, and depends on the time: the driver drains the timing model, and calls Complete
)

// Stop is the outcome of Run.
type Stop struct {
	Reason  Reason
	Retired int
	Steps   int // those that come Before the shapes of the retired instructions
	M5      M5Call
	Fault   *Fault
}

// M5Function is the number of one of gem5's operations.
type M5Function uint8

// The operations that have a meaning here. gem5 only warns of a number that it does not know.
const (
	M5Time           M5Function = 0x07 // the driver gives the nanoseconds to SetResult
	M5Exit           M5Function = 0x21
	M5Fail           M5Function = 0x22
	M5Sum            M5Function = 0x23 // the hart has done it
	M5ResetStats     M5Function = 0x40
	M5DumpStats      M5Function = 0x41
	M5DumpResetStats M5Function = 0x42
	M5Checkpoint     M5Function = 0x43
	M5SwitchCPU      M5Function = 0x52
	M5WorkBegin      M5Function = 0x5a
	M5WorkEnd        M5Function = 0x5b
)

// M5Call is an operation with its arguments. The hart has already overwritten a0, as gem5 does.
type M5Call struct {
	Function M5Function
	A0, A1   uint64
}

// Signal is the number of the signal that Linux sends for a fault.
type Signal int

// The signals.
const (
	SIGILL  Signal = 4
	SIGTRAP Signal = 5  // ebreak
	SIGBUS  Signal = 7  // a misaligned atomic or jump
	SIGKILL Signal = 9  // the guest ran out of memory, or a unit failed: no handler may take it
	SIGSEGV Signal = 11 // Err is an *AccessError
)

// Fault is an instruction that could not complete. It changed nothing.
type Fault struct {
	Signal      Signal
	PC          uint64
	Word        uint32 // the instruction, if it could be fetched
	Instruction string // its disassembly, or empty if it could not
	Address     uint64 // of the access that failed; otherwise the pc
	Err         error  // the reason, which names the address of an access
}

func (f *Fault) Error() string {
	if f.Instruction == "" {
		return fmt.Sprintf("at pc %#x: %v", f.PC, f.Err)
	}
	return fmt.Sprintf("at pc %#x (%s): %v", f.PC, f.Instruction, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

// ErrExtension is wrapped by the Err of an instruction whose extension the machine lacks.
var ErrExtension = decode.ErrExtension

var (
	errEbreak     = errors.New("ebreak, with no debugger to stop for")
	errMisaligned = errors.New("an atomic access must be aligned to its size")
)

// fault stops the hart at an instruction that has failed.
func (h *Hart) fault(pc uint64, err error) {
	f := &Fault{Signal: SIGILL, PC: pc, Address: pc, Err: err}
	var access *AccessError
	isAccess := errors.As(err, &access)
	own, isOwn := errors.AsType[*Fault](err)
	switch {
	case isOwn:
		f.Signal, f.Err = own.Signal, own.Err
	case errors.Is(err, errEbreak):
		f.Signal = SIGTRAP
	case errors.Is(err, errMisaligned) || errors.Is(err, errMisalignedTarget):
		f.Signal = SIGBUS
	case errors.Is(err, ErrOutOfMemory):
		f.Signal = SIGKILL
	case isAccess:
		f.Signal = SIGSEGV
	default:
		f.Err = fmt.Errorf("illegal instruction: %w", err)
	}
	if isAccess {
		f.Address = access.Address
	}
	if !isAccess || access.Need != Execute {
		f.Word, _ = h.word(pc)
		f.Instruction = h.Disassemble(pc)
	}
	h.stop.Reason, h.stop.Fault = Faulted, f
}
