package elffile

import (
	"bytes"
	"compress/zlib"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"io"
	"slices"
)

// HasSource reports whether the file has a table of source lines.
func (f *File) HasSource() bool {
	return f.findSection(".debug_line") >= 0 || f.findSection(".stab") >= 0
}

func (f *File) findSection(name string) int {
	r, name := reader{f.Data, f.Class == elf.ELFCLASS64}, name+"\x00"
	header, _ := r.header()
	if int(header.Shstrndx) >= len(f.sections) {
		return -1
	}
	names, _ := r.slice(f.sections[header.Shstrndx].Off, f.sections[header.Shstrndx].Size)
	return slices.IndexFunc(f.sections, func(s elf.Section64) bool {
		return uint64(s.Name) < uint64(len(names)) && bytes.HasPrefix(names[s.Name:], []byte(name))
	})
}

// section returns a section's contents, or nil. Go's linker compresses them.
func (f *File) section(name string) []byte {
	r, i := reader{f.Data, f.Class == elf.ELFCLASS64}, f.findSection(name)
	if i < 0 {
		return nil
	}
	data, _ := r.slice(f.sections[i].Off, f.sections[i].Size)
	if elf.SectionFlag(f.sections[i].Flags)&elf.SHF_COMPRESSED == 0 {
		return data
	}
	headerSize := binary.Size(elf.Chdr32{})
	if r.wide {
		headerSize = binary.Size(elf.Chdr64{})
	}
	inflater, err := zlib.NewReader(bytes.NewReader(data[min(headerSize, len(data)):]))
	if err != nil {
		return nil
	}
	const mostGrowth = 16
	data, _ = io.ReadAll(io.LimitReader(inflater, mostGrowth*int64(len(f.Data))))
	return data
}

// DWARF returns the file's debug information without its lines, or nil. If that is damaged, its methods may panic.
func (f *File) DWARF() *dwarf.Data { return f.openDWARF(nil) }

func (f *File) openDWARF(lineTables []byte) *dwarf.Data {
	section := func(name string) []byte { return f.section(".debug_" + name) }
	data, err := dwarf.New(section("abbrev"), nil, nil, section("info"), lineTables, nil, section("ranges"), section("str"))
	if err != nil {
		return nil
	}
	for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} {
		_ = data.AddSection(".debug_"+name, section(name)) // it cannot fail
	}
	return data
}

func (f *File) findUnits() {
	s := f.source
	s.lineTables = f.section(".debug_line")
	data := f.openDWARF(s.lineTables)
	if data == nil {
		return
	}
	s.data, s.rangesLeft = data, 4*len(f.Data)
	defer func() { s.units.sort() }()
	for reader, last := data.Reader(), dwarf.Offset(0); ; reader.SkipChildren() {
		entry, _ := reader.Next()
		if entry == nil || entry.Offset <= last {
			return
		}
		if last = entry.Offset; entry.Tag == dwarf.TagCompileUnit {
			cover(f, &s.units, entry, &compileUnit{entry: entry})
		}
	}
}

// cover adds the addresses of an entry's code. Entries may share a list of them, so their total is limited.
func cover[T any](f *File, to *spans[T], entry *dwarf.Entry, value T) {
	if f.source.rangesLeft <= 0 {
		return
	}
	ranges, _ := f.source.data.Ranges(entry)
	f.source.rangesLeft -= len(ranges)
	for _, r := range ranges {
		if r[0] < r[1] && !f.discarded(r[0], r[1]) {
			*to = append(*to, span[T]{r[0], r[1], value})
		}
	}
}

// discarded recognises code that the linker left out. It is said to start at zero, where small machines have real code.
func (f *File) discarded(low, high uint64) bool {
	first, _ := f.Symbols.At(f.bias)
	last, _ := f.Symbols.At(f.bias + high - 1)
	return low <= 1 && (!first.typed || last.Address+last.Size != f.bias+high)
}

func (f *File) readUnit(entry *dwarf.Entry, unit *compileUnit) {
	table, _ := entry.Val(dwarf.AttrStmtList).(int64)
	if !countsFit(f.source.lineTables[table:]) {
		return
	}
	lines, _ := f.source.data.LineReader(entry)
	if lines == nil {
		return
	}
	var row, previous dwarf.LineEntry
	var sequence spans[Frame]
	for ; lines.Next(&row) == nil; previous = row {
		if previous.File != nil && !previous.EndSequence && previous.Address < row.Address {
			sequence = append(sequence, span[Frame]{previous.Address, row.Address, Frame{File: previous.File.Name, Line: previous.Line}})
		}
		if row.EndSequence {
			if len(sequence) > 0 && !f.discarded(sequence[0].low, row.Address) {
				unit.lines = append(unit.lines, sequence...)
			}
			sequence = sequence[:0]
		}
	}
	unit.lines.sort()
	f.readFunctions(entry, unit, lines.Files())
}

func (f *File) readFunctions(root *dwarf.Entry, unit *compileUnit, files []*dwarf.LineFile) {
	reader := f.source.data.Reader()
	reader.Seek(root.Offset)
	var all []*function
	within := []*function{{}} // for each entry that is open
	for entry, _ := reader.Next(); entry != nil; entry, _ = reader.Next() {
		in := within[len(within)-1]
		switch entry.Tag {
		case 0:
			within = within[:len(within)-1]
		case dwarf.TagSubprogram:
			in = &function{entry: entry.Offset}
			all = append(all, in)
			cover(f, &unit.functions, entry, in)
		case dwarf.TagInlinedSubroutine:
			line, _ := entry.Val(dwarf.AttrCallLine).(int64)
			call := &function{entry: entry.Offset, calledAt: &Frame{Line: int(line)}}
			if i, ok := entry.Val(dwarf.AttrCallFile).(int64); ok && uint64(i) < uint64(len(files)) && files[i] != nil {
				call.calledAt.File = files[i].Name
			}
			cover(f, &in.inlined, entry, call)
			in, all = call, append(all, call)
		}
		if entry.Children {
			within = append(within, in)
		}
		if len(within) <= 1 {
			break
		}
	}
	unit.functions.sort()
	for _, function := range all {
		function.inlined.sort()
	}
}

// countsFit checks the numbers of folders and files in a line table of DWARF 5, since debug/dwarf allocates
// room for whatever they say.
func countsFit(table []byte) bool {
	const versionAt, opcodeBaseAt = 4, 17
	le := binary.LittleEndian
	if le.Uint32(table) == ^uint32(0) { // the 64-bit format, for tables of over 4 GB
		return false
	}
	if le.Uint16(table[versionAt:]) < 5 {
		return true
	}
	rest := table[opcodeBaseAt+max(1, int(table[opcodeBaseAt])):]
	number := func() uint64 {
		n, size := binary.Uvarint(rest)
		rest = rest[size:]
		return n
	}
	for range 2 {
		forms := make([]uint64, rest[0])
		rest = rest[1:]
		for i := range forms {
			_, forms[i] = number(), number()
		}
		count := number()
		if count > uint64(len(rest)) {
			return false
		}
		for range count {
			for _, form := range forms {
				const text, unsigned = 0x08, 0x0f
				switch size, fixed := formSizes[form]; {
				case fixed:
					rest = rest[size:]
				case form == text:
					_, rest, _ = bytes.Cut(rest, []byte{0})
				case form == unsigned:
					number()
				default:
					return false
				}
			}
		}
	}
	return true
}

// formSizes has data1, data2, data4, data8, data16, strp and line_strp.
var formSizes = map[uint64]int{0x0b: 1, 0x05: 2, 0x06: 4, 0x07: 8, 0x1e: 16, 0x0e: 4, 0x1f: 4}
