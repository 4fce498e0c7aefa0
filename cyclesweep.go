// Package cyclesweep runs one program on one simulated machine, and says where its cycles went.
package cyclesweep

import (
	"context"

	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/results"
)

type (
	// Job is everything that determines a run. Only Machine, Program and ELF are required.
	Job = sim.Job
	// Folder grants the guest a folder of the host.
	Folder = sim.Folder
	// Region names a part of a program to measure.
	Region = sim.Region
	// FastForward says how the program runs outside every region.
	FastForward = sim.FastForward
	// Kanata asks for a log of the pipeline, for the Konata viewer.
	Kanata = sim.Kanata
	// Outputs are files for other tools. A nil one is not written. None changes a result.
	Outputs = sim.Outputs
)

// The ways to fast-forward. The clock then advances one cycle for each instruction.
const (
	FastForwardAuto = sim.FastForwardAuto // warm if the job names regions, and otherwise off
	FastForwardOff  = sim.FastForwardOff  // full timing
	FastForwardWarm = sim.FastForwardWarm // no timing, but caches and predictors learn
	FastForwardCold = sim.FastForwardCold // behaviour alone
)

// Run runs a job to its end. It may be called from many goroutines, which may share a Machine and an ELF.
//
// There is always a record, and its status says how the guest fared. The error is set exactly when that status is
// results.Error: the job was wrong, or the context ended.
func Run(ctx context.Context, job Job) (*results.Run, error) { return sim.Run(ctx, job) }

// DefaultMachine returns the preset that runs an ELF file when no machine is named.
func DefaultMachine(program []byte) string { return sim.DefaultMachine(program) }
