package decode

import (
	"fmt"
	"strconv"
	"strings"
)

// FloatRegister is the number of f0. Registers are numbered as isa.Reg numbers them.
const FloatRegister = 32

// DynamicRounding is the rounding field that defers to the frm register.
const DynamicRounding = 7

// operand reads one field of a word into an Instruction, and writes it as text.
type operand struct {
	read func(i *Instruction, word uint32)
	text func(i *Instruction, pc uint64) string
}

var operands = map[string]operand{
	"rd":  {func(i *Instruction, w uint32) { i.Rd = field(w, 7) }, rdText},
	"rs1": {func(i *Instruction, w uint32) { i.Rs1 = field(w, 15) }, rs1Text},
	"rs2": {func(i *Instruction, w uint32) { i.Rs2 = field(w, 20) }, rs2Text},
	"fd":  {func(i *Instruction, w uint32) { i.Rd = FloatRegister + field(w, 7) }, rdText},
	"fs1": {func(i *Instruction, w uint32) { i.Rs1 = FloatRegister + field(w, 15) }, rs1Text},
	"fs2": {func(i *Instruction, w uint32) { i.Rs2 = FloatRegister + field(w, 20) }, rs2Text},
	"fs3": {
		func(i *Instruction, w uint32) { i.Rs3 = FloatRegister + field(w, 27) },
		func(i *Instruction, _ uint64) string { return registerNames[i.Rs3] },
	},
	"imm":      {func(i *Instruction, w uint32) { i.Imm = int32(w) >> 20 }, decimal},
	"split":    {func(i *Instruction, w uint32) { i.Imm = int32(w)>>25<<5 | int32(field(w, 7)) }, decimal},
	"shamt":    {func(i *Instruction, w uint32) { i.Imm = int32(w >> 20 & 63) }, decimal},
	"rnum":     {func(i *Instruction, w uint32) { i.Imm = int32(w >> 20 & 15) }, decimal},
	"bs":       {func(i *Instruction, w uint32) { i.Imm = int32(w >> 30) }, decimal},
	"list":     {func(*Instruction, uint32) {}, listText},
	"raise":    {func(i *Instruction, _ uint32) { i.Imm = i.frameSize() }, decimal},
	"lower":    {func(i *Instruction, _ uint32) { i.Imm = -i.frameSize() }, decimal},
	"saved1":   {func(i *Instruction, w uint32) { i.Rs1 = savedRegisters[1+w>>7&7] }, rs1Text},
	"saved2":   {func(i *Instruction, w uint32) { i.Rs2 = savedRegisters[1+w>>2&7] }, rs2Text},
	"zimm":     {func(i *Instruction, w uint32) { i.Imm = int32(field(w, 15)) }, decimal},
	"function": {func(i *Instruction, w uint32) { i.Imm = int32(w >> 25) }, hexadecimal},
	"upper": {
		func(i *Instruction, w uint32) { i.Imm = int32(w) >> 12 << 12 },
		func(i *Instruction, _ uint64) string { return fmt.Sprintf("%#x", uint32(i.Imm)>>12) },
	},
	"branch": {func(i *Instruction, w uint32) {
		i.Imm = int32(w)>>31<<12 | int32(w>>7&1<<11|w>>25&63<<5|w>>8&15<<1)
	}, target},
	"jump": {func(i *Instruction, w uint32) {
		i.Imm = int32(w)>>31<<20 | int32(w>>12&255<<12|w>>20&1<<11|w>>21&1023<<1)
	}, target},
	"csr": {
		func(i *Instruction, w uint32) { i.CSR = CSR(w >> 20) },
		func(i *Instruction, _ uint64) string { return i.CSR.String() },
	},
	"rm": {
		func(i *Instruction, w uint32) { i.Rounding = uint8(w >> 12 & 7) },
		func(i *Instruction, _ uint64) string { return roundingNames[i.Rounding] },
	},
}

func field(word uint32, lowest int) uint8 { return uint8(word >> lowest & 31) }

func rdText(i *Instruction, _ uint64) string      { return registerNames[i.Rd] }
func rs1Text(i *Instruction, _ uint64) string     { return registerNames[i.Rs1] }
func rs2Text(i *Instruction, _ uint64) string     { return registerNames[i.Rs2] }
func decimal(i *Instruction, _ uint64) string     { return strconv.Itoa(int(i.Imm)) }
func hexadecimal(i *Instruction, _ uint64) string { return fmt.Sprintf("%#x", i.Imm) }
func target(i *Instruction, pc uint64) string     { return fmt.Sprintf("%#x", i.Target(pc)) }

var registerNames = strings.Fields(`
	zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6
	ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11`)

var roundingNames = [8]string{"rne", "rtz", "rdn", "rup", "rmm", "5", "6", "dyn"}
