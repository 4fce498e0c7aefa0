package decode

import "github.com/cyclesweep/cyclesweep/isa"

// floatMoves copy raw bits, so most of them behave as an integer instruction does.
var floatMoves = []row{
	{FLW, "flw", "iiiiiiiiiiii sssss 010 ddddd 0000111", "fd, imm(rs1)", isa.Load, F},
	{LD, "fld", "iiiiiiiiiiii sssss 011 ddddd 0000111", "fd, imm(rs1)", isa.Load, D},
	{SW, "fsw", "iiiiiii ttttt sssss 010 iiiii 0100111", "fs2, split(rs1)", isa.Store, F},
	{SD, "fsd", "iiiiiii ttttt sssss 011 iiiii 0100111", "fs2, split(rs1)", isa.Store, D},
	{ADDW, "fmv.x.w", "11100 00 00000 sssss 000 ddddd 1010011", "rd, fs1", isa.FloatMisc, F},
	{FMVWX, "fmv.w.x", "11110 00 00000 sssss 000 ddddd 1010011", "fd, rs1", isa.FloatMisc, F},
	{ADD, "fmv.x.d", "11100 01 00000 sssss 000 ddddd 1010011", "rd, fs1", isa.FloatMisc, D},
	{ADD, "fmv.d.x", "11110 01 00000 sssss 000 ddddd 1010011", "fd, rs1", isa.FloatMisc, D},
}

// floatResize converts from or to a double only.
var floatResize = []row{
	{FCVTFF, "fcvt.s.d", "01000 00 00001 sssss mmm ddddd 1010011", "fd, fs1, rm", isa.FloatMisc, D},
	{FCVTFF, "fcvt.d.s", "01000 01 00000 sssss mmm ddddd 1010011", "fd, fs1, rm", isa.FloatMisc, D},
	{FCVTMOD, "fcvtmod.w.d", "11000 01 01000 sssss 001 ddddd 1010011", "rd, fs1, rm", isa.FloatMisc, Zfa},
}

// floatArithmetic holds the rows of both precisions: see inFormat.
var floatArithmetic = []row{
	{FMADD, "fmadd.%", "uuuuu %% ttttt sssss mmm ddddd 1000011", "fd, fs1, fs2, fs3, rm", isa.FloatMul, F},
	{FMSUB, "fmsub.%", "uuuuu %% ttttt sssss mmm ddddd 1000111", "fd, fs1, fs2, fs3, rm", isa.FloatMul, F},
	{FNMSUB, "fnmsub.%", "uuuuu %% ttttt sssss mmm ddddd 1001011", "fd, fs1, fs2, fs3, rm", isa.FloatMul, F},
	{FNMADD, "fnmadd.%", "uuuuu %% ttttt sssss mmm ddddd 1001111", "fd, fs1, fs2, fs3, rm", isa.FloatMul, F},
	{FADD, "fadd.%", "00000 %% ttttt sssss mmm ddddd 1010011", "fd, fs1, fs2, rm", isa.FloatAdd, F},
	{FSUB, "fsub.%", "00001 %% ttttt sssss mmm ddddd 1010011", "fd, fs1, fs2, rm", isa.FloatAdd, F},
	{FMUL, "fmul.%", "00010 %% ttttt sssss mmm ddddd 1010011", "fd, fs1, fs2, rm", isa.FloatMul, F},
	{FDIV, "fdiv.%", "00011 %% ttttt sssss mmm ddddd 1010011", "fd, fs1, fs2, rm", isa.FloatDiv, F},
	{FSQRT, "fsqrt.%", "01011 %% 00000 sssss mmm ddddd 1010011", "fd, fs1, rm", isa.FloatSqrt, F},
	{FSGNJ, "fsgnj.%", "00100 %% ttttt sssss 000 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, F},
	{FSGNJN, "fsgnjn.%", "00100 %% ttttt sssss 001 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, F},
	{FSGNJX, "fsgnjx.%", "00100 %% ttttt sssss 010 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, F},
	{FMIN, "fmin.%", "00101 %% ttttt sssss 000 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, F},
	{FMAX, "fmax.%", "00101 %% ttttt sssss 001 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, F},
	{FEQ, "feq.%", "10100 %% ttttt sssss 010 ddddd 1010011", "rd, fs1, fs2", isa.FloatMisc, F},
	{FLT, "flt.%", "10100 %% ttttt sssss 001 ddddd 1010011", "rd, fs1, fs2", isa.FloatMisc, F},
	{FLE, "fle.%", "10100 %% ttttt sssss 000 ddddd 1010011", "rd, fs1, fs2", isa.FloatMisc, F},
	{FCLASS, "fclass.%", "11100 %% 00000 sssss 001 ddddd 1010011", "rd, fs1", isa.FloatMisc, F},
	{FCVTW, "fcvt.w.%", "11000 %% 00000 sssss mmm ddddd 1010011", "rd, fs1, rm", isa.FloatMisc, F},
	{FCVTWU, "fcvt.wu.%", "11000 %% 00001 sssss mmm ddddd 1010011", "rd, fs1, rm", isa.FloatMisc, F},
	{FCVTL, "fcvt.l.%", "11000 %% 00010 sssss mmm ddddd 1010011", "rd, fs1, rm", isa.FloatMisc, F},
	{FCVTLU, "fcvt.lu.%", "11000 %% 00011 sssss mmm ddddd 1010011", "rd, fs1, rm", isa.FloatMisc, F},
	{FCVTFW, "fcvt.%.w", "11010 %% 00000 sssss mmm ddddd 1010011", "fd, rs1, rm", isa.FloatMisc, F},
	{FCVTFWU, "fcvt.%.wu", "11010 %% 00001 sssss mmm ddddd 1010011", "fd, rs1, rm", isa.FloatMisc, F},
	{FCVTFL, "fcvt.%.l", "11010 %% 00010 sssss mmm ddddd 1010011", "fd, rs1, rm", isa.FloatMisc, F},
	{FCVTFLU, "fcvt.%.lu", "11010 %% 00011 sssss mmm ddddd 1010011", "fd, rs1, rm", isa.FloatMisc, F},

	{FLI, "fli.%", "11110 %% 00001 zzzzz 000 ddddd 1010011", "fd, zimm", isa.FloatMisc, Zfa},
	{FMINM, "fminm.%", "00101 %% ttttt sssss 010 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, Zfa},
	{FMAXM, "fmaxm.%", "00101 %% ttttt sssss 011 ddddd 1010011", "fd, fs1, fs2", isa.FloatMisc, Zfa},
	{FLEQ, "fleq.%", "10100 %% ttttt sssss 100 ddddd 1010011", "rd, fs1, fs2", isa.FloatMisc, Zfa},
	{FLTQ, "fltq.%", "10100 %% ttttt sssss 101 ddddd 1010011", "rd, fs1, fs2", isa.FloatMisc, Zfa},
	{FROUND, "fround.%", "01000 %% 00100 sssss mmm ddddd 1010011", "fd, fs1, rm", isa.FloatMisc, Zfa},
	{FROUNDNX, "froundnx.%", "01000 %% 00101 sssss mmm ddddd 1010011", "fd, fs1, rm", isa.FloatMisc, Zfa},
}
