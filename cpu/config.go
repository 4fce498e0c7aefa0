package cpu

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6"
	"github.com/cyclesweep/cyclesweep/cpu/internal/ibex"
	"github.com/cyclesweep/cyclesweep/cpu/internal/minor"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Config is the core section of a machine.
type Config struct {
	Pipeline  string         `yaml:"pipeline" enum:"minor,cva6,ibex,avr" help:"The model of the core."`
	Clock     event.Hertz    `yaml:"clock" min:"1kHz" max:"100GHz" help:"The clock of the core, its caches and its buses."`
	ISA       string         `yaml:"isa" when:"pipeline=minor|cva6|ibex" kind:"behaviour" default:"rv64gc" help:"The extensions that the core has, such as rv64gc_zba_zbb."`
	Width     int            `yaml:"width" when:"pipeline=minor" default:"2" min:"1" max:"2" help:"Instructions decoded, issued and committed in a cycle."`
	Predictor predict.Config `yaml:"predictor" when:"pipeline=minor|cva6" help:"Branch prediction."`
	Minor     minor.Config   `yaml:"minor" when:"pipeline=minor" help:"The buffers and functional units of the minor pipeline."`
	CVA6      cva6.Config    `yaml:"cva6" when:"pipeline=cva6" help:"The queues and functional units of the cva6 pipeline."`
	Ibex      ibex.Config    `yaml:"ibex" when:"pipeline=ibex" help:"The options and latencies of the ibex pipeline."`
}

// Validate checks the ISA string.
func (c Config) Validate() error {
	if c.ISA == "" { // the pipeline has no such key
		return nil
	}
	if _, err := riscv.ParseExtensions(c.ISA); err != nil {
		return fmt.Errorf("isa: %w", err)
	}
	return nil
}

// OperandLatency returns the latency of a standard instruction that left a word in the trace, if on this core it may
// depend on the operands.
//
// Deprecated: it is for the leak check.
func (c Config) OperandLatency(in *isa.Shape, word uint64) (cycles event.Cycles, depends bool) {
	switch {
	case c.Pipeline == "cva6" && (in.Class == isa.IntDiv || in.Class == isa.FloatDiv || in.Class == isa.FloatSqrt):
		return c.CVA6.Latency.Division(in, word), true
	case c.Pipeline == "ibex" && in.Class == isa.IntDiv:
		return c.Ibex.Latency.Division(word&isa.ByZero != 0), true
	}
	return 0, false
}
