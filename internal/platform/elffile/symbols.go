package elffile

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Symbol is a function, or a label in code.
type Symbol struct {
	Name     string
	Address  uint64
	Size     uint64 // a label with no size of its own reaches the next symbol
	typed    bool   // the file calls it a function
	resolver bool   // an IFUNC: its code returns the address of the real function
}

// Symbols is a file's code symbols in order of address. Among aliases, the best name is last.
type Symbols []Symbol

// maxName cuts names short, so that a table with no terminators cannot take quadratic time.
const maxName = 4096

func (f *File) readSymbols(r reader, header elf.Header64) error {
	table, ok := r.slice(header.Shoff, uint64(header.Shnum)*uint64(header.Shentsize))
	if !ok {
		return damaged("its section headers lie past its end")
	}
	var sections []elf.Section64
	for i := range int(header.Shnum) {
		section, ok := r.section(table[i*int(header.Shentsize):][:header.Shentsize])
		if !ok {
			return damaged("its section headers are too short")
		}
		sections = append(sections, section)
		if attributes, ok := r.slice(section.Off, section.Size); ok && elf.SectionType(section.Type) == elf.SHT_RISCV_ATTRIBUTES && f.ISA == "" {
			f.ISA = isaIn(attributes)
		}
	}
	i := slices.IndexFunc(sections, func(s elf.Section64) bool { return elf.SectionType(s.Type) == elf.SHT_SYMTAB })
	if i < 0 { // stripped, but for what it exports
		i = slices.IndexFunc(sections, func(s elf.Section64) bool { return elf.SectionType(s.Type) == elf.SHT_DYNSYM })
	}
	if i < 0 || int(sections[i].Link) >= len(sections) {
		return nil
	}
	entries, entriesFit := r.slice(sections[i].Off, sections[i].Size)
	names, namesFit := r.slice(sections[sections[i].Link].Off, sections[sections[i].Link].Size)
	if !entriesFit || !namesFit {
		return damaged("its symbols lie past its end")
	}
	f.sections = sections
	f.table = symbolTable{r, entries, string(names)}
	f.Symbols = codeSymbols(r, entries, f.table.names, sections).ordered()
	return nil
}

// isaIn finds Tag_RISCV_arch.
func isaIn(attributes []byte) string {
	_, rest, found := bytes.Cut(attributes[:min(len(attributes), maxName)], []byte("\x05rv"))
	if text, _, _ := bytes.Cut(rest, []byte{0}); found {
		return "rv" + string(text)
	}
	return ""
}

// symbolTable is the file's own, of which Symbols keeps only the code.
type symbolTable struct {
	reader
	entries []byte
	names   string
}

// Variable returns the address that the linker gave to any symbol of that name.
func (f *File) Variable(name string) (uint64, bool) {
	t, terminated := f.table, name+"\x00"
	for s, rest, ok := t.symbol(t.entries); ok; s, rest, ok = t.symbol(rest) {
		if uint64(s.Name) < uint64(len(t.names)) && strings.HasPrefix(t.names[s.Name:], terminated) {
			return s.Value, true
		}
	}
	return 0, false
}

// Writable is a section that a program may change. A small program's share a segment with its code and constants.
type Writable struct {
	Address, Size uint64
	Variables     uint64 // the bytes of it that they take
}

// Writable returns those sections, if the file has symbols.
func (f *File) Writable() (found []Writable) {
	t, variables := f.table, map[int]uint64{}
	for s, rest, ok := t.symbol(t.entries); ok; s, rest, ok = t.symbol(rest) {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT {
			variables[int(s.Shndx)] += s.Size
		}
	}
	const wanted = elf.SHF_ALLOC | elf.SHF_WRITE
	for i, section := range f.sections {
		if elf.SectionFlag(section.Flags)&(wanted|elf.SHF_TLS) == wanted {
			found = append(found, Writable{section.Addr, section.Size, min(variables[i], section.Size)})
		}
	}
	return found
}

// Constructors returns the functions that a static 64-bit program's start-up code would call before main.
func (f *File) Constructors() (functions []uint64) {
	for _, section := range f.sections {
		if elf.SectionType(section.Type) == elf.SHT_INIT_ARRAY {
			table, _ := reader{f.Data, true}.slice(section.Off, section.Size&^7)
			for entry := range slices.Chunk(table, 8) {
				functions = append(functions, binary.LittleEndian.Uint64(entry))
			}
		}
	}
	return functions
}

func codeSymbols(r reader, entries []byte, names string, sections []elf.Section64) Symbols {
	var symbols Symbols
	for s, rest, ok := r.symbol(entries); ok; s, rest, ok = r.symbol(rest) {
		kind := elf.ST_TYPE(s.Info)
		if kind != elf.STT_FUNC && kind != elf.STT_GNU_IFUNC && kind != elf.STT_NOTYPE || int(s.Shndx) >= len(sections) || uint64(s.Name) >= uint64(len(names)) {
			continue
		}
		section := sections[s.Shndx]
		if elf.SectionFlag(section.Flags)&elf.SHF_EXECINSTR == 0 || s.Value-section.Addr >= section.Size {
			continue
		}
		name := names[s.Name:]
		name, _, _ = strings.Cut(name[:min(len(name), maxName)], "\x00")
		if name == "" || name[0] == '$' || strings.HasPrefix(name, ".L") { // the assembler's own marks
			continue
		}
		symbol := Symbol{Name: name, Address: s.Value, Size: s.Size, typed: kind != elf.STT_NOTYPE && s.Size > 0, resolver: kind == elf.STT_GNU_IFUNC}
		if !symbol.typed {
			symbol.Size = section.Addr + section.Size - s.Value
		}
		symbols = append(symbols, symbol)
	}
	return symbols
}

// ordered sorts the symbols, and ends each label at the next symbol.
func (s Symbols) ordered() Symbols {
	obscurity := func(s Symbol) int {
		if !s.typed {
			return maxName + 1
		}
		return len(s.Name) - len(strings.TrimLeft(s.Name, "_"))
	}
	slices.SortFunc(s, func(a, b Symbol) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return cmp.Or(cmp.Compare(obscurity(b), obscurity(a)), cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
	})
	next := ^uint64(0)
	for i := len(s) - 1; i >= 0; i-- {
		if i+1 < len(s) && s[i+1].Address > s[i].Address {
			next = s[i+1].Address
		}
		if !s[i].typed {
			s[i].Size = min(s[i].Size, next-s[i].Address)
		}
	}
	return s
}

// With returns a new table that also has a library's symbols, in place of any that lay at its addresses before.
func (s Symbols) With(library Symbols) Symbols {
	if len(library) == 0 {
		return s
	}
	first := sort.Search(len(s), func(i int) bool { return s[i].Address >= library[0].Address })
	last := sort.Search(len(s), func(i int) bool { return s[i].Address > library[len(library)-1].Address })
	return slices.Concat(s[:first], library, s[last:])
}

// Resolves reports whether the code at an entry only chooses the function that its symbol stands for.
func (s Symbols) Resolves(entry uint64) bool {
	return slices.ContainsFunc(s, func(symbol Symbol) bool { return symbol.resolver && symbol.Address == entry })
}

// At returns the symbol that covers an address.
func (s Symbols) At(address uint64) (Symbol, bool) {
	i := sort.Search(len(s), func(i int) bool { return s[i].Address > address }) - 1
	if i < 0 || address-s[i].Address >= s[i].Size {
		return Symbol{}, false
	}
	return s[i], true
}

// Place names an address for a message, as in "0x10234 in main+0x10".
func (s Symbols) Place(address uint64) string {
	symbol, ok := s.At(address)
	switch {
	case !ok:
		return fmt.Sprintf("%#x", address)
	case address == symbol.Address:
		return fmt.Sprintf("%#x in %s", address, symbol.Name)
	}
	return fmt.Sprintf("%#x in %s+%#x", address, symbol.Name, address-symbol.Address)
}
