package testenv

import (
	"debug/elf"
	"encoding/binary"
)

// Segment is part of a program that a test makes by hand. Its address is at the start of a page.
type Segment struct {
	Address uint64
	Flags   elf.ProgFlag
	Data    []byte
	Zeros   int // that follow the data
}

// ELF returns a RISC-V executable of 32 or 64 bits, with no symbols.
func ELF(bits int, entry uint64, segments []Segment) []byte {
	const page = 4096
	var ident [elf.EI_NIDENT]byte
	copy(ident[:], append([]byte(elf.ELFMAG), byte(bits/32), 1, 1))
	kind, machine, count := uint16(elf.ET_EXEC), uint16(elf.EM_RISCV), uint16(len(segments))
	headers, _ := binary.Append(nil, binary.LittleEndian, elf.Header64{
		Ident: ident, Type: kind, Machine: machine, Version: 1, Entry: entry, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: count,
	})
	if bits == 32 {
		headers, _ = binary.Append(nil, binary.LittleEndian, elf.Header32{
			Ident: ident, Type: kind, Machine: machine, Version: 1, Entry: uint32(entry), Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: count,
		})
	}
	file := make([]byte, page)
	for _, s := range segments {
		p := elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(s.Flags), Off: uint64(len(file)), Vaddr: s.Address, Paddr: s.Address,
			Filesz: uint64(len(s.Data)), Memsz: uint64(len(s.Data) + s.Zeros), Align: page,
		}
		if bits == 32 {
			headers, _ = binary.Append(headers, binary.LittleEndian, elf.Prog32{
				Type: p.Type, Flags: p.Flags, Off: uint32(p.Off), Vaddr: uint32(p.Vaddr), Paddr: uint32(p.Paddr),
				Filesz: uint32(p.Filesz), Memsz: uint32(p.Memsz), Align: page,
			})
		} else {
			headers, _ = binary.Append(headers, binary.LittleEndian, p)
		}
		file = append(append(file, s.Data...), make([]byte, -len(s.Data)&(page-1))...)
	}
	copy(file, headers)
	return file
}
