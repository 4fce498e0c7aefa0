package sim

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"sync"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/results"
)

// Series runs jobs that share what their cores work out. Each record is the one that Run gives.
// The zero value is ready, and many goroutines may share it.
type Series struct {
	lessons cpu.Lessons
	solo    sync.Map // the programs that have met ErrRunAgain
}

// ErrRunAgain ends a run whose code was edited, by a system call, in a way that a lesson may hide.
// The same job will then run without one.
var ErrRunAgain = errors.New("the run must be made again")

// Run is the package's Run, but may also end with ErrRunAgain.
func (s *Series) Run(ctx context.Context, job Job) (*results.Run, error) {
	return runInSeries(ctx, job, s)
}

var programSeed = maphash.MakeSeed()

// takeLesson comes when the program has been loaded.
func (p *processor) takeLesson(s *Series) {
	job := p.bench.job
	program := fmt.Sprint(maphash.Bytes(programSeed, job.ELF), job.Machine.Map)
	if _, solo := s.solo.Load(program); solo || job.NoShortcuts {
		return
	}
	p.bench.leaveLesson = func() { s.lessons.Keep(p.core, program) }
	if !s.lessons.Give(p.core, program) {
		p.hart.RefreshCode()
		return
	}
	p.hart.WatchEdits(func(start, end uint64) {
		if p.core.HasLookedAt(start, end) {
			s.solo.Store(program, true)
			p.bench.trouble = ErrRunAgain
		}
	})
}
