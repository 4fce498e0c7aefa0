package elffile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// Entries returns the entry points of the function of that name. There are several if files have static
// functions that share it, or if the compiler made specialised copies, such as name.constprop.0.
// A C++ or Rust function answers to its plain name, as in "ns::name", when no symbol is spelt so.
func (s Symbols) Entries(name string) ([]uint64, error) {
	if len(s) == 0 {
		return nil, &UnfitError{name, fmt.Errorf("no symbol %q: the program has no symbols, so link it without -s and do not strip it", name)}
	}
	for _, spelling := range []func(string) string{withoutCopySuffix, plainName} {
		var entries []uint64
		for _, symbol := range s {
			if symbol.Name == name || spelling(symbol.Name) == name {
				entries = append(entries, symbol.Address)
			}
		}
		if len(entries) > 0 {
			return slices.Compact(entries), nil
		}
	}
	return nil, &UnfitError{name, fmt.Errorf("no function %q (if it was inlined, mark it __attribute__((noinline))); %s", name, s.hint(name))}
}

// withoutCopySuffix takes off what compilers add to a whole copy of a function. It leaves .part and .cold,
// which are fragments.
func withoutCopySuffix(name string) string {
	for {
		dot := strings.LastIndexByte(strings.TrimRight(name, "0123456789"), '.')
		if dot < 0 || strings.Trim(name[dot+1:], "0123456789") != "" {
			return name
		}
		rest := name[:dot]
		i := slices.IndexFunc(copySuffixes, func(suffix string) bool { return strings.HasSuffix(rest, suffix) })
		if i < 0 {
			return name
		}
		name = strings.TrimSuffix(rest, copySuffixes[i])
	}
}

var copySuffixes = []string{".constprop", ".isra", ".lto_priv", ".llvm"}

// PlainName returns the name to show a person: demangled, and without parameters.
func (s Symbol) PlainName() string { return plainName(s.Name) }

// plainName returns a mangled name without its parameters, template arguments or Rust's hash.
func plainName(name string) string {
	if !strings.HasPrefix(name, "_Z") && !strings.HasPrefix(name, "_R") {
		return name
	}
	plain, err := demangle.ToString(withoutCopySuffix(name), demangle.NoParams, demangle.NoTemplateParams, demangle.MaxLength(12))
	if err != nil || strings.Contains(name, ".cold") || strings.Contains(name, ".part.") {
		return name
	}
	return plain
}

// hint lists the few names that are most like the given one or, failing that, all those of a small program.
func (s Symbols) hint(name string) string {
	const most, small = 5, 20
	names := make([]string, len(s))
	for i, symbol := range s {
		names[i] = plainName(symbol.Name)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	names = slices.Compact(names)
	near := suggest.Nearest(name, names)
	if len(near) == 0 { // then those that share the most of its words
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
		shared := func(candidate string) (letters int) {
			for _, word := range words {
				if len(word) > 2 && strings.Contains(strings.ToLower(candidate), word) {
					letters += len(word)
				}
			}
			return letters
		}
		near = slices.DeleteFunc(slices.Clone(names), func(candidate string) bool { return shared(candidate) == 0 })
		slices.SortStableFunc(near, func(a, b string) int { return shared(b) - shared(a) })
	}
	switch {
	case len(near) > 0:
		return "near names: " + strings.Join(near[:min(len(near), most)], ", ")
	case len(names) <= small:
		return "no name is near, and the program has: " + strings.Join(names, ", ")
	}
	return "no name is near, and `nm` lists them all"
}
