package sim

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/avr"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/results"
)

// runAVR times every instruction, whatever the job says of fast-forwarding: Timer1 counts them all.
func runAVR(ctx context.Context, job *Job, record *results.Run) error {
	switch {
	case job.Kanata != nil:
		return errors.New("the AVR has no pipeline to log: leave out the Kanata file")
	case job.Outputs.wanted():
		return errors.New("a profile, a commit log and stats.txt are written only for RISC-V programs: leave them out")
	case len(job.Env) > 0 || len(job.Folders) > 0:
		return errors.New("an AVR program has no operating system to give it an environment or folders: pass arguments or standard input")
	}
	if job.FastForward == FastForwardWarm || job.FastForward == FastForwardCold {
		record.Warnings = append(record.Warnings, "fast-forwarding has no effect on the AVR, which times every instruction")
	}
	bare := avr.Job{
		Machine: &job.Machine, ELF: job.ELF, Args: job.Args, Random: linux.Random(job.Seed),
		Stdin: cmp.Or[io.Reader](job.Stdin, strings.NewReader("")), Stdout: cmp.Or(job.Stdout, io.Discard), Stderr: cmp.Or(job.Stderr, io.Discard),
		InstructionLimit: job.InstructionLimit, Plain: job.NoShortcuts,
	}
	for _, region := range job.Regions {
		bare.Regions = append(bare.Regions, avr.Region(region))
	}
	return avr.Run(ctx, bare, record)
}
