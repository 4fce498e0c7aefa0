package decode

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
)

var errVector = errors.New("a vector instruction, and the V extension is not simulated: build without it, as with -march=rv64gc")

// check finds what is illegal about an instruction that matches a row.
func (i Instruction) check(machine Extensions) error {
	const lastRoundingMode, lastAESRound = 4, 10
	switch {
	case i.Size == 2 && machine&C == 0:
		return lacks(C)
	case i.definition.within&machine == 0:
		return lacks(i.definition.within)
	case i.Rounding > lastRoundingMode && i.Rounding != DynamicRounding:
		return fmt.Errorf("rounding mode %d is reserved", i.Rounding)
	case i.Op == AES64KS1I && i.Imm > lastAESRound:
		return fmt.Errorf("round number %d is reserved", i.Imm)
	case i.definition.class == isa.CSR:
		return i.checkCSR(machine)
	}
	return nil
}

func (i Instruction) checkCSR(machine Extensions) error {
	switch i.CSR {
	case FFlags, FRM, FCSR:
		if machine&F == 0 {
			return lacks(F)
		}
		return nil
	case Cycle, Time, Instret:
		if i.WritesCSR() {
			return fmt.Errorf("the %v counter is read-only", i.CSR)
		}
		return nil
	case 0x008, 0x009, 0x00a, 0x00f, 0xc20, 0xc21, 0xc22: // vstart to vlenb
		return errVector
	}
	return fmt.Errorf("CSR %v is not available to a user program", i.CSR)
}

func lacks(choices Extensions) error {
	names := choices.Names()
	for n, name := range names {
		names[n] = strings.ToUpper(name[:1]) + name[1:]
	}
	return fmt.Errorf("it needs the %s extension, which core.isa does not list", strings.Join(names, " or "))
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
	{"0000000 00--- ----- 010 00000 0001111", notSimulated("Zicbom or Zicboz")},
	{"0000000000000000 100 0-- -------- 00", notSimulated("Zcb")},
	{"0000000000000000 100 111 --- 1---- 01", notSimulated("Zcb")},
	{"0000000 ----- ----- 000 00000 1110011", errReserved},
	{"------- ----- ----- 000 00000 1110011", errors.New("a privileged instruction, and programs run in user mode")},
}

var errReserved = errors.New("no simulated extension has this encoding")

func notSimulated(extension string) error {
	return fmt.Errorf("it needs the %s extension, which is not simulated", extension)
}

var foreignPatterns = func() []pattern {
	patterns := make([]pattern, len(foreign))
	for n, family := range foreign {
		patterns[n] = parsePattern(family.encoding)
	}
	return patterns
}()

// unknown explains a word that matches no row.
func unknown(word uint32) error {
	if n, ok := CustomOpcode(word); ok {
		return fmt.Errorf("it is on the custom-%d opcode, and no enabled unit of this machine claims it", n)
	}
	for n, p := range foreignPatterns {
		if p.matches(word) {
			return foreign[n].err
		}
	}
	return errReserved
}
