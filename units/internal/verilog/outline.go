package verilog

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// An outline names a design's modules, each with its parameters, and those that something instantiates.
type outline struct {
	parameters   map[string][]string
	instantiated map[string]bool
	places       map[member]string // "file:line: "
}

// A member is a wire or an instance in a module.
type member struct{ module, name string }

var treeLine = regexp.MustCompile(`(?m)^ *AST_(MODULE|PARAMETER|CELLTYPE|CELL|WIRE) <(?:\./)?(.*):(\d+)[-.\d]*>.* str='(?:\$abstract)?\\(\S+)'`)

// outline has Yosys parse the files, and settles whether they are SystemVerilog. A .v file often is,
// and one that is not may use SystemVerilog's keywords as names.
func (s *sources) outline() (outline, error) {
	parse := func() (string, error) {
		return s.run(" -dump_ast1", "-Q", "-T", "-p", "design -reset")
	}
	tree, err := "", errors.ErrUnsupported
	if !slices.ContainsFunc(s.files, func(file string) bool { return strings.EqualFold(filepath.Ext(file), ".sv") }) {
		tree, err = parse()
	}
	if err != nil {
		s.frontEnd += " -sv"
		tree, err = parse()
	}
	o, module := outline{map[string][]string{}, map[string]bool{}, map[member]string{}}, ""
	for _, line := range treeLine.FindAllStringSubmatch(tree, -1) {
		switch name := line[4]; line[1] {
		case "MODULE":
			module, o.parameters[name] = name, nil
		case "PARAMETER":
			o.parameters[module] = append(o.parameters[module], name)
		case "CELLTYPE":
			o.instantiated[name] = o.instantiated[name] || name != module
		default:
			o.places[member{module, name}] = line[2] + ":" + line[3] + ": "
		}
	}
	return o, err
}

func (o outline) top(named string) (string, error) {
	modules := slices.Sorted(maps.Keys(o.parameters))
	if named != "" {
		if !slices.Contains(modules, named) {
			return "", fmt.Errorf("top: there is no module %q; %s", named, suggest.Hint(named, modules, "the modules are"))
		}
		return named, nil
	}
	switch tops := slices.DeleteFunc(slices.Clone(modules), func(name string) bool { return o.instantiated[name] }); {
	case len(modules) == 0:
		return "", errors.New("the Verilog has no module")
	case len(tops) == 0:
		return "", fmt.Errorf("each of the modules %s is inside another: name the unit's with the key top", strings.Join(modules, ", "))
	case len(tops) > 1:
		for _, name := range slices.Sorted(maps.Keys(o.instantiated)) {
			if near := suggest.Nearest(name, tops); len(near) > 0 && !slices.Contains(modules, name) {
				return "", fmt.Errorf("there is no module %s, which something instantiates; did you mean %s?", name, near[0])
			}
		}
		return "", fmt.Errorf("nothing instantiates any of the modules %s: name the unit's with the key top", strings.Join(tops, ", "))
	default:
		return tops[0], nil
	}
}

// A module with parameters has a name such as $paramod\adder\WIDTH=8, or $paramod$1f0c\adder.
const elaborated = `(?:\$paramod(?:\$\w+)?\\)?([^\\.\s']+)\S*?`

// Yosys gives no line for these.
var (
	tiedOutput  = regexp.MustCompile(`^Cell port ` + elaborated + `\.(\S+)\.(\S+) is driving constant bits`)
	latch       = regexp.MustCompile("^Latch inferred for signal `" + elaborated + `\.\\([^\s']+)`)
	badInstance = regexp.MustCompile("^Module `(\\S+)' referenced in module `" + elaborated + "' in cell `(\\S+)' (.*)\\.$")
)

// locate adds the file, the line and the fix to a complaint that names only a wire or an instance.
func (o outline) locate(err error) error {
	if err == nil {
		return nil
	}
	place := func(module, name string) string { // one in a generate block, or a word of an array, goes by its plain name
		name, _, _ = strings.Cut(name[strings.LastIndex(name, ".")+1:], "[")
		return o.places[member{module, name}]
	}
	if m := tiedOutput.FindStringSubmatch(err.Error()); m != nil {
		return fmt.Errorf("%sthe wire on the output %s of %s has more than one driver: assign it in one place", place(m[1], m[2]), m[3], m[2])
	}
	if m := latch.FindStringSubmatch(err.Error()); m != nil {
		return fmt.Errorf("%s%s is a latch, because some path through its always_comb leaves it unassigned: give it a value on every path", place(m[1], m[2]), m[2])
	}
	switch m := badInstance.FindStringSubmatch(err.Error()); {
	case m == nil:
		return err
	case m[4] == "is not part of the design":
		hint := suggest.Hint(m[1], slices.Sorted(maps.Keys(o.parameters)), "list its file under model; the modules are")
		return fmt.Errorf("%sthere is no module %s; %s", place(m[2], m[3]), m[1], hint)
	default:
		return fmt.Errorf("%sthe module of the instance %s %s", place(m[2], m[3]), m[3], m[4])
	}
}
