package elffile

import (
	"cmp"
	"debug/dwarf"
	"slices"
	"sort"
)

// Frame is a line of source, and the function that it is written in.
type Frame struct {
	Function string
	File     string // empty without debug information
	Line     int
}

// Frames returns the source of an instruction: its own line, and then the line of each call that it was inlined at.
// The last frame bears the name of its symbol, and is the only one if debug information is absent or damaged.
// There is none for code with neither. It reads only as much as it is asked about, and is for one goroutine at a time.
func (f *File) Frames(address uint64) []Frame {
	holder := f
	for _, library := range f.libraries {
		if library.Holds(address) {
			holder = library
		}
	}
	frames := holder.sourceOf(address - holder.bias)
	if symbol, ok := f.Symbols.At(address); ok {
		if len(frames) == 0 {
			frames = []Frame{{}}
		}
		frames[len(frames)-1].Function = symbol.PlainName()
	}
	return frames
}

// Link takes in the symbols and the source of a library that has been loaded.
func (f *File) Link(library *File) {
	f.Symbols = f.Symbols.With(library.Symbols)
	f.libraries = append(slices.DeleteFunc(f.libraries, func(old *File) bool {
		return len(old.Segments) == 0 || library.Holds(old.Segments[0].Address)
	}), library)
}

// span is a range of addresses as the linker gave them, and what lies there.
type span[T any] struct {
	low, high uint64
	of        T
}

type spans[T any] []span[T]

func (s spans[T]) sort() {
	slices.SortStableFunc(s, func(a, b span[T]) int { return cmp.Compare(a.low, b.low) })
}

func (s spans[T]) at(address uint64) (found T, ok bool) {
	i := sort.Search(len(s), func(i int) bool { return s[i].low > address }) - 1
	if i < 0 || address >= s[i].high {
		return found, false
	}
	return s[i].of, true
}

// source is a file's debug information, as far as it has been read.
type source struct {
	data  *dwarf.Data
	units spans[*compileUnit]
	names map[dwarf.Offset]string
	stabs spans[Frame]

	lineTables []byte
	rangesLeft int
}

type compileUnit struct {
	entry     *dwarf.Entry // nil once it has been read
	lines     spans[Frame]
	functions spans[*function]
}

// function is the code of a function, or of one inlined call.
type function struct {
	entry    dwarf.Offset
	calledAt *Frame // nil unless it is inlined
	inlined  spans[*function]
}

func (f *File) sourceOf(address uint64) (frames []Frame) {
	defer func() { _ = recover() }() // debug/dwarf trusts its input, and what it had read by then still serves
	if f.source == nil {
		f.source = &source{names: map[dwarf.Offset]string{}}
		f.source.stabs = f.readStabs()
		f.findUnits()
	}
	if line, ok := f.source.stabs.at(address); ok {
		return []Frame{line}
	}
	unit, ok := f.source.units.at(address)
	if !ok {
		return nil
	}
	if entry := unit.entry; entry != nil {
		unit.entry = nil
		f.readUnit(entry, unit)
	}
	line, ok := unit.lines.at(address)
	if !ok {
		return nil
	}
	frames = []Frame{line}
	for in, ok := unit.functions.at(address); ok; in, ok = in.inlined.at(address) {
		if in.calledAt != nil {
			frames = slices.Insert(frames, 1, Frame{frames[0].Function, in.calledAt.File, in.calledAt.Line})
		}
		frames[0].Function = f.source.name(in.entry)
	}
	return frames
}

// name follows an entry to the declaration that has its name.
func (s *source) name(offset dwarf.Offset) string {
	name, known := s.names[offset]
	const mostHops = 8
	for reader, next, hops := s.data.Reader(), offset, 0; !known && hops < mostHops; hops++ {
		reader.Seek(next)
		entry, _ := reader.Next()
		if entry == nil {
			break
		}
		if mangled, _ := entry.Val(dwarf.AttrLinkageName).(string); plainName(mangled) != mangled {
			name, known = plainName(mangled), true
		} else if name, known = entry.Val(dwarf.AttrName).(string); !known {
			next, _ = cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		}
	}
	s.names[offset] = name
	return name
}
