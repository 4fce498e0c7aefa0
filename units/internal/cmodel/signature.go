package cmodel

import (
	"debug/dwarf"
	"fmt"
	"slices"
	"strings"
)

// operandNames are those of a function's parameters, in order.
var operandNames = [...]string{"rs1", "rs2", "rs3", "imm"}

const fullSignature = "uint64_t %s(uint64_t rs1, uint64_t rs2, uint64_t rs3, uint64_t imm)"

// A signature is how a function was declared. The zero value is for a program with no debug information, which is taken at its word.
type signature struct {
	narrow   [len(operandNames)]dwarf.Type // each integer type of under 64 bits
	noResult bool
}

// pass converts an operand as a caller in C would, since the compiled function relies on that.
func (s *signature) pass(parameter int, value uint64) uint64 {
	t := s.narrow[parameter]
	if t == nil {
		return value
	}
	unused := 64 - 8*t.Size()
	switch t.(type) {
	case *dwarf.BoolType:
		return min(value, 1)
	case *dwarf.UintType, *dwarf.UcharType:
		if unused > 32 { // RISC-V extends the sign of a 32-bit value of either kind
			return value << unused >> unused
		}
	}
	return uint64(int64(value) << unused >> unused)
}

// readSignature refuses a function that would not find its operands in the integer registers, or would take one for its own address.
func (p *Program) readSignature(name string) (s signature, err error) {
	defer func() { _ = recover() }() // debug/dwarf trusts its input
	debug := p.file.DWARF()
	if debug == nil {
		return s, nil
	}
	entries := &cursor{Reader: debug.Reader()}
	function := entries.definition(name)
	if function == nil {
		return s, nil
	}
	result := typeOf(debug, function)
	if s.noResult = result == nil; !s.noResult && !isInteger(result) {
		return s, fmt.Errorf("%s returns %v, and rd is an integer register; declare it as "+fullSignature, name, result, name)
	}
	for at := 0; function.Children; {
		entry := entries.next()
		if entry == nil || entry.Tag == 0 {
			break
		}
		if entries.SkipChildren(); entry.Tag != dwarf.TagFormalParameter {
			continue
		}
		parameter, _ := entry.Val(dwarf.AttrName).(string)
		t := typeOf(debug, entry)
		_, isPointer := t.(*dwarf.PtrType)
		switch meant := slices.Index(operandNames[:], strings.ToLower(parameter)); {
		case at == len(operandNames):
			return s, fmt.Errorf("%s has more than %d parameters; declare it as "+fullSignature, name, at, name)
		case isPointer:
			return s, fmt.Errorf("%s takes %s as a pointer, but a model has its own memory; take a uint64_t, and give it to model_load or model_store", name, parameter)
		case t != nil && !isInteger(t):
			return s, fmt.Errorf("%s takes %s as %v, and an operand is an integer register; declare it as "+fullSignature, name, parameter, t, name)
		case meant >= 0 && meant != at:
			return s, fmt.Errorf("%s has %s where it gets %s; declare it as "+fullSignature, name, parameter, operandNames[at], name)
		case t != nil && t.Size() < 8:
			s.narrow[at] = t
		}
		at++
	}
	return s, nil
}

// A cursor only goes forward, wherever a damaged entry says that its sibling is.
type cursor struct {
	*dwarf.Reader
	last dwarf.Offset
}

func (c *cursor) next() *dwarf.Entry {
	entry, _ := c.Next()
	if entry == nil || entry.Tag != 0 && entry.Offset <= c.last {
		return nil
	}
	c.last = max(c.last, entry.Offset)
	return entry
}

// definition stops before the function's first child. It returns nil if there is no such function.
func (c *cursor) definition(name string) *dwarf.Entry {
	for {
		switch entry := c.next(); {
		case entry == nil:
			return nil
		case entry.Tag == dwarf.TagSubprogram && entry.Val(dwarf.AttrName) == name && entry.Val(dwarf.AttrExternal) == true && entry.Val(dwarf.AttrDeclaration) == nil:
			return entry
		case entry.Tag != dwarf.TagCompileUnit:
			c.SkipChildren()
		}
	}
}

// typeOf sees through typedefs and const. It returns nil for void.
func typeOf(debug *dwarf.Data, entry *dwarf.Entry) dwarf.Type {
	offset, typed := entry.Val(dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return nil
	}
	t, _ := debug.Type(offset)
	const deepest = 100 // only a damaged file goes round in a circle
	for range deepest {
		switch alias := t.(type) {
		case *dwarf.TypedefType:
			t = alias.Type
		case *dwarf.QualType:
			t = alias.Type
		case *dwarf.VoidType:
			return nil
		default:
			return t
		}
	}
	return nil
}

func isInteger(t dwarf.Type) bool {
	switch t.(type) {
	case *dwarf.IntType, *dwarf.UintType, *dwarf.CharType, *dwarf.UcharType, *dwarf.BoolType, *dwarf.EnumType:
		return t.Size() >= 1 && t.Size() <= 8
	}
	return false
}
