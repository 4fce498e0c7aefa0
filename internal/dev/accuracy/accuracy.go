// Package accuracy runs the reference programs and sets their cycles beside those measured on RTL and on
// gem5. Its test enforces the bounds, and keeps the tables in docs/accuracy.md current.
package accuracy

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/results"
)

// printed is what a reference program says of its kernel.
type printed struct {
	cycles       event.Cycles
	instructions uint64
	result       string
}

// row is one line of a reference table, beside our run of it.
type row struct {
	program         string
	settings        []string // KEY=VALUE
	reference, ours printed
	record          *results.Run
}

// deviation is signed: above zero, we are slower than the reference.
func (r row) deviation() float64 {
	return float64(r.ours.cycles-r.reference.cycles) / float64(r.reference.cycles)
}

// spread returns the mean and the largest magnitude of some relative errors.
func spread(deviations []float64) (mean, worst float64) {
	for _, d := range deviations {
		mean += math.Abs(d) / float64(len(deviations))
		worst = max(worst, math.Abs(d))
	}
	return mean, worst
}

// compare runs every row of a table in the reference folder on a preset.
func compare(ctx context.Context, folder, table, preset string) ([]row, error) {
	rows, err := readTable(filepath.Join(folder, table))
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range rows {
		group.Go(func() error { return rows[i].run(ctx, folder, preset) })
	}
	return rows, group.Wait()
}

func readTable(path string) ([]row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var rows []row
	for i, line := range lines[1:] {
		r := row{program: line[0], settings: strings.Fields(line[1])}
		if lines[0][1] == "memory_latency" {
			r.settings = []string{"memory.latency=" + line[1]}
		}
		if _, err := fmt.Sscan(strings.Join(line[2:], " "), &r.reference.cycles, &r.reference.instructions, &r.reference.result); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+2, err)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func (r *row) run(ctx context.Context, folder, preset string) error {
	machine, err := configs.LoadMachine(preset, r.settings...)
	if err != nil {
		return err
	}
	name := r.program + ".elf"
	programs := "elf"
	if strings.HasPrefix(machine.Core.ISA, "rv32") {
		programs = "elf32"
	}
	elf, err := os.ReadFile(filepath.Join(folder, "programs", programs, name))
	if err != nil {
		return err
	}
	var output strings.Builder
	if r.record, err = sim.Run(ctx, sim.Job{Machine: *machine, Program: name, ELF: elf, Stdout: &output}); err != nil {
		return err
	}
	if _, err := fmt.Sscanf(output.String(), "cycles=%d instret=%d result=%s", &r.ours.cycles, &r.ours.instructions, &r.ours.result); err != nil {
		return fmt.Errorf("%s printed %q: %w", name, output.String(), err)
	}
	return nil
}
