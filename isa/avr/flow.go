package avr

// FirstFlag is where the bits of SREG begin in a Flow's sets. The registers are bits 0 to 31.
const FirstFlag = 32

// Flow is where an instruction takes its data from and puts it.
type Flow struct {
	Kind          Kind // of a branch or a skip, NotTaken
	Words         uint8
	Reads, Writes uint64
	Loads, Stores bool   // the byte at Address
	Address       uint32 // in flash for LoadProgram, and else in the data space
	Pointer       uint64 // the registers that Address comes from
	Left, Right   byte   // the operands of a comparison, a subtraction or an exclusive or
}

// Flow describes the instruction that is about to run.
func (h *Hart) Flow() Flow {
	in := h.code[h.PC]
	if in.op == opUndecoded || in.op == opBreakpoint {
		in = h.decodeAt(h.PC)
	}
	const (
		c, z, t  = uint64(flagC) << FirstFlag, uint64(flagZ) << FirstFlag, uint64(flagT) << FirstFlag
		logical  = uint64(flagZ|flagN|flagV|flagS) << FirstFlag
		shifting = logical | c
		adding   = shifting | uint64(flagH)<<FirstFlag
		zPair    = 3 << regZ
	)
	f := Flow{Kind: in.kind, Words: in.words, Address: uint32(in.k)}
	d, r := uint64(1)<<in.d, uint64(1)<<in.r
	both := d | r
	switch in.op {
	case opSUB, opSBC, opCP, opCPC, opCPSE, opEOR:
		if f.Left, f.Right = h.Data[in.d], h.Data[in.r]; d == r { // the register's value cancels
			both = 0
		}
	case opSUBI, opSBCI, opCPI:
		f.Left, f.Right = h.Data[in.d], byte(in.k)
	}
	move := func(reads, writes uint64) { f.Reads, f.Writes = reads, writes }
	switch in.op {
	case opADD, opSUB:
		move(both, d|adding)
	case opADC:
		move(both|c, d|adding)
	case opSBC:
		move(both|c|z, d|adding)
	case opSUBI, opNEG:
		move(d, d|adding)
	case opSBCI:
		move(d|c|z, d|adding)
	case opCP:
		move(both, adding)
	case opCPC:
		move(both|c|z, adding)
	case opCPI:
		move(d, adding)
	case opAND, opOR, opEOR:
		move(both, d|logical)
	case opANDI, opORI, opINC, opDEC:
		move(d, d|logical)
	case opCOM, opASR, opLSR:
		move(d, d|shifting)
	case opROR:
		move(d|c, d|shifting)
	case opSWAP:
		move(d, d)
	case opADIW, opSBIW:
		move(3*d, 3*d|shifting)
	case opMUL, opMULS, opMULSU, opFMUL, opFMULS, opFMULSU:
		move(both, 3|c|z)
	case opMOV:
		move(r, d)
	case opMOVW:
		move(3*r, 3*d)
	case opLDI:
		move(0, d)
	case opBST:
		move(d, t)
	case opBLD:
		move(d|t, d)
	case opBSET, opBCLR:
		move(0, uint64(in.r)<<FirstFlag)
	case opBRBS, opBRBC:
		move(uint64(in.r)<<FirstFlag, 0)
	case opCPSE:
		move(both, 0)
	case opSBRC, opSBRS:
		move(d, 0)
	case opIJMP, opICALL:
		move(zPair, 0)
	case opLD, opLDD, opLDS, opIN, opPOP, opLPM, opELPM:
		f.Writes, f.Loads = d, true
	case opST, opSTD, opSTS, opOUT, opPUSH:
		f.Reads, f.Stores = d, true
	case opSBIC, opSBIS:
		f.Loads = true
	}
	switch in.op {
	case opLD, opLDD, opST, opSTD:
		f.Pointer, f.Address = 3*r, uint32(h.pair(in.r)+in.k)
	case opLPM:
		f.Pointer, f.Address = zPair, uint32(h.pair(regZ))
	case opELPM:
		f.Pointer, f.Address = zPair, h.farZ()
	case opPUSH:
		f.Address = uint32(h.SP)
	case opPOP:
		f.Address = uint32(h.SP + 1)
	}
	if flags := uint64(0xff) << FirstFlag; f.Address == sregAddress && f.Kind != LoadProgram {
		if f.Loads {
			f.Reads, f.Loads = flags, false
		} else if f.Stores {
			f.Writes, f.Stores = flags, false
		}
	}
	return f
}
