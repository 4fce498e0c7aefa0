package verilog

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A wire is one that a module declares, with all that assigns to it.
type wire struct {
	name, place string
	drivers     []driver
	read        bool
}

// A driver assigns to the bits of a wire from low to high.
type driver struct {
	low, high int
	inBlock   bool // an always block, and not an assign or the module's input
}

var sourceAttribute = regexp.MustCompile(`^attribute \\src "(?:\./)?(.+?:\d+)\.`)

// checkDrivers refuses a wire with two drivers. It reads Yosys's RTLIL before any pass has run, since the first
// would silently let a constant win.
func checkDrivers(rtlil string) error {
	var declared []*wire
	named, place := map[string]*wire{}, ""
	edges := 0 // of this always block: each repeats what it assigns
	for line := range strings.Lines(rtlil) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		switch words[0] {
		case "attribute":
			if m := sourceAttribute.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
				place = m[1] + ": "
			}
			continue
		case "module":
			clear(named)
		case "wire":
			if name := words[len(words)-1]; name[0] == '\\' { // or else Yosys made it up
				w := &wire{name: name[1:], place: place, read: slices.Contains(words, "output")}
				if slices.Contains(words, "input") {
					w.drivers = []driver{{high: math.MaxInt}}
				}
				named[name], declared = w, append(declared, w)
			}
			continue
		case "process":
			edges = 0
		case "sync":
			if edges++; words[1] == "init" {
				edges++
			}
		case "update":
			if edges == 1 {
				drive(named, words[1:], true)
			}
			continue
		case "connect":
			if strings.HasPrefix(line, "  connect") { // one further in is a cell's pin
				drive(named, words[1:], false)
			}
		}
		for _, word := range words[1:] {
			// A block that leaves x alone copies it to $1\x[31:0], which is no use of it.
			if w := named[word]; w != nil && !strings.Contains(line, word+"[") {
				w.read = true
			}
		}
	}
	if i := slices.IndexFunc(declared, (*wire).contested); i >= 0 {
		return fmt.Errorf("%s%s has more than one driver: assign it in one place", declared[i].place, declared[i].name)
	}
	return nil
}

// drive notes the first signal of some words: a name with an optional [high:low] or [bit], or several in braces.
func drive(named map[string]*wire, words []string, inBlock bool) {
	names := 1
	if words[0] == "{" {
		names = max(slices.Index(words, "}"), 0)
	}
	for i, word := range words[:min(names, len(words)-1)] {
		if w := named[word]; w != nil {
			d := driver{high: math.MaxInt, inBlock: inBlock}
			if found, _ := fmt.Sscanf(words[i+1], "[%d:%d]", &d.high, &d.low); found == 1 {
				d.low = d.high
			}
			w.drivers = append(w.drivers, d)
		}
	}
}

// contested spares what only blocks assign and nothing reads, such as a loop's counter that two of them share.
func (w *wire) contested() bool {
	if !w.read && !slices.ContainsFunc(w.drivers, func(d driver) bool { return !d.inBlock }) {
		return false
	}
	slices.SortFunc(w.drivers, func(a, b driver) int { return cmp.Compare(a.low, b.low) })
	for i := 1; i < len(w.drivers); i++ {
		if w.drivers[i].low <= w.drivers[i-1].high {
			return true
		}
	}
	return false
}
