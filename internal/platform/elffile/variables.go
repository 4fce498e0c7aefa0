package elffile

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"
)

// Variables returns the variables of a name, from the program or else from a library. There are several if files
// or functions have static ones that share it.
func (f *File) Variables(name string) ([]Symbol, error) {
	var all Symbols
	for _, file := range append([]*File{f}, f.libraries...) {
		own, perThread := file.variables()
		if found := slices.DeleteFunc(slices.Clone(own), func(s Symbol) bool { return !s.isVariable(name) }); len(found) > 0 {
			return found, nil
		}
		if slices.ContainsFunc(perThread, func(s Symbol) bool { return s.isVariable(name) }) {
			return nil, fmt.Errorf("each thread has its own %s, so it has no one address", name)
		}
		all = append(all, own...)
	}
	if _, err := f.Symbols.Entries(name); err == nil {
		return nil, fmt.Errorf("%s is a function, not a variable", name)
	} else if len(f.Symbols) == 0 {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no variable %q: the program has no global variables", name)
	}
	return nil, fmt.Errorf("no variable %q (a local one has no symbol, and a static one may have been optimised away); %s", name, all.hint(name))
}

// isVariable allows for the number that GCC gives a function's static variable, such as key.0.
func (s Symbol) isVariable(name string) bool {
	stem := strings.TrimSuffix(strings.TrimRight(s.Name, "0123456789"), ".")
	return s.Name == name || plainName(s.Name) == name || stem == name && strings.HasPrefix(s.Name, name+".")
}

func (f *File) variables() (found, perThread Symbols) {
	t := f.table
	for s, rest, ok := t.symbol(t.entries); ok; s, rest, ok = t.symbol(rest) {
		if s.Shndx == 0 || int(s.Shndx) >= len(f.sections) || uint64(s.Name) >= uint64(len(t.names)) {
			continue
		}
		name := t.names[s.Name:]
		name, _, _ = strings.Cut(name[:min(len(name), maxName)], "\x00")
		name, _, _ = strings.Cut(name, "@") // a library's version
		symbol := Symbol{Name: name, Address: s.Value + f.bias, Size: s.Size}
		inData := elf.SectionFlag(f.sections[s.Shndx].Flags)&(elf.SHF_ALLOC|elf.SHF_EXECINSTR) == elf.SHF_ALLOC
		switch kind := elf.ST_TYPE(s.Info); {
		case kind == elf.STT_TLS:
			perThread = append(perThread, symbol)
		case kind == elf.STT_OBJECT || kind == elf.STT_NOTYPE && inData && name != "" && name[0] != '$' && name[0] != '.':
			found = append(found, symbol)
		}
	}
	return found, perThread
}
