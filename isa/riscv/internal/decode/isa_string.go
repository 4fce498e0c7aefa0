package decode

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

const (
	general = I | M | Zmmul | A | F | D
	zkBase  = Zbkb | Zbkc | Zbkx
	zkn     = zkBase | Zknd | Zkne | Zknh
	rva22   = general | C | Zba | Zbb | Zbs | Zicbom | Zicboz
	rva23   = rva22 | Zicond | Zcb | Zfa
)

// profiles may stand in for the base, as in rva22u64_zkn.
var profiles = map[string]Extensions{
	"rvi20u32": RV32 | I, "rvi20u64": I, "rva20u64": general | C, "rva22u64": rva22, "rva23u64": rva23, "rvb23u64": rva23,
}

// meanings gives what each name stands for, with all that it implies.
var meanings = func() map[string]Extensions {
	all := map[string]Extensions{}
	for bit, name := range extensionNames {
		all[name] = 1 << bit
	}
	maps.Copy(all, map[string]Extensions{
		"e": I | E, "g": general, "m": M | Zmmul, "d": F | D, "q": F | D, "b": Zba | Zbb | Zbs,
		"zk": zkn | Zkr, "zkn": zkn, "zks": zkBase | Zksed | Zksh, "zfa": F | Zfa,
		"zca": C, "zcf": C | F, "zcd": C | F | D, "zcb": C | Zcb, "zcmp": C | Zcmp, "zce": C | Zcb | Zcmp,
	})
	// These are part of I here, are hints, or only promise something.
	const harmless = `zicsr zicntr zifencei zihpm zihintpause zihintntl zicbop zkt zic64b za64rs za128rs zama16b
		zicclsm ziccif ziccrse ziccamoa ziccamoc ztso`
	// These have instructions that are not simulated. A program is stopped only if it runs one.
	const absent = `v h zfh zfhmin zfbfmin zfinx zdinx zhinx zhinxmin zacas zabha zalasr zawrs zimop zcmop zcmt
		zilsd zclsd zicfilp zicfiss`
	for _, name := range strings.Fields(harmless + " " + absent) {
		all[name] = 0
	}
	return all
}()

// families are too many to list: vector, privileged and vendors' extensions.
var families = regexp.MustCompile(`^(zv|s[dhmsuv]|sha$|x)`)

// A name may have a version, as in a2p1 or zvl128b1p0. One of several letters runs to the next underscore.
var extensionPattern = regexp.MustCompile(`^_?(?:([zsx][a-z][a-z0-9]*?)(?:\d+(?:p\d+)?)?(?:_|$)|([a-z])(?:\d+(?:p\d+)?)?)`)

// ParseExtensions reads an ISA string as compilers write it, such as rv64gc_zba_zbb or rv32i2p1_m2p0.
func ParseExtensions(text string) (Extensions, error) {
	set, rest, ok := parseBase(strings.ToLower(text))
	if !ok {
		return 0, fmt.Errorf("%q must start with rv64i, rv64g, rv32i, rv32e or rv32g, as in rv64gc_zba_zbb", text)
	}
	storesDoubles := set&C != 0 // with the compressed encodings that Zcmp takes over
	for rest != "" {
		match := extensionPattern.FindStringSubmatch(rest)
		if match == nil {
			return 0, fmt.Errorf("%q has %q where the name of an extension should be, as in rv64gc_zba_zbb", text, rest)
		}
		name := match[1] + match[2]
		members, known := meanings[name]
		if !known && (len(name) == 1 || !families.MatchString(name)) {
			return 0, fmt.Errorf("%q names %q, which is no known extension; %s", text, name, hint(name))
		}
		set, rest = set|members, rest[len(match[0]):]
		storesDoubles = storesDoubles || name == "c" || name == "zcd"
	}
	if set&(Zaamo|Zalrsc) == Zaamo|Zalrsc || set&A != 0 {
		set = set&^(Zaamo|Zalrsc) | A
	}
	if storesDoubles && set&(D|Zcmp) == D|Zcmp {
		return 0, fmt.Errorf("%q has c, d and zcmp, but zcmp takes the encodings of c.fsdsp: write zca for c, as in rv64g_zca_zcmp", text)
	}
	return set, nil
}

// ISA returns the string that ParseExtensions reads as this set.
func (e Extensions) ISA() string {
	text := fmt.Sprint("rv", e.XLEN())
	for _, name := range e.Names() {
		switch {
		case name == "zmmul" && e&M != 0:
		case name == "c" && e&(D|Zcmp) == D|Zcmp: // which implies zca
		case len(name) == 1:
			text += name
		default:
			text += "_" + name
		}
	}
	return text
}

func parseBase(text string) (base Extensions, rest string, ok bool) {
	for name, profile := range profiles {
		if rest, ok := strings.CutPrefix(text, name); ok {
			return profile, rest, true
		}
	}
	if rest, ok = strings.CutPrefix(text, "rv32"); ok {
		base = RV32
	} else {
		rest, ok = strings.CutPrefix(text, "rv64")
	}
	return base, rest, ok && strings.IndexAny(rest, "ieg") == 0
}

func hint(name string) string {
	if near := suggest.Nearest(name, slices.Sorted(maps.Keys(meanings))); len(near) > 0 && len(name) > 1 {
		return "did you mean " + near[0] + "?"
	}
	return "those simulated are " + strings.Join(extensionNames[:], ", ")
}
