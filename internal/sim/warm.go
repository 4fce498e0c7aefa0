package sim

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// warmRuns measures regions warm. A second run of the program follows the real one a call behind: when the real run
// leaves a region, the follower enters it, with the caches and predictor as the real run left them. A region around
// another needs a follower of its own, since the first has then gone too far.
// A follower prints nothing, hears the real run's input again, and writes to copies of the folders.
type warmRuns struct {
	ctx       context.Context
	leader    *bench
	input     *inputLog
	folders   *folderCopies
	followers []*follower
	calls     []uint64 // that have been repeated, by the region's place in tallies
	last      repetition
	err       error
}

// repetition is kept since the union of the regions mostly opens and closes with one of them.
type repetition struct{ from, to, warm work }

type follower struct {
	*bench
	visits []visits // by the region's place in tallies
	wanted regionCall
}

// regionCall is one of a region's, counted from 1.
type regionCall struct {
	region int
	number uint64
}

// visits are a follower's to one region.
type visits struct {
	begun, ended uint64
	justBegun    bool // no instruction of the last has run
	last         work
}

// learner is a platform with caches or a predictor. On any other, a region takes as long warm as cold.
type learner interface{ hardware() *processor }

func (p *processor) hardware() *processor { return p }

// newWarmRuns comes before the leader's platform is opened.
func newWarmRuns(ctx context.Context, leader *bench) (w *warmRuns, err error) {
	w = &warmRuns{ctx: ctx, leader: leader, input: &inputLog{source: leader.job.Stdin}, calls: make([]uint64, len(leader.regions.tallies()))}
	leader.job.Stdin, leader.regions.meter.closed = w.input, w.repeat
	w.folders, err = newFolderCopies(leader.job)
	return w, err
}

// repeat has a follower make the call that the leader has just made.
func (w *warmRuns) repeat(region *tally) {
	r := w.leader.regions
	i := slices.Index(r.tallies(), region)
	w.calls[i]++
	if from, to := region.openedAt, r.meter.now; w.err == nil && (w.last.from != from || w.last.to != to) {
		w.last = repetition{from, to, to.since(from)}
		if _, learns := w.leader.platform.(learner); learns {
			w.last.warm, w.err = w.follow(regionCall{i, w.calls[i]})
		}
	}
	region.warm = region.warm.plus(w.last.warm)
}

func (w *warmRuns) follow(c regionCall) (work, error) {
	free := slices.IndexFunc(w.followers, func(f *follower) bool { return f.isBefore(c) })
	if free < 0 {
		f, err := w.start()
		if err != nil {
			return work{}, err
		}
		free, w.followers = len(w.followers), append(w.followers, f)
	}
	f := w.followers[free]
	visited := &f.visits[c.region]
	if f.wanted = c; visited.begun == c.number { // with the program, or as the call before ended
		w.handOver(f)
	}
	for visited.ended < c.number && f.ending == nil {
		for i := range f.visits {
			f.visits[i].justBegun = false
		}
		if err := f.step(w.ctx); err != nil {
			return work{}, err
		}
	}
	switch m := f.regions.meter; {
	case visited.ended >= c.number:
		return visited.last, nil
	case visited.begun < c.number: // the program took another way, which fill will say
		return work{}, nil
	default:
		f.platform.Settle()
		m.sample()
		return m.now.since(f.regions.tallies()[c.region].openedAt), nil
	}
}

func (f *follower) isBefore(c regionCall) bool {
	v := &f.visits[c.region]
	return v.begun < c.number || v.begun == c.number && v.justBegun
}

func (w *warmRuns) start() (*follower, error) {
	job := *w.leader.job
	job.Stdin, job.Stdout, job.Stderr, job.Kanata, job.Outputs = w.input.replay(), io.Discard, io.Discard, nil, Outputs{}
	job.Lines = false
	if err := w.folders.grant(&job); err != nil {
		return nil, err
	}
	f := &follower{bench: newBench(&job, &results.Run{Program: w.leader.record.Program}, w.leader.series)}
	if err := f.open(); err != nil {
		return nil, err
	}
	regions, m := f.regions.tallies(), f.regions.meter
	for _, t := range regions {
		f.visits = append(f.visits, visits{begun: uint64(min(t.depth, 1)), justBegun: true})
	}
	m.opening = func(t *tally) {
		i := slices.Index(regions, t)
		f.visits[i].begun, f.visits[i].justBegun = f.visits[i].begun+1, true
		if f.wanted == (regionCall{i, f.visits[i].begun}) {
			w.handOver(f)
		}
	}
	m.closed = func(t *tally) {
		v := &f.visits[slices.Index(regions, t)]
		v.ended, v.last = v.ended+1, m.now.since(t.openedAt)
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
		f.leaveLesson()
	}
	for i := range r.named {
		w.fill(&record.Regions[i].Measure, r.named[i].warm, "region "+record.Regions[i].Name)
	}
	if r.reported == &r.chosen && len(r.named) == 1 {
		record.CyclesWarm, record.TimeWarm = record.Regions[0].CyclesWarm, record.Regions[0].TimeWarm
	} else {
		w.fill(&record.Measure, r.reported.warm, "the measured part")
	}
	return nil
}

func (w *warmRuns) fill(cold *results.Measure, warm work, name string) {
	cold.CyclesWarm, cold.TimeWarm = warm.cycles, w.leader.clock.Time(warm.cycles)
	const tolerance = 0.01 // for a program that prints how long it took
	if math.Abs(float64(warm.instructions)-float64(cold.Instructions)) > tolerance*float64(cold.Instructions) {
		w.leader.warn(fmt.Sprintf("%s ran %d instructions warm and %d cold, so its two figures are not for the same work: what the program does depends on the time",
			name, warm.instructions, cold.Instructions))
	}
}

func (w *warmRuns) close() {
	for _, f := range w.followers {
		f.platform.Close()
	}
	w.folders.remove()
}
