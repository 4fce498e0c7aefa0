package bare

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// The causes of an exception.
const (
	fetchMisaligned = iota
	fetchFault
	illegalInstruction
	breakpoint
	loadMisaligned
	loadFault
	storeMisaligned
	storeFault
	userCall
	machineCall = userCall + machineMode
)

var causeNames = map[uint64]string{
	fetchMisaligned: "instruction address misaligned", fetchFault: "instruction access fault", illegalInstruction: "illegal instruction",
	breakpoint: "breakpoint", loadMisaligned: "load address misaligned", loadFault: "load access fault",
	storeMisaligned: "store address misaligned", storeFault: "store access fault",
	userCall: "ecall from user mode", machineCall: "ecall from machine mode",
}

// trap is an exception or an interrupt.
type trap struct {
	cause, pc, value uint64
	name             string
	fault            *riscv.Fault // nil for an ecall or an interrupt
}

func (t *trap) signal() riscv.Signal {
	const sigSys = 31
	if t.fault == nil {
		return sigSys
	}
	return t.fault.Signal
}

func (b *Board) describe(t *trap) string {
	text := fmt.Sprintf("%s (mcause %#x) at pc %s", t.name, t.cause, b.place(t.pc))
	if t.fault == nil {
		return text
	}
	if t.fault.Instruction != "" {
		text += " (" + t.fault.Instruction + ")"
	}
	if t.cause == illegalInstruction {
		return fmt.Sprintf("%s: %v", text, errors.Unwrap(t.fault.Err))
	}
	return fmt.Sprintf("%s: %v", text, t.fault.Err)
}

// traps is what tells a program that is stuck from one that is busy.
type traps struct {
	handling *trap  // the first since the last mret
	last     trap   // exception
	entered  uint64 // the instructions retired when the handler was last entered
	returned uint64 // and when it last returned
	before   [32]uint64
	repeats  int
	nested   int    // traps since the one being handled
	lacked   string // the first instruction that trapped for want of an extension
}

// mostRepeats is how often one instruction may trap, never getting past and with no register changed. A handler
// may be counting its tries in memory, so once is not enough.
const mostRepeats = 1000

// mostNested is for a handler that traps after it has changed a register, such as sp, and never reaches an mret.
const mostNested = 10_000

// Ecall deals with that stop. Until a program sets a handler, the host answers the simplest of Linux's calls.
func (b *Board) Ecall() {
	t := trap{cause: userCall + uint64(b.privilege), pc: b.hart.PC - 4}
	if t.name = causeNames[t.cause]; !b.hasVector {
		b.linuxCall(&t)
		return
	}
	b.unretired++
	b.raise(t)
}

// Fault deals with that stop.
func (b *Board) Fault(fault *riscv.Fault) {
	t := trap{pc: fault.PC, value: fault.Address, fault: fault}
	need := riscv.Execute
	if access, ok := errors.AsType[*riscv.AccessError](fault.Err); ok {
		need = access.Need
	}
	switch fault.Signal {
	case riscv.SIGKILL: // nothing that a handler could mend
		if errors.Is(fault.Err, riscv.ErrOutOfMemory) {
			b.reached(fault.Err)
		}
		b.fail(fault.Signal, "at pc %s (%s): %v", b.place(fault.PC), fault.Instruction, fault.Err)
	case riscv.SIGTRAP:
		if b.atSemihostingCall() {
			b.semihost()
			return
		}
		t.cause, t.value = breakpoint, 0
	case riscv.SIGILL:
		t.cause, t.value = illegalInstruction, uint64(fault.Word)
	case riscv.SIGBUS:
		t.cause = map[riscv.Permission]uint64{riscv.Execute: fetchMisaligned, riscv.Read: loadMisaligned, riscv.Write: storeMisaligned}[need]
	default:
		t.cause = map[riscv.Permission]uint64{riscv.Execute: fetchFault, riscv.Read: loadFault, riscv.Write: storeFault}[need]
	}
	if t.name = causeNames[t.cause]; b.lacked == "" && errors.Is(fault.Err, riscv.ErrExtension) {
		b.lacked = "an " + b.describe(&t)
	}
	if b.ending == nil {
		b.raise(t)
	}
}

// raise takes an exception, unless the program would never get over it.
func (b *Board) raise(t trap) {
	now := b.instructionCount()
	stuck := b.handling != nil || now == b.returned
	if stuck && t.pc == b.last.pc && t.cause == b.last.cause && b.hart.X == b.before {
		b.repeats++
	} else {
		b.repeats = 0
	}
	switch {
	case b.handling != nil && now == b.entered:
		b.fail(b.handling.signal(), "a trap loop: %s; and the first instruction of its handler traps too, with %s", b.describe(b.handling), b.describe(&t))
	case b.handling != nil && b.handling.pc != t.pc && (b.repeats >= mostRepeats || b.nested >= mostNested):
		b.fail(b.handling.signal(), "a trap loop: %s; and its handler traps again and again, with %s", b.describe(b.handling), b.describe(&t))
	case b.repeats >= mostRepeats:
		b.fail(t.signal(), "a trap loop: %s; its handler keeps coming back to it, with nothing changed", b.describe(&t))
	default:
		b.last, b.before = t, b.hart.X
		b.Stats.Exceptions++
		b.enter(t, 0)
	}
}

// enter goes to the handler, at an offset from the vector's base.
func (b *Board) enter(t trap, offset uint64) {
	if !b.hasVector {
		b.fail(t.signal(), "a trap with no handler, since mtvec was never set: %s", b.describe(&t))
		return
	}
	if b.nested++; b.handling == nil {
		b.handling, b.nested = &t, 0
	}
	b.epc, b.cause, b.value, b.entered = t.pc, t.cause, t.value, b.instructionCount()
	b.status = b.status&^(statusMIE|statusMPIE|statusMPP) | b.status&statusMIE<<4 | uint64(b.privilege)<<11
	b.privilege = machineMode
	state := b.hart.State
	state.PC = b.vector&^3 + offset
	b.hart.Switch(state)
}

// Return is mret.
func (b *Board) Return() {
	b.privilege = uint8(b.status & statusMPP >> 11)
	b.status = b.status&^(statusMIE|statusMPP) | b.status&statusMPIE>>4 | statusMPIE
	if b.privilege == userMode {
		b.status &^= statusMPRV
	}
	b.hart.PC, b.handling, b.returned = b.epc, nil, b.instructionCount()
}

var errEnded = errors.New("the program has ended")

// CheckSpin ends a program that jumps to itself, if no interrupt can come.
func (b *Board) CheckSpin() error {
	if b.htif.flush(); b.ending == nil && b.mayBeInterrupted() {
		return nil
	}
	where := "it loops for ever at pc " + b.place(b.hart.PC) + ", where no interrupt can come"
	if b.handling != nil {
		b.fail(b.handling.signal(), "a trap whose handler never returns: %s; %s", b.describe(b.handling), where)
	}
	const timedOut = 124 // as from timeout(1)
	b.end(&platform.Ending{
		Status: results.Limit, ExitStatus: timedOut,
		Reason: where + "; to exit, use tohost, the finisher or semihosting (with picolibc, link with --crt0=semihost)",
	})
	return errEnded
}
