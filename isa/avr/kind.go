package avr

// Kind is all that timing may know of an instruction that has retired.
type Kind uint8

// The kinds.
const (
	ALU          Kind = iota
	WordALU           // ADIW, SBIW
	Multiply          // all six
	NotTaken          // a branch or a skip
	Taken             // a branch
	SkippedShort      // a skip over one word
	SkippedLong       // a skip over two
	JumpShort         // RJMP, IJMP
	JumpLong          // JMP
	CallShort         // RCALL, ICALL
	CallLong          // CALL
	Return            // RET, RETI
	LoadProgram       // LPM, ELPM
	StoreProgram      // SPM
	InOut             // IN, OUT
	ChangeIOBit       // SBI, CBI
	Control           // NOP, SLEEP, WDR, BREAK

	Load        // LD, LDD and POP, from SRAM
	LoadDirect  // LDS
	Store       // ST, STD and PUSH
	StoreDirect // STS

	// The same four, at the address of a register or a peripheral.
	LoadIO
	LoadDirectIO
	StoreIO
	StoreDirectIO

	Kinds = iota
)

// Retired is one instruction that has run.
type Retired struct {
	PC   uint16 // in words, as every address in flash is here
	Kind Kind
}
