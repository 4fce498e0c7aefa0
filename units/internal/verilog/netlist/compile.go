package netlist

import (
	"fmt"
	"maps"
	"slices"
)

// The limits of a circuit.
const (
	MostNets        = 4_000_000
	MostOperations  = 1_000_000
	MostMemoryWords = 1 << 20 // of 64 bits or fewer, in all memories together
)

const wordBits = 64

// A place is where a net's value is kept.
type place struct {
	slot  Slot
	bit   uint8
	known bool
}

// compiler gives a place to each net that is asked for, and writes the operations that fill it.
type compiler struct {
	*graph
	*builder
	places []place // by net
}

// Compile checks that the netlist is a synchronous circuit, and makes its program. No port may be wider than a word.
func (n *Netlist) Compile() (program *Program, err error) {
	g, err := newGraph(n)
	if err != nil {
		return nil, err
	}
	defer func() {
		if stop := recover(); stop == (tooLarge{}) {
			program, err = nil, fmt.Errorf("the circuit is too large: it needs more than %d operations in each cycle", MostOperations)
		} else if stop != nil {
			panic(stop)
		}
	}()
	c := &compiler{graph: g, builder: newBuilder(), places: make([]place, len(g.drivers))}
	p := &Program{ports: map[string]Slot{}}
	ports := slices.Sorted(maps.Keys(n.Ports))
	for n, d := range g.drivers {
		if d.node == nil {
			c.places[n] = place{known: true}
			if net(n) == high || g.initial[net(n)] {
				c.places[n].slot = c.constant(1)
			}
		}
	}
	for _, name := range ports {
		if port := n.Ports[name]; port.Direction == "input" {
			p.ports[name] = c.variable(0, ones(wordBits))
			c.put(port.Bits, p.ports[name])
		}
	}
	if err := c.compileState(p); err != nil {
		return nil, err
	}
	for _, name := range ports {
		if port := n.Ports[name]; port.Direction != "input" {
			p.ports[name] = c.word(port.Bits)
		}
	}

	results := slices.Collect(maps.Values(p.ports))
	for _, u := range p.updates {
		results = append(results, u.next)
	}
	for _, w := range p.writes {
		results = append(results, w.address, w.data, w.mask)
	}
	p.operations, p.start = c.needed(results), c.values
	return p, nil
}

// put records that some words hold a bus.
func (c *compiler) put(nets bus, words ...Slot) {
	for i, n := range nets {
		if n >= firstNet {
			c.places[n] = place{words[i/wordBits], uint8(i % wordBits), true}
		}
	}
}

// words returns a bus's value, with zeros above it.
func (c *compiler) words(nets bus) (value number) {
	for part := range slices.Chunk(nets, wordBits) {
		value = append(value, c.word(part))
	}
	return value
}

func (c *compiler) word(nets bus) Slot {
	c.compute(nets)
	return c.gather(nets)
}

// gather brings up to a word of nets together. Those that come from one word and move by the same distance take one
// operation, so that a slice or a rotation is one. So do the copies of one bit.
func (c *compiler) gather(nets bus) Slot {
	var moves []operation
	masks := map[operation]uint64{}
	fixed := uint64(0)
	for i, n := range nets {
		from := c.places[n]
		move := operation{code: opField, a: from.slot, k: (uint8(i) - from.bit) % wordBits}
		switch {
		case c.isConstant(from.slot):
			fixed |= c.values[from.slot] >> from.bit & 1 << i
			continue
		case i > 0 && n == nets[i-1]:
			move.code, move.k = opSpread, from.bit
		}
		if masks[move] == 0 {
			moves = append(moves, move)
		}
		masks[move] |= 1 << i
	}
	word := c.constant(fixed)
	for _, move := range moves {
		move.b, move.c = c.constant(masks[move]), word
		word = c.emit(move)
	}
	return word
}

// compute gives places to up to a word of nets.
func (c *compiler) compute(nets bus) {
	for _, n := range nets {
		d := c.drivers[n]
		switch {
		case c.places[n].known:
		case !d.isGate():
			c.computeCell(d.node)
		case len(d.out) > 1 && d.startWord():
			first := int(d.bit) / wordBits * wordBits
			c.computeGates(d.out[first:min(first+wordBits, len(d.out))])
		default:
			// Gates that were written one bit at a time are packed into a word again, as they are asked for.
			c.computeGates(slices.DeleteFunc(slices.Clone(nets), func(other net) bool {
				o := c.drivers[other]
				return c.places[other].known || o.gate != d.gate || o.choice != d.choice || o.node != d.node && len(o.out) > 1
			}))
		}
	}
}

// startWord reports whether this is the first call for the word of the gate's output that has this bit.
// A second can only come from a word that feeds its own later bits, which then go on without the rest.
func (d driver) startWord() bool {
	if d.started == nil {
		d.started = make([]bool, (len(d.out)+wordBits-1)/wordBits)
	}
	first := !d.started[d.bit/wordBits]
	d.started[d.bit/wordBits] = true
	return first
}

// computeGates works out the outputs of gates of one kind side by side.
func (c *compiler) computeGates(nets bus) {
	// A bit that is not wanted, or has been worked out meanwhile, keeps its position, so that the rest need not move.
	inputs := func() (out, a, b bus, kind *node) {
		out, a, b = make(bus, len(nets)), make(bus, len(nets)), make(bus, len(nets))
		for i, n := range nets {
			if d := c.drivers[n]; !c.places[n].known {
				out[i], a[i], b[i], kind = n, d.a[d.bit], d.b[d.bit], d.node
			}
		}
		return out, a, b, kind
	}
	_, a, b, kind := inputs()
	c.compute(a)
	c.compute(b)
	c.compute(bus{kind.choice})
	out, a, b, left := inputs()
	if left == nil {
		return
	}
	var word Slot
	if by := c.places[kind.choice]; kind.gate.code == opMux {
		word = c.choose(by.slot, by.bit, c.gather(a), c.gather(b))
	} else {
		word = c.do(kind.gate.code, c.gather(a), c.gather(b))
	}
	if kind.gate.inverted {
		word = c.with(opXor, word, ones(len(out)))
	}
	c.put(out, word)
}

func (c *compiler) computeCell(n *node) {
	var value number
	if m := c.memoryOf(n.cell); m != nil {
		value = c.read(m, n.cell)
	} else {
		value = lowerings[n.Type](c, n.cell, len(n.out))
	}
	c.put(n.out, value.resized(wordsFor(len(n.out)))...)
}

func wordsFor(bits int) int { return (bits + wordBits - 1) / wordBits }
