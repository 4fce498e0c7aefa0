// Package kanata writes a window of a run as a log for the Konata pipeline viewer.
package kanata

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Row is one instruction's way through the pipeline. A stage that it did not reach is zero.
type Row struct {
	Fetched, Decoded, Issued, Left event.Cycles

	Shape     isa.Shape
	Label     string
	Tooltip   string
	Number    uint64 // instructions committed before it
	Committed bool
}

type command struct {
	cycle event.Cycles
	text  string
}

// Write writes the log of a window that opens after so many commits. It sorts the rows.
func Write(w io.Writer, rows []Row, first uint64) error {
	commands := commandsFor(rows, first)
	slices.SortStableFunc(commands, func(a, b command) int { return cmp.Compare(a.cycle, b.cycle) })
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "Kanata\t0004\n")
	for i, c := range commands {
		if i == 0 {
			fmt.Fprintf(out, "C=\t%d\n", c.cycle)
		} else if gap := c.cycle - commands[i-1].cycle; gap > 0 {
			fmt.Fprintf(out, "C\t%d\n", gap)
		}
		fmt.Fprintln(out, c.text)
	}
	return out.Flush()
}

func commandsFor(rows []Row, first uint64) []command {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Fetched, b.Fetched) })
	var commands []command
	writers := map[isa.Reg]int{}
	for id, r := range rows {
		add := func(cycle event.Cycles, format string, args ...any) {
			commands = append(commands, command{cycle, fmt.Sprintf(format, args...)})
		}
		add(r.Fetched, "I\t%d\t%d\t0\nL\t%[1]d\t0\t%[3]s\nS\t%[1]d\t0\tF", id, r.Number, r.Label)
		if r.Tooltip != "" {
			add(r.Fetched, "L\t%d\t1\tcycles lost before its commit: %s", id, r.Tooltip)
		}
		if r.Decoded != 0 {
			add(r.Decoded, "S\t%d\t0\tD", id)
		}
		if r.Issued != 0 {
			add(r.Issued, "S\t%d\t0\tX", id)
		}
		if !r.Committed {
			add(r.Left, "R\t%d\t0\t1", id)
			continue
		}
		for _, source := range r.Shape.Sources {
			// Only a producer that is still in flight can have held it up.
			if producer, ok := writers[source]; ok && source != 0 && rows[producer].Left >= r.Issued {
				add(r.Issued, "W\t%d\t%d\t0", id, producer)
			}
		}
		for _, result := range r.Shape.Results {
			writers[result] = id
		}
		add(r.Left, "E\t%d\t0\tX\nS\t%[1]d\t0\tCm", id)
		add(r.Left+1, "R\t%d\t%d\t0", id, r.Number-first)
	}
	return commands
}
