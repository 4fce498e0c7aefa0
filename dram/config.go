package dram

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Model names a kind of memory.
type Model string

// The models.
const (
	DDR3  Model = "ddr3"
	Fixed Model = "fixed"
)

// Config is the memory section of a machine.
type Config struct {
	Model Model     `yaml:"model" enum:"ddr3,fixed" help:"A DDR3 channel with its controller, or a memory of fixed latency."`
	Size  isa.Bytes `yaml:"size" min:"1MiB" max:"256GiB" default:"8GiB" kind:"behaviour" help:"The capacity."`

	Latency  event.Cycles `yaml:"latency" when:"model=fixed" min:"1" max:"100000" default:"20" help:"Core cycles from a request to the first beat of its answer."`
	BusWidth isa.Bytes    `yaml:"bus_width" when:"model=fixed" min:"1B" max:"4KiB" default:"8B" help:"What the read channel returns each cycle."`

	Device     string     `yaml:"device" when:"model=ddr3" enum:"DDR3-1066,DDR3-1333,DDR3-1600,DDR3-1866" default:"DDR3-1600" help:"The speed grade that supplies every timing not given under timing."`
	Timing     Overrides  `yaml:"timing" when:"model=ddr3" help:"Timings that replace the device's."`
	Geometry   Geometry   `yaml:"geometry" when:"model=ddr3" help:"How the channel is organised."`
	Controller Controller `yaml:"controller" when:"model=ddr3" help:"The queues and policies in front of the devices."`
}

// Geometry is the organisation of the one 64-bit channel.
type Geometry struct {
	Ranks   int       `yaml:"ranks" min:"1" max:"8" default:"2" help:"Ranks on the channel."`
	Banks   int       `yaml:"banks" min:"1" max:"64" default:"8" help:"Banks in a rank."`
	RowSize isa.Bytes `yaml:"row_size" min:"64B" max:"64KiB" default:"8KiB" help:"The size of a row, across the chips of a rank."`
	Rows    *int      `yaml:"rows" min:"1" max:"16777216" help:"Rows in a bank. They follow from the size, and must agree with it if given."`
	Mapping string    `yaml:"mapping" enum:"RoRaBaCo,RoCoRaBa" default:"RoRaBaCo" help:"The order of row, rank, bank and column in an address, from its top."`
}

// Controller holds the queues and policies. The defaults are gem5's.
type Controller struct {
	ReadQueue       int               `yaml:"read_queue" min:"1" max:"1024" default:"32" help:"Read bursts that can wait, those whose data is on its way included."`
	WriteQueue      int               `yaml:"write_queue" min:"1" max:"1024" default:"64" help:"Write bursts that can wait."`
	WriteLow        int               `yaml:"write_low_percent" min:"0" max:"99" default:"50" help:"Writing starts when no read waits and the write queue is fuller than this."`
	WriteHigh       int               `yaml:"write_high_percent" min:"1" max:"100" default:"85" help:"Writing interrupts reading when the write queue is fuller than this."`
	MinReads        int               `yaml:"min_reads" min:"1" max:"1024" default:"16" help:"Reads that go before writing may interrupt them."`
	MinWrites       int               `yaml:"min_writes" min:"1" max:"1024" default:"16" help:"Writes that go before reading may interrupt them."`
	FrontendLatency event.Picoseconds `yaml:"frontend_latency" min:"0ns" max:"100us" default:"10ns" help:"Added to every answer."`
	BackendLatency  event.Picoseconds `yaml:"backend_latency" min:"0ns" max:"100us" default:"10ns" help:"Added to every answer that comes from the devices."`
	Scheduler       string            `yaml:"scheduler" enum:"frfcfs,fcfs" default:"frfcfs" help:"Row hits and ready banks first, or strictly the oldest request."`
	PagePolicy      string            `yaml:"page_policy" enum:"open,open_adaptive,close,close_adaptive" default:"open_adaptive" help:"When a row is closed after an access."`
	MaxRowAccesses  int               `yaml:"max_row_accesses" min:"1" max:"65536" default:"16" help:"Accesses after which a row is closed, whatever the policy."`
	CommandWindow   event.Picoseconds `yaml:"command_window" min:"1ns" max:"1us" default:"10ns" help:"The command bus takes a command per clock, counted over aligned windows of this length."`
}

// Overrides are timings that replace those of the device. A nil one is left as it is.
type Overrides struct {
	CK    *event.Picoseconds `yaml:"tCK" min:"100ps" max:"100ns" help:"The period of the command clock."`
	Burst *event.Picoseconds `yaml:"tBURST" min:"100ps" max:"1us" help:"The time that one burst holds the data bus. Four clocks, unless given."`
	RCD   *event.Picoseconds `yaml:"tRCD" min:"0ns" max:"1us" help:"From ACT to RD or WR in a bank."`
	CL    *event.Picoseconds `yaml:"tCL" min:"0ns" max:"1us" help:"From RD to its data."`
	CWL   *event.Picoseconds `yaml:"tCWL" min:"0ns" max:"1us" help:"From WR to its data. As in gem5, it is tCL unless given."`
	RP    *event.Picoseconds `yaml:"tRP" min:"0ns" max:"1us" help:"From PRE to ACT in a bank."`
	RAS   *event.Picoseconds `yaml:"tRAS" min:"0ns" max:"1us" help:"From ACT to PRE in a bank."`
	RRD   *event.Picoseconds `yaml:"tRRD" min:"0ns" max:"1us" help:"From ACT to ACT in a rank."`
	FAW   *event.Picoseconds `yaml:"tFAW" min:"0ns" max:"1us" help:"The window in which a rank takes four ACTs."`
	WR    *event.Picoseconds `yaml:"tWR" min:"0ns" max:"1us" help:"From the end of write data to PRE in a bank."`
	WTR   *event.Picoseconds `yaml:"tWTR" min:"0ns" max:"1us" help:"From the end of write data to RD in a rank."`
	RTP   *event.Picoseconds `yaml:"tRTP" min:"0ns" max:"1us" help:"From RD to PRE in a bank."`
	RTW   *event.Picoseconds `yaml:"tRTW" min:"0ns" max:"1us" help:"The gap on the data bus from a read to a write in a rank."`
	CS    *event.Picoseconds `yaml:"tCS" min:"0ns" max:"1us" help:"The gap on the data bus from one rank to another."`
	RFC   *event.Picoseconds `yaml:"tRFC" min:"0ns" max:"100us" help:"The time that a refresh takes."`
	REFI  *event.Picoseconds `yaml:"tREFI" min:"100ns" max:"1s" help:"The interval between refreshes."`
}

// Default returns DDR3-1600 as gem5 sets it up: what a machine gets from `memory: {model: ddr3}`.
func Default() Config {
	return Config{
		Model: DDR3, Size: 8 * isa.GiB, Device: "DDR3-1600",
		Geometry: Geometry{Ranks: 2, Banks: 8, RowSize: 8 * isa.KiB, Mapping: "RoRaBaCo"},
		Controller: Controller{
			ReadQueue: 32, WriteQueue: 64, WriteLow: 50, WriteHigh: 85, MinReads: 16, MinWrites: 16,
			FrontendLatency: 10 * event.Nanosecond, BackendLatency: 10 * event.Nanosecond,
			Scheduler: "frfcfs", PagePolicy: "open_adaptive", MaxRowAccesses: 16, CommandWindow: 10 * event.Nanosecond,
		},
	}
}
