package report

import (
	"fmt"
	"slices"
	"strings"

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
	units    []string // that ran
	late     bool     // one of them does not meet timing
	cached   bool     // the machine has a cache
	offloads []offloadCall
	core     core
	leaks    *verdict // or nil
}

type totals struct {
	cycles       event.Cycles
	time         event.Picoseconds
	instructions uint64
	offload      results.Offload // all offloads together
	busyEnergy   float64         // in nanojoules: each unit's stated power over the time that it worked
	codeBytes    uint64
	firstTouch   event.Cycles
	warmCycles   event.Cycles
	warmTime     event.Picoseconds
}

// warmed returns the totals with warm caches, or nil if there are none.
func (t *totals) warmed() *totals {
	if t == nil || t.warmTime == 0 {
		return nil
	}
	return &totals{cycles: t.warmCycles, time: t.warmTime, instructions: t.instructions, codeBytes: t.codeBytes, offload: results.Offload{Calls: t.offload.Calls}}
}

// A reading is what one record adds to the report.
type reading struct {
	points, stats    []byte // its rows in those tables
	remarks, caveats []string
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
				readings[i].remarks, readings[i].caveats = a.remarksOn(run, a.digests[first+i]), run.Caveats
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, r := range readings {
			a.remarks, a.caveats = firstFew(a.remarks, r.remarks), firstFew(a.caveats, r.caveats)
			if err := visit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *Analysis) digest(run *results.Run) digest {
	d := digest{status: run.Status, reason: run.Reason, marked: run.Marked, hardware: run.Hardware, units: run.UnitsUsed, core: coreOf(run)}
	d.leaks = newVerdict(run.LeakCheck)
	d.late = slices.ContainsFunc(run.Hardware, func(unit results.Hardware) bool { return unit.MissesTiming })
	for name := range run.Counters {
		d.cached = d.cached || strings.HasPrefix(name, "l1") || strings.HasPrefix(name, "l2")
	}
	if run.Status != results.OK && run.Status != results.Mismatch { // the cycles of a mismatch still show whether an axis does anything
		return d
	}
	d.regions, d.offloads = make([]*totals, len(a.regions)), meanOffloadCalls(run)
	for r, name := range a.regions {
		measure := a.measure(run, name)
		if measure == nil || measure.Time == 0 {
			continue
		}
		t := &totals{
			cycles: measure.Cycles, time: measure.Time, instructions: measure.Instructions, codeBytes: measure.CodeBytes,
			firstTouch: measure.FirstTouchCycles, warmCycles: measure.CyclesWarm, warmTime: measure.TimeWarm,
		}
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
	for _, number := range run.UnknownSyscalls {
		remarks = append(remarks, fmt.Sprintf("%s made system call %d, which is not simulated and returned ENOSYS.", run.Program, number))
	}
	return remarks
}

// firstFew adds the texts that are new, for as long as there are few.
func firstFew(kept, more []string) []string {
	for _, text := range more {
		if len(kept) < mostNamed && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}
