// Package rig puts a bundled unit, with the keys of the minor preset, on a bench for its tests.
package rig

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

// Unit returns the named unit. Its settings leave out the prefix units.NAME.
func Unit(t testing.TB, name string, settings ...string) units.Unit {
	t.Helper()
	var set []string
	for _, setting := range settings {
		set = append(set, "units."+name+"."+setting)
	}
	machine, err := configs.LoadMachine("minor", set...)
	require.NoError(t, err)
	return machine.Units[name]
}

// Rig is a bench whose errors fail the test.
type Rig struct {
	*unitstest.Bench
	t testing.TB
}

// New puts a Unit on a bench.
func New(t testing.TB, name string, settings ...string) Rig {
	t.Helper()
	bench, err := unitstest.NewBench(Unit(t, name, settings...))
	require.NoError(t, err)
	return Rig{bench, t}
}

// Do runs an instruction with an immediate and rs1.
func (r Rig) Do(name string, imm int, rs1 uint64) *unitstest.Result {
	r.t.Helper()
	result, err := r.Run(name, units.Call{Imm: uint32(imm), Rs1: rs1})
	require.NoError(r.t, err)
	return result
}

// An Op is an instruction and its immediate. Its rs1 is the start of the bench's memory.
type Op struct {
	Name string
	Imm  int
}

// Timing is a program whose cycles were worked out by hand.
type Timing struct {
	Why      string
	Settings []string
	Program  []Op
	Issues   []event.Cycles // of each instruction
	End      event.Cycles   // of all work
}

// CheckTimings runs each case on the named unit.
func CheckTimings(t *testing.T, name string, cases []Timing) {
	for _, c := range cases {
		t.Run(c.Why, func(t *testing.T) {
			r := New(t, name, c.Settings...)
			var issues []event.Cycles
			for _, op := range c.Program {
				issues = append(issues, r.Do(op.Name, op.Imm, unitstest.MemoryBase).Issue)
			}
			require.Equal(t, c.Issues, issues)
			require.Equal(t, c.End, r.Drain())
		})
	}
}
