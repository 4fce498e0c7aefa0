package sim

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/internal/formats/gem5stats"
)

// statsFile decides which windows of a run go in gem5's stats.txt.
type statsFile struct {
	*system
	file                *gem5stats.File
	lastReset           tally // the whole run, as it stood at the program's last reset of the statistics
	wasReset, wasDumped bool  // by the program itself
}

func newStatsFile(s *system) (*statsFile, error) {
	var peakBandwidth float64
	if memory := &s.job.Machine.Memory; memory.Model == dram.DDR3 {
		peakBandwidth = memory.PeakBandwidth()
	}
	machine, err := gem5stats.NewMachine(s.job.Outputs.StatsPrefixes, s.clock.Period, peakBandwidth)
	if err != nil {
		return nil, fmt.Errorf("the prefixes of stats.txt: %w", err)
	}
	return &statsFile{system: s, file: gem5stats.NewFile(s.job.Outputs.Stats, machine)}, nil
}

func (f *statsFile) reset() {
	f.meter.sample()
	f.lastReset, f.wasReset = f.meter.whole.since(&tally{}), true
}

func (f *statsFile) dump() {
	f.meter.sample()
	window := f.meter.whole.since(&f.lastReset)
	measure := f.meter.measure(&window)
	f.file.Dump(&measure, f.now())
	f.wasDumped = true
}

// finish puts the regions first, where gem5's scripts look for them, and ends with gem5's dump on exit.
func (f *statsFile) finish() error {
	for i := range f.record.Regions {
		f.file.Dump(&f.record.Regions[i].Measure, f.now())
	}
	if len(f.record.Regions) == 0 && f.markers.chosen.entries > 0 && !f.wasDumped {
		f.file.Dump(&f.record.Measure, f.now())
	}
	if f.job.fastForward() == FastForwardOff || f.wasReset || f.wasDumped {
		f.dump()
	}
	return f.file.Flush()
}
