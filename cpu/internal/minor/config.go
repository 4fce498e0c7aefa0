package minor

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
)

// Config sizes the pipeline. The defaults are gem5's.
type Config struct {
	FetchBuffer   int  `yaml:"fetch_buffer" default:"2" min:"1" max:"8" help:"Cache lines that fetch may hold, the one on its way included."`
	DecodeBuffer  int  `yaml:"decode_buffer" default:"3" min:"1" max:"16" help:"Groups of instructions that may wait for decode."`
	IssueBuffer   int  `yaml:"issue_buffer" default:"7" min:"1" max:"32" help:"Groups of instructions that may wait to issue."`
	IntegerUnits  int  `yaml:"integer_units" default:"2" min:"1" max:"2" help:"Units for integer, branch, bit-manipulation and crypto instructions."`
	Transfers     int  `yaml:"transfers" default:"2" min:"1" max:"8" help:"Loads and stores that may be under way and not yet committed."`
	StoreBuffer   int  `yaml:"store_buffer" default:"5" min:"1" max:"32" help:"Committed stores that may wait for the cache or its reply."`
	StoresDrained int  `yaml:"stores_per_cycle" default:"2" min:"1" max:"8" help:"Buffered stores that may go to the cache in one cycle."`
	Accesses      int  `yaml:"accesses" default:"2" min:"1" max:"16" help:"Loads and buffered stores that may await the cache's reply at once."`
	Idling        bool `yaml:"idling" default:"true" help:"Stop the clock while nothing can move, as gem5 does. A reply then takes a cycle longer to be seen."`

	Integer   Operation `yaml:"integer" default:"{latency: 3, interval: 1, early: 2}" help:"Integer arithmetic, branches and jumps."`
	BitManip  Operation `yaml:"bit_manip" default:"{latency: 3, interval: 1, early: 2}" help:"Zba, Zbb, Zbs, Zicond, Zbkb and Zbkx, on an integer unit."`
	Crypto    Operation `yaml:"crypto" default:"{latency: 3, interval: 1, early: 2}" help:"AES and SHA-2 steps and carry-less multiplication, on an integer unit."`
	Multiply  Operation `yaml:"multiply" default:"{latency: 3, interval: 1, early: 0}" help:"Integer multiplication."`
	Divide    Operation `yaml:"divide" default:"{latency: 9, interval: 9, early: 0}" help:"Integer division and remainder."`
	FloatAdd  Operation `yaml:"float_add" default:"{latency: 6, interval: 1, early: 2}" help:"Floating-point addition. All floating point shares one unit."`
	FloatMul  Operation `yaml:"float_mul" default:"{latency: 6, interval: 1, early: 2}" help:"Floating-point multiplication, fused or not."`
	FloatDiv  Operation `yaml:"float_div" default:"{latency: 6, interval: 1, early: 2}" help:"Floating-point division."`
	FloatSqrt Operation `yaml:"float_sqrt" default:"{latency: 6, interval: 1, early: 2}" help:"Floating-point square root."`
	FloatMisc Operation `yaml:"float_misc" default:"{latency: 6, interval: 1, early: 2}" help:"Floating-point comparisons, conversions and moves."`
	Address   Operation `yaml:"address" default:"{latency: 1, interval: 1, early: 1}" help:"The address of a load, store or atomic, before it goes to the cache."`

	AssumedLoad event.Cycles `yaml:"assumed_load_latency" default:"2" min:"1" max:"1000" help:"Cycles after its address at which the scoreboard expects a load's result. A miss does not correct the guess."`
}

// Operation times one class of instructions.
type Operation struct {
	Latency  event.Cycles `yaml:"latency" min:"1" max:"1000" help:"Cycles from issue to the result, and to the earliest commit."`
	Interval event.Cycles `yaml:"interval" min:"1" max:"1000" help:"Cycles from issue until the unit takes another instruction."`
	Early    event.Cycles `yaml:"early" min:"0" max:"1000" help:"Cycles before its sources are ready at which it may issue."`
}

// Validate checks that the unit is free again by the time that the instruction leaves it.
func (o Operation) Validate() error {
	if o.Interval > o.Latency {
		return fmt.Errorf("interval: %d cycles is longer than the latency of %d; shorten the one or lengthen the other",
			o.Interval, o.Latency)
	}
	return nil
}
