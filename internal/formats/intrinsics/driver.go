package intrinsics

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/units"
)

// device is the address of a unit's registers.
type device uint64

func (d device) register(offset uint64) string {
	return fmt.Sprintf("(*(volatile unsigned long *)%#x)", uint64(d)+offset)
}

// barrier keeps the compiler from moving loads and stores past it.
const barrier = `__asm__ volatile("" ::: "memory")`

// drive does with the device's registers what inline does with an instruction.
func (d device) drive(c call) []string {
	// An argument may be another call to the device, so all are worked out before any is written.
	var arguments, operands, results []string
	for _, r := range registers {
		register := d.register(attach.OperandRegisters[r.field])
		if c.Reads&r.field != 0 {
			operands = append(operands, fmt.Sprintf("%s = %s_;", register, r.name))
		}
		if c.Writes&r.field != 0 {
			results = append(results, fmt.Sprintf("%s_ = %s;", r.name, register))
		} else if c.Reads&r.field != 0 {
			arguments = append(arguments, fmt.Sprintf("unsigned long %s_ = (unsigned long)(%[1]s);", r.name))
		}
	}
	word := fmt.Sprintf("%#08xu", c.encoding.Match)
	if places := c.immediatePlaces(); places != 0 {
		check, input := c.checkImmediate()
		arguments = append(arguments, fmt.Sprintf("__asm__ volatile(%s : : %s);", check, input))
		word += " | " + c.scatter("(unsigned long)(imm)", 0, places, 0)
	}
	command := []string{fmt.Sprintf("%s = %s;", d.register(attach.CommandRegister), word)}
	if c.Kind == units.MoveMemory {
		command = []string{`__asm__ volatile("fence rw, o" ::: "memory");`, command[0], barrier + ";"}
	} else if c.Writes == 0 {
		command = append(command, "(void)0;") // or the macro's value would be the register's
	}
	return slices.Concat(arguments, operands, command, results)
}

// A helper is a macro that a driver needs beside the instructions. Where the placement has no need of it, it does
// nothing, so that one source serves them all.
type helper struct{ name, parameters, body string }

func helpersOf(settings *units.Common) []helper {
	block := func(statements string) string { return "__extension__({ " + statements + " })" }
	wait := barrier + ";"
	if settings.BackgroundDMA {
		wait = `__asm__ volatile("fence" ::: "memory");`
	}
	pending := wait + " 0ul;"
	var more []helper
	if d := device(settings.Device.Address); settings.Placement == units.AsDevice {
		wait = fmt.Sprintf("%s; (void)%s; %[1]s;", barrier, d.register(attach.ResultRegister))
		pending = fmt.Sprintf("%s; unsigned long pending_ = %s; %[1]s; pending_;", barrier, d.register(attach.PendingRegister))
		more = []helper{{"interrupt", "on", block(fmt.Sprintf("%s; %s = !!(on); %[1]s;", barrier, d.register(attach.InterruptRegister)))}}
	}
	eachBlock := func(operation int) string {
		if coherent := settings.Coprocessor.Coherent; coherent == nil || *coherent {
			return block("(void)(address), (void)(bytes);")
		}
		return block(fmt.Sprintf(`\
    unsigned long at_ = (unsigned long)(address), end_ = at_ + (bytes); \
    for (at_ &= -64ul; at_ < end_; at_ += 64) __asm__ volatile(".insn i 0x0f, 2, x0, %%0, %d" : : "r"(at_) : "memory");`, operation))
	}
	const cboClean, cboFlush = 1, 2
	return append([]helper{
		{"wait", "", block(wait)}, {"pending", "", block(pending)},
		{"clean", "address, bytes", eachBlock(cboClean)}, {"flush", "address, bytes", eachBlock(cboFlush)},
	}, more...)
}
