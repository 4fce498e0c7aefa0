// Package platform says what a program runs on. Each folder below is one such thing, or serves them all.
package platform

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

// Platform is a machine with a program loaded. It runs and counts; what to measure, and when to stop, is not its affair.
type Platform interface {
	// Advance runs one batch: at most so many instructions, and no further than the deadline calls for.
	Advance(instructions uint64, deadline event.Cycles) (Progress, error)
	// Settle waits for work that the program has handed to other hardware.
	Settle()
	// Collect visits each instruction that has cost something since the last call, and returns the running counts.
	// They are valid until the next call. New ones may appear at their end.
	Collect(visit func(in elffile.Symbol, cost *cpu.Site)) (counts []uint64)
	// Describe turns what the counts gained over a region into its CPI stack, instruction mix and counters.
	Describe(counts []uint64) results.Measure
	// Where names the next instruction, for a message.
	Where() string
	// Finish adds what only the platform knows to a record that is otherwise complete, and writes its files.
	Finish(*results.Run) error
	// Close releases what it holds of the host, however the run ended.
	Close()
}

// Progress is how far a batch got.
type Progress struct {
	Retired uint64
	Due     bool    // the deadline has come
	Ending  *Ending // nil while the program lives
}

// Ending is how a program ended.
type Ending struct {
	Status     results.Status
	ExitStatus int // as a shell reports it
	Reason     string
}

// Exited is the ending of a program that chose its own status.
func Exited(status int) *Ending {
	if status == 0 {
		return &Ending{Status: results.OK}
	}
	return &Ending{results.Exit, status, fmt.Sprintf("exited with status %d", status)}
}

// Observer measures a run. A platform tells it of the program's markers, and of calls to the functions that it lists.
type Observer interface {
	Begin(Marker)
	End(Marker)
	Functions() []*Function
	// Measuring reports whether a region is open.
	Measuring() bool
}

// Marker identifies a pair of markers. The zero value is the pair that has no work id.
type Marker struct {
	IsWork bool
	ID     uint64
}

func (m Marker) String() string {
	if m.IsWork {
		return fmt.Sprintf("work id %d", m.ID)
	}
	return "the region of interest"
}

// Function is one whose outermost calls are followed.
type Function struct {
	Symbol  string
	Purpose string               // for a message, as in "region sign"
	Enter   func() (follow bool) // if follow is false, Leave is not called
	Leave   func()
}

// Entries finds the function among a program's symbols.
func (f *Function) Entries(symbols elffile.Symbols) ([]uint64, error) {
	entries, err := symbols.Entries(f.Symbol)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Purpose, err)
	}
	return entries, nil
}
