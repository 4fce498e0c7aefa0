package unitstest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

// accumulator is a sound unit that can be given any one flaw.
type accumulator struct {
	units.Common `yaml:",inline"`
	Add          units.Operation `yaml:"add" help:"An addition."`

	flaw   string
	own    uint64
	shared *uint64
}

func (a *accumulator) Build(h *units.Hardware) {
	sum := units.NewState[uint64](h, 8, units.Transfer{Operation: a.Add, BytesPerCycle: 8})
	switch a.flaw {
	case "state in its fields":
		sum = &a.own
	case "state in a global":
		sum = a.shared
	case "undeclared state":
		sum = new(uint64)
	}
	adder := h.Resource("adder")
	in := units.Instruction{
		Name: "acc", Encoding: "000000000000 sssss 000 ddddd", Reads: units.Rs1, Writes: units.Rd, Kind: units.MoveMemory,
		Execute: func(c *units.Call) {
			var loaded [1]byte
			if !c.Memory.Load(c.Rs1, loaded[:]) && a.flaw != "ignores a fault" {
				return
			}
			*sum += uint64(loaded[0]) + 1
			if a.flaw == "a cost in a value" {
				*sum += uint64(a.Add.Latency)
			}
			c.Rd, c.Work = *sum, int(*sum%4)
		},
		Time: func(p units.Plan) {
			switch a.flaw {
			case "a value in a cost":
				p.UseFor(adder, a.Add.Latency+event.Cycles(*sum%4), 1)
			case "a hidden cost":
				p.UseFor(adder, 3, 3)
			default:
				p.UseFor(adder, a.Add.Latency+event.Cycles(p.Work()), 1)
			}
		},
	}
	switch a.flaw {
	case "undeclared memory":
		in.Kind = units.Compute
	case "never legal":
		in.Legal = func(uint32) bool { return false }
	}
	h.Add(in)
}

func newAccumulator(flaw string) *accumulator {
	return &accumulator{
		Common: units.Common{Enabled: true, Opcode: units.Custom1}, Add: units.Operation{Latency: 2}, flaw: flaw, shared: new(uint64),
	}
}

func TestCheckFindsEachFlaw(t *testing.T) {
	assert.NoError(t, unitstest.Check(newAccumulator("")))
	for flaw, want := range map[string]string{
		"state in its fields": "changed its fields",
		"state in a global":   "one run changed the results of another",
		"undeclared state":    "one thread changed the results of another",
		"ignores a fault":     "faulted changed the unit's state",
		"a cost in a value":   "add.latency changes values",
		"a value in a cost":   "a Time reads what Execute changes",
		"a hidden cost":       "add.latency is a timing key, but",
		"undeclared memory":   "panicked",
		"never legal":         "Legal refuses every immediate",
	} {
		assert.ErrorContains(t, unitstest.Check(newAccumulator(flaw)), want, flaw)
	}
}

func TestADeviceIsTestedAsTheCoprocessorBehindItsRegisters(t *testing.T) {
	placed := func(flaw string, placement units.Placement) *accumulator {
		a := newAccumulator(flaw)
		a.Placement, a.BackgroundDMA = placement, placement == units.AsCoprocessor
		a.Coprocessor = units.Coprocessor{Clock: 500e6, Queue: 2, Crossing: 3, DMALines: 1}
		a.Device = units.Device{Address: 0x40000000, Latency: 10}
		return a
	}
	twice := func(placement units.Placement) (last *unitstest.Result) {
		b, err := unitstest.NewBench(placed("", placement))
		require.NoError(t, err)
		require.True(t, b.Store(unitstest.MemoryBase, []byte{20}))
		for range 2 {
			last, err = b.Run("acc", units.Call{Rs1: unitstest.MemoryBase})
			require.NoError(t, err)
		}
		b.Drain()
		return last
	}
	assert.EqualValues(t, 42, twice(units.AsDevice).Rd)
	assert.Equal(t, twice(units.AsCoprocessor), twice(units.AsDevice))
	assert.NoError(t, unitstest.Check(placed("", units.AsDevice)))
	assert.ErrorContains(t, unitstest.Check(placed("undeclared state", units.AsDevice)), "one thread changed")
}

func TestCheckReadsTheKeys(t *testing.T) {
	type careless struct {
		accumulator `yaml:",inline"`
		Width       int          `yaml:"width"`
		Delay       event.Cycles `yaml:"delay" default:"1" help:"A delay."`
	}
	err := unitstest.Check(&careless{accumulator: *newAccumulator("")})
	assert.ErrorContains(t, err, "Width needs a yaml tag and a help tag")
	assert.ErrorContains(t, err, "delay: a cost may have no default")

	unfilled := newAccumulator("")
	unfilled.Add.Latency = 0
	assert.ErrorContains(t, unitstest.Check(unfilled), "add.latency: it is 0")
}
