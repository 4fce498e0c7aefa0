package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/results"
)

// digest is the little that is kept of each record, so that a large sweep stays small in memory.
type digest struct {
	status   results.Status // empty if the point is missing
	reason   string
	marked   bool
	regions  []*totals // as Analysis.regions; nil for one that was never entered
	hardware []results.Hardware
}

type totals struct {
	cycles       event.Cycles
	time         event.Picoseconds
	instructions uint64
	offload      results.Offload // all offloads together
	busyEnergy   float64         // in nanojoules: each unit's stated power over the time that it worked
}

// A reading is what one record adds to the report.
type reading struct {
	points, stats []byte // its rows in those tables
	remarks       []string
}

// read passes over the records once, on every core. It keeps their digests, and shows visit each reading in order.
func (a *Analysis) read(visit func(reading) error) error {
	const held = 512 // readings at a time
	a.digests = make([]digest, len(a.Points))
	for first := 0; first < len(a.Points); first += held {
		readings := make([]reading, min(held, len(a.Points)-first))
		err := parallel.Each(len(readings), func(i int) error {
			run, err := a.Load(first + i)
			if run != nil && err == nil {
				a.digests[first+i] = a.digest(run)
				readings[i].points, readings[i].stats = a.runRows(first+i, run)
				readings[i].remarks = a.remarksOn(run, a.digests[first+i])
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, r := range readings {
			a.keepRemarks(r.remarks)
			if err := visit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *Analysis) digest(run *results.Run) digest {
	d := digest{status: run.Status, reason: run.Reason, marked: run.Marked, hardware: run.Hardware}
	if run.Status != results.OK {
		return d
	}
	d.regions = make([]*totals, len(a.regions))
	for r, name := range a.regions {
		measure := a.measure(run, name)
		if measure == nil || measure.Time == 0 {
			continue
		}
		t := &totals{cycles: measure.Cycles, time: measure.Time, instructions: measure.Instructions}
		for _, offload := range measure.Offloads {
			t.offload.Calls += offload.Calls
			t.offload.Cycles += offload.Cycles
		}
		for _, unit := range run.Hardware {
			t.busyEnergy += nanojoules(unit.PowerMilliwatts, float64(measure.Counters["units."+unit.Unit+".busy_ps"]))
		}
		d.regions[r] = t
	}
	return d
}

// measure returns what a run counted in one of the sweep's regions, or nil.
func (s *Sweep) measure(run *results.Run, region string) *results.Measure {
	if len(s.Regions) == 0 {
		return &run.Measure
	}
	i := slices.IndexFunc(run.Regions, func(r results.Region) bool { return r.Name == region })
	if i < 0 {
		return nil
	}
	return &run.Regions[i].Measure
}

func (a *Analysis) remarksOn(run *results.Run, d digest) (remarks []string) {
	for r, t := range d.regions {
		if t == nil {
			remarks = append(remarks, fmt.Sprintf("%s spent no time in region %s, which is left out of its statistics.", run.Program, a.regions[r]))
		}
	}
	for _, warning := range run.Warnings {
		remarks = append(remarks, run.Program+": "+warning)
	}
	for _, caveat := range run.Caveats {
		if len(a.caveats) < mostNamed && !slices.Contains(a.caveats, caveat) {
			a.caveats = append(a.caveats, caveat)
		}
	}
	for _, number := range run.UnknownSyscalls {
		remarks = append(remarks, fmt.Sprintf("%s made system call %d, which is not simulated and returned ENOSYS.", run.Program, number))
	}
	return remarks
}

// keepRemarks keeps the first few different things that runs warn of.
func (a *Analysis) keepRemarks(remarks []string) {
	for _, text := range remarks {
		if len(a.remarks) < mostNamed && !slices.Contains(a.remarks, text) {
			a.remarks = append(a.remarks, text)
		}
	}
}
