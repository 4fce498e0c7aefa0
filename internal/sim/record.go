package sim

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// finish closes what is still open, and fills in the record.
func (s *system) finish() error {
	s.core.Drain()
	s.units.Drain(s.core, s.hart.PC)
	s.meter.sample()
	s.noteEnding()
	s.noteUnits()
	if err := s.reportRegions(); err != nil {
		return err
	}
	return s.checkOffloadsRan()
}

// limitStatus is the exit status of a run that reached its limit on instructions, as from timeout(1).
const limitStatus = 124

func (s *system) noteEnding() {
	r, ending := s.record, s.process.Ending()
	if ending == nil {
		r.Status, r.ExitStatus = results.Limit, limitStatus
		r.Reason = fmt.Sprintf("reached the limit of %d instructions at pc %s", s.retired, s.program.Symbols.Place(s.hart.PC))
		return
	}
	r.ExitStatus, r.Reason = ending.Status, ending.Reason
	if path := s.process.Ungranted(); path != "" && ending.Status != 0 {
		s.warn("the program looked for %q, which is in no granted folder: see --dir, or dirs in an experiment", path)
	}
	switch {
	case ending.OutOfMemory:
		r.Status = results.Limit
	case ending.Reason != "":
		r.Status = results.Fault
	case ending.Status != 0:
		r.Status, r.Reason = results.Exit, fmt.Sprintf("exited with status %d", ending.Status)
	}
}

func (s *system) noteUnits() {
	s.record.UnitsUsed, s.record.Caveats = s.units.Used(), s.units.Caveats()
	for _, name := range s.record.UnitsUsed {
		if inputs := s.job.Machine.Units[name].PhysicalInputs(); inputs != nil {
			s.record.Hardware = append(s.record.Hardware, results.Hardware{
				Unit: name, Area: stated(inputs.Area), AreaUnit: inputs.AreaUnit, Delay: stated(inputs.Delay),
				PowerMilliwatts: stated(inputs.Power), Source: inputs.Source,
			})
		}
	}
}

// stated returns an optional input, or zero.
func stated[T any](input *T) (value T) {
	if input != nil {
		value = *input
	}
	return value
}

// warn adds a warning to the record, once.
func (s *system) warn(format string, values ...any) {
	const most = 50
	if text := fmt.Sprintf(format, values...); len(s.record.Warnings) < most && !slices.Contains(s.record.Warnings, text) {
		s.record.Warnings = append(s.record.Warnings, text)
	}
}
