// Package sim runs one program on one simulated machine, and says where its cycles went.
package sim

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// Job is everything that determines a run. Only Machine, Program and ELF are required.
type Job struct {
	Machine configs.Machine
	Program string // what messages and the record call it; the guest's argv[0] is its base name
	ELF     []byte
	Args    []string
	Env     []string // each NAME=VALUE

	Folders []Folder
	Scratch string // a host folder that the guest gets, writable, as /tmp and as its working folder
	// Sysroot is the host folder that holds a dynamic program's loader and libraries. Empty is the cross toolchain's.
	Sysroot string

	Stdin          io.Reader // nil is empty
	Stdout, Stderr io.Writer // nil discards

	// Seed draws the guest's random bytes, the placement of pages and the refresh phase. Zero perturbs nothing.
	Seed uint64
	// Regions to measure. With none, the program's markers bound one region, or else it is the whole run.
	Regions     []Region
	FastForward FastForward
	// Warm also measures each region with the caches and predictors as that region has just left them.
	// The program's output and its changes to files still appear once.
	Warm bool
	// InstructionLimit ends a runaway program with the status "limit". Zero is no limit.
	InstructionLimit uint64

	// NoShortcuts times one instruction and one cycle at a time. It is slow, and every result is the same.
	NoShortcuts bool
	// NoNative keeps to the portable shortcuts, and makes no machine code for the host. Every result is the same.
	NoNative bool
	// Lines asks for each region's costliest lines of source, which takes reading the program's debug information.
	Lines   bool
	Kanata  *Kanata
	Outputs Outputs
}

// Folder grants the guest a folder of the host.
type Folder struct {
	Host     string
	Guest    string // where the guest finds it: a slash-separated path, absolute or from its working folder
	Writable bool
}

// Region names a part of a program to measure.
type Region struct {
	Name string
	// At is a function's symbol, or the work id of a pair of gem5 work markers, in decimal.
	At string
}

// FastForward says how the program runs outside every region.
type FastForward string

// The modes. While fast-forwarding, the clock advances one cycle for each instruction.
const (
	FastForwardAuto FastForward = ""     // warm if the job names regions, and otherwise off
	FastForwardOff  FastForward = "off"  // full timing
	FastForwardWarm FastForward = "warm" // no timing, but caches and predictors learn
	FastForwardCold FastForward = "cold" // behaviour alone
)

// Kanata asks for a log of the pipeline, for the Konata viewer.
type Kanata struct {
	Output io.Writer
	// The window: Count instructions, after the first Skip that are timed.
	Skip, Count uint64
}

func (job *Job) check() error {
	if job.Machine.Core.Pipeline == "" {
		return errors.New("the job has no machine: get one from configs.LoadMachine")
	}
	switch job.FastForward {
	case FastForwardAuto, FastForwardOff, FastForwardWarm, FastForwardCold:
	default:
		return fmt.Errorf("%q is not a way to fast-forward: use off, warm or cold", job.FastForward)
	}
	for _, variable := range job.Env {
		if strings.Index(variable, "=") < 1 {
			return fmt.Errorf("the environment variable %q is not of the form NAME=VALUE", variable)
		}
	}
	named := map[string]bool{}
	for _, region := range job.Regions {
		if region.Name == "" || region.At == "" {
			return fmt.Errorf("the region %q needs both a name and a symbol or work id", region.Name+"="+region.At)
		}
		if named[region.Name] {
			return fmt.Errorf("two regions are named %q", region.Name)
		}
		named[region.Name] = true
	}
	return nil
}

// grants returns the folders that the guest may see.
func (job *Job) grants() (grants []sandbox.Grant) {
	if job.Scratch != "" {
		grants = []sandbox.Grant{{Host: job.Scratch, Guest: "/tmp", Writable: true}, {Host: job.Scratch, Guest: ".", Writable: true}}
	}
	for _, folder := range job.Folders {
		grants = append(grants, sandbox.Grant(folder))
	}
	return grants
}

// fastForward resolves FastForwardAuto.
func (job *Job) fastForward() FastForward {
	switch {
	case job.FastForward != FastForwardAuto:
		return job.FastForward
	case len(job.Regions) > 0:
		return FastForwardWarm
	}
	return FastForwardOff
}
