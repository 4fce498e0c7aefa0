package leaks

import (
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
)

const mostSecretBytes = 1 << offsetBits

// Secret says where some secret bytes are when the region begins.
type Secret struct {
	text     string
	variable string   // or empty
	argument int      // or -1
	address  uint64   // if it is neither
	pointers []uint64 // each is the offset of a pointer to follow
	offset   uint64
	size     uint64 // zero for the rest of the variable
}

var (
	secretSyntax   = regexp.MustCompile(`^((?:[^\s:@+]|::)+)((?:@\w+)*)(?:\+(\w+))?(?::(\w+))?$`)
	argumentSyntax = regexp.MustCompile(`^a\d+$`)
)

// parseSecret reads SYMBOL, aN:BYTES or 0xADDRESS:BYTES. After the name, each @N follows the pointer at that offset, and +N skips bytes.
func parseSecret(text string) (s Secret, err error) {
	const arguments = 8
	parts := secretSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return s, fmt.Errorf("%q is not a secret: write a global variable's name, or an argument and a size such as a0:32", text)
	}
	number := func(digits string) uint64 {
		base, rest := 10, digits
		if hex, ok := strings.CutPrefix(digits, "0x"); ok {
			base, rest = 16, hex
		}
		n, problem := strconv.ParseUint(rest, base, 48)
		if problem != nil && digits != "" {
			err = fmt.Errorf("the secret %s: %q is not a whole number", text, digits)
		}
		return n
	}
	s = Secret{text: parts[0], argument: -1, offset: number(parts[3]), size: number(parts[4])}
	for _, offset := range strings.Split(parts[2], "@")[1:] {
		s.pointers = append(s.pointers, number(offset))
	}
	switch name := parts[1]; {
	case argumentSyntax.MatchString(name):
		s.argument, _ = strconv.Atoi(name[1:]) // too large a number gives the largest
	case strings.HasPrefix(name, "0x"):
		s.address = number(name)
	default:
		s.variable = name
	}
	switch {
	case err != nil:
	case s.argument >= arguments:
		err = fmt.Errorf("the secret %s: the arguments are a0 to a%d", text, arguments-1)
	case parts[4] == "" && (s.variable == "" || s.pointers != nil):
		err = fmt.Errorf("the secret %s needs a size in bytes, as in %[1]s:32", text)
	case parts[4] != "" && (s.size == 0 || s.size > mostSecretBytes):
		err = fmt.Errorf("the secret %s: its size must be from 1 to %d bytes", text, mostSecretBytes)
	}
	return s, err
}

// IsArgument reports whether the region must be a function.
func (s Secret) IsArgument() bool { return s.argument >= 0 }

// extent is a run of a program's memory.
type extent struct{ address, size uint64 }

func (p *Probe) lookUp(variable string) (found []elffile.Symbol, err error) {
	if p.variables[variable] == nil {
		p.variables[variable], err = p.machine.file().Variables(variable)
	}
	return p.variables[variable], err
}

// locate finds a secret. Several files may each have a static variable of its name.
func (p *Probe) locate(s Secret) ([]extent, error) {
	m, found := p.machine, []extent{{s.address, 0}}
	if s.IsArgument() {
		found[0].address = m.argument(s.argument)
		if in, _ := m.file().Symbols.At(m.nextPC()); strings.Contains(in.Name, ".constprop") || strings.Contains(in.Name, ".isra") {
			p.check.movedArguments = fmt.Sprintf("The region is %s, a copy from which the compiler may have dropped arguments, "+
				"so %s may not be what the source says: mark the function __attribute__((noipa)).", in.Name, s.text)
		}
	} else if s.variable != "" {
		variables, err := p.lookUp(s.variable)
		if err != nil {
			return nil, err
		}
		found = nil
		for _, v := range variables {
			found = append(found, extent{v.Address, v.Size})
		}
	}
	for i, e := range found {
		for _, offset := range s.pointers {
			var pointer [8]byte
			if err := m.Read(e.address+offset, pointer[:m.pointerBytes()]); err != nil {
				return nil, fmt.Errorf("there is no pointer to follow: %w", err)
			}
			e = extent{m.pointee(binary.LittleEndian.Uint64(pointer[:])), 0}
		}
		switch {
		case e.size > 0 && s.offset+max(s.size, 1) > e.size:
			return nil, fmt.Errorf("%s has only %d bytes", s.variable, e.size)
		case s.size > 0:
			found[i] = extent{e.address + s.offset, s.size}
		case e.size == 0:
			return nil, fmt.Errorf("the program does not say how large it is: add a size in bytes, as in %s:32", s.text)
		default:
			found[i] = extent{e.address + s.offset, e.size - s.offset}
		}
	}
	return found, nil
}

// secretTable numbers the secrets that the runs have met.
type secretTable struct {
	all []*secret
	ids map[secretKey]int
}

// secretKey is a secret's name, and which of that name it is.
type secretKey struct {
	name  string
	which uint64
}

type secret struct {
	name   string
	marked bool
	read   bool     // by the region, in any trial
	own    [][]byte // the program's value, each time that it was met
}

func (t *secretTable) id(key secretKey, marked bool) (int, error) {
	id, known := t.ids[key]
	if !known && len(t.all) == mostSecrets {
		return 0, fmt.Errorf("there are more than %d secrets", mostSecrets)
	} else if !known {
		id = len(t.all)
		t.ids[key], t.all = id, append(t.all, &secret{name: key.name, marked: marked})
	}
	return id, nil
}

func (t *secretTable) keepFirst(n int) {
	t.all = t.all[:n]
	maps.DeleteFunc(t.ids, func(_ secretKey, id int) bool { return id >= n })
}
