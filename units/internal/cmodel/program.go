package cmodel

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// The most that a model's variables, and the whole of it, may take.
const (
	maxState isa.Bytes = 16 * isa.MiB
	maxImage isa.Bytes = 256 * isa.MiB
)

// A Program is a compiled model. It never changes.
type Program struct {
	// StateSize is that of its static variables.
	StateSize isa.Bytes

	file     *elffile.File
	writable []elffile.Writable
	traits   map[uint64]*traits // of each function, by address
}

// Load reads an executable.
func Load(executable []byte) (*Program, error) {
	file, err := elffile.Parse(executable)
	switch {
	case err != nil:
		return nil, err
	case file.Machine != elf.EM_RISCV:
		return nil, fmt.Errorf("it is a program for %s; build it with a RISC-V cross compiler", elffile.Describe(file.Machine))
	case file.Class != elf.ELFCLASS64:
		return nil, errors.New("it is an RV32 program, and a model is RV64 whatever the machine; build it with -march=rv64gc -mabi=lp64d")
	case file.Type != elf.ET_EXEC || file.Interpreter != "":
		return nil, errors.New("it is not a static executable; link it with -static -nostdlib -Wl,-e,0")
	}
	p := &Program{file: file, writable: file.Writable()}
	var whole, variables uint64
	for _, segment := range file.Segments {
		if whole += min(segment.Size, uint64(maxImage)+1); whole > uint64(maxImage) {
			return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxImage/isa.MiB)
		}
	}
	for _, section := range p.writable {
		variables += min(section.Size, uint64(maxImage))
		p.StateSize += isa.Bytes(section.Variables)
	}
	if variables > uint64(maxState) {
		return nil, fmt.Errorf("its static variables take %d KiB, and the limit is %d MiB; mark tables const", variables>>10, maxState/isa.MiB)
	}
	m, err := p.Start()
	if err != nil {
		return nil, err
	}
	p.scan(m)
	return p, nil
}

// A Function is the code of one instruction.
type Function struct {
	Memory bool // it may call model_load or model_store
	Works  bool // it may call model_work

	address uint64
	signature
}

// ErrNoFunction is for a name that the program lacks.
var ErrNoFunction = errors.New("no such function")

// Names returns those of the program's functions.
func (p *Program) Names() (names []string) {
	for _, symbol := range p.file.Symbols {
		names = append(names, symbol.Name)
	}
	return names
}

// Function finds one of the instructions. A call through a pointer is taken to reach any function but the others.
func (p *Program) Function(name string, instructions []string) (f Function, err error) {
	i := slices.IndexFunc(p.file.Symbols, func(s elffile.Symbol) bool { return s.Name == name })
	if i < 0 {
		return f, ErrNoFunction
	}
	f.address = p.file.Symbols[i].Address
	seen, pointers := map[uint64]bool{}, false
	for unvisited := []uint64{f.address}; len(unvisited) > 0; unvisited = unvisited[1:] {
		if seen[unvisited[0]] {
			continue
		}
		seen[unvisited[0]] = true
		t := p.traits[unvisited[0]]
		f.Memory, f.Works, unvisited = f.Memory || t.memory, f.Works || t.works, append(unvisited, t.callees...)
		if t.indirect && !pointers {
			pointers = true
			for _, symbol := range p.file.Symbols {
				if !slices.Contains(instructions, symbol.Name) {
					unvisited = append(unvisited, symbol.Address)
				}
			}
		}
	}
	f.signature, err = p.readSignature(name)
	return f, err
}

// traits are what one function does itself. The core must know whether an instruction uses memory before it runs.
type traits struct {
	memory, works, indirect bool
	callees                 []uint64
}

func (p *Program) scan(m *Machine) {
	p.traits = map[uint64]*traits{}
	for i, symbol := range p.file.Symbols {
		t := new(traits)
		p.traits[symbol.Address] = t
		end := symbol.Address + min(symbol.Size, uint64(maxImage))
		if i+1 < len(p.file.Symbols) { // aliases and a label within a function share its code
			if next := p.file.Symbols[i+1].Address; next < end {
				end, t.callees = next, append(t.callees, next)
			}
		}
		p.scanCode(m, t, symbol.Address, end)
	}
}

func (p *Program) scanCode(m *Machine, t *traits, pc, end uint64) {
	const auipc, jalr, opcodeMask = 0x17, 0x67, 0x7f
	var previous uint32
	for pc < end {
		var bytes [4]byte
		shape := m.hart.Shape(pc)
		if m.memory.Read(pc, bytes[:shape.Size]) != nil {
			return
		}
		word := binary.LittleEndian.Uint32(bytes[:])
		switch {
		case word == loadRequest || word == storeRequest:
			t.memory = true
		case word == workRequest:
			t.works = true
		case word&opcodeMask == jalr && previous&opcodeMask == auipc: // a call that the linker left long
			shape.Target = pc - 4 + uint64(int32(previous&^0xfff)) + uint64(int32(word)>>20)
		case shape.Class == isa.JumpIndirect && shape.Flags&isa.Return == 0:
			t.indirect = true
		}
		if callee, ok := p.file.Symbols.At(shape.Target); ok && shape.Target != 0 && !slices.Contains(t.callees, callee.Address) {
			t.callees = append(t.callees, callee.Address)
		}
		pc, previous = pc+uint64(shape.Size), word
	}
}

// place lays the program out in a new address space.
func (p *Program) place(memory *riscv.Memory) error {
	var lastEnd uint64
	var last riscv.Permission
	for _, segment := range p.file.Segments {
		permission := riscv.Read
		if segment.Flags&elf.PF_W != 0 {
			permission |= riscv.Write
		}
		if segment.Flags&elf.PF_X != 0 {
			permission |= riscv.Execute
		}
		start, end := segment.Address&^(riscv.PageSize-1), segment.Address+segment.Size
		if err := memory.Map(start, end-start, permission); err != nil {
			return err
		}
		if start < lastEnd { // the two share a page
			if err := memory.Protect(start, riscv.PageSize, permission|last); err != nil {
				return err
			}
		}
		lastEnd, last = end, permission
	}
	for _, segment := range p.file.Segments {
		if err := memory.Fill(segment.Address, segment.Data); err != nil {
			return err
		}
	}
	return nil
}
