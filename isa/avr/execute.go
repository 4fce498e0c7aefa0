package avr

// execute is the main loop. It runs until the batch holds limit instructions, or up to one that needs more
// than registers, SRAM and flash. That one is left undone, so that the loop calls nothing and spills nothing.
func (h *Hart) execute(limit int) {
	pc, sreg, n := h.PC, h.SREG, h.retiredCount
	data := &h.Data
loop:
	for ; n < limit; n++ {
		in := &h.code[pc]
		next, kind := pc+1, in.kind
		switch d := in.d; in.op {
		case opADD:
			data[d], sreg = add(data[d], data[in.r], 0, sreg)
		case opADC:
			data[d], sreg = add(data[d], data[in.r], sreg&flagC, sreg)
		case opSUB:
			data[d], sreg = subtract(data[d], data[in.r], 0, sreg)
		case opSUBI:
			data[d], sreg = subtract(data[d], byte(in.k), 0, sreg)
		case opSBC:
			r, flags := subtract(data[d], data[in.r], sreg&flagC, sreg)
			data[d], sreg = r, keepZ(sreg, flags)
		case opSBCI:
			r, flags := subtract(data[d], byte(in.k), sreg&flagC, sreg)
			data[d], sreg = r, keepZ(sreg, flags)
		case opCP:
			_, sreg = subtract(data[d], data[in.r], 0, sreg)
		case opCPI:
			_, sreg = subtract(data[d], byte(in.k), 0, sreg)
		case opCPC:
			_, flags := subtract(data[d], data[in.r], sreg&flagC, sreg)
			sreg = keepZ(sreg, flags)
		case opNEG:
			data[d], sreg = subtract(0, data[d], 0, sreg)
		case opAND:
			data[d] &= data[in.r]
			sreg = logic(data[d], sreg)
		case opANDI:
			data[d] &= byte(in.k)
			sreg = logic(data[d], sreg)
		case opOR:
			data[d] |= data[in.r]
			sreg = logic(data[d], sreg)
		case opORI:
			data[d] |= byte(in.k)
			sreg = logic(data[d], sreg)
		case opEOR:
			data[d] ^= data[in.r]
			sreg = logic(data[d], sreg)
		case opCOM:
			data[d] = ^data[d]
			sreg = logic(data[d], sreg) | flagC
		case opINC:
			data[d]++
			sreg = count(data[d], 0x80, sreg)
		case opDEC:
			data[d]--
			sreg = count(data[d], 0x7f, sreg)
		case opASR:
			data[d], sreg = shiftRight(data[d], data[d]&0x80, sreg)
		case opLSR:
			data[d], sreg = shiftRight(data[d], 0, sreg)
		case opROR:
			data[d], sreg = shiftRight(data[d], sreg<<7, sreg)
		case opSWAP:
			data[d] = data[d]<<4 | data[d]>>4
		case opADIW:
			a := h.pair(d)
			r := a + in.k
			h.setPair(d, r)
			sreg = wordFlags(r, a&^r, r&^a, sreg)
		case opSBIW:
			a := h.pair(d)
			r := a - in.k
			h.setPair(d, r)
			sreg = wordFlags(r, r&^a, a&^r, sreg)
		case opMUL:
			sreg = h.multiply(uint16(data[d])*uint16(data[in.r]), 0, sreg)
		case opMULS:
			sreg = h.multiply(signed(data[d])*signed(data[in.r]), 0, sreg)
		case opMULSU:
			sreg = h.multiply(signed(data[d])*uint16(data[in.r]), 0, sreg)
		case opFMUL:
			sreg = h.multiply(uint16(data[d])*uint16(data[in.r]), 1, sreg)
		case opFMULS:
			sreg = h.multiply(signed(data[d])*signed(data[in.r]), 1, sreg)
		case opFMULSU:
			sreg = h.multiply(signed(data[d])*uint16(data[in.r]), 1, sreg)
		case opMOV:
			data[d] = data[in.r]
		case opMOVW:
			h.setPair(d, h.pair(in.r))
		case opLDI:
			data[d] = byte(in.k)
		case opBST:
			sreg = withBit(sreg, flagT, data[d]&in.r != 0)
		case opBLD:
			data[d] = withBit(data[d], in.r, sreg&flagT != 0)
		case opBSET:
			sreg |= in.r
		case opBCLR:
			sreg &^= in.r
		case opNOP:

		case opBRBS:
			if sreg&in.r != 0 {
				next, kind = in.k, Taken
			}
		case opBRBC:
			if sreg&in.r == 0 {
				next, kind = in.k, Taken
			}
		case opCPSE:
			if data[d] == data[in.r] {
				next, kind = h.skip(next)
			}
		case opSBRC:
			if data[d]&in.r == 0 {
				next, kind = h.skip(next)
			}
		case opSBRS:
			if data[d]&in.r != 0 {
				next, kind = h.skip(next)
			}
		case opJMP:
			next = in.k
		case opIJMP:
			next = h.pair(regZ)
		case opCALL, opICALL:
			if !h.canPush(addressBytes) {
				break loop
			}
			h.pushAddress(pc + uint16(in.words))
			if next = in.k; in.op == opICALL {
				next = h.pair(regZ)
			}
		case opRET:
			if !h.canPop(addressBytes) || h.SP >= h.ReturnWatch {
				break loop
			}
			next = h.popAddress()

		case opLDD, opLD:
			pointer := h.pair(in.r)
			address := pointer + in.k
			if !inSRAM(address) {
				break loop
			}
			if in.op == opLD {
				h.setPair(in.r, pointer+uint16(in.step))
			}
			data[d] = data[address]
		case opSTD, opST:
			pointer := h.pair(in.r)
			address := pointer + in.k
			if !inSRAM(address) {
				break loop
			}
			data[address] = data[d]
			if in.op == opST {
				h.setPair(in.r, pointer+uint16(in.step))
			}
		case opLDS:
			if !inSRAM(in.k) {
				break loop
			}
			data[d] = data[in.k]
			next++
		case opSTS:
			if !inSRAM(in.k) {
				break loop
			}
			data[in.k] = data[d]
			next++
		case opPUSH:
			if !h.canPush(1) {
				break loop
			}
			data[h.SP] = data[d]
			h.SP--
		case opPOP:
			if !h.canPop(1) {
				break loop
			}
			h.SP++
			data[d] = data[h.SP]
		case opLPM:
			address := h.pair(regZ)
			h.setPair(regZ, address+uint16(in.step))
			data[d] = h.Flash[address]
		case opELPM:
			address := h.farZ()
			moved := address + uint32(in.step)
			h.setPair(regZ, uint16(moved))
			data[rampzAddress] = byte(moved>>16) & 1
			data[d] = h.Flash[address]
		default:
			break loop
		}
		retired := &h.retired[uint(n)%MaxBatch]
		retired.PC, retired.Kind = pc, kind
		pc = next
	}
	h.PC, h.SREG, h.retiredCount = pc, sreg, n
}

func signed(b byte) uint16 { return uint16(int8(b)) }

func withBit(value, mask byte, set bool) byte {
	if set {
		return value | mask
	}
	return value &^ mask
}

// skip returns the pc after the instruction at the given one.
func (h *Hart) skip(pc uint16) (uint16, Kind) {
	if long(h.word(pc)) {
		return pc + 2, SkippedLong
	}
	return pc + 1, SkippedShort
}
