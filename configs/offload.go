package configs

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

// Offload prices each call of a function as hardware. The function still computes its true result.
// Its lists are behind pointers so that it stays comparable.
type Offload struct {
	Symbol    string            `yaml:"symbol" kind:"behaviour" help:"The function's name in the ELF file."`
	Latency   event.Cycles      `yaml:"latency" min:"1" max:"1000000000" help:"Cycles that each call computes for, whatever its arguments."`
	PerBlock  *OffloadBlocks    `yaml:"per_block" help:"More cycles of computing, which grow with an argument."`
	Reads     *[]OffloadOperand `yaml:"reads" help:"The memory that a call reads before it computes."`
	Writes    *[]OffloadOperand `yaml:"writes" help:"The memory that it writes afterwards."`
	Transfer  OffloadTransfer   `yaml:"transfer" help:"What it costs to move one call's operands and results."`
	Placement *units.Placement  `yaml:"placement" enum:"core,coprocessor" help:"How reads and writes reach memory: through the L1D, a line at a time, as they do unless this is given; or by coherent DMA."`
	DMALines  int               `yaml:"dma_lines" when:"placement=coprocessor" default:"4" min:"1" max:"64" help:"Cache lines that its DMA may have in flight."`
}

// OffloadBlocks costs Latency for each of ceil(Count / Size) blocks. Count is written as an OffloadOperand's fields are.
type OffloadBlocks struct {
	Count   string       `yaml:"count" argument:"true" help:"How much work a call has, such as its length in bytes."`
	Size    isa.Bytes    `yaml:"size" default:"1" min:"1" max:"256MiB" help:"How much of that makes a block. A part of one counts as a whole."`
	Latency event.Cycles `yaml:"latency" min:"0" max:"1000000000" help:"Cycles for each block."`
}

// OffloadOperand is memory that a call reads or writes. Each field is an argument register as the call finds it
// ("a1"), a multiple of one ("a2*16"), or a number.
type OffloadOperand struct {
	Address string `yaml:"address" argument:"true" help:"Where it begins."`
	Bytes   string `yaml:"bytes" argument:"true" help:"How long it is."`
}

// OffloadTransfer costs Latency, and then Bytes and those of the operands over BytesPerCycle.
type OffloadTransfer struct {
	Latency       event.Cycles `yaml:"latency" default:"0" min:"0" max:"1000000000" help:"Cycles for each call, whatever it moves."`
	Bytes         isa.Bytes    `yaml:"bytes" default:"0" min:"0" max:"1GiB" help:"What each call moves besides its reads and writes, in and out together. It touches no cache."`
	BytesPerCycle int          `yaml:"bytes_per_cycle" default:"8" min:"1" max:"65536" help:"The width of the path."`
}
