package decode

// Extensions is a base and a set of standard extensions.
type Extensions uint32

// The extensions. I includes Zicsr, Zicntr and Zifencei, as it did when rv64imac got its name.
const (
	I Extensions = 1 << iota
	M
	A
	F
	D
	C
	Zicond
	Zmmul
	Zba
	Zbb
	Zbc
	Zbkb
	Zbkc
	Zbkx
	Zbs
	Zknd
	Zkne
	Zknh
	Zkr
	Zksed
	Zksh
	Zicbom
	Zicboz
	Zaamo
	Zalrsc
	Zfa
	Zcb
	Zcmp

	RV32        // without it, registers have 64 bits
	E           // only x0 to x15 exist
	MachineMode // no ISA string gives it: the platform does

	// All is rv64gcb_zicond_zbc_zkn.
	All = Zknh<<1 - 1
)

// extensionNames follows the order of the bits.
var extensionNames = [...]string{
	"i", "m", "a", "f", "d", "c", "zicond", "zmmul", "zba", "zbb", "zbc", "zbkb", "zbkc", "zbkx", "zbs", "zknd", "zkne", "zknh",
	"zkr", "zksed", "zksh", "zicbom", "zicboz", "zaamo", "zalrsc", "zfa", "zcb", "zcmp",
}

// Names lists the base, as i or e, and the extensions, in lower case.
func (e Extensions) Names() []string {
	var names []string
	for bit, name := range extensionNames {
		if name == "i" && e&E != 0 {
			name = "e"
		}
		if e>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Letters has bit n set for the nth letter of the alphabet, as in misa and Linux's AT_HWCAP.
func (e Extensions) Letters() uint64 {
	var letters uint64
	for _, name := range e.Names() {
		if len(name) == 1 {
			letters |= 1 << (name[0] - 'a')
		}
	}
	return letters
}

// XLEN returns the bits in an integer register: 32 or 64.
func (e Extensions) XLEN() int {
	if e&RV32 != 0 {
		return 32
	}
	return 64
}

// FLEN returns the bits in a floating-point register: 0, 32 or 64.
func (e Extensions) FLEN() int {
	switch {
	case e&D != 0:
		return 64
	case e&F != 0:
		return 32
	}
	return 0
}
