// Package avr runs an AVR program with no operating system: it programs the flash, stands at the far end
// of UART0, hands over arguments and the seed, measures regions, and tells when and how the program has ended.
package avr

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/avr"
	"github.com/cyclesweep/cyclesweep/results"
)

// Job is one run. None of its streams may be nil.
type Job struct {
	Machine          *configs.Machine
	ELF              []byte
	Args             []string
	Random           io.Reader // endless, and drawn from the seed
	Stdin            io.Reader
	Stdout, Stderr   io.Writer
	Regions          []Region
	InstructionLimit uint64 // zero is none
	Plain            bool   // one instruction at a time
}

// Exit statuses, as a shell gives them for a Linux program that ends in the same way.
const (
	statusLimit   = 124
	statusIllegal = 128 + 4
	statusStuck   = 128 + 9
	statusAddress = 128 + 11
)

type system struct {
	Job
	record  *results.Run
	clock   event.Clock
	core    *atmega.Core
	image   image
	host    host
	console console
	regions regions
	status  *byte // given to exit, once that has been called
}

// Run runs the job to its end and fills in the record. An error means that it could not be run or measured.
func Run(ctx context.Context, job Job, record *results.Run) error {
	s, err := newSystem(job, record)
	if err != nil {
		return err
	}
	err = s.run(ctx)
	s.console.flush()
	if problem := cmp.Or(s.console.err, s.host.stderr.Flush()); problem != nil && err == nil {
		err = fmt.Errorf("writing the program's output: %w", problem)
	}
	if err != nil {
		return err
	}
	if len(job.Args) > 0 && !s.host.askedArgs {
		s.warn("the program never read its arguments: on the AVR they come through the host port, not through main")
	}
	return s.reportRegions()
}

func newSystem(job Job, record *results.Run) (s *system, err error) {
	if len(job.Args) > maxArguments {
		return nil, fmt.Errorf("an AVR program takes at most %d arguments, not %d", maxArguments, len(job.Args))
	}
	s = &system{
		Job: job, record: record, clock: job.Machine.Core.Clock.Clock(),
		host:    host{args: job.Args, random: job.Random, stderr: bufio.NewWriter(job.Stderr)},
		console: console{in: bufio.NewReader(job.Stdin), out: bufio.NewWriter(job.Stdout)},
	}
	s.core = atmega.New(job.Machine.AVR, atmega.Wiring{
		Queue: new(event.Queue), Clock: s.clock, Receive: &s.console, Transmit: s.console.transmit, Host: &s.host, Warn: s.warn,
	})
	if s.image, err = load(job.ELF, s.core.Hart); err != nil {
		return nil, &elffile.UnfitError{Err: err}
	}
	if s.image.exit != 0 {
		s.core.Hart.SetBreakpoint(s.image.exit)
	}
	s.regions.core = s.core
	return s, s.regions.watch(job.Regions, s.image)
}

func (s *system) run(ctx context.Context) error {
	const longestStride = 1 << 20 // instructions, which the core reaches only by skipping a wait
	left, batch := cmp.Or(s.InstructionLimit, math.MaxUint64), uint64(longestStride)
	if s.Plain {
		batch = 1
	}
	lastCycle := event.Cycles(event.Never / 2 / s.clock.Period)
	for left > 0 && s.core.Now() < lastCycle {
		if ctx.Err() != nil || s.console.err != nil {
			return ctx.Err()
		}
		count, stop, err := s.core.Run(int(min(left, batch)))
		left -= uint64(count)
		if m := s.host.marker; m.port != 0 {
			if s.host.marker = (marker{}); !s.regions.mark(m) {
				s.warn("the program ended a region that it had not begun")
			}
		}
		switch {
		case err != nil:
			s.fail(err)
			return nil
		case stop == avr.AtBreakpoint:
			s.regions.called()
			s.noteExit()
		case stop == avr.Returned:
			s.regions.returned()
		case stop == avr.Slept || stop == avr.Spinning:
			s.halt()
			return nil
		}
	}
	if left == 0 {
		s.end(results.Limit, statusLimit, fmt.Sprintf("reached the limit of %d instructions", s.InstructionLimit))
	} else {
		s.end(results.Limit, statusLimit, "reached the end of simulated time, after 53 days")
	}
	return nil
}

// statusRegister holds the argument of exit.
const statusRegister = 24

// noteExit takes the status as exit begins, since avr-libc does not keep it from the destructors.
func (s *system) noteExit() {
	if hart := s.core.Hart; hart.PC == s.image.exit {
		s.status = new(hart.Data[statusRegister])
	}
}

// halt ends a program that will never do anything more.
func (s *system) halt() {
	hart := s.core.Hart
	if s.status == nil && s.inExit() {
		s.status = &hart.Data[statusRegister]
	}
	switch {
	case hart.InterruptsEnabled() && s.core.UsedUnmodelled():
		s.end(results.Fault, statusStuck, "the program waits for an interrupt that no simulated peripheral will raise")
	case s.status != nil && *s.status != 0:
		s.record.Status, s.record.ExitStatus = results.Exit, int(*s.status)
		s.record.Reason = fmt.Sprintf("exited with status %d", *s.status)
	}
}

// inExit recognises avr-libc's exit in a stripped file: the code ends with CLI and a jump to itself.
func (s *system) inExit() bool {
	const cli = "\xf8\x94"
	hart := s.core.Hart
	return hart.PC == s.image.lastWord && string(hart.Flash[2*uint(hart.PC-1):][:2]) == cli
}

func (s *system) fail(err error) {
	switch fault, ok := errors.AsType[*avr.Fault](err); {
	case !ok:
		s.end(results.Fault, statusStuck, err.Error())
	case fault.Illegal:
		s.end(results.Fault, statusIllegal, err.Error())
	default:
		s.end(results.Fault, statusAddress, err.Error())
	}
}

func (s *system) end(status results.Status, exitStatus int, reason string) {
	s.record.Status, s.record.ExitStatus = status, exitStatus
	s.record.Reason = reason + ", at pc " + s.image.symbols.Place(2*uint64(s.core.Hart.PC))
}

func (s *system) warn(text string) {
	if !slices.Contains(s.record.Warnings, text) {
		s.record.Warnings = append(s.record.Warnings, text)
	}
}
