package riscv

import (
	"encoding/binary"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/memory"
)

var _ isa.Code = (*Hart)(nil)

const pageHalfwords = PageSize / 2

// codePage is a page as it was when the hart or the timing model first looked at it, or the hart was first about to
// change it. Timing lags behind the hart and remembers what it is told, so both decode from this copy, and the hart
// stops when memory comes to differ. What a wrong path finds thus does not depend on how far the hart has run ahead.
type codePage struct {
	memory.Frame
	number    uint64
	fetchable bool
	ops       *[pageHalfwords]*op // where execution can enter; nil until something is translated
}

func (h *Hart) codePage(pc uint64) *codePage {
	number := pc / PageSize
	if h.lastPage != nil && h.lastPage.number == number {
		return h.lastPage
	}
	page := h.code[number]
	if page == nil {
		frame, ok := h.memory.Peek(pc)
		page = &codePage{Frame: memory.Frame{Physical: frame.Physical}, number: number, fetchable: ok}
		if ok && frame.Data != nil {
			data := *frame.Data
			page.Data = &data
		}
		h.code[number] = page
	}
	h.lastPage = page
	return page
}

// keepCode comes before an executable page changes. Between Runs there is no need, since timing has caught up.
func (h *Hart) keepCode(address uint64) {
	if h.running {
		h.codePage(address)
	} else {
		h.edited(address, address+1)
	}
}

// WatchEdits tells of each change between Runs to executable memory, or to what is executable.
// Only then can it matter when the timing model first looked at a page.
func (h *Hart) WatchEdits(edited func(start, end uint64)) { h.edited = edited }

func halfwordIn(frame memory.Frame, pc uint64) uint16 {
	if frame.Data == nil {
		return 0
	}
	return binary.LittleEndian.Uint16(frame.Data[pc%PageSize&^1:])
}

func (h *Hart) halfword(pc uint64) (uint16, bool) {
	page := h.codePage(pc)
	return halfwordIn(page.Frame, pc), page.fetchable
}

// word returns the bits of the instruction at pc, or false if not all of them can be fetched.
func (h *Hart) word(pc uint64) (uint32, bool) {
	low, ok := h.halfword(pc)
	if !ok || decode.Size(low) == 2 {
		return uint32(low), ok
	}
	high, ok := h.halfword(pc + 2)
	return uint32(high)<<16 | uint32(low), ok
}

// Shape implements isa.Code.
func (h *Hart) Shape(pc uint64) isa.Shape {
	word, ok := h.word(pc)
	if !ok {
		return isa.Shape{Size: decode.Size(uint16(word))}
	}
	if entry := h.custom.find(word); entry != nil {
		return entry.shape
	}
	instruction, _ := decode.Decode(word, h.extensions)
	shape := instruction.Shape(pc)
	if shape.Before != nil { // equal instructions must have equal shapes
		if known, ok := h.stepped[word]; ok {
			return known
		}
		h.stepped[word] = shape
	}
	return shape
}

// Physical implements isa.Code.
func (h *Hart) Physical(pc uint64) (uint64, bool) {
	if page := h.codePage(pc); page.fetchable {
		return page.Physical + pc%PageSize, true
	}
	return 0, false
}

// Disassemble returns the instruction that Shape describes, as text without tabs.
func (h *Hart) Disassemble(pc uint64) string {
	word, ok := h.word(pc)
	if !ok {
		return "(not executable)"
	}
	if entry := h.custom.find(word); entry != nil && entry.err == nil {
		return entry.instruction.String()
	}
	instruction, _ := decode.Decode(word, h.extensions)
	return instruction.Text(pc)
}

// RefreshCode answers CodeChanged. Until it is called, Shape and Physical describe the code as it was.
func (h *Hart) RefreshCode() {
	for number := range h.code {
		h.memory.Rearm(number * PageSize)
	}
	clear(h.code)
	clear(h.recent[:])
	h.compiler.forget()
	h.memory.UnwatchAll()
	h.lastPage, h.stale = nil, false
}

// fetch returns the instruction at pc for execution, and has memory watch it. It returns false if it cannot be
// fetched, or is not what Shape and Physical say.
func (h *Hart) fetch(pc uint64) (uint32, bool) {
	word, ok := h.word(pc)
	end := pc + uint64(decode.Size(uint16(word)))
	for at := pc; ok && at != end; at += 2 {
		frame, executable := h.memory.Peek(at)
		ok = executable && frame.Data != nil && frame.Physical == h.codePage(at).Physical &&
			halfwordIn(frame, at) == uint16(word>>(8*(at-pc)))
	}
	for at := pc; ok && at != end; at += 2 {
		h.memory.Watch(at)
	}
	return word, ok
}

// touchInstruction does to memory what fetching from pc does: it may be a page's first touch, or fault.
func (h *Hart) touchInstruction(pc uint64) error {
	if _, err := h.memory.Translate(pc, Execute); err != nil {
		return err
	}
	if frame, _ := h.memory.Peek(pc); decode.Size(halfwordIn(frame, pc)) == 2 {
		return nil
	}
	_, err := h.memory.Translate(pc+2, Execute)
	return err
}
