package avr

const (
	pageBytes = 256
	// bootStart is where the boot section begins with the fuses as shipped. SPM does nothing outside it.
	bootStart     = 0xf000
	spmcsrAddress = 0x68
)

// The commands in SPMCSR.
const (
	spmCommand   = 0x1f
	spmFill      = 0x01
	spmErase     = 0x03
	spmWrite     = 0x05
	spmEnableRWW = 0x11
)

// storeProgram carries out the command in SPMCSR, which the peripherals leave in Data, and clears it.
func (h *Hart) storeProgram() {
	command := h.Data[spmcsrAddress] & spmCommand
	h.Data[spmcsrAddress] &^= spmCommand
	if h.PC < bootStart {
		return
	}
	address := h.farZ()
	start := address &^ (pageBytes - 1)
	page := h.Flash[start : start+pageBytes]
	switch command {
	case spmFill:
		copy(h.page[address%pageBytes&^1:], h.Data[0:2])
	case spmErase:
		erase(page)
		h.forgetCode(uint16(start / 2))
	case spmWrite:
		for i, b := range h.page {
			page[i] &= b // programming only clears bits
		}
		erase(h.page[:])
		h.forgetCode(uint16(start / 2))
	case spmEnableRWW:
		erase(h.page[:])
	}
}

// forgetCode drops what was decoded from a page, and from the word before it, which may reach into it.
func (h *Hart) forgetCode(start uint16) {
	for pc := start - 1; pc != start+pageBytes/2; pc++ {
		if !h.breakpoints[pc] {
			h.code[pc].op = opUndecoded
		}
	}
}

func erase(flash []byte) {
	for i := range flash {
		flash[i] = 0xff
	}
}
