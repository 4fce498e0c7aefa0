package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// A runner gets results, from memory, from the store or by simulating. It never simulates one twice.
type runner struct {
	*Sweep
	slots chan struct{} // holds a token for each simulation in progress

	mutex    sync.Mutex
	known    map[store.Key]*brief
	underway map[store.Key]chan struct{} // by the key that a simulation is expected to store
	views    map[store.Key]int           // by family: the view that its last result was stored under
	damaged  map[store.Key]bool
	tally    Tally
}

func newRunner(s *Sweep) *runner {
	return &runner{
		Sweep: s, slots: make(chan struct{}, s.Jobs), known: map[store.Key]*brief{},
		underway: map[store.Key]chan struct{}{}, views: map[store.Key]int{}, damaged: map[store.Key]bool{},
	}
}

func (r *runner) run(ctx context.Context, shard Shard) (Tally, error) {
	var work []func(context.Context) error
	tasks, batches := r.plan.tasks()
	for _, t := range tasks {
		if shard.has(t.batch) {
			work = append(work, func(ctx context.Context) error { return r.runTask(ctx, t) })
		}
	}
	digest := r.Digest()
	for i := range r.searches {
		if shard.has(batches + i) {
			work = append(work, func(ctx context.Context) error { return r.runSearch(ctx, i, searchKey(digest, i)) })
		}
	}

	bar := r.progressBar(len(work))
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	_ = parallel.Limited(r.Jobs, len(work), func(i int) error { // the first error is kept as the cause
		if err := work[i](running); err != nil {
			stop(err)
			return err
		}
		_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
		return nil
	})
	err := cmp.Or(ctx.Err(), context.Cause(running))
	_ = bar.Clear()
	r.tally.Damaged = len(r.damaged)
	slices.Sort(r.tally.Failures)
	return r.tally, err
}

func (r *runner) progressBar(steps int) *progressbar.ProgressBar {
	if r.Progress == nil {
		return progressbar.NewOptions(max(1, steps), progressbar.OptionSetVisibility(false))
	}
	return progressbar.NewOptions(max(1, steps),
		progressbar.OptionSetWriter(r.Progress), progressbar.OptionSetDescription(folderName(r.plan.Name)),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true),
		progressbar.OptionFullWidth(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
}

func (r *runner) runTask(ctx context.Context, t task) error {
	planned := r.plan.Settings[t.setting]
	setting, wanted := r.experiment.Setting(planned.Values), planned.Runs[t.role][t.seed]
	got, err := r.obtain(ctx, wanted, setting, r.experiment.Roles[t.role], t.seed)
	if err == nil && got.Status != results.OK {
		failure := fmt.Errorf("%s, seed %d: %s: %s", wanted.Workload, t.seed, got.Status, got.Reason)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.tally.Failures = append(r.tally.Failures, r.located(failure, setting, r.experiment.Roles[t.role]).Error())
	}
	return err
}

// obtain returns the result of a request.
func (r *runner) obtain(ctx context.Context, wanted request, setting experiment.Setting, role *experiment.Role, seed int) (*brief, error) {
	found, release, err := r.claim(ctx, wanted)
	if release == nil {
		return found, err
	}
	defer release()
	if found, err = r.stored(wanted); err != nil {
		return nil, err
	}
	count := &r.tally.Reused
	if found == nil {
		p, err := r.at(setting).point(role, seed)
		if err != nil {
			return nil, err
		}
		r.slots <- struct{}{}
		found, err = r.simulate(ctx, p, wanted)
		<-r.slots
		if err != nil {
			return nil, err
		}
		count = &r.tally.Simulated
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	*count++
	r.known[found.Key] = found
	if len(wanted.Keys) > 1 {
		r.views[wanted.family()] = slices.Index(wanted.Keys, found.Key)
	}
	return found, nil
}

// claim returns a result that is in memory, or else the right to get it. It first waits for any run that may turn out to be the same.
func (r *runner) claim(ctx context.Context, wanted request) (found *brief, release func(), err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for ctx.Err() == nil {
		for _, key := range wanted.Keys {
			if found := r.known[key]; found != nil {
				return found, nil, nil
			}
		}
		expected := wanted.Keys[r.views[wanted.family()]]
		if done := r.underway[expected]; done != nil {
			r.mutex.Unlock()
			<-done
			r.mutex.Lock()
			continue
		}
		done := make(chan struct{})
		r.underway[expected] = done
		return nil, func() {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			delete(r.underway, expected)
			close(done)
		}, nil
	}
	return nil, nil, ctx.Err()
}

// stored returns a result that can be reused, or nil.
func (r *runner) stored(wanted request) (*brief, error) {
	if r.Fresh {
		return nil, nil
	}
	for _, key := range wanted.Keys {
		found, err := loadResult(r.store, key)
		switch {
		case errors.Is(err, store.ErrDamaged):
			r.mutex.Lock()
			r.damaged[key] = true
			r.mutex.Unlock()
		case err != nil:
			return nil, err
		case found != nil && found.reusable():
			return new(found.brief), nil
		}
	}
	return nil, nil
}
