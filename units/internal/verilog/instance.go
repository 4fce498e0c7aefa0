package verilog

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/units/internal/verilog/netlist"
)

const (
	resetCycles = 4

	// A call is given up after so many cycles or so many operations, which take a few seconds.
	mostCycles     = 1_000_000
	mostOperations = 1_000_000_000
)

// Operands are the inputs of one call.
type Operands struct {
	Rs1, Rs2, Rs3, Imm uint64
	Funct              uint32 // funct7 << 3 | funct3
}

// An Instance is a module with its state. Its clock runs during calls and stands still between them,
// so that what it computes never depends on the core's timing.
type Instance struct {
	*Module
	circuit *netlist.Circuit
}

// Start returns an instance that has just come out of reset.
func (m *Module) Start() *Instance {
	i := &Instance{m, m.program.PowerUp()}
	if v := i.circuit.Values; m.Clocked {
		v[m.reset], v[m.rspReady] = 1, 1
		for range resetCycles {
			i.circuit.Settle()
			i.circuit.Tick()
		}
		v[m.reset] = 0
	}
	return i
}

// Call returns the result of one instruction. If the module is clocked, it also returns the cycles that it took:
// from the one that offers the command to the one that has the response, both counted.
func (i *Instance) Call(o Operands) (rd uint64, cycles int, err error) {
	v := i.circuit.Values
	v[i.rs1], v[i.rs2], v[i.rs3], v[i.imm], v[i.funct] = o.Rs1, o.Rs2, o.Rs3, o.Imm, uint64(o.Funct)
	if !i.Clocked {
		i.circuit.Settle()
		return i.result(), 0, nil
	}
	v[i.cmdValid] = 1
	for cycles = 1; cycles <= mostCycles && cycles*i.program.Size() <= mostOperations; cycles++ {
		i.circuit.Settle()
		offered := v[i.cmdValid] &^ v[i.cmdReady]
		rd, answered := i.result(), offered == 0 && v[i.rspValid] == 1
		i.circuit.Tick()
		if answered {
			return rd, cycles, nil
		}
		v[i.cmdValid] = offered
	}
	if v[i.cmdValid] == 1 {
		return 0, 0, fmt.Errorf("the module never answers: cmd_ready stayed low for %d cycles", cycles-1)
	}
	return 0, 0, fmt.Errorf("the module never answers: it took the command, but rsp_valid stayed low for %d cycles", cycles-1)
}

func (i *Instance) result() uint64 {
	rd := i.circuit.Values[i.rd]
	if i.narrow {
		return uint64(int32(rd))
	}
	return rd
}

// Save copies the state, and returns a function that puts the copy back.
func (i *Instance) Save() (restore func()) {
	saved := slices.Clone(i.circuit.Values)
	return func() { copy(i.circuit.Values, saved) }
}
