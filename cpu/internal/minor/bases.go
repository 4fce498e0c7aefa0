package minor

import "github.com/cyclesweep/cyclesweep/isa"

// baseFinder is an isa.Sampler. No hart runs a wrong path, so a load there has an address only if the hart left its
// base register in the trace. It asks for the base of the first load on the side that a branch does not take, and
// of the first two after a CSR instruction.
type baseFinder struct{}

func (baseFinder) Sample(pc uint64, peek func(uint64) isa.Shape) (first, second isa.Reg) {
	shape := peek(pc)
	next := pc + uint64(shape.Size)
	if shape.Class == isa.Branch {
		return firstBase(shape.Target, 0, peek), firstBase(next, 0, peek)
	}
	first = firstBase(next, 1<<shape.Results[0], peek)
	return first, firstBase(next, 1<<shape.Results[0]|1<<first, peek)
}

// firstBase returns the base register of the first load from pc on that could go to memory before anything on its
// path has committed, or zero. It passes over a set of registers, and over the stack's loads, which nearly always hit.
func firstBase(pc, passed uint64, peek func(uint64) isa.Shape) isa.Reg {
	const (
		stackPointer = 2
		reach        = 8 // instructions: few more issue before a branch resolves
	)
	passed |= 1 << stackPointer
	for range reach {
		shape := peek(pc)
		pc += uint64(shape.Size)
		switch shape.Class {
		case isa.Load:
			if passed>>shape.Sources[0]&1 == 0 {
				return shape.Sources[0]
			}
		case isa.Jump:
			pc = shape.Target
		case isa.JumpIndirect, isa.Illegal:
			return 0
		case isa.System:
			continue
		}
		passed |= 1 << shape.Results[0]
	}
	return 0
}
