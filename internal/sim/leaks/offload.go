package leaks

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// An offloaded function shows only what its keys make of its arguments. Its first instruction gets the blame.

// OffloadTouches is told of each operand of a call, at whose entry the hart stands.
func (r *RISCV) OffloadTouches(at, size config.Argument, arguments *[8]uint64) {
	r.observeOffload(unitAddress, at.At(arguments), at)
	r.observeOffload(unitSize, size.At(arguments), size)
}

// OffloadTakes is then told the call's cycles, and the arguments that they come from.
func (r *RISCV) OffloadTakes(cycles event.Cycles, from []config.Argument) {
	r.observeOffload(latency, uint64(cycles), from...)
}

func (r *RISCV) observeOffload(k kind, value uint64, from ...config.Argument) {
	var given operands
	for _, argument := range from {
		if n, ok := argument.Register(); ok {
			given.from = given.from.or(r.registers[riscv.A0+n])
		}
	}
	r.probe.observe(step{r.hart.PC, k, value}, given)
}
