//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// column is a way to run a program.
type column struct {
	heading  string
	machine  string
	portable bool
	outside  string // how to fast-forward all of it, if not to time it
}

// The columns for RV64 programs, and for RV32 ones.
var (
	wide = []column{
		{heading: "minor", machine: "minor"}, {heading: "cva6", machine: "cva6"},
		{heading: "Warm", machine: "minor", outside: "warm"}, {heading: "Cold", machine: "minor", outside: "cold"},
		{heading: "Portable minor", machine: "minor", portable: true}, {heading: "Portable cva6", machine: "cva6", portable: true},
	}
	narrow = []column{{heading: "ibex", machine: "ibex"}, {heading: "Portable ibex", machine: "ibex", portable: true}}
)

// command returns how a binary runs a program in a column. Another binary may be too old to have native code.
func (b *bench) command(binary string, p program, c column) command {
	flags := []string{"--machine", c.machine}
	if c.portable && binary == b.binary {
		flags = append(flags, "--no-native")
	}
	if c.outside == "" {
		return p.simulation(binary, append(flags, "--json", b.record())...)
	}
	run := p.simulation(binary, append(flags, "--fast-forward", c.outside, "--roi", "1")...) // no program has that marker
	run.failsWith = "never ran"
	return run
}

func (b *bench) record() string { return filepath.Join(b.folder, "run.json") }

// takeInstructions returns those of the latest timed run, or zero if there has been none since the last call.
func (b *bench) takeInstructions() uint64 {
	text, err := os.ReadFile(b.record())
	if err != nil || b.err != nil {
		return 0
	}
	var run *results.Run
	if run, b.err = results.ParseRun(text); b.err != nil {
		return 0
	}
	b.err = os.Remove(b.record())
	return run.Instructions
}

// speed prints a table of ratios to the yardstick.
func (b *bench) speed(title string, programs []program, columns []column) {
	if len(programs) == 0 || b.err != nil {
		return
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !b.columns.MatchString(c.heading) })
	fmt.Printf("\n| %s | Instructions | Yardstick |", title)
	for _, c := range columns {
		fmt.Printf(" %s |", c.heading)
	}
	fmt.Printf(" Peak memory |\n|---|%s\n", strings.Repeat("--:|", len(columns)+3))
	ratios := make([][]float64, len(columns)*len(b.binaries())) // by column and binary, and then by program
	for _, p := range programs {
		commands := []command{p.yardstick()}
		for _, c := range columns {
			for _, binary := range b.binaries() {
				commands = append(commands, b.command(binary, p, c))
			}
		}
		measured := b.quickest(commands...)
		yardstick, millions, peak := measured[0].time.Seconds(), float64(b.takeInstructions())/1e6, isa.Bytes(0)
		if b.err != nil {
			return
		}
		var row []float64
		for i, m := range measured[1:] {
			row = append(row, yardstick/m.time.Seconds())
			if ratios[i] = append(ratios[i], row[i]); i%len(b.binaries()) == 0 {
				peak = max(peak, m.peak)
			}
		}
		counts := " | |"
		if millions > 0 {
			counts = fmt.Sprintf(" %.0f M | %.0f MIPS |", millions, millions/yardstick)
		}
		fmt.Printf("| %s |%s%s %d MiB |\n", p.name, counts, b.ratioCells(row), peak/isa.MiB)
	}
	means := make([]float64, len(ratios))
	for i := range means {
		means[i] = stat.GeometricMean(ratios[i], nil)
	}
	fmt.Printf("| Geometric mean | | |%s |\n", b.ratioCells(means))
}

func (b *bench) ratioCells(ratios []float64) (cells string) {
	for figures := range slices.Chunk(ratios, len(b.binaries())) {
		cells += " " + cell("%.2f×", figures...) + " |"
	}
	return cells
}
