package sim

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/cyclesweep/cyclesweep/results"
)

func (r Region) workID() (uint64, bool) {
	id, err := strconv.ParseUint(r.At, 10, 64)
	return id, err == nil
}

// watchRegions ties each region of the job to its markers or its function.
func (s *system) watchRegions() error {
	s.regions = make([]tally, len(s.job.Regions))
	for i, region := range s.job.Regions {
		if id, ok := region.workID(); ok {
			pair := marker{isWork: true, id: id}
			s.markers.named[pair] = append(s.markers.named[pair], &s.regions[i])
			continue
		}
		tallies := []*tally{&s.regions[i], &s.markers.chosen}
		err := s.calls.watch(region.At, &function{
			enter: func() bool { s.meter.begin(tallies...); return true },
			leave: func() { s.meter.end(tallies...) },
		})
		if err != nil {
			return fmt.Errorf("region %s: %w", region.Name, err)
		}
	}
	return nil
}

// reportRegions puts the measurements in the record. A run that failed keeps its own reason, whatever it missed.
func (s *system) reportRegions() error {
	main := s.markers.region()
	if s.record.Marked = main != nil; main == nil {
		main = &s.meter.whole
	}
	s.record.Measure, s.meter.reported = s.meter.measure(main), main
	for i, region := range s.job.Regions {
		s.record.Regions = append(s.record.Regions, results.Region{Name: region.Name, Measure: s.meter.measure(&s.regions[i])})
	}
	if s.record.Status != results.OK {
		return nil
	}
	for i, region := range s.job.Regions {
		_, byMarker := region.workID()
		switch measure := &s.record.Regions[i]; {
		case measure.Entries == 0 && byMarker:
			return fmt.Errorf("region %s never ran: the program met no work-begin marker with id %s", region.Name, region.At)
		case measure.Entries == 0:
			return fmt.Errorf("region %s never ran: %w", region.Name, neverCalled(region.At))
		case measure.Cycles == 0:
			s.warn("region %s took no time: it lies inside an offloaded function", region.Name)
		}
	}
	if !s.record.Marked && s.job.fastForward() != FastForwardOff {
		return errors.New("all of the program was fast-forwarded, since it marks no region: name one, or turn fast-forward off")
	}
	return nil
}

func neverCalled(symbol string) error {
	return fmt.Errorf("%s was never called; if its callers inlined it, mark it __attribute__((noinline))", symbol)
}
