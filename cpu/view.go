package cpu

import (
	"fmt"
	"io"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/kanata"
)

// view has a Kanata log watch the core only around its window, so that the rest of the run keeps its speed.
type view struct {
	engine   *engine.Engine
	log      *kanata.Log
	given    uint64 // instructions so far
	watching bool
}

// Kanata records count instructions, from number first on among those that are timed, for the Konata pipeline
// viewer. Call it before the first Advance, and the function that it returns after the last Drain.
func (c *Core) Kanata(first, count uint64, disassemble func(pc uint64) string) (write func(io.Writer) error) {
	v := &view{engine: c.engine, log: kanata.New(first, count, disassemble)}
	c.view = v
	return func(w io.Writer) error {
		if v.log.Empty() {
			return fmt.Errorf("the window starts at instruction %d, but only %d were timed; start it earlier", first, v.given)
		}
		return v.log.Write(w)
	}
}

// follow comes before the core takes in n more instructions.
func (v *view) follow(n int) {
	switch {
	case v.log.Done():
		v.engine.Observe(nil)
	case !v.watching && v.log.Near(v.given+uint64(n)):
		v.log.Start(v.given - uint64(v.engine.Uncommitted()))
		v.engine.Observe(v.log)
		v.watching = true
	}
	v.given += uint64(n)
}

// Observe shows o each instruction's stages from now on, for a comparison with another simulator's trace.
// It stands in for Kanata.
func (c *Core) Observe(o engine.Observer) { c.engine.Observe(o) }
