package netlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type memory struct {
	Attributes attributes
	Width      int
	Offset     int `json:"start_offset"`
	Size       int

	writers []*cell // its write ports, and its initial values
	columns []Slot  // the first word of each 64 bits of its width
}

func (c *cell) memoryName() string { return strings.TrimPrefix(c.Parameters["MEMID"], `\`) }

func (n *Netlist) memoryOf(c *cell) *memory { return n.Memories[c.memoryName()] }

// cellsOf returns the writers of one kind, in any of its versions, with the one that wins last.
func (m *memory) cellsOf(kind, order string) []*cell {
	cells := slices.DeleteFunc(slices.Clone(m.writers), func(c *cell) bool { return !strings.HasPrefix(c.Type, kind) })
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(a.Parameters.number(order), b.Parameters.number(order)) })
	return cells
}

func (m *memory) writePorts() []*cell { return m.cellsOf("$memwr", "PORTID") }

// compileState makes room for the registers and memories, and then works out what the clock's edge puts in them.
func (c *compiler) compileState(p *Program) error {
	for _, r := range c.registers {
		p.StateBits += len(r.out)
		for part := range slices.Chunk(r.out, wordBits) {
			start := uint64(0)
			for i, n := range part {
				if c.initial[n] {
					start |= 1 << i
				}
			}
			register := c.variable(start, ones(len(part)))
			c.put(part, register)
			p.updates = append(p.updates, update{register: register})
		}
	}
	words := 0
	for _, m := range c.memories {
		if words += m.Size * wordsFor(m.Width); words > MostMemoryWords {
			return fmt.Errorf("%sthe circuit is too large: its memories have more than %d words of up to 64 bits", m.Attributes.place(), MostMemoryWords)
		}
		if err := c.fill(m); err != nil {
			return err
		}
	}

	updates := p.updates
	for _, r := range c.registers {
		for _, next := range c.words(r.Pins["D"]) {
			updates[0].next, updates = next, updates[1:]
		}
	}
	for _, m := range c.memories {
		ports := m.writePorts()
		if len(ports) > 0 {
			p.StateBits += m.Size * m.Width
		}
		for _, port := range ports {
			address, data, mask := c.address(m, port), c.words(port.Pins["DATA"]), c.words(port.Pins["EN"])
			for i, first := range m.columns {
				p.writes = append(p.writes, write{first, Slot(m.Size), address, data[i], mask[i]})
			}
		}
	}
	return nil
}

// fill makes room for a memory, and gives it its initial values.
func (c *compiler) fill(m *memory) error {
	m.columns = nil
	for range wordsFor(m.Width) {
		m.columns = append(m.columns, Slot(len(c.values)))
		for range m.Size {
			c.variable(0, ones(wordBits))
		}
	}
	for _, init := range m.cellsOf("$meminit", "PRIORITY") {
		address, data, enabled := init.Pins["ADDR"], init.Pins["DATA"], init.Pins["EN"]
		if slices.Max(slices.Concat(address, data, enabled)) >= firstNet {
			return fmt.Errorf("%sthe initial values of %s are not constants", init.Attributes.place(), init.memoryName())
		}
		first := c.values[c.address(m, init)]
		for i, n := range data {
			row, bit := first+uint64(i/m.Width), i%m.Width
			if row < uint64(m.Size) && (enabled == nil || enabled[bit] == high) {
				word := &c.values[m.columns[bit/wordBits]+Slot(row)]
				*word &^= 1 << (bit % wordBits)
				if n == high {
					*word |= 1 << (bit % wordBits)
				}
			}
		}
	}
	return nil
}

// address returns the row that a port names, counted from the memory's first.
func (c *compiler) address(m *memory, port *cell) Slot {
	address := port.Pins["ADDR"]
	row := c.saturate(c.words(address))
	if m.Offset == 0 {
		return row
	}
	if row = c.with(opSub, row, uint64(m.Offset)); m.Offset < 0 {
		return c.with(opAnd, row, ones(len(address)))
	}
	return row
}

func (c *compiler) read(m *memory, port *cell) (value number) {
	address := c.address(m, port)
	for _, first := range m.columns {
		value = append(value, c.emit(operation{code: opRead, a: address, b: first, c: Slot(m.Size)}))
	}
	return value
}
