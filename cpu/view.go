package cpu

import (
	"fmt"
	"io"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/formats/kanata"
)

// view watches the core only around a window, so that the rest of the run keeps its speed. An instruction's
// stages are known only when it leaves, and a log needs time to go forwards, so the rows are kept until the end.
type view struct {
	first, end  uint64 // the window, in instructions committed
	disassemble func(pc uint64) string

	given, committed uint64 // instructions so far
	watching         bool
	stalls           [Causes]event.Cycles // since the last commit
	rows             []kanata.Row
}

// Kanata records count instructions, from number first on among those that are timed, for the Konata pipeline
// viewer. Call it before the first Advance, and the function that it returns after the last Drain.
func (c *Core) Kanata(first, count uint64, disassemble func(pc uint64) string) (write func(io.Writer) error) {
	v := &view{first: first, end: first + count, disassemble: disassemble}
	c.view = v
	return func(w io.Writer) error {
		if len(v.rows) == 0 {
			return fmt.Errorf("the window starts at instruction %d, but only %d were timed; start it earlier", first, v.given)
		}
		return kanata.Write(w, v.rows, first)
	}
}

// follow comes before the core takes in n more instructions.
func (v *view) follow(e *engine.Engine, n int) {
	const deepestPipeline = 512
	switch {
	case v.committed >= v.end:
		e.Observe(nil)
	case !v.watching && v.given+uint64(n)+deepestPipeline >= v.first:
		v.committed, v.watching = v.given-uint64(e.Uncommitted()), true
		e.Observe(v)
	}
	v.given += uint64(n)
}

func (v *view) Charge(_ *Site, cause Cause, n event.Cycles) { v.stalls[cause] += n }

func (v *view) Leave(p engine.Passage) {
	if v.committed >= v.first && v.committed < v.end {
		row := kanata.Row{
			Fetched: p.Fetched, Decoded: p.Decoded, Issued: p.Issued, Left: p.Left, Shape: p.Site.Shape,
			Label: fmt.Sprintf("%x: %s", p.Site.PC, v.disassemble(p.Site.PC)), Number: v.committed, Committed: p.Committed,
		}
		for cause, n := range v.stalls {
			if p.Committed && n > 0 && Cause(cause) != Base {
				row.Tooltip += fmt.Sprintf("%s=%d ", Cause(cause), n)
			}
		}
		v.rows = append(v.rows, row)
	}
	if p.Committed {
		v.committed++
		clear(v.stalls[:])
	}
}

// Observe shows o each instruction's stages from now on, for a comparison with another simulator's trace.
// It stands in for Kanata.
func (c *Core) Observe(o engine.Observer) { c.engine.Observe(o) }
