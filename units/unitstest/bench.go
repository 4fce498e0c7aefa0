// Package unitstest helps to test a unit. [Check] holds it to the contract, and a [Bench] runs its instructions
// one by one, with no program, for their values and their exact cycles.
package unitstest

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// A Bench's memory. Each line takes the same time, through the cache or by DMA.
const (
	MemoryBase  uint64       = 0x10000
	MemorySize  isa.Bytes    = 64 * isa.KiB
	LineSize    isa.Bytes    = 64
	LineLatency event.Cycles = 2
)

const benchName = "tested"

// Bench is one unit on an ideal 1 GHz core. That offers an instruction every cycle, in order, and waits for
// nothing but the unit: not even for a register that an earlier instruction writes.
// A device gets each instruction straight into its queue, as a coprocessor with background DMA does.
type Bench struct {
	set          *attach.Set
	instructions []units.Instruction
	opcode       units.Opcode
	memory       *riscv.Memory
	core         idealCore
}

// NewBench builds a unit, whose keys must all be filled in. It fails as a machine that listed the unit would.
func NewBench(unit units.Unit) (*Bench, error) {
	if checked, ok := unit.(interface{ Validate() error }); ok {
		if err := checked.Validate(); err != nil {
			return nil, err
		}
	}
	set, err := attach.New(map[string]units.Unit{benchName: unit})
	if err != nil {
		return nil, err
	}
	set.BypassRegisters()
	b := &Bench{
		set: set, instructions: set.Instructions(benchName), opcode: unit.Settings().Opcode,
		memory: riscv.NewMemory(riscv.MemoryOptions{Physical: isa.MiB, Limit: isa.MiB}),
	}
	b.core.clock = event.Clock{Period: event.Nanosecond}
	port := idealPort{b.core.clock}
	set.Connect(attach.Wiring{Queue: &b.core.queue, Clock: b.core.clock, L1D: port, DMA: port})
	return b, b.memory.Map(MemoryBase, uint64(MemorySize), riscv.Read|riscv.Write)
}

// Result is what became of one instruction.
type Result struct {
	Rd, Rs1, Rs2, Rs3 uint64 // the registers afterwards
	Disassembly       string
	Issue             event.Cycles // when the unit took it
	// Done is when it could commit. A later Run or Drain fills it in, as time goes on.
	Done event.Cycles
}

// Run executes the named instruction with the registers and Imm of operands, and issues it as soon as the unit will
// take it. It fails if the instruction is illegal or faults.
func (b *Bench) Run(name string, operands units.Call) (*Result, error) {
	result, ticket, err := b.execute(name, operands)
	if err == nil {
		b.issue(ticket, result)
	}
	return result, err
}

func (b *Bench) execute(name string, operands units.Call) (*Result, uint64, error) {
	i := slices.IndexFunc(b.instructions, func(in units.Instruction) bool { return in.Name == name })
	if i < 0 {
		return nil, 0, fmt.Errorf("the unit is not enabled, or has no instruction %s", name)
	}
	encoding, err := attach.ParseEncoding(&b.instructions[i], b.opcode)
	if err != nil {
		return nil, 0, err
	}
	const a0 = 10 // rd, rs1, rs2 and rs3 are a0 to a3
	word := encoding.Word(operands.Imm, [4]isa.Reg{a0, a0 + 1, a0 + 2, a0 + 3})
	if encoding.Imm(word) != operands.Imm {
		return nil, 0, fmt.Errorf("%s has no room for the immediate %d", name, operands.Imm)
	}
	decoded, err := b.set.Decode(word)
	if err != nil {
		return nil, 0, err
	}

	x := [32]uint64{a0: operands.Rd, operands.Rs1, operands.Rs2, operands.Rs3}
	shape := decoded.Shape()
	values, ticket, err := decoded.Execute([3]uint64{x[shape.Sources[0]], x[shape.Sources[1]], x[shape.Sources[2]]}, b.memory)
	if err != nil {
		return nil, 0, err
	}
	x[shape.Results[0]], x[shape.Results[1]] = values[0], values[1]
	return &Result{Rd: x[a0], Rs1: x[a0+1], Rs2: x[a0+2], Rs3: x[a0+3], Disassembly: decoded.String()}, ticket, nil
}

func (b *Bench) issue(ticket uint64, result *Result) {
	core := &b.core
	listener := &listener{core: core, result: result}
	for b.set.Issue(ticket, core.now, listener, doneToken, retryToken) != cpu.Base {
		for listener.woken = false; !listener.woken; {
			core.skipToEvent()
		}
	}
	result.Issue = core.now
	core.unfinished++
	core.Stall(0, cpu.Base, 1)
}

// Drain waits until all work is over, that in the background included, and returns the cycle.
func (b *Bench) Drain() event.Cycles {
	b.commit()
	b.set.Drain(&b.core, 0)
	return b.core.now
}

func (b *Bench) commit() {
	for b.core.unfinished > 0 {
		b.core.skipToEvent()
	}
}

// Load implements units.Memory, for a test to read what the unit stored.
func (b *Bench) Load(address uint64, into []byte) bool { return b.memory.Read(address, into) == nil }

// Store implements units.Memory, for a test to lay out what the unit will load.
func (b *Bench) Store(address uint64, from []byte) bool { return b.memory.Write(address, from) == nil }

// Counter returns a statistic by its name within the unit, such as "busy_ps", and whether there is one.
func (b *Bench) Counter(name string) (value uint64, found bool) {
	b.set.Counters(func(full, _ string, v uint64) {
		if full == "units."+benchName+"."+name {
			value, found = v, true
		}
	})
	return value, found
}
