package avr

import "fmt"

// carryOn is not a stop: the main loop can go on with the same batch.
const carryOn Stop = 255

// executeRare deals with the instruction that the main loop left: it runs it, faults, or clears its way.
func (h *Hart) executeRare() (Stop, error) {
	in := &h.code[h.PC]
	switch in.op {
	case opIN:
		if isPeripheral(in.k) { // the commonest by far, in a loop that polls
			h.pausing = false
			h.Data[in.d] = h.peripherals.Read(in.k)
			if h.retire(in.kind, h.PC+1); h.pausing {
				return Paused, nil
			}
			return carryOn, nil
		}
	case opUndecoded:
		*in = h.decodeAt(h.PC)
		return carryOn, nil
	case opBreakpoint:
		h.atBreakpoint = true
		return AtBreakpoint, nil
	case opIllegal:
		return Paused, h.illegal()
	case opPUSH:
		return retry(h.growStack(1))
	case opCALL, opICALL:
		return retry(h.growStack(addressBytes))
	case opPOP:
		return retry(h.checkPop(1))
	case opRET, opRETI:
		return h.executeReturn(in)
	case opSEI:
		h.setSREG(h.SREG | flagI)
		h.retire(in.kind, h.PC+1)
		return Paused, nil
	case opSLEEP:
		h.retire(in.kind, h.PC+1)
		return Slept, nil
	case opSpin:
		h.retire(in.kind, h.PC)
		return Spinning, nil
	case opSPM:
		h.storeProgram()
		h.retire(StoreProgram, h.PC+1)
		return carryOn, nil
	}
	return h.executeIO(in)
}

func retry(err error) (Stop, error) {
	if err != nil {
		return Paused, err
	}
	return carryOn, nil
}

func (h *Hart) retire(kind Kind, next uint16) {
	h.retired[h.retiredCount] = Retired{h.PC, kind}
	h.retiredCount++
	h.PC = next
}

func (h *Hart) illegal() error {
	const erased = 0xffff
	if word := h.word(h.PC); word != erased {
		return &Fault{Illegal: true, Reason: fmt.Sprintf("illegal instruction %#04x: the ATmega128 does not have it", word)}
	}
	return &Fault{Illegal: true, Reason: "illegal instruction: the program ran into erased flash"}
}

func (h *Hart) executeReturn(in *instruction) (Stop, error) {
	if err := h.checkPop(addressBytes); err != nil {
		return Paused, err
	}
	stop := Paused
	if h.SP >= h.ReturnWatch {
		stop = Returned
	}
	h.retire(in.kind, h.popAddress())
	if in.op == opRETI {
		h.SREG, h.justEnabled = h.SREG|flagI, true
	}
	return stop, nil
}

func (h *Hart) setSREG(value byte) {
	h.justEnabled = value&^h.SREG&flagI != 0
	h.SREG = value
}

func isPeripheral(address uint16) bool {
	return address >= ioStart && address != rampzAddress && (address < splAddress || address > sregAddress)
}

// executeIO runs an instruction that reaches into the data space outside SRAM.
func (h *Hart) executeIO(in *instruction) (Stop, error) {
	address, next, kind := in.k, h.PC+uint16(in.words), in.kind
	indirect := kind == Load || kind == Store
	if indirect {
		address += h.pair(in.r)
	}
	if kind >= Load {
		kind += LoadIO - Load
	}
	peripheral := isPeripheral(address)
	if address >= SRAMEnd {
		return Paused, badAddress("bad address %#x: SRAM ends at %#x", address, SRAMEnd-1)
	}
	h.pausing = false
	value := h.Data[in.d]
	if indirect {
		h.setPair(in.r, h.pair(in.r)+uint16(in.step))
	}
	var err error
	switch in.op {
	case opIN, opLD, opLDD, opLDS:
		h.Data[in.d] = h.read(address, peripheral)
	case opSBI, opCBI: // this part rewrites the whole register, which clears any flag that reads as one
		err = h.write(address, withBit(h.read(address, peripheral), in.r, in.op == opSBI), peripheral)
	case opSBIC, opSBIS:
		if (h.read(address, peripheral)&in.r != 0) == (in.op == opSBIS) {
			next, kind = h.skip(next)
		}
	default:
		err = h.write(address, value, peripheral)
	}
	if err != nil {
		return Paused, err
	}
	h.retire(kind, next)
	if h.pausing || h.justEnabled {
		return Paused, nil
	}
	return carryOn, nil
}

func (h *Hart) read(address uint16, peripheral bool) byte {
	switch {
	case peripheral:
		return h.peripherals.Read(address)
	case address == splAddress:
		return byte(h.SP)
	case address == sphAddress:
		return byte(h.SP >> 8)
	case address == sregAddress:
		return h.SREG
	}
	return h.Data[address]
}

func (h *Hart) write(address uint16, value byte, peripheral bool) error {
	switch {
	case peripheral:
		h.peripherals.Write(address, value)
	case address == splAddress || address == sphAddress:
		return h.writeSP(address, value)
	case address == sregAddress:
		h.setSREG(value)
	case address == rampzAddress:
		h.Data[address] = value & 1
	default:
		h.Data[address] = value
	}
	return nil
}
