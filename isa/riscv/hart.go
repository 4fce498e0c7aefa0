// Package riscv executes RV32 and RV64 programs, with the bit-manipulation and scalar cryptography extensions and
// a machine's custom instructions. A Hart computes values and writes an isa.Trace; it never counts a cycle.
//
// Deprecated: it is for the simulator. Use cyclesweep.Run.
package riscv

import (
	"math/rand/v2"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/memory"
)

// Extensions is a width and a set of standard extensions. Its Letters method gives Linux's AT_HWCAP.
type Extensions = decode.Extensions

// AllExtensions is rv64gcb_zicond_zbc_zkn. ParseExtensions gives the others.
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

// State is the registers of one thread. On RV32, X holds each value sign-extended and the PC is zero-extended.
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
	State // first: see registers

	trace       *isa.Trace
	memory      memory.Port
	extensions  Extensions
	usable      Extensions // those, less floating point while machine mode has it off
	builtFor    Extensions
	pcMask      uint64
	machine     MachineMode // nil if there is only user mode
	devices     []mappedDevice
	blocks      Blocks // nil if nothing times them
	fences      Fences // likewise
	deferred    deferred
	entropy     rand.PCG
	reservation reservation
	result      uint8  // the register that SetResult writes
	resultShift uint8  // 32 if it wants the upper half
	supplied    uint64 // what it last wrote
	stale       bool   // the code is no longer what has been decoded or told
	stop        Stop   // of the Run in progress
	running     bool

	custom      customTable
	code        map[uint64]*codePage // by page number
	lastPage    *codePage
	edited      func(start, end uint64) // see WatchEdits
	breakpoints map[uint64]bool
	stepped     map[uint32]isa.Shape // by word
	scratch     []op                 // the block being translated
	recent      [recentOps]recentOp
	following
	compiler compiler
}

// NewHart returns a hart with zeroed registers. A Memory serves only one. custom may be nil.
func NewHart(mem *Memory, extensions Extensions, custom Custom, trace *isa.Trace) *Hart {
	h := &Hart{
		trace:       trace,
		extensions:  extensions,
		usable:      extensions,
		stepped:     map[uint32]isa.Shape{},
		custom:      customTable{decoder: custom, byWord: map[uint32]*customEntry{}},
		code:        map[uint64]*codePage{},
		breakpoints: map[uint64]bool{},
	}
	h.pcMask = h.Unsigned(^uint64(1))
	h.edited = func(uint64, uint64) {}
	h.memory = memory.Attach(mem, &trace.Written, memory.Watcher{
		Changed: func() { h.stale = true }, Changing: h.keepCode, Remapped: func(start, end uint64) { h.edited(start, end) },
	})
	h.entropy.Seed(h.memory.Seed(), uint64(decode.Seed))
	return h
}

// Trace returns the trace that the hart writes.
func (h *Hart) Trace() *isa.Trace { return h.trace }

// Extensions returns what the hart was made with.
func (h *Hart) Extensions() Extensions { return h.extensions &^ decode.MachineMode }

// Unsigned returns the value of a register as an address or a count: on RV32, its low 32 bits.
func (h *Hart) Unsigned(register uint64) uint64 {
	if h.isRV32() {
		return uint64(uint32(register))
	}
	return register
}

// Signed returns a value as a register holds it: on RV32, its low 32 bits and their sign.
func (h *Hart) Signed(value uint64) uint64 {
	if h.isRV32() {
		return uint64(int32(value))
	}
	return value
}

func (h *Hart) isRV32() bool { return h.extensions&decode.RV32 != 0 }

// registers views X, F and discard as one array, which an op indexes with no bounds check.
func (h *Hart) registers() *[256]uint64 { return (*[256]uint64)(unsafe.Pointer(h)) }

// Run executes until it has retired budget instructions, or something needs the driver. Under a timing model
// the budget is at most isa.MaxBatch. Instructions of several steps, and native code, may end a batch sooner.
func (h *Hart) Run(budget int) Stop {
	h.X[0], h.PC, h.stop, h.budget = 0, h.PC&h.pcMask, Stop{}, budget
	if h.stale {
		return Stop{Reason: CodeChanged}
	}
	h.running = true
	compiling := h.compiler.wake(h)
	remaining := budget
	var next *op // nil if it has to be looked up
	if compiling {
		next, remaining = h.resumeNative(budget)
	}
	for remaining > 0 && h.stop.Reason == Budget {
		switch {
		case next == nil:
			next = h.enter()
		case compiling:
			next, remaining = h.dispatch(next, remaining)
		default:
			next, remaining = h.advance(next, remaining, remaining == h.budget)
		}
	}
	h.stop.Retired, h.running = h.budget-remaining, false
	h.compiler.retired += h.stop.Retired
	if h.stop.Reason == AtBreakpoint {
		h.reportedBreakpoint = ^h.PC
	} else if h.stop.Retired > 0 {
		h.reportedBreakpoint = 0
	}
	return h.stop
}

// advance runs the fast loop from an op, and then deals with whatever ended it. It returns the op to go on from,
// if it knows it, and the budget that remains.
func (h *Hart) advance(from *op, budget int, nothingRetired bool) (*op, int) {
	// The fast loop pays for a block on entering it. If the budget ends within this one, a pause marks the spot.
	var pause *op
	var paused decode.Op
	if int(from.left) > budget {
		pause = from.after(budget)
		paused, pause.code = pause.code, opPause
	}
	held := h.compiler.held
	p, remaining, jumped := h.execute(from, budget-held)
	for p.code >= opQuickMulAdd && h.tryQuick(p) {
		p, remaining, jumped = h.execute(p.after(1), remaining-1)
	}
	if remaining += held; pause != nil {
		pause.code = paused
	}
	if jumped {
		if h.follower != nil && h.reportTurn(p, remaining) {
			return nil, remaining
		}
		return h.link(p, remaining), remaining
	}
	h.PC = p.pc
	switch {
	case p == pause || remaining == 0:
		return p, remaining
	case p.code == opBreakpoint:
		passed := nothingRetired && remaining == budget && h.reportedBreakpoint == ^p.pc
		if !passed {
			h.stop.Reason = AtBreakpoint
		}
		return p.target, remaining
	case p.code == opSteps:
		return h.executeSteps(p, remaining)
	case p.code == opCheckedJump:
		return h.checkedJump(p, remaining)
	case p.code == opSpin:
		return h.spin(p, remaining)
	}
	if err := h.executeRare(p); err != nil {
		h.fault(p.pc, err)
		return nil, remaining
	}
	if h.PC += uint64(p.size); h.stale {
		h.stop.Reason = CodeChanged
	}
	return p.after(1), remaining - 1
}

// Switch replaces the State, as a change of thread or a signal does, and so breaks any load reservation.
func (h *Hart) Switch(to State) { h.State, h.reservation = to, reservation{} }

// SetResult completes the counter read or gem5 operation at which Run has just stopped.
func (h *Hart) SetResult(value uint64) {
	h.supplied = h.Signed(value >> h.resultShift)
	h.registers()[h.result] = h.supplied
}

// SetBreakpoint makes Run stop before the instruction at pc.
func (h *Hart) SetBreakpoint(pc uint64) {
	if !h.breakpoints[pc] && h.translated(pc) != nil {
		h.dropBlocks()
	}
	h.breakpoints[pc] = true
}
