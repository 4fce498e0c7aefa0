// Package avr runs an AVR program with no operating system: it programs the flash, stands at the far end
// of UART0, hands over arguments and the seed, and tells when and how the program has ended.
package avr

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/avr"
	"github.com/cyclesweep/cyclesweep/results"
)

// Options are all that a board is given. None may be nil.
type Options struct {
	Config         atmega.Config
	Queue          *event.Queue
	Clock          event.Clock
	Args           []string
	Random         io.Reader // endless, and drawn from the seed
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Observer       platform.Observer
	Warn           func(text string)
}

// Exit statuses, as a shell gives them for a Linux program that ends in the same way.
const (
	statusIllegal = 128 + 4
	statusStuck   = 128 + 9
	statusAddress = 128 + 11
)

// Board is an ATmega128 with a program in its flash. It is a platform.Platform.
type Board struct {
	Options
	core    *atmega.Core
	image   image
	host    host
	console console
	status  *byte // given to exit, once that has been called

	functions []*function
	profiles  []*atmega.Profile // one
	hadRegion bool
	site      cpu.Site
}

// Open programs a board, and resets it.
func Open(program []byte, o Options) (b *Board, err error) {
	if len(o.Args) > maxArguments {
		return nil, fmt.Errorf("an AVR program takes at most %d arguments, not %d", maxArguments, len(o.Args))
	}
	b = &Board{
		Options: o, profiles: []*atmega.Profile{{}},
		host:    host{args: o.Args, random: o.Random, stderr: bufio.NewWriter(o.Stderr)},
		console: console{in: bufio.NewReader(o.Stdin), out: bufio.NewWriter(o.Stdout)},
	}
	b.core = atmega.New(o.Config, atmega.Wiring{
		Queue: o.Queue, Clock: o.Clock, Receive: &b.console, Transmit: b.console.transmit, Host: &b.host, Warn: o.Warn,
	})
	if b.image, err = load(program, b.core); err != nil {
		return nil, &elffile.UnfitError{Err: err}
	}
	if b.image.exit != 0 {
		b.core.Hart.SetBreakpoint(b.image.exit)
	}
	for _, f := range o.Observer.Functions() {
		if err := b.watch(f); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// Advance times every instruction, since the timers count them all.
func (b *Board) Advance(instructions uint64, deadline event.Cycles) (progress platform.Progress, err error) {
	const longestStride = 1 << 20 // instructions
	if b.core.Profiles = b.profiles; b.Observer.Measuring() {
		b.hadRegion = true
	} else if b.hadRegion { // nothing will report the whole run, and counting it would only cost time
		b.core.Profiles = nil
	}
	var fault error
	most, count, stop := int(min(instructions, longestStride)), 0, avr.Paused
	for n := 0; count < most && stop == avr.Paused && fault == nil && b.host.marker.port == 0 && b.core.Now() < deadline; count += n {
		n, stop, fault = b.core.Run(most - count) // an interrupt ends the core's batch, but need not end this one
	}
	b.host.passMarker(b.Observer)
	switch {
	case fault != nil:
		progress.Ending = b.fail(fault)
	case stop == avr.AtBreakpoint:
		b.called()
		b.noteExit()
	case stop == avr.Returned:
		b.returned()
	case stop == avr.Slept || stop == avr.Spinning:
		progress.Ending = b.halt()
	}
	progress.Retired, progress.Due = uint64(count), b.core.Now() >= deadline
	return progress, outputError(b.console.err)
}

// statusRegister holds the argument of exit.
const statusRegister = 24

// noteExit takes the status as exit begins, since avr-libc does not keep it from the destructors.
func (b *Board) noteExit() {
	if hart := b.core.Hart; hart.PC == b.image.exit {
		b.status = new(hart.Data[statusRegister])
	}
}

// halt ends a program that will never do anything more.
func (b *Board) halt() *platform.Ending {
	switch hart := b.core.Hart; {
	case hart.InterruptsEnabled() && b.core.UsedUnmodelled():
		return b.fail(errors.New("the program waits for an interrupt that no simulated peripheral will raise"))
	case b.status != nil:
		return platform.Exited(int(*b.status))
	case b.inExit():
		return platform.Exited(int(hart.Data[statusRegister]))
	}
	return platform.Exited(0)
}

// inExit recognises avr-libc's exit in a stripped file: the code ends with CLI and a jump to itself.
func (b *Board) inExit() bool {
	const cli = "\xf8\x94"
	hart := b.core.Hart
	return hart.PC == b.image.lastWord && string(hart.Flash[2*uint(hart.PC-1):][:2]) == cli
}

func (b *Board) fail(err error) *platform.Ending {
	status := statusStuck
	if fault, ok := errors.AsType[*avr.Fault](err); ok && fault.Illegal {
		status = statusIllegal
	} else if ok {
		status = statusAddress
	}
	return &platform.Ending{Status: results.Fault, ExitStatus: status, Reason: err.Error() + ", at pc " + b.Where()}
}

// Where implements platform.Platform.
func (b *Board) Where() string { return b.image.symbols.Place(2 * uint64(b.core.Hart.PC)) }

// Finish implements platform.Platform.
func (b *Board) Finish(*results.Run) error {
	if len(b.Args) > 0 && !b.host.askedArgs {
		b.Warn("the program never read its arguments: on the AVR they come through the host port, not through main")
	}
	return outputError(cmp.Or(b.console.out.Flush(), b.host.stderr.Flush()))
}

// Close shows what a run that was cut short had printed.
func (b *Board) Close() { _, _ = b.console.out.Flush(), b.host.stderr.Flush() }

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("writing the program's output: %w", err)
	}
	return nil
}

// Hart is for whoever follows the program's data.
func (b *Board) Hart() *avr.Hart { return b.core.Hart }
