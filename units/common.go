package units

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Common holds the keys that every unit takes. Embed it with the tag `yaml:",inline"`.
type Common struct {
	Enabled       bool          `yaml:"enabled" default:"true" kind:"behaviour" help:"Whether the unit is there. If not, its instructions are illegal."`
	Opcode        Opcode        `yaml:"opcode" enum:"custom-0,custom-1,custom-2,custom-3" kind:"behaviour" help:"The major opcode of its instructions. The region markers take all of custom-3."`
	Blocking      bool          `yaml:"blocking" default:"false" help:"Whether the core issues nothing more until each of its instructions has finished."`
	Early         *event.Cycles `yaml:"early" when:"placement!=device" min:"0" max:"1000" help:"On minor, cycles before its sources are ready at which an instruction may issue. Unless given, it is core.minor.integer.early, or address.early for one that uses memory."`
	Placement     Placement     `yaml:"placement" enum:"core,coprocessor,device" default:"core" help:"In the execute stage, on the core's clock and L1D; behind a queue, with its own clock and DMA; or the same on the bus, where registers take the place of its instructions."`
	Coprocessor   Coprocessor   `yaml:"coprocessor" when:"placement=coprocessor|device" help:"The clock, the queue and the DMA of a coprocessor or a device."`
	BackgroundDMA bool          `yaml:"background_dma" when:"placement=coprocessor" default:"false" help:"Whether the core goes on while the unit moves memory, as it does beside a device. A fence then waits for the unit."`
	Device        Device        `yaml:"device" when:"placement=device" help:"The registers of a device."`
	Physical      *Physical     `yaml:"physical" help:"Area, delay and power. They are inputs to reports and are never simulated."`
}

// Settings returns c, so that the keys of any unit can be reached.
func (c *Common) Settings() *Common { return c }

// PhysicalInputs returns the unit's area, delay and power, or nil.
// A unit whose figures depend on its other keys defines this method itself.
func (c *Common) PhysicalInputs() *Physical { return c.Physical }

// Opcode is one of the major opcodes that RISC-V leaves to custom extensions.
type Opcode string

// The opcodes.
const (
	Custom0 Opcode = "custom-0" // 0x0b
	Custom1 Opcode = "custom-1" // 0x2b
	Custom2 Opcode = "custom-2" // 0x5b
	Custom3 Opcode = "custom-3" // 0x7b
)

// Placement says where a unit sits.
type Placement string

// The placements.
const (
	InCore        Placement = "core"
	AsCoprocessor Placement = "coprocessor"
	AsDevice      Placement = "device"
)

// Coprocessor describes a unit outside the core, which starts its queued instructions in order, one a cycle at most.
type Coprocessor struct {
	Clock    event.Hertz  `yaml:"clock" min:"1MHz" max:"100GHz" help:"The clock that the unit's latencies count."`
	Queue    int          `yaml:"queue" min:"1" max:"1024" help:"Instructions that may wait to start before the core has to."`
	Crossing event.Cycles `yaml:"crossing" min:"0" max:"1000000" help:"Cycles of the receiving clock for an instruction to reach the queue, and again for an answer to return."`
	DMALines int          `yaml:"dma_lines" min:"1" max:"64" help:"Cache lines that its DMA may have in flight."`
	Coherent *bool        `yaml:"coherent" default:"true" help:"Whether its DMA looks in the L1D. If not, the program must clean and flush its buffers with cbo instructions."`
}

// Device describes the page of registers through which a program drives a unit on the bus.
type Device struct {
	Address isa.Address  `yaml:"address" min:"0" max:"0x1ffffff000" default:"0x40000000" kind:"behaviour" help:"The page of its registers, as the program sees it."`
	Latency event.Cycles `yaml:"latency" min:"1" max:"1000000" help:"Cycles of the core's clock for one access to them."`
}

// Validate checks that the address begins a page.
func (d Device) Validate() error {
	const page = 1 << isa.PageBits
	if d.Address%page != 0 {
		return fmt.Errorf("address: %#x lies inside a page, and each device has one to itself; use a multiple of %#x", d.Address, page)
	}
	return nil
}

// Physical holds figures from synthesis or from a paper.
type Physical struct {
	Area     *float64           `yaml:"area" min:"0.000001" max:"1e12" help:"The area, in area_unit."`
	AreaUnit string             `yaml:"area_unit" default:"um2" help:"What the area counts, such as um2, kGE or slices."`
	Delay    *event.Picoseconds `yaml:"delay" min:"1ps" max:"1ms" help:"The critical path."`
	Power    *float64           `yaml:"power_mw" min:"0.000001" max:"1e9" help:"The power while it works, in milliwatts."`
	Source   string             `yaml:"source" help:"Where the figures come from."`
}

// Operation is the cost of one step of computing.
type Operation struct {
	Latency  event.Cycles  `yaml:"latency" min:"1" max:"1000000" help:"Cycles from its issue to the issue of an instruction that depends on it."`
	Interval *event.Cycles `yaml:"interval" min:"1" max:"1000000" help:"Cycles from its issue to the next issue on the same resource. It is the latency unless given."`
}

// Gap returns the interval, or the latency if none is given.
func (o Operation) Gap() event.Cycles {
	if o.Interval != nil {
		return *o.Interval
	}
	return o.Latency
}

// RegisterBytes is the widest transfer that costs its latency alone.
const RegisterBytes isa.Bytes = 8

// Transfer is the cost of moving data into or out of a unit.
type Transfer struct {
	Operation     `yaml:",inline"`
	BytesPerCycle int `yaml:"bytes_per_cycle" min:"1" max:"65536" help:"A transfer wider than a register takes its size over this many cycles more."`
}

// Beats returns the cycles that a transfer of the given size adds to the latency and the interval.
func (t Transfer) Beats(size isa.Bytes) event.Cycles {
	if size <= RegisterBytes || t.BytesPerCycle == 0 {
		return 0
	}
	width := isa.Bytes(t.BytesPerCycle)
	return event.Cycles((size + width - 1) / width)
}
