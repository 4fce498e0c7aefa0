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

// costs is each part's own share of an interval.
type costs[Part comparable] map[Part]*functionCost

// In functionCosts, the zero symbol stands for code that has none.
type functionCosts = costs[elffile.Symbol]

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

func (f *costs[Part]) charge(part Part, cost *functionCost) {
	if *cost == (functionCost{}) {
		return
	}
	if *f == nil {
		*f = costs[Part]{}
	}
	if sum := (*f)[part]; sum != nil {
		sum.add(cost)
	} else {
		(*f)[part] = new(*cost)
	}
}

func (f *costs[Part]) add(other costs[Part]) {
	for part, cost := range other {
		f.charge(part, cost)
	}
}

// codeBytes is the size of the functions that retired an instruction.
func codeBytes(f functionCosts) (size uint64) {
	for symbol, cost := range f {
		if cost.instructions > 0 {
			size += symbol.Size
		}
	}
	return size
}

// functionRows lists the functions, the most cycles first.
func functionRows(f functionCosts) []results.Function {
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
