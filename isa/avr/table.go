package avr

type op uint8

const (
	opUndecoded op = iota

	opADD
	opADC
	opSUB
	opSBC
	opSUBI
	opSBCI
	opCP
	opCPC
	opCPI
	opAND
	opANDI
	opOR
	opORI
	opEOR
	opCOM
	opNEG
	opINC
	opDEC
	opASR
	opLSR
	opROR
	opSWAP
	opADIW
	opSBIW
	opMUL
	opMULS
	opMULSU
	opFMUL
	opFMULS
	opFMULSU
	opMOV
	opMOVW
	opLDI
	opBST
	opBLD
	opBSET
	opBCLR
	opBRBS
	opBRBC
	opCPSE
	opSBRC
	opSBRS
	opJMP // every jump and call to a known target, relative or not
	opIJMP
	opCALL
	opICALL
	opRET
	opLDD // through a pointer that stays as it is
	opLD  // through one that moves
	opLDS
	opSTD
	opST
	opSTS
	opPUSH
	opPOP
	opLPM
	opELPM
	opNOP

	// The rest never run in the main loop.
	opIN
	opOUT
	opSBI
	opCBI
	opSBIC
	opSBIS
	opSEI
	opRETI
	opSLEEP
	opSPM
	opSpin // a jump to itself
	opBreakpoint
	opIllegal
)

// The pointer registers.
const (
	regX = 26
	regY = 28
	regZ = 30
)

// definition is a row of the instruction set. The letters of an encoding are its fields:
//
//	d r  a register           D R  one of r16 and up    p P  a pair           w  a pair of r24 and up
//	K    a constant           b    a bit                A    an I/O address   j  a distance in words
//	x    ignored
type definition struct {
	encoding string
	op       op
	kind     Kind
	pointer  uint8
	step     int8 // of the pointer: +1 after the access, or -1 before it
}

// The first row that matches wins.
var definitions = []definition{
	{"0000 11rd dddd rrrr", opADD, ALU, 0, 0},
	{"0001 11rd dddd rrrr", opADC, ALU, 0, 0},
	{"0001 10rd dddd rrrr", opSUB, ALU, 0, 0},
	{"0000 10rd dddd rrrr", opSBC, ALU, 0, 0},
	{"0101 KKKK DDDD KKKK", opSUBI, ALU, 0, 0},
	{"0100 KKKK DDDD KKKK", opSBCI, ALU, 0, 0},
	{"0001 01rd dddd rrrr", opCP, ALU, 0, 0},
	{"0000 01rd dddd rrrr", opCPC, ALU, 0, 0},
	{"0011 KKKK DDDD KKKK", opCPI, ALU, 0, 0},
	{"0010 00rd dddd rrrr", opAND, ALU, 0, 0},
	{"0111 KKKK DDDD KKKK", opANDI, ALU, 0, 0},
	{"0010 10rd dddd rrrr", opOR, ALU, 0, 0},
	{"0110 KKKK DDDD KKKK", opORI, ALU, 0, 0},
	{"0010 01rd dddd rrrr", opEOR, ALU, 0, 0},
	{"1001 010d dddd 0000", opCOM, ALU, 0, 0},
	{"1001 010d dddd 0001", opNEG, ALU, 0, 0},
	{"1001 010d dddd 0011", opINC, ALU, 0, 0},
	{"1001 010d dddd 1010", opDEC, ALU, 0, 0},
	{"1001 010d dddd 0101", opASR, ALU, 0, 0},
	{"1001 010d dddd 0110", opLSR, ALU, 0, 0},
	{"1001 010d dddd 0111", opROR, ALU, 0, 0},
	{"1001 010d dddd 0010", opSWAP, ALU, 0, 0},
	{"1001 0110 KKww KKKK", opADIW, WordALU, 0, 0},
	{"1001 0111 KKww KKKK", opSBIW, WordALU, 0, 0},
	{"1001 11rd dddd rrrr", opMUL, Multiply, 0, 0},
	{"0000 0010 DDDD RRRR", opMULS, Multiply, 0, 0},
	{"0000 0011 0DDD 0RRR", opMULSU, Multiply, 0, 0},
	{"0000 0011 0DDD 1RRR", opFMUL, Multiply, 0, 0},
	{"0000 0011 1DDD 0RRR", opFMULS, Multiply, 0, 0},
	{"0000 0011 1DDD 1RRR", opFMULSU, Multiply, 0, 0},
	{"0010 11rd dddd rrrr", opMOV, ALU, 0, 0},
	{"0000 0001 pppp PPPP", opMOVW, ALU, 0, 0},
	{"1110 KKKK DDDD KKKK", opLDI, ALU, 0, 0},
	{"1111 101d dddd 0bbb", opBST, ALU, 0, 0},
	{"1111 100d dddd 0bbb", opBLD, ALU, 0, 0},
	{"1001 0100 0111 1000", opSEI, ALU, 0, 0},
	{"1001 0100 0bbb 1000", opBSET, ALU, 0, 0},
	{"1001 0100 1bbb 1000", opBCLR, ALU, 0, 0},

	{"1111 00jj jjjj jbbb", opBRBS, NotTaken, 0, 0},
	{"1111 01jj jjjj jbbb", opBRBC, NotTaken, 0, 0},
	{"0001 00rd dddd rrrr", opCPSE, NotTaken, 0, 0},
	{"1111 110d dddd 0bbb", opSBRC, NotTaken, 0, 0},
	{"1111 111d dddd 0bbb", opSBRS, NotTaken, 0, 0},
	{"1001 1001 AAAA Abbb", opSBIC, NotTaken, 0, 0},
	{"1001 1011 AAAA Abbb", opSBIS, NotTaken, 0, 0},
	{"1100 jjjj jjjj jjjj", opJMP, JumpShort, 0, 0},
	{"1001 010x xxxx 110x", opJMP, JumpLong, 0, 0},
	{"1001 0100 0000 1001", opIJMP, JumpShort, 0, 0},
	{"1101 jjjj jjjj jjjj", opCALL, CallShort, 0, 0},
	{"1001 010x xxxx 111x", opCALL, CallLong, 0, 0},
	{"1001 0101 0000 1001", opICALL, CallShort, 0, 0},
	{"1001 0101 0000 1000", opRET, Return, 0, 0},
	{"1001 0101 0001 1000", opRETI, Return, 0, 0},

	{"1001 000d dddd 1100", opLDD, Load, regX, 0},
	{"1001 000d dddd 1101", opLD, Load, regX, +1},
	{"1001 000d dddd 1110", opLD, Load, regX, -1},
	{"10K0 KK0d dddd 1KKK", opLDD, Load, regY, 0},
	{"1001 000d dddd 1001", opLD, Load, regY, +1},
	{"1001 000d dddd 1010", opLD, Load, regY, -1},
	{"10K0 KK0d dddd 0KKK", opLDD, Load, regZ, 0},
	{"1001 000d dddd 0001", opLD, Load, regZ, +1},
	{"1001 000d dddd 0010", opLD, Load, regZ, -1},
	{"1001 000d dddd 0000", opLDS, LoadDirect, 0, 0},
	{"1001 001d dddd 1100", opSTD, Store, regX, 0},
	{"1001 001d dddd 1101", opST, Store, regX, +1},
	{"1001 001d dddd 1110", opST, Store, regX, -1},
	{"10K0 KK1d dddd 1KKK", opSTD, Store, regY, 0},
	{"1001 001d dddd 1001", opST, Store, regY, +1},
	{"1001 001d dddd 1010", opST, Store, regY, -1},
	{"10K0 KK1d dddd 0KKK", opSTD, Store, regZ, 0},
	{"1001 001d dddd 0001", opST, Store, regZ, +1},
	{"1001 001d dddd 0010", opST, Store, regZ, -1},
	{"1001 001d dddd 0000", opSTS, StoreDirect, 0, 0},
	{"1001 001d dddd 1111", opPUSH, Store, 0, 0},
	{"1001 000d dddd 1111", opPOP, Load, 0, 0},
	{"1001 0101 1100 1000", opLPM, LoadProgram, 0, 0},
	{"1001 000d dddd 0100", opLPM, LoadProgram, 0, 0},
	{"1001 000d dddd 0101", opLPM, LoadProgram, 0, +1},
	{"1001 0101 1101 1000", opELPM, LoadProgram, 0, 0},
	{"1001 000d dddd 0110", opELPM, LoadProgram, 0, 0},
	{"1001 000d dddd 0111", opELPM, LoadProgram, 0, +1},
	{"1001 0101 1110 1000", opSPM, StoreProgram, 0, 0},
	{"1011 0AAd dddd AAAA", opIN, InOut, 0, 0},
	{"1011 1AAd dddd AAAA", opOUT, InOut, 0, 0},
	{"1001 1010 AAAA Abbb", opSBI, ChangeIOBit, 0, 0},
	{"1001 1000 AAAA Abbb", opCBI, ChangeIOBit, 0, 0},

	{"0000 0000 0000 0000", opNOP, Control, 0, 0},
	{"1001 0101 1000 1000", opSLEEP, Control, 0, 0},
	{"1001 0101 1010 1000", opNOP, Control, 0, 0}, // WDR: there is no watchdog
	{"1001 0101 1001 1000", opNOP, Control, 0, 0}, // BREAK: there is no debugger
}
