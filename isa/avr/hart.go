// Package avr executes the instructions of the ATmega128's core. It knows nothing of time or of peripherals.
//
// Deprecated: it is for the simulator. Use cyclesweep.Run.
package avr

import (
	"encoding/binary"
	"math"
)

// The part's memories. The data space holds the 32 registers, then the I/O registers, then SRAM.
const (
	FlashBytes = 128 << 10
	SRAMStart  = 0x100
	SRAMEnd    = 0x1100

	ioStart      = 0x20
	rampzAddress = 0x5b
	splAddress   = 0x5d
	sphAddress   = 0x5e
	sregAddress  = 0x5f

	addressBytes = 2 // of a return address
)

// MaxBatch is the most instructions that one Run retires.
const MaxBatch = 2048

// Peripherals answer for the I/O registers that are not the core's own. Addresses are in the data space.
type Peripherals interface {
	Read(address uint16) byte
	Write(address uint16, value byte)
}

// Hart is the core with its memories.
type Hart struct {
	PC, SP uint16
	SREG   byte
	Data   [SRAMEnd]byte
	Flash  [FlashBytes]byte // fill it before the first Run

	// StackFloor is the first address above the program's data. A stack that grows below it is a fault.
	StackFloor uint16
	// HeapTopAt, if not zero, is the address of a word that holds the end of the heap, which is a floor too.
	HeapTopAt uint16
	// ReturnWatch stops the hart after a return that starts with SP at or above it.
	ReturnWatch uint16

	peripherals   Peripherals
	code          [FlashBytes / 2]instruction
	retired       [MaxBatch]Retired
	retiredCount  int
	breakpoints   map[uint16]bool
	atBreakpoint  bool // it has been reported, so the next Run passes it
	justEnabled   bool // interrupts wait for one more instruction
	pausing       bool
	lowestSP      uint16 // ever
	halfWrittenSP uint16 // the address of the one half of SP that has been written, or zero
	page          [pageBytes]byte
}

// NewHart returns a core as a reset leaves it, with its flash erased.
func NewHart(peripherals Peripherals) *Hart {
	h := &Hart{
		peripherals: peripherals, StackFloor: SRAMStart, lowestSP: SRAMEnd - 1, ReturnWatch: math.MaxUint16,
		breakpoints: map[uint16]bool{},
	}
	erase(h.Flash[:])
	erase(h.page[:])
	return h
}

// Stop says why Run returned.
type Stop uint8

// The reasons.
const (
	Paused       Stop = iota // the limit was reached, a peripheral asked for it, or interrupts came on
	AtBreakpoint             // the next Run goes past it
	Returned                 // see ReturnWatch
	Slept                    // SLEEP has retired
	Spinning                 // a jump to itself has retired
)

// Run retires up to limit instructions, and returns them in a slice that the next Run overwrites.
// The error, if any, is a *Fault.
func (h *Hart) Run(limit int) ([]Retired, Stop, error) {
	h.retiredCount, limit = 0, min(limit, MaxBatch)
	if h.justEnabled {
		limit, h.justEnabled = 1, false
		defer func() { h.justEnabled = h.justEnabled || h.retiredCount == 0 }()
	}
	if h.atBreakpoint {
		limit, h.atBreakpoint = 1, false
		pc := h.PC
		h.code[pc] = h.decodeAt(pc)
		defer h.SetBreakpoint(pc)
	}
	for {
		if h.execute(limit); h.retiredCount == limit {
			return h.Batch(), Paused, nil
		}
		if stop, err := h.executeRare(); stop != carryOn {
			return h.Batch(), stop, err
		}
	}
}

// Batch returns what has retired so far in this Run, from which a peripheral can tell the time.
func (h *Hart) Batch() []Retired { return h.retired[:h.retiredCount] }

// Pause is for a peripheral: it ends the batch after the instruction that is using it.
func (h *Hart) Pause() { h.pausing = true }

// SetBreakpoint stops the hart before the instruction at pc, each time that it gets there.
func (h *Hart) SetBreakpoint(pc uint16) {
	h.breakpoints[pc] = true
	h.code[pc].op = opBreakpoint
}

// InterruptsEnabled reports whether the I flag is set.
func (h *Hart) InterruptsEnabled() bool { return h.SREG&flagI != 0 }

// Interruptible reports whether an interrupt may come before the next instruction.
func (h *Hart) Interruptible() bool { return h.InterruptsEnabled() && !h.justEnabled }

// Interrupt calls the vector of that number, of which reset is 0, with interrupts off.
func (h *Hart) Interrupt(vector int) error {
	const vectorWords = 2
	if err := h.growStack(addressBytes); err != nil {
		return err
	}
	h.pushAddress(h.PC)
	h.PC, h.SREG, h.atBreakpoint = uint16(vector*vectorWords), h.SREG&^flagI, false
	return nil
}

// PeakStack returns the most bytes that the stack has held, counted from the end of SRAM.
func (h *Hart) PeakStack() int { return SRAMEnd - 1 - int(h.lowestSP) }

func (h *Hart) decodeAt(pc uint16) instruction { return decode(pc, h.word(pc), h.word(pc+1)) }

func (h *Hart) word(pc uint16) uint16 { return binary.LittleEndian.Uint16(h.Flash[2*uint(pc):]) }

// pair reads the registers r+1:r.
func (h *Hart) pair(r uint8) uint16 { return uint16(h.Data[r]) | uint16(h.Data[uint(r)+1])<<8 }

func (h *Hart) setPair(r uint8, value uint16) {
	h.Data[r], h.Data[uint(r)+1] = byte(value), byte(value>>8)
}

// farZ returns the byte address in flash that RAMPZ:Z holds.
func (h *Hart) farZ() uint32 { return uint32(h.Data[rampzAddress]&1)<<16 | uint32(h.pair(regZ)) }

func inSRAM(address uint16) bool { return address >= SRAMStart && address < SRAMEnd }
