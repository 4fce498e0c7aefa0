package elffile

import (
	"encoding/binary"
	"path"
	"strings"
)

// readStabs reads the older table of lines that avr-gcc writes for a plain -g. It tells nothing of inlining.
func (f *File) readStabs() (lines spans[Frame]) {
	const entrySize, mostName = 12, 4096
	const header, function, line, mainFile, includedFile = 0, 0x24, 0x44, 0x64, 0x84
	names := string(f.section(".stabstr"))
	var folder, file string
	var namesAt, namesEnd, base uint64
	for table := f.section(".stab"); len(table) >= entrySize; table = table[entrySize:] {
		kind, number, value := table[4], binary.LittleEndian.Uint16(table[6:]), uint64(binary.LittleEndian.Uint32(table[8:]))
		name := names[min(namesAt+uint64(binary.LittleEndian.Uint32(table)), uint64(len(names))):]
		name, _, _ = strings.Cut(name[:min(len(name), mostName)], "\x00")
		switch {
		case kind == header:
			namesAt, namesEnd = namesEnd, namesEnd+value
		case kind == mainFile && (name == "" || strings.HasSuffix(name, "/")):
			folder, base = name, 0
		case (kind == mainFile || kind == includedFile) && path.IsAbs(name):
			file = name
		case kind == mainFile || kind == includedFile:
			file = path.Join(folder, name)
		case kind == function && name == "": // its end
			base = 0
		case kind == function:
			base = value
		case kind == line && base+value > 0:
			// A line lasts until the next, and at most to the end of its function.
			if symbol, ok := f.Symbols.At(f.bias + base + value); ok {
				lines = append(lines, span[Frame]{base + value, symbol.Address + symbol.Size - f.bias, Frame{File: file, Line: int(number)}})
			}
		}
	}
	lines.sort()
	return lines
}
