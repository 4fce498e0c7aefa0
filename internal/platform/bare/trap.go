package bare

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa/riscv"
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
	if b.checkLoop(&t); b.ending == nil {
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
	if b.handling == nil {
		b.handling = &t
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
