// Package kanata writes a window of a run as a log for the Konata pipeline viewer.
package kanata

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Log watches a core. An instruction's stages are known only when it leaves, and the format needs time to go
// forwards, so the window is kept until the end.
type Log struct {
	first, end  uint64 // the window, in instructions committed
	committed   uint64
	disassemble func(pc uint64) string
	rows        []row
	stalls      [engine.Causes]event.Cycles // since the last commit
}

type row struct {
	engine.Times
	left      event.Cycles
	shape     isa.Shape
	label     string
	tooltip   string
	number    uint64
	committed bool
}

// New returns a log of count instructions from number first on, and the wrong paths among them.
func New(first, count uint64, disassemble func(pc uint64) string) *Log {
	return &Log{first: first, end: first + count, disassemble: disassemble}
}

// Near reports whether the window may open before the instruction with this number has left the pipeline.
func (l *Log) Near(number uint64) bool {
	const deepestPipeline = 512
	return number+deepestPipeline >= l.first
}

// Start gives the number of the next instruction to commit.
func (l *Log) Start(number uint64) { l.committed = number }

// Done reports whether the window has closed.
func (l *Log) Done() bool { return l.committed >= l.end }

// Empty reports whether the window has yet to open.
func (l *Log) Empty() bool { return len(l.rows) == 0 }

// Charge implements engine.Observer.
func (l *Log) Charge(_ *engine.Site, cause engine.Cause, n event.Cycles) { l.stalls[cause] += n }

// Leave implements engine.Observer.
func (l *Log) Leave(p engine.Passage) {
	if l.committed >= l.first && !l.Done() {
		r := row{Times: p.Times, left: p.Left, shape: p.Site.Shape, number: l.committed, committed: p.Committed}
		r.label = fmt.Sprintf("%x: %s", p.Site.PC, l.disassemble(p.Site.PC))
		for cause, n := range l.stalls {
			if p.Committed && n > 0 && engine.Cause(cause) != engine.Base {
				r.tooltip += fmt.Sprintf("%s=%d ", engine.Cause(cause), n)
			}
		}
		l.rows = append(l.rows, r)
	}
	if p.Committed {
		l.committed++
		clear(l.stalls[:])
	}
}

type command struct {
	cycle event.Cycles
	text  string
}

// Write writes the log.
func (l *Log) Write(w io.Writer) error {
	commands := l.commands()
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

func (l *Log) commands() []command {
	slices.SortStableFunc(l.rows, func(a, b row) int { return cmp.Compare(a.Fetched, b.Fetched) })
	var commands []command
	writers := map[isa.Reg]int{}
	for id, r := range l.rows {
		add := func(cycle event.Cycles, format string, args ...any) {
			commands = append(commands, command{cycle, fmt.Sprintf(format, args...)})
		}
		add(r.Fetched, "I\t%d\t%d\t0\nL\t%[1]d\t0\t%[3]s\nS\t%[1]d\t0\tF", id, r.number, r.label)
		if r.tooltip != "" {
			add(r.Fetched, "L\t%d\t1\tcycles lost before its commit: %s", id, r.tooltip)
		}
		if r.Decoded != 0 {
			add(r.Decoded, "S\t%d\t0\tD", id)
		}
		if r.Issued != 0 {
			add(r.Issued, "S\t%d\t0\tX", id)
		}
		if !r.committed {
			add(r.left, "R\t%d\t0\t1", id)
			continue
		}
		for _, source := range r.shape.Sources {
			// Only a producer that is still in flight can have held it up.
			if producer, ok := writers[source]; ok && source != 0 && l.rows[producer].left >= r.Issued {
				add(r.Issued, "W\t%d\t%d\t0", id, producer)
			}
		}
		for _, result := range r.shape.Results {
			writers[result] = id
		}
		add(r.left, "E\t%d\t0\tX\nS\t%[1]d\t0\tCm", id)
		add(r.left+1, "R\t%d\t%d\t0", id, r.number-l.first)
	}
	return commands
}
