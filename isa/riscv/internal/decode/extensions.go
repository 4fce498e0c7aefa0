package decode

import (
	"fmt"
	"regexp"
	"strings"
)

// Extensions is a set of standard extensions.
type Extensions uint32

// The extensions. I includes Zicsr, Zicntr and Zifencei, as it did when rv64imac got its name.
const (
	I Extensions = 1 << iota
	M
	A
	F
	D
	C
	Zicond
	Zmmul
	Zba
	Zbb
	Zbc
	Zbkb
	Zbkc
	Zbkx
	Zbs
	Zknd
	Zkne
	Zknh

	All = Zknh<<1 - 1
)

// extensionNames follows the order of the bits, which is the canonical order of an ISA string.
var extensionNames = [...]string{
	"i", "m", "a", "f", "d", "c", "zicond", "zmmul", "zba", "zbb", "zbc", "zbkb", "zbkc", "zbkx", "zbs", "zknd", "zkne", "zknh",
}

// Names lists the members, in lower case.
func (e Extensions) Names() []string {
	var names []string
	for bit, name := range extensionNames {
		if e>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Letters has bit n set for the nth letter of the alphabet, as in misa and Linux's AT_HWCAP.
func (e Extensions) Letters() uint64 {
	var letters uint64
	for _, name := range e.Names() {
		if len(name) == 1 {
			letters |= 1 << (name[0] - 'a')
		}
	}
	return letters
}

// named returns what a name stands for, with all that it implies.
func named(name string) (Extensions, bool) {
	switch name {
	case "g":
		return I | M | Zmmul | A | F | D, true
	case "m":
		return M | Zmmul, true
	case "d":
		return F | D, true
	case "b":
		return Zba | Zbb | Zbs, true
	case "zkn":
		return Zbkb | Zbkc | Zbkx | Zknd | Zkne | Zknh, true
	case "zicsr", "zicntr", "zifencei", "zicclsm", "zihintpause":
		return I, true
	}
	for bit, known := range extensionNames {
		if name == known {
			return 1 << bit, true
		}
	}
	return 0, false
}

// extensionPattern matches one name and its optional version, as in "m", "zba" or "a2p1".
var extensionPattern = regexp.MustCompile(`^_?([zsx][a-z]+|[a-z])(?:\d+(?:p\d+)?)?`)

// ParseExtensions reads an ISA string, such as rv64gc_zba_zbb.
func ParseExtensions(text string) (Extensions, error) {
	rest, ok := strings.CutPrefix(strings.ToLower(text), "rv64")
	if !ok || !strings.HasPrefix(rest, "i") && !strings.HasPrefix(rest, "g") {
		return 0, fmt.Errorf("%q must start with rv64i or rv64g, as in rv64gc_zba_zbb", text)
	}
	var set Extensions
	for rest != "" {
		match := extensionPattern.FindStringSubmatch(rest)
		if match == nil {
			return 0, fmt.Errorf("%q has %q where the name of an extension should be, as in rv64gc_zba_zbb", text, rest)
		}
		members, ok := named(match[1])
		if !ok {
			return 0, fmt.Errorf("%q names the extension %q, which is not simulated; choose from g, b, zkn, %s",
				text, match[1], strings.Join(All.Names(), ", "))
		}
		set, rest = set|members, rest[len(match[0]):]
	}
	return set, nil
}
