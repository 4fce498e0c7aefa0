package decode

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/isa"
)

// Instruction is a decoded word. A compressed one is its expansion, with a Size of 2. A register or an immediate
// that it does not have is zero.
type Instruction struct {
	definition *Definition // nil if no row matches

	Word              uint32
	Imm               int32
	CSR               CSR
	Op                Op
	Rd, Rs1, Rs2, Rs3 uint8
	Rounding          uint8
	Width             uint8 // bytes of an access, of a division's operands or of a floating-point value
	Size              uint8

	narrow bool // decoded for RV32
	zcb    bool
}

// Size returns the length in bytes of the instruction that starts with a halfword.
func Size(first uint16) uint8 {
	if first&3 == 3 {
		return 4
	}
	return 2
}

// Decode decodes the instruction in the low bits of a word, for a machine with the given extensions. With an
// error, which says why it is illegal, the Op is Illegal but the instruction can still be printed.
func Decode(word uint32, machine Extensions) (Instruction, error) {
	i := lookUp(word, machine)
	if i.definition == nil {
		i.Op = Illegal
		return i, unknown(i.Word, machine)
	}
	i.Op, i.Width = i.definition.op, i.definition.width
	err := i.check(machine)
	if err != nil {
		i.Op = Illegal
	}
	return i, err
}

func lookUp(word uint32, machine Extensions) (i Instruction) {
	const sharedMask, shared = 0xe003, 0xa002 // the encodings of c.fsdsp, and of Zcmp
	switch {
	case Size(uint16(word)) == 4:
		i = tableOf(machine).match(word)
	case word&sharedMask == shared && machine&Zcmp != 0:
		i = matchSequence(word&0xffff, machine)
	default:
		i = tableOf(machine).expand(word & 0xffff)
	}
	i.narrow = machine&RV32 != 0
	return i
}

func (t *table) match(word uint32) Instruction {
	i := Instruction{Word: word, Size: 4}
	for _, d := range t.buckets[bucket(word)] {
		if d.matches(word) {
			i.definition = d
			for _, o := range d.operands {
				o.read(&i, word)
			}
			break
		}
	}
	return i
}

// Class returns the group that a pipeline treats the instruction with.
func (i Instruction) Class() isa.Class {
	if i.Op == Illegal {
		return isa.Illegal
	}
	return i.definition.class
}

// WritesCSR reports whether a CSR instruction writes its register: setting or clearing no bits does not.
func (i Instruction) WritesCSR() bool { return i.Op == CSRRW || i.Rs1 != 0 || i.Imm != 0 }

// Target returns the address that the immediate gives from a pc.
func (i Instruction) Target(pc uint64) uint64 {
	if i.narrow {
		return uint64(uint32(pc) + uint32(i.Imm))
	}
	return pc + uint64(i.Imm)
}

const (
	acquireBit = 1 << 26
	releaseBit = 1 << 25
)

// Shape describes the instruction, at a given address, to a timing model.
func (i Instruction) Shape(pc uint64) isa.Shape {
	shape := isa.Shape{Class: i.Class(), Size: i.Size}
	if i.Op == Illegal {
		return shape
	}
	if steps := i.Steps(); steps != nil {
		return i.shapeOfSteps(steps)
	}
	shape.Sources = [3]isa.Reg{isa.Reg(i.Rs1), isa.Reg(i.Rs2), isa.Reg(i.Rs3)}
	shape.Results[0] = isa.Reg(i.Rd)
	switch shape.Class {
	case isa.Load:
		shape.Width, shape.Offset = i.Width, int16(i.Imm)
	case isa.Store:
		shape.Width = i.Width
	case isa.Fence:
		shape.Block = i.blockOperation()
	case isa.Atomic:
		shape.Width = i.Width
		shape.Flags = flagIf(i.Word&acquireBit != 0, isa.Acquire) | flagIf(i.Word&releaseBit != 0, isa.Release) |
			flagIf(i.Op == LR, isa.LoadReserved) | flagIf(i.Op == SC, isa.Conditional)
	case isa.Branch, isa.Jump:
		shape.Target = i.Target(pc)
		shape.Flags = flagIf(isLink(i.Rd), isa.Call)
	case isa.JumpIndirect:
		shape.Flags = JumpFlags(i.Rd, i.Rs1)
	case isa.FloatAdd, isa.FloatMul, isa.FloatDiv, isa.FloatSqrt, isa.FloatMisc:
		shape.Flags = flagIf(i.Width == 4, isa.Single) | flagIf(i.Op >= FROUND && i.Op <= FCVTFF, isa.Converts)
	case isa.Crypto:
		shape.Flags = flagIf(i.Op >= CLMUL && i.Op <= CLMULR || i.Op >= CLMULW && i.Op <= CLMULRW, isa.Carryless)
	case isa.IntMul:
		shape.Flags = flagIf(i.Op == MULHU || i.Op == MULH || i.Op == MULHSU || i.Op >= MULHW && i.Op <= MULHUW, isa.HighHalf)
	case isa.CSR:
		shape.Flags, shape.Offset = flagIf(i.WritesCSR(), isa.WritesCSR), int16(i.CSR)
	case isa.System:
		shape.Flags = flagIf(i.Op == FENCEI, isa.SyncsCode)
	}
	if i.Op == M5Op {
		const a0, a1 = 10, 11
		shape.Sources, shape.Results[0] = [3]isa.Reg{a0, a1}, a0
	}
	return shape
}

func (i Instruction) shapeOfSteps(steps []Instruction) isa.Shape {
	shapes := make([]isa.Shape, len(steps))
	for n, step := range steps {
		shapes[n] = step.Shape(0)
		shapes[n].Block = i.blockOperation()
	}
	last, earlier := shapes[len(shapes)-1], shapes[:len(shapes)-1]
	last.Before = &earlier
	return last
}

func (i Instruction) blockOperation() isa.BlockOperation {
	if i.Op < CBOZERO || i.Op > CBOINVAL {
		return 0
	}
	return isa.ZeroBlock + isa.BlockOperation(i.Op-CBOZERO)
}

// JumpFlags says whether a jump with these registers calls, returns or both.
func JumpFlags(rd, rs1 uint8) isa.Flags {
	return flagIf(isLink(rd), isa.Call) | flagIf(isLink(rs1) && rs1 != rd, isa.Return)
}

// isLink reports whether the specification's hints treat a register as holding a return address.
func isLink(register uint8) bool { return register == 1 || register == 5 }

func flagIf(condition bool, flag isa.Flags) isa.Flags {
	if condition {
		return flag
	}
	return 0
}

// Text disassembles the instruction at a given address. It uses no pseudo-instructions.
func (i Instruction) Text(pc uint64) string {
	d := i.definition
	if d == nil {
		return fmt.Sprintf(".insn 0x%0*x", 2*i.Size, i.Word)
	}
	name := d.name
	if d.class == isa.Atomic {
		name += [...]string{"", ".rl", ".aq", ".aqrl"}[i.Word/releaseBit%4]
	}
	text := operandName().ReplaceAllStringFunc(d.syntax, func(operand string) string { return operands[operand].text(&i, pc) })
	return strings.TrimSuffix(strings.TrimSpace(name+" "+text), ", dyn")
}

var operandName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z0-9]+`) })
