package decode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
)

var errVector = fmt.Errorf("a vector instruction, and the V %w is not simulated: build with an -march that has no v", ErrExtension)

const useBare = "if it is a bare-metal program, add --set platform=bare"

var (
	errOnlyRV32 = errors.New("only RV32 has it, and core.isa is RV64")
	errOnlyRV64 = errors.New("only RV64 has it, and core.isa is RV32")
	errUserMode = errors.New("a privileged instruction, and Linux programs run in user mode: " + useBare)
)

// check finds what is illegal about an instruction that matches a row.
func (i Instruction) check(machine Extensions) error {
	const lastRoundingMode, lastAESRound = 4, 10
	d := i.definition
	switch {
	case d.within == MachineMode && machine&MachineMode == 0:
		return errUserMode
	case i.zcb && machine&Zcb == 0:
		return needs(Zcb, machine)
	case i.Size == 2 && d.op == SD && machine&D == 0 && i.Rs2 >= FloatRegister && matchSequence(i.Word, machine).definition != nil:
		if machine&F == 0 { // it may be c.fsdsp too, but a push or a pop is likelier
			return &Lack{D | Zcmp, machine | meanings["zcmp"]}
		}
		return needs(D|Zcmp, machine)
	case i.Size == 2 && machine&C == 0:
		return needs(C, machine)
	case d.double && machine&D == 0:
		return needs(D, machine)
	case d.within&machine == 0:
		return needs(d.within, machine)
	case machine&E != 0 && i.usesUpperRegisters():
		return fmt.Errorf("it names a register above x15, which the E %w leaves out: add --set core.isa=%s", ErrExtension, (machine &^ E).ISA())
	case i.Rounding > lastRoundingMode && i.Rounding != DynamicRounding:
		return fmt.Errorf("rounding mode %d is reserved", i.Rounding)
	case i.Op == AES64KS1I && i.Imm > lastAESRound:
		return fmt.Errorf("round number %d is reserved", i.Imm)
	case i.Op == M5Op && !isGem5Operation(i.Word):
		return errors.New("it is on the custom-3 opcode, and is none of gem5's operations; a unit can take custom-0, custom-1 or custom-2")
	case d.class == isa.CSR:
		return i.checkCSR(machine)
	}
	return nil
}

// isGem5Operation reports whether a word is as gem5's library writes it: a number that gem5 defines, and no operands.
func isGem5Operation(word uint32) bool {
	const operands = 0x01ffff80
	defined := []uint32{0x00, 0x01, 0x02, 0x03, 0x04, 0x07, 0x09, 0x21, 0x22, 0x23, 0x30, 0x31, 0x40, 0x41, 0x42, 0x43,
		0x4f, 0x50, 0x51, 0x52, 0x53, 0x54, 0x5a, 0x5b, 0x62, 0x70, 0x71}
	return word&operands == 0 && slices.Contains(defined, word>>25)
}

func (i Instruction) usesUpperRegisters() bool {
	return slices.ContainsFunc(i.Steps(), Instruction.usesUpperRegisters) ||
		slices.ContainsFunc([]uint8{i.Rd, i.Rs1, i.Rs2}, func(register uint8) bool { return register/16 == 1 })
}

// ErrExtension is wrapped by the error for an instruction whose extension the machine lacks.
var ErrExtension = errors.New("extension")

// Lack is an instruction of a simulated extension that the machine does not have.
type Lack struct {
	choices Extensions // any one would do
	mended  Extensions // the machine to suggest
}

func (l *Lack) Unwrap() error { return ErrExtension }

func (l *Lack) Error() string {
	names := l.choices.Names()
	for n, name := range names {
		names[n] = strings.ToUpper(name[:1]) + name[1:]
	}
	return fmt.Sprintf("it needs the %s extension, which core.isa does not list: add --set core.isa=%s", strings.Join(names, " or "), l.mended.ISA())
}

// Prefer suggests all the extensions that the program was built for, if the missing one is among them.
func (l *Lack) Prefer(machine, built Extensions) {
	if built&l.choices != 0 {
		l.mended = machine | built&^E
	}
}

// needs returns an error unless the machine has one of some extensions.
func needs(choices, machine Extensions) error {
	if machine&choices != 0 {
		return nil
	}
	return &Lack{choices, machine | meanings[choices.Names()[0]]}
}

// CustomOpcode returns n if a word is on the opcode custom-n.
func CustomOpcode(word uint32) (n int, ok bool) {
	n = strings.IndexByte("\x0b\x2b\x5b\x7b", byte(word&0x7f))
	return n, n >= 0
}

// foreign recognises whole families that are not simulated, so that the message can name them.
var foreign = []struct {
	encoding string
	err      error
}{
	{"------- ----- ----- --- ----- 1010111", errVector},
	{"------- ----- ----- --- ----- 1110111", errVector},
	{"------- ----- ----- 000 ----- 0-00111", errVector},
	{"------- ----- ----- 101 ----- 0-00111", errVector},
	{"------- ----- ----- 11- ----- 0-00111", errVector},
	{"------- ----- ----- 001 ----- 0-00111", notSimulated("Zfh")},
	{"-----10 ----- ----- --- ----- 1010011", notSimulated("Zfh")},
	{"-----10 ----- ----- --- ----- 100--11", notSimulated("Zfh")},
	{"------- ----- ----- 100 ----- 0-00111", notSimulated("Q")},
	{"-----11 ----- ----- --- ----- 1010011", notSimulated("Q")},
	{"-----11 ----- ----- --- ----- 100--11", notSimulated("Q")},
	{"0100000 00010 ----- --- ----- 1010011", notSimulated("Zfh")},
	{"0100001 00010 ----- --- ----- 1010011", notSimulated("Zfh")},
	{"0100000 00110 ----- --- ----- 1010011", notSimulated("Zfbfmin")},
	{"010000- 00011 ----- --- ----- 1010011", notSimulated("Q")},
	{"00101-- ----- ----- --- ----- 0101111", notSimulated("Zacas")},
	{"0011--- ----- ----- 0-- ----- 0101111", notSimulated("Zalasr")},
	{"01001-- ----- ----- 01- ----- 0101111", notSimulated("Zicfiss")},
	{"------- ----- ----- 00- ----- 0101111", notSimulated("Zabha")},
	{"0000000 -1101 00000 000 00000 1110011", notSimulated("Zawrs")},
	{"1-00--- ----- ----- 100 ----- 1110011", notSimulated("Zimop")},
	{"0110--- ----- ----- 100 ----- 1110011", notSimulated("H")},
	{"0000000000000000 011 0 0---1 00000 01", notSimulated("Zcmop")},
	{"0000000000000000 101 000 -------- 10", notSimulated("Zcmt")},
	{"0000000 ----- ----- 000 00000 1110011", errReserved},
	{"------- ----- ----- 000 00000 1110011", errors.New("a privileged instruction of supervisor or debug mode, which are not simulated")},
}

var errReserved = errors.New("no simulated extension has this encoding")

func notSimulated(extension string) error {
	return fmt.Errorf("it needs the %s %w, which is not simulated", extension, ErrExtension)
}

var foreignPatterns = func() []pattern {
	patterns := make([]pattern, len(foreign))
	for n, family := range foreign {
		patterns[n] = parsePattern(family.encoding)
	}
	return patterns
}()

// unknown explains a word that matches no row.
func unknown(word uint32, machine Extensions) error {
	if n, ok := CustomOpcode(word); ok {
		return fmt.Errorf("it is on the custom-%d opcode, and no enabled unit of this machine claims it", n)
	}
	if Size(uint16(word)) == 4 && tableOf(machine^RV32).match(word).definition != nil {
		if machine&RV32 != 0 {
			return errOnlyRV64
		}
		return errOnlyRV32
	}
	for n, p := range foreignPatterns {
		if p.matches(word) {
			return foreign[n].err
		}
	}
	return errReserved
}
