package sim

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

// mostFunctions keeps a record small. The rest share one last row, so the rows still add up to the region.
const mostFunctions = 50

// functionCosts is each function's own share of an interval. The zero symbol stands for code that has none.
type functionCosts map[elffile.Symbol]*functionCost

type functionCost struct {
	cycles                                [cpu.Causes]event.Cycles
	instructions, fetchMisses, dataMisses uint64
}

func (c *functionCost) add(other *functionCost) {
	for cause, n := range other.cycles {
		c.cycles[cause] += n
	}
	c.instructions += other.instructions
	c.fetchMisses += other.fetchMisses
	c.dataMisses += other.dataMisses
}

func (f *functionCosts) charge(symbol elffile.Symbol, cost *functionCost) {
	if *cost == (functionCost{}) {
		return
	}
	if *f == nil {
		*f = functionCosts{}
	}
	if sum := (*f)[symbol]; sum != nil {
		sum.add(cost)
	} else {
		(*f)[symbol] = new(*cost)
	}
}

func (f *functionCosts) add(other functionCosts) {
	for symbol, cost := range other {
		f.charge(symbol, cost)
	}
}

// codeBytes is the size of the functions that retired an instruction.
func (f functionCosts) codeBytes() (size uint64) {
	for symbol, cost := range f {
		if cost.instructions > 0 {
			size += symbol.Size
		}
	}
	return size
}

// rows lists the functions, the most cycles first.
func (f functionCosts) rows() []results.Function {
	symbols := slices.SortedFunc(maps.Keys(f), func(a, b elffile.Symbol) int {
		return cmp.Or(cmp.Compare(f[b].total(), f[a].total()), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Name, b.Name))
	})
	var rows []results.Function
	var others functionCost
	for _, symbol := range symbols {
		if cost := f[symbol]; len(rows) < mostFunctions {
			rows = append(rows, cost.row(cmp.Or(symbol.PlainName(), "(no symbol)")))
		} else {
			others.add(cost)
		}
	}
	if others != (functionCost{}) {
		rows = append(rows, others.row("(others)"))
	}
	return rows
}

func (c *functionCost) total() (cycles event.Cycles) {
	for _, n := range c.cycles {
		cycles += n
	}
	return cycles
}

func (c *functionCost) row(name string) results.Function {
	row := results.Function{Name: name, Cycles: c.total(), Instructions: c.instructions, InstructionMisses: c.fetchMisses, DataMisses: c.dataMisses}
	var most event.Cycles
	for cause, n := range c.cycles {
		if cpu.Cause(cause) != cpu.Base && n > most {
			most, row.MainStall = n, cpu.Cause(cause).String()
		}
	}
	return row
}
