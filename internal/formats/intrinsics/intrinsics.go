// Package intrinsics writes the C header through which a guest calls a machine's units. It needs only a stock
// assembler, gcc's or clang's, and serves RV64 and RV32 alike.
package intrinsics

import (
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

const preamble = `/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once
`

// Header returns a macro named UNIT_INSTRUCTION for each instruction of each enabled unit, and the unit's helpers.
// The core's registers have xlen bits, which a unit's immediates may depend on.
func Header(machine map[string]units.Unit, xlen int) ([]byte, error) {
	set, err := attach.NewOfWidth(machine, xlen)
	if err != nil {
		return nil, err
	}
	text := []byte(preamble)
	taken := map[string]string{}
	claim := func(name, by string) error {
		if other, clash := taken[name]; clash {
			return fmt.Errorf("%s and %s would both be %s in C; rename one", other, by, name)
		}
		taken[name] = by
		return nil
	}
	for _, unit := range slices.Sorted(maps.Keys(machine)) {
		settings := machine[unit].Settings()
		if !settings.Enabled {
			continue
		}
		where, statements := "on "+string(settings.Opcode), call.inline
		if settings.Placement == units.AsDevice {
			where, statements = fmt.Sprintf("a device at %#x", settings.Device.Address), device(settings.Device.Address).drive
		}
		text = fmt.Appendf(text, "\n/* units.%s, %s */\n", unit, where)
		for _, in := range set.Instructions(unit) {
			c := call{Instruction: in, name: nameInC(unit, in.Name)}
			if err := claim(c.name, fmt.Sprintf("%s of units.%s", in.Name, unit)); err != nil {
				return nil, err
			}
			c.encoding, _ = attach.ParseEncoding(&in, settings.Opcode) // attach.New has checked it
			text = append(text, c.macro(statements(c)...)...)
		}
		for _, h := range helpersOf(settings) {
			name := nameInC(unit, "unit_"+h.name)
			if err := claim(name, "a helper of units."+unit); err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "#define %s(%s) %s\n", name, h.parameters, h.body)
		}
	}
	return text, nil
}

var notInNames = regexp.MustCompile(`[^A-Za-z0-9_]`)

func nameInC(unit, name string) string { return notInNames.ReplaceAllString(unit+"_"+name, "_") }

// A call is how C reaches one instruction.
type call struct {
	units.Instruction
	name     string
	encoding attach.Encoding
}

type register struct {
	field units.Registers
	name  string
	shift int
}

var registers = []register{{units.Rd, "rd", 7}, {units.Rs1, "rs1", 15}, {units.Rs2, "rs2", 20}, {units.Rs3, "rs3", 27}}

// immediatePlaces has a one wherever the word has a bit of the immediate.
func (c call) immediatePlaces() uint32 {
	return c.encoding.Word(^uint32(0), [4]isa.Reg{}) ^ c.encoding.Match
}

// macro wraps statements that leave each register that is written in a variable, named as the register with an underscore.
// The macro's value is rd. Another register that is written is passed as a pointer to the caller's variable.
func (c call) macro(statements ...string) string {
	var parameters, before, after []string
	for _, r := range registers {
		reads, writes := c.Reads&r.field != 0, c.Writes&r.field != 0
		switch {
		case writes && r.field != units.Rd:
			pointer := r.name + "_pointer"
			parameters = append(parameters, pointer)
			before = append(before, fmt.Sprintf("__typeof__(%s) %[1]s_ = (%[1]s);", pointer), fmt.Sprintf("unsigned long %s_ = *%s_;", r.name, pointer))
			after = append(after, fmt.Sprintf("*%s_ = %s_;", pointer, r.name))
		case writes && reads:
			parameters, before = append(parameters, "rd"), append(before, "unsigned long rd_ = (unsigned long)(rd);")
		case writes:
			before = append(before, "unsigned long rd_;")
		case reads:
			parameters = append(parameters, r.name)
		}
	}
	if c.immediatePlaces() != 0 {
		parameters = append(parameters, "imm")
	}
	if c.Writes&units.Rd != 0 {
		after = append(after, "rd_;")
	}
	body := strings.Join(slices.Concat(before, statements, after), " \\\n    ")
	return fmt.Sprintf("#define %s(%s) __extension__({ \\\n    %s \\\n})\n", c.name, strings.Join(parameters, ", "), body)
}

// inline writes any encoding in R or R4 form, with a numbered register wherever it has five other bits.
func (c call) inline() []string {
	var outputs, inputs []string
	field := func(name string, shift, width int) string {
		places := c.immediatePlaces() >> shift & (1<<width - 1)
		fixed := c.encoding.Match >> shift & (1<<width - 1)
		if places == 0 {
			return fmt.Sprint(fixed)
		}
		inputs = append(inputs, fmt.Sprintf(`[%s] "i"(%s)`, name, c.scatter("(imm)", fixed, places, shift)))
		return "%[" + name + "]"
	}
	operand := func(r register) string {
		switch reads, writes := c.Reads&r.field != 0, c.Writes&r.field != 0; {
		case reads && writes:
			outputs = append(outputs, fmt.Sprintf(`[_%s] "+&r"(%[1]s_)`, r.name))
		case writes:
			outputs = append(outputs, fmt.Sprintf(`[_%s] "=r"(%[1]s_)`, r.name))
		case reads:
			inputs = append(inputs, fmt.Sprintf(`[_%s] "r"((unsigned long)(%[1]s))`, r.name))
		default:
			return "x" + field("_"+r.name, r.shift, 5)
		}
		return "%[_" + r.name + "]"
	}

	form, operands, top := "r", registers[:3], 7
	if (c.Reads|c.Writes)&units.Rs3 != 0 {
		form, operands, top = "r4", registers, 2
	}
	fields := []string{fmt.Sprintf("%#02x", c.encoding.Match&0x7f), field("_funct3", 12, 3), field("_funct", 25, top)}
	for _, r := range operands {
		fields = append(fields, operand(r))
	}
	text := `".insn ` + form + " " + strings.Join(fields, ", ") + `"`
	if c.immediatePlaces() != 0 {
		check, input := c.checkImmediate()
		text, inputs = text+" \\\n        "+check, append(inputs, input)
	}
	lists := ": " + strings.Join(outputs, ", ") + " : " + strings.Join(inputs, ", ")
	if c.Kind == units.MoveMemory {
		lists += ` : "memory"`
	}
	return []string{"__asm__ volatile(" + text + " \\\n        " + strings.Join(strings.Fields(lists), " ") + ");"}
}

// checkImmediate returns the assembly that refuses an immediate which fits neither signed nor unsigned, and the operand that it needs.
func (c call) checkImmediate() (text, input string) {
	width := bits.OnesCount32(c.immediatePlaces())
	return fmt.Sprintf(`"; .if %%[_wide]; .error \"the imm of %s has %d bits\"; .endif"`, c.name, width),
		fmt.Sprintf(`[_wide] "i"((unsigned long)(imm) + %d >= %d)`, 1<<(width-1), 3<<(width-1))
}

// scatter returns the C for a field of the word at shift, with the immediate's bits in the given places.
func (c call) scatter(imm string, fixed, places uint32, shift int) string {
	var terms []string
	if fixed != 0 {
		terms = append(terms, fmt.Sprint(fixed))
	}
	for places != 0 {
		at := bits.TrailingZeros32(places)
		mask := uint32(1)<<bits.TrailingZeros32(^(places>>at)) - 1
		from := bits.OnesCount32(c.immediatePlaces() & (1<<(shift+at) - 1))
		terms = append(terms, fmt.Sprintf("(%s%s & %d)%s", imm, shifted(">>", from), mask, shifted("<<", at)))
		places &^= mask << at
	}
	return strings.Join(terms, " | ")
}

func shifted(operator string, by int) string {
	if by == 0 {
		return ""
	}
	return fmt.Sprintf(" %s %d", operator, by)
}
