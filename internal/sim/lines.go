package sim

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// instructionCosts is each instruction's share of a region, by its pc.
type instructionCosts = costs[uint64]

// countInstructions has the meter keep each instruction's costs, if the job has a use for them. Loaded is the program or its latest library.
func (b *bench) countInstructions(program, loaded *elffile.File) {
	m := b.regions.meter
	if m.lines = m.lines || b.job.Lines && loaded.HasSource(); m.lines || b.job.Outputs.Listing != nil {
		m.program = program
	}
}

// costliestLines returns the first of the lines of source, the most cycles first. An inlined line counts for itself, not for its caller.
func costliestLines(instructions instructionCosts, program *elffile.File) (rows []results.Line) {
	var byLine costs[elffile.Frame]
	for pc, cost := range instructions {
		if frames := program.Frames(pc); len(frames) > 0 && frames[0].File != "" {
			byLine.charge(frames[0], cost)
		}
	}
	lines := slices.SortedFunc(maps.Keys(byLine), func(a, b elffile.Frame) int {
		return cmp.Or(cmp.Compare(byLine[b].total(), byLine[a].total()), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Function, b.Function))
	})
	for _, line := range lines[:min(len(lines), mostFunctions)] {
		rows = append(rows, results.Line{Function: byLine[line].row(line.Function), File: line.File, Line: line.Line})
	}
	return rows
}

// annotate lists every instruction of a function with its costs, and with its line of source wherever that changes.
func annotate(out io.Writer, name string, instructions instructionCosts, program *elffile.File, hart *riscv.Hart) error {
	entries, err := program.Symbols.Entries(name)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, entry := range entries {
		symbol, _ := program.Symbols.At(entry)
		fmt.Fprintf(table, "\n%s\naddress\tcount\tcycles\tmain stall\t  instruction\n", printable(symbol.PlainName()))
		var shown elffile.Frame
		for pc := entry; pc < symbol.Address+symbol.Size; pc += uint64(hart.Shape(pc).Size) {
			row, text := cmp.Or(instructions[pc], new(functionCost)).row(""), hart.Disassemble(pc)
			if frames := program.Frames(pc); len(frames) > 0 && frames[0].File != "" && frames[0] != shown {
				shown = frames[0]
				text = fmt.Sprintf("%-32s # %s:%d", text, printable(path.Base(shown.File)), shown.Line)
			}
			fmt.Fprintf(table, "%x\t%d\t%d\t%s\t  %s\n", pc, row.Instructions, row.Cycles, row.MainStall, text)
		}
	}
	return table.Flush()
}

// printable keeps a name from the program's file from being read as a terminal's commands.
func printable(name string) string {
	quoted := strconv.QuoteToGraphic(name)
	return quoted[1 : len(quoted)-1]
}
