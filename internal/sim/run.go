package sim

import (
	"context"
	"debug/elf"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

// Run runs a job to its end. It may be called from many goroutines, which may share a Machine and an ELF.
//
// There is always a record, and its status says how the guest fared. The error is set exactly when that status is
// results.Error: the job was wrong, or the context ended.
func Run(ctx context.Context, job Job) (record *results.Run, err error) {
	record = &results.Run{Format: results.Format, Program: filepath.Base(job.Program), Args: job.Args, Seed: job.Seed, Status: results.OK}
	defer func() {
		switch problem := recover(); problem {
		case nil:
		case cpu.ErrOutOfTime:
			record.Status, record.Reason = results.Error, cpu.ErrOutOfTime.Error()
			err = fmt.Errorf("%s: %w", job.Program, cpu.ErrOutOfTime)
		default: // a mistake in a plug-in unit costs one point of a sweep, not all of them
			record.Status, record.Reason = results.Error, fmt.Sprint("the simulator or one of its units failed: ", problem)
			err = fmt.Errorf("%s: %s\n%s", job.Program, record.Reason, debug.Stack())
		}
	}()
	if err = job.check(); err == nil {
		record.Machine = job.Machine.JSON()
		err = runOnMachine(ctx, &job, record)
	}
	if err != nil {
		record.Status, record.Reason = results.Error, err.Error()
		return record, fmt.Errorf("%s: %w", job.Program, err)
	}
	return record, nil
}

const (
	avrPipeline = "avr"
	avrPreset   = "atmega128"
)

// DefaultMachine returns the preset that runs an ELF file when no machine is named.
func DefaultMachine(program []byte) string {
	if elffile.Machine(program) == elf.EM_AVR {
		return avrPreset
	}
	return configs.DefaultMachine
}

// runOnMachine runs the job on the architecture of its machine.
func runOnMachine(ctx context.Context, job *Job, record *results.Run) error {
	switch {
	case job.Machine.Core.Pipeline == avrPipeline:
		return runAVR(ctx, job, record)
	case DefaultMachine(job.ELF) == avrPreset:
		return &elffile.UnfitError{Err: fmt.Errorf("it is a program for AVR, and the machine is RISC-V: use the machine %s", avrPreset)}
	}
	return runRISCV(ctx, job, record)
}
