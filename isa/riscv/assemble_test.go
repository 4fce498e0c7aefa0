package riscv_test

import "github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"

// A few instructions, encoded by hand from the specification.

const (
	ecall  = 0x00000073
	ebreak = 0x00100073
	fenceI = 0x0000100f
	nop    = 0x00000013
)

const zero, ra, t0, a0, a1, a2, a3 = 0, 1, 5, 10, 11, 12, 13

func iType(opcode, funct3, rd, rs1 uint32, imm int32) uint32 {
	return uint32(imm)<<20 | rs1<<15 | funct3<<12 | rd<<7 | opcode
}

func sType(funct3, rs2, rs1 uint32, imm int32) uint32 {
	return uint32(imm)>>5<<25 | rs2<<20 | rs1<<15 | funct3<<12 | uint32(imm)&31<<7 | 0x23
}

func addi(rd, rs1 uint32, imm int32) uint32 { return iType(0x13, 0, rd, rs1, imm) }
func ld(rd, rs1 uint32, imm int32) uint32   { return iType(0x03, 3, rd, rs1, imm) }
func jalr(rd, rs1 uint32, imm int32) uint32 { return iType(0x67, 0, rd, rs1, imm) }
func sw(rs2, rs1 uint32, imm int32) uint32  { return sType(2, rs2, rs1, imm) }
func sd(rs2, rs1 uint32, imm int32) uint32  { return sType(3, rs2, rs1, imm) }

func csrrw(rd uint32, csr decode.CSR, rs1 uint32) uint32 { return iType(0x73, 1, rd, rs1, int32(csr)) }
func csrrs(rd uint32, csr decode.CSR, rs1 uint32) uint32 { return iType(0x73, 2, rd, rs1, int32(csr)) }

func jump(offset int32) uint32 {
	o := uint32(offset)
	return o>>20<<31 | o>>1&1023<<21 | o>>11&1<<20 | o>>12&255<<12 | 0x6f
}

// named encodes an instruction of the table as "name a0, a1, a2, a3", with whichever of those operands it has.
func named(name string, roundingMode uint32) uint32 {
	for _, d := range decode.Definitions[3:] { // past the markers
		if d.Name() == name {
			operands := a0<<7 | roundingMode<<12 | a1<<15 | a2<<20
			if d.Mask>>27 == 0 {
				operands |= a3 << 27
			}
			return d.Match | operands&^d.Mask
		}
	}
	panic("no instruction is named " + name)
}
