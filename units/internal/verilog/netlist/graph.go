package netlist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A node is a cell in the graph of what drives what.
type node struct {
	*cell
	out bus

	// Each output bit of a gate depends on that bit of a and of b alone, and a multiplexer's also on choice.
	gate   gate
	a, b   bus
	choice net

	visit   visit  // unless it is a gate, whose bits have their own
	used    bool   // the outputs depend on it
	started []bool // by word of a gate's output: whether compiling it has begun
}

// A gate is a cell that works bit by bit. The zero value is any other cell.
type gate struct {
	code     opcode
	inverted bool
}

var gates = map[string]gate{
	"$and": {opAnd, false}, "$or": {opOr, false}, "$xor": {opXor, false}, "$xnor": {opXor, true},
	"$not": {opOr, true}, "$pos": {opOr, false}, "$buf": {opOr, false}, "$mux": {opMux, false},
}

func (n *node) isGate() bool { return n.gate != gate{} }

type visit uint8

const (
	unseen visit = iota
	onPath
	finished
)

// A driver is one bit of a node's output.
type driver struct {
	*node
	bit       int32
	visit     visit
	contested bool // something else drives it too
}

// graph holds the part of a netlist that its outputs depend on.
type graph struct {
	*Netlist
	drivers   []driver // by net
	initial   map[net]bool
	registers []*node
	memories  []*memory

	waiting bus // nets to visit
	path    bus
}

func newGraph(n *Netlist) (*graph, error) {
	g := &graph{Netlist: n, drivers: make([]driver, firstNet), initial: map[net]bool{}}
	for _, w := range n.Wires {
		g.cover(w.Bits)
		for i, digit := range slices.Backward([]byte(w.Attributes["init"])) {
			if at := len(w.Bits) - 1 - i; at >= 0 && (digit == '0' || digit == '1') {
				g.initial[w.Bits[at]] = digit == '1'
			}
		}
	}
	for _, c := range n.Cells {
		for _, pin := range c.Pins {
			g.cover(pin)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.Ports)) {
		port := n.Ports[name]
		g.cover(port.Bits)
		if port.Direction == "input" {
			g.drive(&node{cell: &cell{Type: "input", Attributes: n.Wires[name].Attributes}, out: port.Bits})
		} else {
			g.waiting = append(g.waiting, port.Bits...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.Cells)) {
		g.add(n.Cells[name])
	}
	for len(g.waiting) > 0 {
		next := g.waiting[0]
		g.waiting = g.waiting[1:]
		if err := g.trace(next); err != nil {
			return nil, err
		}
	}
	return g, g.checkWiresAreDriven()
}

// cover makes room for some nets.
func (g *graph) cover(nets bus) {
	for _, n := range nets {
		if missing := int(n) + 1 - len(g.drivers); missing > 0 {
			g.drivers = append(g.drivers, make([]driver, missing)...)
		}
	}
}

func (g *graph) drive(n *node) {
	for i, bit := range n.out {
		if bit >= firstNet {
			g.drivers[bit] = driver{node: n, bit: int32(i), contested: g.drivers[bit].node != nil}
		}
	}
}

func (g *graph) add(c *cell) {
	out := c.output()
	if m := g.memoryOf(c); m != nil && out == nil {
		m.writers = append(m.writers, c)
	}
	if c.Type != "$pmux" {
		n := &node{cell: c, out: out, gate: gates[c.Type]}
		if n.isGate() {
			n.a, n.b, n.choice = c.operand("A", len(out)), c.operand("B", len(out)), c.operand("S", 1)[0]
		}
		g.drive(n)
		return
	}
	// A case statement becomes a chain of multiplexers.
	otherwise, cases := c.Pins["A"], c.Pins["B"].resized(len(out)*len(c.Pins["S"]), false)
	for i, choice := range c.Pins["S"] {
		link := out
		if i < len(c.Pins["S"])-1 {
			link = make(bus, len(out))
			for bit := range link {
				link[bit] = net(len(g.drivers) + bit)
			}
			g.cover(link)
		}
		g.drive(&node{cell: c, out: link, gate: gates["$mux"], a: otherwise, b: cases[i*len(out):], choice: choice})
		otherwise = link
	}
}

// inputs returns what a bit depends on within a cycle.
func (d driver) inputs() bus {
	switch {
	case d.isGate():
		return bus{d.a[d.bit], d.b[d.bit], d.choice}
	case d.Type == "$dff":
		return nil
	}
	return slices.Concat(d.Pins["A"], d.Pins["B"], d.Pins["S"], d.Pins["ADDR"])
}

// trace follows a net back to inputs and registers. It goes through gates bit by bit, so that a bus may feed
// its own later bits, as a chain of carries does.
func (g *graph) trace(n net) error {
	d := &g.drivers[n]
	state := &d.visit
	switch {
	case d.node == nil:
		d.visit = finished
		return nil
	case d.contested:
		return fmt.Errorf("%s%s has more than one driver: assign it in one place", d.Attributes.place(), g.describe(n))
	case !d.isGate():
		state = &d.node.visit
	}
	switch *state {
	case finished:
		return nil
	case onPath:
		return g.loopError(n)
	}
	if !d.used {
		if err := g.use(d.node); err != nil {
			return err
		}
	}
	*state, g.path = onPath, append(g.path, n)
	for _, input := range d.inputs() {
		if err := g.trace(input); err != nil {
			return err
		}
	}
	*state, g.path = finished, g.path[:len(g.path)-1]
	return nil
}

// use notes that the outputs depend on a node, and so on whatever it will hold in later cycles.
func (g *graph) use(n *node) error {
	n.used = true
	g.waiting = append(g.waiting, n.out...)
	switch m := g.memoryOf(n.cell); {
	case strings.Contains(n.Type, "dlatch"):
		return fmt.Errorf("%s%s is a latch, because some path through its block leaves it unassigned: give it a value on every path, "+
			"or assign it on the rising edge of clk", n.Attributes.place(), g.describe(n.out[0]))
	case n.Type == "$dff":
		g.registers, g.waiting = append(g.registers, n), append(g.waiting, n.Pins["D"]...)
		return g.checkClock(n.cell, func() string { return g.describe(n.out[0]) })
	case m != nil && !slices.Contains(g.memories, m):
		g.memories = append(g.memories, m)
		for _, port := range m.writePorts() {
			g.waiting = slices.Concat(g.waiting, port.Pins["ADDR"], port.Pins["DATA"], port.Pins["EN"])
			if err := g.checkClock(port, port.memoryName); err != nil {
				return err
			}
		}
	case m == nil && !n.isGate() && n.Type != "input" && lowerings[n.Type] == nil:
		return fmt.Errorf("%s%s is a black box or a cell that cannot be simulated: give its Verilog among the sources", n.Attributes.place(), n.Type)
	}
	return nil
}

func (g *graph) checkClock(c *cell, name func() string) error {
	const rule = "a model's registers all change on the rising edge of the port clk"
	clock, ours := c.operand("CLK", 1), g.Ports["clk"].Bits
	switch {
	case len(ours) == 0:
		return fmt.Errorf("%s%s is a register, but the module has no port clk: %s", c.Attributes.place(), name(), rule)
	case clock[0] != ours[0]:
		return fmt.Errorf("%s%s has a second clock, %s: %s, so use an enable", c.Attributes.place(), name(), g.describe(clock[0]), rule)
	case c.Parameters.number("CLK_POLARITY") == 0:
		return fmt.Errorf("%s%s has a second clock, the falling edge of clk: %s", c.Attributes.place(), name(), rule)
	}
	return nil
}

func (g *graph) describe(n net) string { return cmp.Or(g.wireOf(n), "an expression") }

func (g *graph) loopError(end net) error {
	const mostNames = 6
	closes := g.drivers[end]
	var names []string
	for _, n := range slices.Backward(g.path) {
		if name := g.wireOf(n); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if n == end || !closes.isGate() && g.drivers[n].node == closes.node || len(names) == mostNames {
			break
		}
	}
	return fmt.Errorf("%sthere is a combinational loop through %s: break it with a register", closes.Attributes.place(), strings.Join(names, ", "))
}

// checkWiresAreDriven catches a misspelt name or a forgotten output. Part of a bus or of an array may be left out.
func (g *graph) checkWiresAreDriven() error {
	for _, name := range slices.Sorted(maps.Keys(g.Wires)) {
		w := g.Wires[name]
		read := slices.ContainsFunc(w.Bits, func(n net) bool { return g.drivers[n].visit == finished })
		driven := slices.ContainsFunc(w.Bits, func(n net) bool {
			_, initialised := g.initial[n]
			return n < firstNet || g.drivers[n].node != nil || initialised
		})
		if read && !driven && w.Generated == 0 && !strings.HasSuffix(name, "]") {
			return fmt.Errorf("%snothing drives %s: assign it, or check its spelling", w.Attributes.place(), name)
		}
	}
	return nil
}
