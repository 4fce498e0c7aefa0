package sim

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// warmRuns measures regions warm. Each has a second run of the program, which follows the real one a call behind:
// when the real run leaves the region, the follower enters it, with the caches and predictor as the real run left them.
// A follower prints nothing, hears the real run's input again, and writes to copies of the folders.
type warmRuns struct {
	ctx       context.Context
	leader    *bench
	input     *inputLog
	folders   *folderCopies
	followers map[*tally]*follower // by the leader's tally
	err       error
}

type follower struct {
	*bench
	region *tally
	behind int // calls that the leader has made, and it has not
}

// learner is a platform with caches or a predictor. On any other, a region takes as long warm as cold.
type learner interface{ hardware() *processor }

func (p *processor) hardware() *processor { return p }

// newWarmRuns comes before the leader's platform is opened.
func newWarmRuns(ctx context.Context, leader *bench) (w *warmRuns, err error) {
	w = &warmRuns{ctx: ctx, leader: leader, input: &inputLog{source: leader.job.Stdin}, followers: map[*tally]*follower{}}
	leader.job.Stdin, leader.regions.meter.closed = w.input, w.repeat
	w.folders, err = newFolderCopies(leader.job)
	return w, err
}

// repeat has a region's follower make the call that the leader has just made.
func (w *warmRuns) repeat(region *tally) {
	r := w.leader.regions
	if _, learns := w.leader.platform.(learner); !learns || w.err != nil || region == &r.chosen && len(r.named) == 1 {
		return
	}
	f := w.followers[region]
	if f == nil {
		if f, w.err = w.start(region); w.err != nil {
			return
		}
		w.followers[region] = f
	}
	if f.region.depth > 0 { // it began with the program, or as the call before ended
		w.handOver(f)
	}
	for f.behind++; f.behind > 0 && f.ending == nil && w.err == nil; {
		w.err = f.step(w.ctx)
	}
}

func (w *warmRuns) start(region *tally) (*follower, error) {
	job := *w.leader.job
	job.Stdin, job.Stdout, job.Stderr, job.Kanata, job.Outputs = w.input.replay(), io.Discard, io.Discard, nil, Outputs{}
	job.Lines = false
	if err := w.folders.grant(&job); err != nil {
		return nil, err
	}
	f := &follower{bench: newBench(&job, &results.Run{Program: w.leader.record.Program})}
	if err := f.open(); err != nil {
		return nil, err
	}
	f.region = f.regions.tallies()[slices.Index(w.leader.regions.tallies(), region)]
	f.regions.meter.opening = func(t *tally) {
		if t == f.region {
			w.handOver(f)
		}
	}
	f.regions.meter.closed = func(t *tally) {
		if t == f.region {
			f.behind--
		}
	}
	return f, nil
}

// handOver gives a follower the leader's caches and predictor.
func (w *warmRuns) handOver(f *follower) {
	to, from := f.platform.(learner).hardware(), w.leader.platform.(learner).hardware()
	to.core.Settle() // or the region would wait for a miss from before it
	to.caches.CopyContents(from.caches)
	to.core.CopyTraining(from.core)
}

// report adds the warm figures to the leader's record.
func (w *warmRuns) report() error {
	r, record := w.leader.regions, w.leader.record
	for _, t := range r.meter.open { // the program ended in these
		if t != &r.meter.whole || t == r.reported {
			w.repeat(t)
		}
	}
	if w.err != nil {
		return fmt.Errorf("the warm run: %w", w.err)
	}
	for _, f := range w.followers {
		_ = f.regions.report(f.record, FastForwardOff) // its status is not OK, so it finds no fault
	}
	for i := range r.named {
		w.fill(&record.Regions[i].Measure, &r.named[i], "region "+record.Regions[i].Name, func(run *results.Run) results.Measure { return run.Regions[i].Measure })
	}
	followed := r.reported
	switch {
	case followed == &r.chosen && len(r.named) == 1:
		record.CyclesWarm, record.TimeWarm = record.Regions[0].CyclesWarm, record.Regions[0].TimeWarm
		return nil
	case followed == &r.dumped:
		followed = &r.window
	}
	w.fill(&record.Measure, followed, "the measured part", func(run *results.Run) results.Measure { return run.Measure })
	return nil
}

func (w *warmRuns) fill(cold *results.Measure, region *tally, name string, in func(*results.Run) results.Measure) {
	warm := *cold
	if f := w.followers[region]; f != nil {
		warm = in(f.record)
	}
	cold.CyclesWarm, cold.TimeWarm = warm.Cycles, warm.Time
	const tolerance = 0.01 // for a program that prints how long it took
	if math.Abs(float64(warm.Instructions)-float64(cold.Instructions)) > tolerance*float64(cold.Instructions) {
		w.leader.warn(fmt.Sprintf("%s ran %d instructions warm and %d cold, so its two figures are not for the same work: what the program does depends on the time",
			name, warm.Instructions, cold.Instructions))
	}
}

func (w *warmRuns) close() {
	for _, f := range w.followers {
		f.platform.Close()
	}
	w.folders.remove()
}
