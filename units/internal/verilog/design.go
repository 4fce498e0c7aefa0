package verilog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// A Design is some Verilog, and how to elaborate it.
type Design struct {
	Sources    []string
	Top        string // if empty, the only module that nothing instantiates
	Parameters map[string]string
}

const mostCells = 200_000

// An outline names a design's modules, each with its parameters, and those that something instantiates.
type outline struct {
	parameters   map[string][]string
	instantiated map[string]bool
}

var treeLine = regexp.MustCompile(`(?m)^ *AST_(MODULE|PARAMETER|CELLTYPE) .* str='(?:\$abstract)?\\(\S+)'`)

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
	o, module := outline{map[string][]string{}, map[string]bool{}}, ""
	for _, line := range treeLine.FindAllStringSubmatch(tree, -1) {
		switch name := line[2]; line[1] {
		case "MODULE":
			module, o.parameters[name] = name, nil
		case "PARAMETER":
			o.parameters[module] = append(o.parameters[module], name)
		case "CELLTYPE":
			o.instantiated[name] = o.instantiated[name] || name != module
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
		return "", fmt.Errorf("nothing instantiates any of the modules %s: name the unit's with the key top", strings.Join(tops, ", "))
	default:
		return tops[0], nil
	}
}

// wrapper returns a module that instantiates the top one with its parameters. Unlike Yosys's own ways to set them,
// that keeps their signs and takes any text.
func (d Design) wrapper(o outline) (string, error) {
	top, err := o.top(d.Top)
	if err != nil {
		return "", err
	}
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(d.Parameters)) {
		if !slices.Contains(o.parameters[top], name) {
			return "", fmt.Errorf("parameters: the module %s has no parameter %q; %s", top, name, suggest.Hint(name, o.parameters[top], "its parameters are"))
		}
		settings = append(settings, fmt.Sprintf(`.\%s (%s)`, name, literal(d.Parameters[name])))
	}
	overrides := ""
	if len(settings) > 0 {
		overrides = "#(" + strings.Join(settings, ", ") + ")"
	}
	return fmt.Sprintf("module cyclesweep_wrapper; \\%s %s unit(); endmodule\n", top, overrides), nil
}

var (
	number      = regexp.MustCompile(`^-?(\d[\d_]*(\.\d+)?([eE][-+]?\d+)?|\d*'[sS]?([bB][01_]+|[oO][0-7_]+|[dD][\d_]+|[hH][[:xdigit:]_]+))$`)
	hexadecimal = regexp.MustCompile(`^0[xX][[:xdigit:]][[:xdigit:]_]*$`)
)

// literal writes a parameter's value in Verilog. Whatever is not a number or a truth value is a string.
func literal(value string) string {
	if small, err := strconv.ParseInt(value, 0, 32); err == nil && strings.HasPrefix(strings.ToLower(value), "0x") {
		return strconv.FormatInt(small, 10)
	}
	switch {
	case number.MatchString(value):
		return value
	case hexadecimal.MatchString(value):
		return fmt.Sprintf("%d'h%s", 4*len(strings.ReplaceAll(value[2:], "_", "")), value[2:])
	case value == "true":
		return "1"
	case value == "false":
		return "0"
	case len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"':
		value = value[1 : len(value)-1]
	}
	var text strings.Builder
	for _, b := range []byte(value) {
		fmt.Fprintf(&text, `\%03o`, b)
	}
	return `"` + text.String() + `"`
}

// flattening leaves the top module alone in the design, with the others' cells in it.
var flattening = fmt.Sprintf("hierarchy -check -top cyclesweep_wrapper; delete cyclesweep_wrapper; hierarchy -auto-top; proc; "+
	"setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten; select -assert-max %d t:*; opt_expr -keepdc; opt_clean", mostCells)

// elaborate flattens the design, runs a script on it, and writes it to a file whose extension gives its format.
// It returns the files that it read.
func (d Design) elaborate(script, output string) (files []string, err error) {
	s, err := d.sources(filepath.Dir(output))
	if err != nil {
		return nil, err
	}
	o, err := s.outline()
	if err != nil {
		return nil, err
	}
	text, err := d.wrapper(o)
	if err != nil {
		return nil, err
	}
	wrapper := filepath.Join(s.scratch, "parameters.v")
	if err := os.WriteFile(wrapper, []byte(text), 0o600); err != nil {
		return nil, err
	}
	s.files = append(s.files, argument(wrapper))
	_, err = s.run("", "-q", "-e", "Driver-driver conflict", "-p", flattening+"; "+script, "-o", output)
	return s.read, err
}
