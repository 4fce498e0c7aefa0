package avr

import (
	"encoding/binary"
	"fmt"
)

// Fault ends a program. The hart's PC is that of the instruction that could not run.
type Fault struct {
	Illegal bool // an illegal instruction, and not a bad address
	Reason  string
}

func (f *Fault) Error() string { return f.Reason }

func badAddress(format string, values ...any) error {
	return &Fault{Reason: fmt.Sprintf(format, values...)}
}

// canPush reports whether the stack has been that deep before, so that the push needs no further check.
func (h *Hart) canPush(bytes uint16) bool { return h.SP >= h.lowestSP+bytes && h.SP < SRAMEnd }

func (h *Hart) canPop(bytes uint16) bool { return h.SP >= h.lowestSP && h.SP < SRAMEnd-bytes }

func (h *Hart) pushAddress(pc uint16) {
	h.Data[h.SP], h.Data[h.SP-1] = byte(pc), byte(pc>>8)
	h.SP -= addressBytes
}

func (h *Hart) popAddress() uint16 {
	h.SP += addressBytes
	return uint16(h.Data[h.SP-1])<<8 | uint16(h.Data[h.SP])
}

// growStack checks that the stack has room for so many more bytes, and notes its depth with them.
func (h *Hart) growStack(bytes int) error {
	floor, below := int(h.StackFloor), "data"
	if h.HeapTopAt != 0 {
		if top := int(binary.LittleEndian.Uint16(h.Data[h.HeapTopAt:])); top > floor && top <= SRAMEnd {
			floor, below = top, "heap"
		}
	}
	switch sp := int(h.SP) - bytes; {
	case h.SP == 0:
		return badAddress("the stack pointer is 0, as after a reset: set SPH and SPL before using the stack")
	case h.SP >= SRAMEnd:
		return badAddress("the stack pointer is %#x, and SRAM ends at %#x", h.SP, SRAMEnd-1)
	case sp+1 < floor:
		return badAddress("stack overflow: the stack ran into the program's %s: it needs %d bytes, and %d are free above %#x",
			below, SRAMEnd-1-sp, SRAMEnd-floor, floor)
	default:
		h.lowestSP = min(h.lowestSP, uint16(sp))
		return nil
	}
}

// checkPop faults unless the stack holds so many bytes.
func (h *Hart) checkPop(bytes uint16) error {
	if err := h.growStack(0); err != nil || h.canPop(bytes) {
		return err
	}
	return badAddress("stack underflow: it would be read past the end of SRAM")
}

// writeSP changes one half of SP. Only when both are written does it mean anything, and get checked.
func (h *Hart) writeSP(address uint16, value byte) error {
	if address == splAddress {
		h.SP = h.SP&0xff00 | uint16(value)
	} else {
		h.SP = h.SP&0x00ff | uint16(value)<<8
	}
	if h.halfWrittenSP == 0 || h.halfWrittenSP == address {
		h.halfWrittenSP = address
		return nil
	}
	h.halfWrittenSP = 0
	return h.growStack(0)
}
