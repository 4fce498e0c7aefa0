package cva6

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Config sizes the pipeline. The defaults are those of CVA6 v5.3.0's cv64a6_imafdc_sv39.
type Config struct {
	InstructionQueue  int `yaml:"instruction_queue" default:"8" min:"2" max:"64" help:"Fetched instructions that may wait for decode. No fetch starts unless two more would fit."`
	TargetQueue       int `yaml:"target_queue" default:"2" min:"1" max:"64" help:"Branches and jumps among them that may be predicted taken."`
	Scoreboard        int `yaml:"scoreboard" default:"8" min:"1" max:"32" help:"Instructions that may be between issue and commit."`
	CommitPorts       int `yaml:"commit_ports" default:"2" min:"1" max:"2" help:"Instructions that may commit in a cycle. A store or a CSR instruction must be the first."`
	SpeculativeStores int `yaml:"speculative_stores" default:"4" min:"1" max:"16" help:"Stores that may have their addresses and wait to commit."`
	CommittedStores   int `yaml:"committed_stores" default:"4" min:"1" max:"16" help:"Committed stores that may wait for the write buffer."`
	WritesInFlight    int `yaml:"writes_in_flight" default:"4" min:"1" max:"64" help:"Writes that the write buffer of a write-through L1D may have on their way."`

	Latency Latencies `yaml:"latency" help:"Cycles from the issue of an instruction to that of one that needs its result."`
}

// Latencies time each class of instructions.
type Latencies struct {
	BitManip event.Cycles `yaml:"bit_manip" default:"1" min:"1" max:"1000" help:"Zba, Zbb, Zbs, Zicond, Zbkb and Zbkx."`
	Crypto   event.Cycles `yaml:"crypto" default:"1" min:"1" max:"1000" help:"AES and SHA-2 steps."`
	Multiply event.Cycles `yaml:"multiply" default:"2" min:"1" max:"1000" help:"Integer and carry-less multiplication, which is pipelined."`
	Divide   event.Cycles `yaml:"divide" default:"2" min:"1" max:"1000" help:"Integer division, before a cycle for each bit of the quotient. It holds up all other integer work."`

	FloatAdd        event.Cycles `yaml:"float_add" default:"4" min:"1" max:"1000" help:"Floating-point addition in double precision. It shares a pipeline with multiplication."`
	FloatMul        event.Cycles `yaml:"float_mul" default:"4" min:"1" max:"1000" help:"Floating-point multiplication in double precision, fused or not."`
	FloatDiv        event.Cycles `yaml:"float_div" default:"23" min:"4" max:"1000" help:"Floating-point division in double precision. One division or square root runs at a time, for all but 3 of its cycles."`
	FloatSqrt       event.Cycles `yaml:"float_sqrt" default:"23" min:"4" max:"1000" help:"Floating-point square root in double precision."`
	FloatAddSingle  event.Cycles `yaml:"float_add_single" default:"3" min:"1" max:"1000" help:"Floating-point addition in single precision."`
	FloatMulSingle  event.Cycles `yaml:"float_mul_single" default:"3" min:"1" max:"1000" help:"Floating-point multiplication in single precision, fused or not."`
	FloatDivSingle  event.Cycles `yaml:"float_div_single" default:"13" min:"4" max:"1000" help:"Floating-point division in single precision."`
	FloatSqrtSingle event.Cycles `yaml:"float_sqrt_single" default:"13" min:"4" max:"1000" help:"Floating-point square root in single precision."`
	FloatSpecial    event.Cycles `yaml:"float_special" default:"4" min:"4" max:"1000" help:"A division or square root with an operand that is zero, infinite or NaN, or the root of a negative number."`
	FloatConvert    event.Cycles `yaml:"float_convert" default:"3" min:"1" max:"1000" help:"Conversions to, from and between floating-point formats."`
	FloatMisc       event.Cycles `yaml:"float_misc" default:"2" min:"1" max:"1000" help:"Floating-point comparisons, sign injections and moves."`
}

// Division is the latency of a division or a square root, given its word in the trace.
func (l *Latencies) Division(in *isa.Shape, word uint64) event.Cycles {
	switch single := in.Flags&isa.Single != 0; {
	case in.Class == isa.IntDiv:
		return l.Divide + event.Cycles(word&^isa.ByZero)
	case word == 0:
		return l.FloatSpecial
	case in.Class == isa.FloatDiv && single:
		return l.FloatDivSingle
	case in.Class == isa.FloatDiv:
		return l.FloatDiv
	case single:
		return l.FloatSqrtSingle
	}
	return l.FloatSqrt
}
