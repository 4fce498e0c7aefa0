package report

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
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

// read passes over the records once, keeps their digests, and shows each to visit. A missing one is not shown.
func (a *Analysis) read(visit func(point int, run *results.Run) error) error {
	a.digests = make([]digest, len(a.Points))
	for i := range a.Points {
		run, err := a.Load(i)
		if err != nil {
			return err
		}
		if run == nil {
			continue
		}
		a.digests[i] = a.digest(run)
		a.noteRemarks(run)
		if err := visit(i, run); err != nil {
			return err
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
			a.remark(fmt.Sprintf("%s spent no time in region %s, which is left out of its statistics.", run.Program, name))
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

func (a *Analysis) noteRemarks(run *results.Run) {
	for _, warning := range run.Warnings {
		a.remark(run.Program + ": " + warning)
	}
	for _, number := range run.UnknownSyscalls {
		a.remark(fmt.Sprintf("%s made system call %d, which is not simulated and returned ENOSYS.", run.Program, number))
	}
}

// remark keeps the first few different things that runs warn of.
func (a *Analysis) remark(text string) {
	if len(a.remarks) < mostNamed && !slices.Contains(a.remarks, text) {
		a.remarks = append(a.remarks, text)
	}
}
