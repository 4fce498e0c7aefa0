package decode

import (
	"errors"
	"fmt"
)

// CSR is the number of a control and status register.
type CSR uint16

// The registers that a user program can reach.
const (
	FFlags  CSR = 0x001
	FRM     CSR = 0x002
	FCSR    CSR = 0x003
	Seed    CSR = 0x015
	Cycle   CSR = 0xc00
	Time    CSR = 0xc01
	Instret CSR = 0xc02

	UpperHalf CSR = 0x080 // of a counter on RV32, is this much further on
)

var csrNames = map[CSR]string{
	FFlags: "fflags", FRM: "frm", FCSR: "fcsr", Seed: "seed",
	Cycle: "cycle", Time: "time", Instret: "instret", 0xc80: "cycleh", 0xc81: "timeh", 0xc82: "instreth",
	0x300: "mstatus", 0x301: "misa", 0x302: "medeleg", 0x303: "mideleg", 0x304: "mie", 0x305: "mtvec", 0x306: "mcounteren",
	0x30a: "menvcfg", 0x310: "mstatush", 0x31a: "menvcfgh", 0x320: "mcountinhibit",
	0x340: "mscratch", 0x341: "mepc", 0x342: "mcause", 0x343: "mtval", 0x344: "mip", 0x3a0: "pmpcfg0", 0x3b0: "pmpaddr0",
	0x747: "mseccfg", 0x180: "satp", 0xb00: "mcycle", 0xb02: "minstret", 0xb80: "mcycleh", 0xb82: "minstreth",
	0xf11: "mvendorid", 0xf12: "marchid", 0xf13: "mimpid", 0xf14: "mhartid", 0xf15: "mconfigptr",
}

func (c CSR) String() string {
	if name, ok := csrNames[c]; ok {
		return name
	}
	return fmt.Sprintf("%#x", uint16(c))
}

// checkCSR knows nothing of the hart's privilege, so with machine mode it leaves most registers to the platform.
func (i Instruction) checkCSR(machine Extensions) error {
	switch i.CSR {
	case FFlags, FRM, FCSR:
		return needs(F, machine)
	case Seed:
		if machine&Zkr != 0 && !i.WritesCSR() {
			return errors.New("the seed register must be read with an instruction that also writes it, such as csrrw")
		}
		return needs(Zkr, machine)
	case Cycle + UpperHalf, Time + UpperHalf, Instret + UpperHalf:
		if !i.narrow {
			return errOnlyRV32
		}
		fallthrough
	case Cycle, Time, Instret:
		if i.WritesCSR() {
			return fmt.Errorf("the %v counter is read-only", i.CSR)
		}
		return nil
	case 0x008, 0x009, 0x00a, 0x00f, 0xc20, 0xc21, 0xc22: // vstart to vlenb
		return errVector
	}
	if machine&MachineMode != 0 {
		return nil
	}
	return fmt.Errorf("CSR %v is not available to a user program: %s", i.CSR, useBare)
}
