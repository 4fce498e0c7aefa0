package main

import (
	"testing"

	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

func TestNTT(t *testing.T) {
	unit := &NTT{
		Common:    units.Common{Enabled: true, Opcode: units.Custom0},
		Modulus:   17,
		Butterfly: units.Operation{Latency: 3},
	}
	if err := unitstest.Check(unit); err != nil {
		t.Fatal(err)
	}

	bench, err := unitstest.NewBench(unit)
	if err != nil {
		t.Fatal(err)
	}
	got, err := bench.Run("ntt.bf", units.Call{Rd: 5, Rs1: 3, Rs2: 4})
	if err != nil {
		t.Fatal(err)
	}
	if cycles := bench.Drain(); got.Rd != 0 || got.Rs1 != 10 || cycles != 3 {
		t.Errorf("5 ± 3×4 mod 17 gave %d and %d in %d cycles, not 0 and 10 in 3", got.Rd, got.Rs1, cycles)
	}
}
