package sim

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/formats/gem5stats"
)

// statsFile decides which windows of a run go in gem5's stats.txt.
type statsFile struct {
	meter               *meter
	file                *gem5stats.File
	lastReset           []uint64 // the counts, as they stood at the program's last reset of the statistics
	wasReset, wasDumped bool     // by the program itself
}

func newStatsFile(job *Job, m *meter) (*statsFile, error) {
	var peakBandwidth float64
	if memory := &job.Machine.Memory; memory.Model == dram.DDR3 {
		peakBandwidth = memory.PeakBandwidth()
	}
	machine, err := gem5stats.NewMachine(job.Outputs.StatsPrefixes, m.clock.Period, peakBandwidth)
	if err != nil {
		return nil, fmt.Errorf("the prefixes of stats.txt: %w", err)
	}
	return &statsFile{meter: m, file: gem5stats.NewFile(job.Outputs.Stats, machine)}, nil
}

func (f *statsFile) reset() {
	f.meter.sample()
	f.lastReset, f.wasReset = slices.Clone(f.meter.whole.counts), true
}

func (f *statsFile) dump(now event.Picoseconds) {
	f.meter.sample()
	var window tally
	window.gain(f.lastReset, f.meter.whole.counts)
	measure := f.meter.measure(&window)
	f.file.Dump(&measure, now)
	f.wasDumped = true
}

// finish puts the regions first, where gem5's scripts look for them, and ends with gem5's dump on exit.
func (f *statsFile) finish(b *bench, now event.Picoseconds) error {
	for i := range b.record.Regions {
		f.file.Dump(&b.record.Regions[i].Measure, now)
	}
	if len(b.record.Regions) == 0 && b.regions.chosen.entries > 0 && !f.wasDumped {
		f.file.Dump(&b.record.Measure, now)
	}
	if b.job.fastForward() == FastForwardOff || f.wasReset || f.wasDumped {
		f.dump(now)
	}
	return f.file.Flush()
}
