// Package netlist evaluates the flattened circuits that Yosys writes as JSON. It compiles one to a list of
// operations on 64-bit words, which a [Circuit] runs from first to last in each cycle. Values have two states:
// whatever Verilog calls x or z is 0.
package netlist

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Netlist is the top module of a flattened design.
type Netlist struct{ module }

type module struct {
	Attributes attributes
	Ports      map[string]Port
	Cells      map[string]*cell
	Memories   map[string]*memory
	Wires      map[string]wire `json:"netnames"`
}

// A Port is an input or an output of the top module.
type Port struct {
	Direction string
	Bits      bus
}

type wire struct {
	Generated  int `json:"hide_name"` // 1 if Yosys made up its name
	Bits       bus
	Attributes attributes
}

type cell struct {
	Type       string
	Parameters attributes
	Attributes attributes
	Directions map[string]string `json:"port_directions"`
	Pins       map[string]bus    `json:"connections"`
}

// A net is one bit of a wire.
type net int32

// The constants come before Yosys's own numbers.
const (
	low net = iota
	high
	undefined
	firstNet
)

// A bus is some nets, the least significant first.
type bus []net

// UnmarshalJSON reads a list such as [2, 3, "0", "x"].
func (b *bus) UnmarshalJSON(text []byte) error {
	for item := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == ',' || r == '[' || r == ']' }) {
		switch string(item) {
		case `"0"`:
			*b = append(*b, low)
		case `"1"`:
			*b = append(*b, high)
		case `"x"`, `"z"`:
			*b = append(*b, undefined)
		default:
			number, err := strconv.ParseUint(string(item), 10, 32)
			if err != nil {
				return err
			}
			if number > MostNets {
				return fmt.Errorf("the circuit is too large: it has more than %d bits of wire", MostNets)
			}
			*b = append(*b, net(number)+firstNet)
		}
	}
	return nil
}

// resized cuts the bus to a width, or extends it with its sign or with zeros.
func (b bus) resized(width int, signed bool) bus {
	if width <= len(b) {
		return b[:width]
	}
	fill := low
	if signed && len(b) > 0 {
		fill = b[len(b)-1]
	}
	return slices.Concat(b, slices.Repeat(bus{fill}, width-len(b)))
}

// attributes hold text, and numbers in binary.
type attributes map[string]string

func (a attributes) number(name string) int {
	n, _ := strconv.ParseInt(a[name], 2, 0) // one that is left out is 0
	return int(n)
}

var sourcePlace = regexp.MustCompile(`^(?:\./)?(.+:[1-9]\d*)\.\d+-[\d.]+$`)

// place returns "file:line: ", or nothing if Yosys does not say.
func (a attributes) place() string {
	for _, source := range slices.Backward(strings.Split(a["src"], "|")) { // instances come before what is in them
		if match := sourcePlace.FindStringSubmatch(source); match != nil {
			return match[1] + ": "
		}
	}
	return ""
}

// Parse reads the output of Yosys's write_json.
func Parse(text []byte) (*Netlist, error) {
	var design struct{ Modules map[string]module }
	if err := json.Unmarshal(text, &design); err != nil {
		return nil, err
	}
	for _, m := range design.Modules {
		if m.Attributes.number("top") == 1 {
			return &Netlist{m}, nil
		}
	}
	return nil, fmt.Errorf("the netlist has no top module")
}

// Place returns "file:line: " for a port, or for the module if it has none of that name.
func (n *Netlist) Place(port string) string {
	return cmp.Or(n.Wires[port].Attributes.place(), n.Attributes.place())
}

// wireOf returns the shortest name that the source gives to a net.
func (n *Netlist) wireOf(bit net) (name string) {
	for _, candidate := range slices.Sorted(maps.Keys(n.Wires)) {
		w := n.Wires[candidate]
		if w.Generated == 0 && slices.Contains(w.Bits, bit) && (name == "" || len(candidate) < len(name)) {
			name = candidate
		}
	}
	return name
}

func (c *cell) output() bus {
	for name, direction := range c.Directions {
		if direction == "output" {
			return c.Pins[name]
		}
	}
	return nil
}

func (c *cell) signed(pin string) bool { return c.Parameters.number(pin+"_SIGNED") == 1 }

// operand returns an input at the width that the cell works at.
func (c *cell) operand(pin string, width int) bus { return c.Pins[pin].resized(width, c.signed(pin)) }
