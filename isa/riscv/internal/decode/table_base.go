package decode

import "github.com/cyclesweep/cyclesweep/isa"

// The markers come first: the first row that matches wins, and two of them are also an xor.
var markers = []row{
	{RegionBegin, "xor", "0000000 00000 00000 100 00000 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{RegionEnd, "xor", "0000000 00001 00001 100 00000 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{M5Op, "m5op", "iiiiiii ----- ----- --- ----- 1111011", "function", isa.System, I},
}

var base = []row{
	{ADD, "lui", "iiiiiiiiiiiiiiiiiiii ddddd 0110111", "rd, upper", isa.IntALU, I},
	{AUIPC, "auipc", "iiiiiiiiiiiiiiiiiiii ddddd 0010111", "rd, upper", isa.IntALU, I},
	{JAL, "jal", "iiiiiiiiiiiiiiiiiiii ddddd 1101111", "rd, jump", isa.Jump, I},
	{JALR, "jalr", "iiiiiiiiiiii sssss 000 ddddd 1100111", "rd, imm(rs1)", isa.JumpIndirect, I},
	{BEQ, "beq", "iiiiiii ttttt sssss 000 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{BNE, "bne", "iiiiiii ttttt sssss 001 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{BLT, "blt", "iiiiiii ttttt sssss 100 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{BGE, "bge", "iiiiiii ttttt sssss 101 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{BLTU, "bltu", "iiiiiii ttttt sssss 110 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{BGEU, "bgeu", "iiiiiii ttttt sssss 111 iiiii 1100011", "rs1, rs2, branch", isa.Branch, I},
	{LB, "lb", "iiiiiiiiiiii sssss 000 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LH, "lh", "iiiiiiiiiiii sssss 001 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LW, "lw", "iiiiiiiiiiii sssss 010 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LD, "ld", "iiiiiiiiiiii sssss 011 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LBU, "lbu", "iiiiiiiiiiii sssss 100 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LHU, "lhu", "iiiiiiiiiiii sssss 101 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{LWU, "lwu", "iiiiiiiiiiii sssss 110 ddddd 0000011", "rd, imm(rs1)", isa.Load, I},
	{SB, "sb", "iiiiiii ttttt sssss 000 iiiii 0100011", "rs2, split(rs1)", isa.Store, I},
	{SH, "sh", "iiiiiii ttttt sssss 001 iiiii 0100011", "rs2, split(rs1)", isa.Store, I},
	{SW, "sw", "iiiiiii ttttt sssss 010 iiiii 0100011", "rs2, split(rs1)", isa.Store, I},
	{SD, "sd", "iiiiiii ttttt sssss 011 iiiii 0100011", "rs2, split(rs1)", isa.Store, I},
	{ADD, "addi", "iiiiiiiiiiii sssss 000 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{SLT, "slti", "iiiiiiiiiiii sssss 010 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{SLTU, "sltiu", "iiiiiiiiiiii sssss 011 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{XOR, "xori", "iiiiiiiiiiii sssss 100 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{OR, "ori", "iiiiiiiiiiii sssss 110 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{AND, "andi", "iiiiiiiiiiii sssss 111 ddddd 0010011", "rd, rs1, imm", isa.IntALU, I},
	{SLL, "slli", "000000 iiiiii sssss 001 ddddd 0010011", "rd, rs1, shamt", isa.IntALU, I},
	{SRL, "srli", "000000 iiiiii sssss 101 ddddd 0010011", "rd, rs1, shamt", isa.IntALU, I},
	{SRA, "srai", "010000 iiiiii sssss 101 ddddd 0010011", "rd, rs1, shamt", isa.IntALU, I},
	{ADD, "add", "0000000 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SUB, "sub", "0100000 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SLL, "sll", "0000000 ttttt sssss 001 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SLT, "slt", "0000000 ttttt sssss 010 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SLTU, "sltu", "0000000 ttttt sssss 011 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{XOR, "xor", "0000000 ttttt sssss 100 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SRL, "srl", "0000000 ttttt sssss 101 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{SRA, "sra", "0100000 ttttt sssss 101 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{OR, "or", "0000000 ttttt sssss 110 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{AND, "and", "0000000 ttttt sssss 111 ddddd 0110011", "rd, rs1, rs2", isa.IntALU, I},
	{ADDW, "addiw", "iiiiiiiiiiii sssss 000 ddddd 0011011", "rd, rs1, imm", isa.IntALU, I},
	{SLLW, "slliw", "0000000 iiiii sssss 001 ddddd 0011011", "rd, rs1, shamt", isa.IntALU, I},
	{SRLW, "srliw", "0000000 iiiii sssss 101 ddddd 0011011", "rd, rs1, shamt", isa.IntALU, I},
	{SRAW, "sraiw", "0100000 iiiii sssss 101 ddddd 0011011", "rd, rs1, shamt", isa.IntALU, I},
	{ADDW, "addw", "0000000 ttttt sssss 000 ddddd 0111011", "rd, rs1, rs2", isa.IntALU, I},
	{SUBW, "subw", "0100000 ttttt sssss 000 ddddd 0111011", "rd, rs1, rs2", isa.IntALU, I},
	{SLLW, "sllw", "0000000 ttttt sssss 001 ddddd 0111011", "rd, rs1, rs2", isa.IntALU, I},
	{SRLW, "srlw", "0000000 ttttt sssss 101 ddddd 0111011", "rd, rs1, rs2", isa.IntALU, I},
	{SRAW, "sraw", "0100000 ttttt sssss 101 ddddd 0111011", "rd, rs1, rs2", isa.IntALU, I},
	{FENCE, "fence", "------------ ----- 000 ----- 0001111", "", isa.Fence, I},
	{FENCEI, "fence.i", "------------ ----- 001 ----- 0001111", "", isa.System, I},
	{ECALL, "ecall", "000000000000 00000 000 00000 1110011", "", isa.System, I},
	{EBREAK, "ebreak", "000000000001 00000 000 00000 1110011", "", isa.System, I},
	{CSRRW, "csrrw", "iiiiiiiiiiii sssss 001 ddddd 1110011", "rd, csr, rs1", isa.CSR, I},
	{CSRRS, "csrrs", "iiiiiiiiiiii sssss 010 ddddd 1110011", "rd, csr, rs1", isa.CSR, I},
	{CSRRC, "csrrc", "iiiiiiiiiiii sssss 011 ddddd 1110011", "rd, csr, rs1", isa.CSR, I},
	{CSRRW, "csrrwi", "iiiiiiiiiiii zzzzz 101 ddddd 1110011", "rd, csr, zimm", isa.CSR, I},
	{CSRRS, "csrrsi", "iiiiiiiiiiii zzzzz 110 ddddd 1110011", "rd, csr, zimm", isa.CSR, I},
	{CSRRC, "csrrci", "iiiiiiiiiiii zzzzz 111 ddddd 1110011", "rd, csr, zimm", isa.CSR, I},
}

var privileged = []row{
	{MRET, "mret", "001100000010 00000 000 00000 1110011", "", isa.System, MachineMode},
	{WFI, "wfi", "000100000101 00000 000 00000 1110011", "", isa.System, MachineMode},
}

var cacheBlock = []row{
	{CBOINVAL, "cbo.inval", "000000000000 sssss 010 00000 0001111", "(rs1)", isa.Fence, Zicbom},
	{CBOCLEAN, "cbo.clean", "000000000001 sssss 010 00000 0001111", "(rs1)", isa.Fence, Zicbom},
	{CBOFLUSH, "cbo.flush", "000000000010 sssss 010 00000 0001111", "(rs1)", isa.Fence, Zicbom},
	{CBOZERO, "cbo.zero", "000000000100 sssss 010 00000 0001111", "(rs1)", isa.Store, Zicboz},
}

var multiply = []row{
	{MUL, "mul", "0000001 ttttt sssss 000 ddddd 0110011", "rd, rs1, rs2", isa.IntMul, M | Zmmul},
	{MULH, "mulh", "0000001 ttttt sssss 001 ddddd 0110011", "rd, rs1, rs2", isa.IntMul, M | Zmmul},
	{MULHSU, "mulhsu", "0000001 ttttt sssss 010 ddddd 0110011", "rd, rs1, rs2", isa.IntMul, M | Zmmul},
	{MULHU, "mulhu", "0000001 ttttt sssss 011 ddddd 0110011", "rd, rs1, rs2", isa.IntMul, M | Zmmul},
	{MULW, "mulw", "0000001 ttttt sssss 000 ddddd 0111011", "rd, rs1, rs2", isa.IntMul, M | Zmmul},
	{DIV, "div", "0000001 ttttt sssss 100 ddddd 0110011", "rd, rs1, rs2", isa.IntDiv, M},
	{DIVU, "divu", "0000001 ttttt sssss 101 ddddd 0110011", "rd, rs1, rs2", isa.IntDiv, M},
	{REM, "rem", "0000001 ttttt sssss 110 ddddd 0110011", "rd, rs1, rs2", isa.IntDiv, M},
	{REMU, "remu", "0000001 ttttt sssss 111 ddddd 0110011", "rd, rs1, rs2", isa.IntDiv, M},
	{DIV, "divw", "0000001 ttttt sssss 100 ddddd 0111011", "rd, rs1, rs2", isa.IntDiv, M},
	{DIVU, "divuw", "0000001 ttttt sssss 101 ddddd 0111011", "rd, rs1, rs2", isa.IntDiv, M},
	{REM, "remw", "0000001 ttttt sssss 110 ddddd 0111011", "rd, rs1, rs2", isa.IntDiv, M},
	{REMU, "remuw", "0000001 ttttt sssss 111 ddddd 0111011", "rd, rs1, rs2", isa.IntDiv, M},
}

// atomic holds the rows of both widths: see inFormat.
var atomic = []row{
	{LR, "lr.%", "00010 aa 00000 sssss 0%% ddddd 0101111", "rd, (rs1)", isa.Atomic, A | Zalrsc},
	{SC, "sc.%", "00011 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zalrsc},
	{AMOSWAP, "amoswap.%", "00001 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOADD, "amoadd.%", "00000 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOXOR, "amoxor.%", "00100 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOAND, "amoand.%", "01100 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOOR, "amoor.%", "01000 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOMIN, "amomin.%", "10000 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOMAX, "amomax.%", "10100 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOMINU, "amominu.%", "11000 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
	{AMOMAXU, "amomaxu.%", "11100 aa ttttt sssss 0%% ddddd 0101111", "rd, rs2, (rs1)", isa.Atomic, A | Zaamo},
}
