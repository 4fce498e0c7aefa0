package ibex

import "github.com/cyclesweep/cyclesweep/event"

// Config describes the pipeline. The defaults are those of Ibex's small configuration.
type Config struct {
	WritebackStage  bool      `yaml:"writeback_stage" default:"false" help:"A load or store waits for its answer in a third stage, while the next instruction is decoded."`
	BranchTargetALU bool      `yaml:"branch_target_alu" default:"false" help:"An adder for targets, which takes a cycle off each jump and taken branch."`
	Latency         Latencies `yaml:"latency" help:"Cycles for which an instruction holds the execute stage."`
}

// Latencies are those of the instructions that may take more than a cycle.
type Latencies struct {
	Multiply     event.Cycles `yaml:"multiply" min:"1" max:"1000" default:"3" help:"mul."`
	MultiplyHigh event.Cycles `yaml:"multiply_high" min:"1" max:"1000" default:"4" help:"mulh, mulhu and mulhsu."`
	Divide       event.Cycles `yaml:"divide" min:"1" max:"1000" default:"37" help:"A division or remainder."`
	DivideByZero event.Cycles `yaml:"divide_by_zero" min:"1" max:"1000" default:"2" help:"The same, if the divisor is zero."`
	BitManip     event.Cycles `yaml:"bit_manip" min:"1" max:"1000" default:"1" help:"Bit manipulation."`
	Crypto       event.Cycles `yaml:"crypto" min:"1" max:"1000" default:"1" help:"A step of scalar cryptography. Ibex itself has none."`
	Float        event.Cycles `yaml:"float" min:"1" max:"1000" default:"2" help:"A floating-point operation. Ibex itself has none."`
	FloatDivide  event.Cycles `yaml:"float_divide" min:"1" max:"1000" default:"20" help:"A floating-point division or square root."`
}

// Division is the latency of an integer division.
func (l *Latencies) Division(byZero bool) event.Cycles {
	if byZero {
		return l.DivideByZero
	}
	return l.Divide
}
