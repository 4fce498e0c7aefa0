//go:build unix && !nonative

package native

import "encoding/binary"

// This file turns one amd64 instruction into bytes. Volume 2 of Intel's manual has the formats.

// amd64 is the Assembler for x86-64-v3.
type amd64 struct{ *text }

// hostRegisters gives the host's number for each Reg, those with the shortest encodings first, and then for the
// Assembler's own.
var hostRegisters = [16]uint8{1, 3, 6, 7, 5, 8, 9, 10, 11, 14, 15, 13, 12, 0, 2, 4}

var rax, rdx, rsp = Reg(RegisterCount), Reg(RegisterCount + 1), Reg(RegisterCount + 2)

func host(r Operand) uint8 { return hostRegisters[r.regs.base&15] }

// opcode has an instruction's last opcode byte, and above it what comes before.
type opcode uint32

const (
	map0F   opcode = 1 << 8
	map0F38 opcode = 2 << 8
	map0F3A opcode = 3 << 8

	prefix66 opcode = 1 << 10
	prefixF3 opcode = 2 << 10
	prefixF2 opcode = 3 << 10

	wide         opcode = 1 << 12 // REX.W or VEX.W
	byteRegister opcode = 1 << 13 // a REX makes registers 4 to 7 mean their low bytes
)

func (o opcode) opcodeMap() byte { return byte(o >> 8 & 3) }
func (o opcode) prefix() byte    { return byte(o >> 10 & 3) }
func (o opcode) w() byte         { return byte(o >> 12 & 1) }

// sized adapts the 32-bit form of one of the oldest instructions to operands of a type.
func (o opcode) sized(t Type) opcode {
	switch t.Size() {
	case 8:
		return o | wide
	case 2:
		return o | prefix66
	case 1:
		return o&^1 | byteRegister
	}
	return o
}

// extension returns the R, X and B bits, which hold the top of each register's number.
func extension(reg uint8, rm Operand) byte {
	bits := reg>>3<<2 | host(rm)>>3
	if rm.kind == indexedMemory {
		bits |= hostRegisters[rm.regs.index&15] >> 3 << 1
	}
	return bits
}

// emit writes an instruction whose ModRM byte names a host register, or extends the opcode, and rm.
func (x amd64) emit(o opcode, reg uint8, rm Operand) {
	b := x.current.staged
	if o.prefix() != 0 {
		b = append(b, [...]byte{1: 0x66, 0xF3, 0xF2}[o.prefix()])
	}
	if rex := o.w()<<3 | extension(reg, rm); rex != 0 || o&byteRegister != 0 {
		b = append(b, 0x40|rex)
	}
	if o.opcodeMap() != 0 {
		b = append(b, 0x0F)
	}
	x.current.staged = appendModRM(append(b, byte(o)), reg, rm)
}

// emitVEX is emit for an instruction that names a third register.
func (x amd64) emitVEX(o opcode, reg, third uint8, rm Operand) {
	x.bytes(0xC4, ^extension(reg, rm)<<5|o.opcodeMap(), o.w()<<7|^third&15<<3|o.prefix(), byte(o))
	x.current.staged = appendModRM(x.current.staged, reg, rm)
}

func appendModRM(b []byte, reg uint8, rm Operand) []byte {
	const (
		noOffset, shortOffset, longOffset, direct = 0 << 6, 1 << 6, 2 << 6, 3 << 6

		sibFollows, noIndex = 4, 4
		needsOffset         = 5 // without one, this base would mean an address relative to the instruction
	)
	base, fields := host(rm)&7, reg&7<<3
	if rm.kind == register {
		return append(b, direct|fields|base)
	}
	mode := byte(longOffset)
	if rm.value == 0 && base != needsOffset {
		mode = noOffset
	} else if fitsByte(rm.value) {
		mode = shortOffset
	}
	switch {
	case rm.kind == indexedMemory:
		b = append(b, mode|fields|sibFollows, rm.regs.shift<<6|hostRegisters[rm.regs.index&15]&7<<3|base)
	case base == sibFollows:
		b = append(b, mode|fields|sibFollows, noIndex<<3|base)
	default:
		b = append(b, mode|fields|base)
	}
	switch mode {
	case shortOffset:
		return append(b, byte(rm.value))
	case longOffset:
		return binary.LittleEndian.AppendUint32(b, uint32(rm.value))
	}
	return b
}

func fitsByte(value int64) bool { return value == int64(int8(value)) }

func (x amd64) bytes(b ...byte) { x.current.staged = append(x.current.staged, b...) }

// immediate writes the low bytes of a value.
func (x amd64) immediate(value int64, size int) {
	s := x.current
	s.staged = binary.LittleEndian.AppendUint64(s.staged, uint64(value))[:len(s.staged)+size]
}

// emitShort writes an instruction that has its register in the opcode byte.
func (x amd64) emitShort(o opcode, r Operand) {
	if rex := o.w()<<3 | host(r)>>3; rex != 0 {
		x.bytes(0x40 | rex)
	}
	if o.opcodeMap() != 0 {
		x.bytes(0x0F)
	}
	x.bytes(byte(o) | host(r)&7)
}

// A Link is the end of its instruction, whose last bytes hold the distance from there.
const linkBytes, jumpBytes = 4, 5

// link ends a jump. Until it is aimed it goes to the next instruction.
func (x amd64) link() Link {
	x.immediate(0, linkBytes)
	return Link(x.current.next())
}

// aim sets the distance of the jump that code ends with.
func aim(code []byte, distance int) {
	binary.LittleEndian.PutUint32(code[len(code)-linkBytes:], uint32(distance))
}
