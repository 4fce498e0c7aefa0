package decode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
)

// Some instructions make several accesses or write several registers. They are carried out, and timed, as a
// series of plain instructions.

// BlockSize is the bytes that a cbo instruction acts on, as RVA22's Zic64b has it.
const BlockSize = 64

// savedRegisters is ra and s0 to s11, in the order of a register list.
var savedRegisters = []uint8{ra, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27}

// sequences is Zcmp, which has encodings of its own, 16 bits long, and no one expansion.
var sequences = define([]row{
	{CMPUSH, "cm.push", "101 11000 iiii ii 10", "list, lower", isa.IntALU, Zcmp},
	{CMPOP, "cm.pop", "101 11010 iiii ii 10", "list, raise", isa.IntALU, Zcmp},
	{CMPOPRETZ, "cm.popretz", "101 11100 iiii ii 10", "list, raise", isa.JumpIndirect, Zcmp},
	{CMPOPRET, "cm.popret", "101 11110 iiii ii 10", "list, raise", isa.JumpIndirect, Zcmp},
	{CMMVSA01, "cm.mvsa01", "101 011 sss 01 ttt 10", "saved1, saved2", isa.IntALU, Zcmp},
	{CMMVA01S, "cm.mva01s", "101 011 sss 11 ttt 10", "saved1, saved2", isa.IntALU, Zcmp},
})

// matchSequence leaves the definition nil unless the halfword is one of Zcmp's.
func matchSequence(word uint32, machine Extensions) Instruction {
	i := Instruction{Word: word, Size: 2, narrow: machine&RV32 != 0}
	n := slices.IndexFunc(sequences, func(d *Definition) bool { return d.matches(word) })
	if n < 0 {
		return i
	}
	d := sequences[n]
	for _, o := range d.operands {
		o.read(&i, word)
	}
	if d.op <= CMPOPRET && len(i.list()) == 0 || d.op == CMMVSA01 && i.Rs1 == i.Rs2 { // reserved
		return Instruction{Word: word, Size: 2}
	}
	i.definition = d
	return i
}

// list returns the registers that a push or a pop names. No list ends at s10.
func (i *Instruction) list() []uint8 {
	count := int(i.Word>>4&15) - 3
	if count == len(savedRegisters)-1 {
		count++
	}
	return savedRegisters[:max(0, count)]
}

func (i *Instruction) registerBytes() int32 {
	if i.narrow {
		return 4
	}
	return 8
}

// frameSize is what a push takes from sp: room for the list, rounded up, and then some for the function.
func (i *Instruction) frameSize() int32 {
	return (int32(len(i.list()))*i.registerBytes()+15)&^15 + int32(i.Word>>2&3)*16
}

func listText(i *Instruction, _ uint64) string {
	list := i.list()
	names := []string{"ra", "s0"}[:min(len(list), 2)]
	if len(list) > 2 {
		names[1] = "s0-" + registerNames[list[len(list)-1]]
	}
	return fmt.Sprintf("{%s}", strings.Join(names, ", "))
}

// Steps returns the plain instructions that stand for this one, or nil if it is plain itself. Those of cbo.zero
// count from the start of the block.
func (i Instruction) Steps() (steps []Instruction) {
	if i.Op < CMPUSH || i.Op > CBOZERO {
		return nil
	}
	const a0, a1 = 10, 11
	table, load, store, size := rv64, "ld", "sd", i.registerBytes()
	if i.narrow {
		table, load, store = rv32, "lw", "sw"
	}
	add := func(name string, rd, rs1, rs2 uint8, imm int32) {
		d := table.named(name)
		steps = append(steps, Instruction{definition: d, Op: d.op, Width: d.width, Rd: rd, Rs1: rs1, Rs2: rs2, Imm: imm, narrow: i.narrow})
	}
	switch list := i.list(); i.Op {
	case CBOZERO:
		for offset := int32(0); offset < BlockSize; offset += size {
			add(store, 0, i.Rs1, 0, offset)
		}
	case CMMVSA01:
		add("addi", i.Rs1, a0, 0, 0)
		add("addi", i.Rs2, a1, 0, 0)
	case CMMVA01S:
		add("addi", a0, i.Rs1, 0, 0)
		add("addi", a1, i.Rs2, 0, 0)
	case CMPUSH:
		for n, register := range slices.Backward(list) {
			add(store, 0, sp, register, int32(n-len(list))*size)
		}
		add("addi", sp, sp, 0, i.Imm)
	default:
		for n, register := range slices.Backward(list) {
			add(load, register, sp, 0, i.Imm+int32(n-len(list))*size)
		}
		if i.Op == CMPOPRETZ {
			add("addi", a0, 0, 0, 0)
		}
		add("addi", sp, sp, 0, i.Imm)
		if i.Op != CMPOP {
			add("jalr", 0, ra, 0, 0)
		}
	}
	steps[len(steps)-1].Size = i.Size
	return steps
}
