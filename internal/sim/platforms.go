package sim

import (
	"debug/elf"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/avr"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
)

// platformKind is one thing that programs can run on.
type platformKind struct {
	processor elf.Machine
	preset    string // for that processor's programs, when no machine is named
	suits     func(*Job) bool
	open      func(*bench) (platform.Platform, error)
}

// platforms lists them all. A job runs on the first that suits it.
var platforms = []platformKind{
	{elf.EM_AVR, "atmega128", func(job *Job) bool { return job.Machine.Core.Pipeline == "avr" }, openAVR},
	{elf.EM_RISCV, configs.DefaultMachine, runsBare, openBare},
	{elf.EM_RISCV, configs.DefaultMachine, func(*Job) bool { return true }, openLinux},
}

const rv32Preset = "ibex"

// DefaultMachine returns the preset that runs an ELF file when no machine is named.
func DefaultMachine(program []byte) string {
	if isRV32(program) {
		return rv32Preset
	}
	if i := slices.IndexFunc(platforms, func(k platformKind) bool { return k.processor == elffile.Machine(program) }); i >= 0 {
		return platforms[i].preset
	}
	return configs.DefaultMachine
}

func openPlatform(b *bench) (platform.Platform, error) {
	kind := platforms[slices.IndexFunc(platforms, func(k platformKind) bool { return k.suits(b.job) })]
	if builtFor, preset := elffile.Machine(b.job.ELF), DefaultMachine(b.job.ELF); builtFor != kind.processor && preset != configs.DefaultMachine {
		return nil, &elffile.UnfitError{Err: fmt.Errorf("it is a program for %s, and the machine is %s: use the machine %s",
			elffile.Describe(builtFor), elffile.Describe(kind.processor), preset)}
	}
	if err := checkRISCV(b.job); err != nil && kind.processor == elf.EM_RISCV {
		return nil, &elffile.UnfitError{Err: err}
	}
	return kind.open(b)
}

func openAVR(b *bench) (platform.Platform, error) {
	job := b.job
	switch {
	case job.Kanata != nil:
		return nil, errors.New("the AVR has no pipeline to log: leave out the Kanata file")
	case job.Outputs.wanted():
		return nil, errors.New("a profile, a listing, a commit log and stats.txt are written only for RISC-V programs: leave them out")
	case len(job.Env) > 0 || len(job.Folders) > 0:
		return nil, errors.New("an AVR program has no operating system to give it an environment or folders: pass arguments or standard input")
	case job.FastForward == FastForwardWarm || job.FastForward == FastForwardCold:
		b.warn("fast-forwarding has no effect on the AVR, which times every instruction")
	}
	job.FastForward = FastForwardOff
	for _, region := range job.Regions {
		if id, ok := region.workID(); ok && id > math.MaxUint8 {
			return nil, fmt.Errorf("region %s: on the AVR a work id is one byte, and %d is over 255", region.Name, id)
		}
	}
	if program, err := elffile.Parse(job.ELF); err == nil && job.Lines { // avr.Open reports the error
		b.countInstructions(program, program)
	}
	return avr.Open(job.ELF, avr.Options{
		Config: job.Machine.AVR, Queue: b.queue, Clock: b.clock, Args: job.Args, Random: linux.Random(job.Seed),
		Stdin: job.Stdin, Stdout: job.Stdout, Stderr: job.Stderr, Observer: b.regions, Warn: b.warn,
	})
}
