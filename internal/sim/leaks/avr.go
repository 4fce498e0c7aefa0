package leaks

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// The markers move a pair of registers to itself, which no compiler does. Z has the address, and X the size.
const avrSecretMarker, avrPublicMarker = "\xff\x01", "\xdd\x01"

// dataSpace is where symbols have the data space. Flash is from zero.
const dataSpace = 0x800000

// AVR steps a hart for a probe.
type AVR struct {
	probe     *Probe
	hart      *avr.Hart
	program   *elffile.File
	registers [64]label // as avr.Flow numbers them
	compared  operands  // by the last instructions that set flags
	bytes     int       // of which there were so many, joined by the carry
	// interrupted has the flags' labels as each open interrupt found them. A handler saves SREG whole, which would blur them.
	interrupted [][8]label
}

// AttachAVR comes before the program runs. One that marks a secret is followed from its start.
func (p *Probe) AttachAVR(hart *avr.Hart, program *elffile.File) *AVR {
	a := &AVR{probe: p, hart: hart, program: program}
	p.attach(a)
	p.following = bytes.Contains(hart.Flash[:], []byte(avrSecretMarker))
	return a
}

// The methods of machine. Each argument before the nth is taken to fill one pair of registers.

func (a *AVR) file() *elffile.File           { return a.program }
func (a *AVR) nextPC() uint64                { return 2 * uint64(a.hart.PC) }
func (a *AVR) argument(n int) uint64         { return a.pointee(a.pair(24 - 2*n)) }
func (a *AVR) pointerBytes() int             { return 2 }
func (a *AVR) pointee(pointer uint64) uint64 { return dataSpace + pointer }
func (a *AVR) disassemble(uint64) string     { return "" }

func (a *AVR) Read(address uint64, data []byte) error {
	memory, err := a.memory(address, len(data))
	copy(data, memory)
	return err
}

// Fill writes to SRAM or flash.
func (a *AVR) Fill(address uint64, data []byte) error {
	memory, err := a.memory(address, len(data))
	copy(memory, data)
	return err
}

func (a *AVR) memory(address uint64, size int) ([]byte, error) {
	switch end := address + uint64(size); {
	case end <= avr.FlashBytes:
		return a.hart.Flash[address:end], nil
	case address >= dataSpace+avr.SRAMStart && end <= dataSpace+avr.SRAMEnd:
		return a.hart.Data[address-dataSpace : end-dataSpace], nil
	}
	return nil, fmt.Errorf("%d bytes at %#x are in neither SRAM nor flash", size, address%dataSpace)
}

func (a *AVR) pair(register int) uint64 {
	return uint64(binary.LittleEndian.Uint16(a.hart.Data[register:]))
}

func (a *AVR) labelOf(registers uint64) (found label) {
	for ; registers != 0; registers &= registers - 1 {
		found = found.or(a.registers[bits.TrailingZeros64(registers)])
	}
	return found
}

// Step has run take one instruction, and follows it.
func (a *AVR) Step(run func()) {
	word, flow, p := a.hart.PC, a.hart.Flow(), a.probe
	pc, wasInside := 2*uint64(word), p.inside
	run()
	touched := extent{uint64(flow.Address), 1}
	if flow.Kind != avr.LoadProgram {
		touched.address += dataSpace
	}
	pointer, retired := a.labelOf(flow.Pointer), a.hart.Batch()
	ran := len(retired) == 1 && retired[0].PC == word // and not an interrupt's first instruction
	if p.steps += uint64(len(retired)); wasInside {
		p.timed += uint64(len(retired))
	}
	if flow.Pointer != 0 && (ran || touched.address >= dataSpace+avr.SRAMEnd) {
		p.observe(step{pc, address, touched.address % dataSpace}, operands{from: pointer})
	}
	if !ran {
		const mostNested = 1 << 8
		if len(retired) == 1 && len(a.interrupted) < mostNested {
			a.interrupted = append(a.interrupted, [8]label(a.registers[avr.FirstFlag:]))
		}
		return
	}
	result := a.labelOf(flow.Reads).or(pointer)
	if p.use(result); flow.Loads {
		result = p.load(touched).or(result)
	}
	if flow.Stores {
		p.shadow.set(touched, result)
	}
	for written := flow.Writes; written != 0; written &= written - 1 {
		a.registers[bits.TrailingZeros64(written)] = result
	}
	a.followControl(pc, &flow, retired[0].Kind, a.compare(&flow, result))
}

// compare returns what a branch tests. A wide comparison takes an instruction for each byte.
func (a *AVR) compare(flow *avr.Flow, from label) operands {
	given := operands{from: from, left: uint64(flow.Left), right: uint64(flow.Right)}
	switch reads, writes := flow.Reads>>avr.FirstFlag != 0, flow.Writes>>avr.FirstFlag != 0; {
	case reads && writes:
		a.compared.left |= given.left << (8 * a.bytes)
		a.compared.right |= given.right << (8 * a.bytes)
		a.bytes++
	case writes:
		a.compared, a.bytes = given, 1
	case reads:
		given.left, given.right = a.compared.left, a.compared.right
	}
	return given
}

func (a *AVR) followControl(pc uint64, flow *avr.Flow, outcome avr.Kind, given operands) {
	const x, z = 26, 30
	p, to, after := a.probe, 2*uint64(a.hart.PC), pc+2*uint64(flow.Words)
	switch flow.Kind {
	case avr.NotTaken, avr.JumpShort:
		if to == after && outcome == avr.Taken {
			to++
		}
		p.observe(step{pc, branch, to}, given)
	case avr.Return:
		p.observe(step{pc, returned, 0}, operands{})
		const reti = "\x18\x95"
		if last := len(a.interrupted) - 1; last >= 0 && string(a.hart.Flash[pc:pc+2]) == reti {
			copy(a.registers[avr.FirstFlag:], a.interrupted[last][:])
			a.interrupted = a.interrupted[:last]
		} else {
			p.stack.returned(to)
		}
	case avr.CallShort, avr.CallLong:
		if p.observe(step{pc, branch, to}, given); to != after { // that only makes room on the stack
			p.stack.call(pc, after)
		}
	case avr.ALU:
		switch marked := (extent{a.pointee(a.pair(z)), a.pair(x)}); string(a.hart.Flash[pc : pc+2]) {
		case avrSecretMarker:
			p.markSecret(pc, marked)
		case avrPublicMarker:
			p.markPublic(pc, marked)
		}
	}
}
