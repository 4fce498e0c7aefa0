// Package elffile reads the segments and symbols of a little-endian executable. It borrows the names of
// debug/elf but not its reader, which may panic on a damaged file or inflate a compressed section without bound.
package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// File is an executable. Its slices point into the bytes that it was parsed from.
type File struct {
	Machine     elf.Machine
	Class       elf.Class
	Type        elf.Type
	Flags       uint32
	ISA         string // that a RISC-V program was built for, if it says
	Entry       uint64
	Segments    []Segment // the loadable ones
	Interpreter string    // the path of its dynamic linker, if it asks for one
	Data        []byte    // the whole file
	hasTLS      bool
	// ExecutableStack is set by a program that puts trampolines on its stack.
	ExecutableStack bool
	// Headers is the program header table, and HeadersAt its offset in the file.
	Headers   []byte
	HeadersAt uint64
	Symbols   Symbols
	table     symbolTable
	sections  []elf.Section64
	bias      uint64
	source    *source // nil until it is needed
	libraries []*File
}

// Segment is a range of memory that starts with Data and is zero from there on.
type Segment struct {
	Address  uint64
	Physical uint64
	Size     uint64
	Offset   uint64 // of Data in the file
	Data     []byte
	Flags    elf.ProgFlag
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the ELF file is truncated or damaged: %s; build or copy it again", fmt.Sprintf(format, args...))
}

// Machine returns the processor that an ELF file is for, or EM_NONE if it is not one.
func Machine(data []byte) elf.Machine {
	const machineAt = 18
	if len(data) < machineAt+2 || !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return elf.EM_NONE
	}
	if elf.Data(data[elf.EI_DATA]) == elf.ELFDATA2MSB {
		return elf.Machine(binary.BigEndian.Uint16(data[machineAt:]))
	}
	return elf.Machine(binary.LittleEndian.Uint16(data[machineAt:]))
}

// Describe names a processor as people do.
func Describe(machine elf.Machine) string {
	switch machine {
	case elf.EM_X86_64:
		return "x86-64"
	case elf.EM_386:
		return "32-bit x86"
	case elf.EM_AARCH64:
		return "AArch64"
	case elf.EM_RISCV:
		return "RISC-V"
	}
	if name, known := strings.CutPrefix(machine.String(), "EM_"); known && !strings.Contains(name, "+") {
		return name
	}
	return fmt.Sprintf("processor type %d", uint16(machine))
}

// Parse reads an executable. It allocates no more than a small multiple of the file's size.
func Parse(data []byte) (*File, error) {
	if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return nil, errors.New("not an ELF file: give the linked executable, not its source or a script")
	}
	if len(data) < elf.EI_NIDENT {
		return nil, damaged("it ends inside its header")
	}
	if elf.Data(data[elf.EI_DATA]) == elf.ELFDATA2MSB {
		return nil, fmt.Errorf("a big-endian ELF file for %s: only little-endian programs can run", Describe(Machine(data)))
	}
	class := elf.Class(data[elf.EI_CLASS])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 {
		return nil, damaged("it is neither 32-bit nor 64-bit")
	}
	r := reader{data: data, wide: class == elf.ELFCLASS64}
	header, ok := r.header()
	if !ok {
		return nil, damaged("it ends inside its header")
	}
	f := &File{
		Machine: elf.Machine(header.Machine), Class: class, Type: elf.Type(header.Type),
		Flags: header.Flags, Entry: header.Entry, HeadersAt: header.Phoff, Data: data,
	}
	if err := f.readSegments(r, header); err != nil {
		return nil, err
	}
	return f, f.readSymbols(r, header)
}

func (f *File) readSegments(r reader, header elf.Header64) error {
	var ok bool
	f.Headers, ok = r.slice(header.Phoff, uint64(header.Phnum)*uint64(header.Phentsize))
	if !ok {
		return damaged("its program headers lie past its end")
	}
	for i := range int(header.Phnum) {
		p, ok := r.program(f.Headers[i*int(header.Phentsize):][:header.Phentsize])
		if !ok {
			return damaged("its program headers are too short")
		}
		switch elf.ProgType(p.Type) {
		case elf.PT_INTERP:
			name, ok := r.slice(p.Off, p.Filesz)
			if f.Interpreter, _, _ = strings.Cut(string(name[:min(len(name), maxName)]), "\x00"); !ok || f.Interpreter == "" {
				return damaged("it does not say where its dynamic linker is")
			}
		case elf.PT_TLS:
			f.hasTLS = true
		case elf.PT_GNU_STACK:
			f.ExecutableStack = elf.ProgFlag(p.Flags)&elf.PF_X != 0
		case elf.PT_LOAD:
			data, ok := r.slice(p.Off, p.Filesz)
			if !ok {
				return damaged("segment %d lies past its end", i)
			}
			if p.Filesz > p.Memsz || p.Vaddr+p.Memsz < p.Vaddr {
				return damaged("segment %d has an impossible size", i)
			}
			if p.Memsz > 0 {
				f.Segments = append(f.Segments, Segment{p.Vaddr, p.Paddr, p.Memsz, p.Off, data, elf.ProgFlag(p.Flags)})
			}
		}
	}
	return nil
}

// HasCLibrary reports whether a program is linked with one, which keeps errno in thread-local storage.
func (f *File) HasCLibrary() bool { return f.hasTLS || f.Interpreter != "" }

// LoadsLibraries reports whether a program has a dynamic linker, or is one.
func (f *File) LoadsLibraries() bool {
	_, isLinker := f.Variable("_rtld_global")
	return f.Interpreter != "" || isLinker
}

// Holds reports whether an address lies in one of its segments.
func (f *File) Holds(address uint64) bool {
	return slices.ContainsFunc(f.Segments, func(s Segment) bool { return address-s.Address < s.Size })
}

// Move adds a bias to every address, as loading a position-independent executable does.
func (f *File) Move(bias uint64) {
	f.Entry += bias
	f.bias += bias
	for i := range f.Segments {
		f.Segments[i].Address += bias
	}
	for i := range f.Symbols {
		f.Symbols[i].Address += bias
	}
}
