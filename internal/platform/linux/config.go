// Package linux is the user-mode side of Linux for one static RISC-V process: start-up, system calls, signals
// and threads. It is deterministic, and shows the guest nothing of the host but what it was granted.
package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Config is the os section of a machine.
type Config struct {
	MemoryLimit   isa.Bytes     `yaml:"memory_limit" kind:"behaviour" default:"2GiB" min:"64KiB" max:"64GiB" help:"The most memory that the guest may touch; reserving addresses is free."`
	Stack         isa.Bytes     `yaml:"stack" kind:"behaviour" default:"8MiB" min:"64KiB" max:"1GiB" help:"The size of the main thread's stack."`
	Slice         int           `yaml:"slice" kind:"behaviour" default:"100000" min:"20" max:"1000000000000" help:"Instructions that a thread retires before the next runnable one gets the core."`
	ContextSwitch ContextSwitch `yaml:"context_switch" help:"What it costs to give the core to another thread."`
}

// Policy says when the scheduler moves the units' state.
type Policy string

// The policies.
const (
	Eager Policy = "eager" // at every switch
	Lazy  Policy = "lazy"  // when a thread first uses a unit that holds another's state
)

// ContextSwitch prices a switch between threads.
type ContextSwitch struct {
	Latency     event.Cycles `yaml:"latency" default:"0" min:"0" max:"1000000000" help:"Cycles for the kernel's part of a switch, without the units' state."`
	UnitState   Policy       `yaml:"unit_state" default:"eager" enum:"eager,lazy" help:"Save and restore the units' state at every switch, or only when another thread goes on to use a unit."`
	TrapLatency event.Cycles `yaml:"trap_latency" default:"0" min:"0" max:"1000000000" help:"Cycles for the trap that starts a lazy save and restore."`
}
