package elffile

import (
	"debug/elf"
	"encoding/binary"
)

// reader decodes the tables of either class into their 64-bit form. Each method reports whether there was room.
type reader struct {
	data []byte
	wide bool
}

func (r reader) slice(offset, size uint64) ([]byte, bool) {
	if size == 0 {
		return nil, true
	}
	if total := uint64(len(r.data)); offset > total || size > total-offset {
		return nil, false
	}
	return r.data[offset : offset+size], true
}

func decode[T any](data []byte) (T, bool) {
	var value T
	_, err := binary.Decode(data, binary.LittleEndian, &value)
	return value, err == nil
}

func (r reader) header() (elf.Header64, bool) {
	if r.wide {
		return decode[elf.Header64](r.data)
	}
	h, ok := decode[elf.Header32](r.data)
	return elf.Header64{
		Type: h.Type, Machine: h.Machine, Entry: uint64(h.Entry), Flags: h.Flags,
		Phoff: uint64(h.Phoff), Phentsize: h.Phentsize, Phnum: h.Phnum,
		Shoff: uint64(h.Shoff), Shentsize: h.Shentsize, Shnum: h.Shnum, Shstrndx: h.Shstrndx,
	}, ok
}

func (r reader) program(entry []byte) (elf.Prog64, bool) {
	if r.wide {
		return decode[elf.Prog64](entry)
	}
	p, ok := decode[elf.Prog32](entry)
	return elf.Prog64{
		Type: p.Type, Flags: p.Flags, Off: uint64(p.Off), Vaddr: uint64(p.Vaddr), Paddr: uint64(p.Paddr),
		Filesz: uint64(p.Filesz), Memsz: uint64(p.Memsz),
	}, ok
}

func (r reader) section(entry []byte) (elf.Section64, bool) {
	if r.wide {
		return decode[elf.Section64](entry)
	}
	s, ok := decode[elf.Section32](entry)
	return elf.Section64{
		Name: s.Name, Type: s.Type, Flags: uint64(s.Flags), Addr: uint64(s.Addr), Off: uint64(s.Off), Size: uint64(s.Size), Link: s.Link,
	}, ok
}

// symbol decodes the first entry of a symbol table, and returns the rest. There are many, so it avoids reflection.
func (r reader) symbol(table []byte) (symbol elf.Sym64, rest []byte, ok bool) {
	le := binary.LittleEndian
	switch {
	case r.wide && len(table) >= elf.Sym64Size:
		return elf.Sym64{
			Name: le.Uint32(table), Info: table[4], Shndx: le.Uint16(table[6:]),
			Value: le.Uint64(table[8:]), Size: le.Uint64(table[16:]),
		}, table[elf.Sym64Size:], true
	case !r.wide && len(table) >= elf.Sym32Size:
		return elf.Sym64{
			Name: le.Uint32(table), Value: uint64(le.Uint32(table[4:])), Size: uint64(le.Uint32(table[8:])),
			Info: table[12], Shndx: le.Uint16(table[14:]),
		}, table[elf.Sym32Size:], true
	}
	return elf.Sym64{}, nil, false
}
