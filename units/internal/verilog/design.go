package verilog

import (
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

// literal writes a parameter's value in Verilog. Whatever is not a number is a string.
func literal(value string) string {
	if small, err := strconv.ParseInt(value, 0, 32); err == nil && strings.HasPrefix(strings.ToLower(value), "0x") {
		return strconv.FormatInt(small, 10)
	}
	switch {
	case number.MatchString(value):
		return value
	case hexadecimal.MatchString(value):
		return fmt.Sprintf("%d'h%s", 4*len(strings.ReplaceAll(value[2:], "_", "")), value[2:])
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
var flattening = fmt.Sprintf("proc; setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten; "+
	"select -assert-max %d t:*; opt_expr -keepdc; opt_clean", mostCells)

// elaborate settles the top module and the parameters, runs a script, and writes the design to a file as RTLIL.
// It returns the files that it read.
func (d Design) elaborate(script, output string) (o outline, files []string, err error) {
	s, err := d.sources(filepath.Dir(output))
	if err != nil {
		return o, nil, err
	}
	if o, err = s.outline(); err != nil {
		return o, nil, err
	}
	text, err := d.wrapper(o)
	if err != nil {
		return o, nil, err
	}
	wrapper := filepath.Join(s.scratch, "parameters.v")
	if err := os.WriteFile(wrapper, []byte(text), 0o600); err != nil {
		return o, nil, err
	}
	s.files = append(s.files, argument(wrapper))
	const choosingTop = "hierarchy -check -top cyclesweep_wrapper; delete cyclesweep_wrapper; hierarchy -auto-top; "
	_, err = s.run("", "-q", "-p", choosingTop+script, "-o", output)
	return o, s.read, o.locate(err)
}
