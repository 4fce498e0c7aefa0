// Package sweep expands an experiment into points; runs, resumes, shards and submits them; and searches an axis.
//
// A [Sweep] is made from an experiment and the files that it names. Its plan lists the key of every run and
// is stored with the results, and a report is made from those two alone. So it does not matter which process
// ran which point, or when: the report has the same bytes.
package sweep

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// Options say where and how a sweep runs. None of them changes a result.
type Options struct {
	Folder   string    // out/NAME if empty
	Jobs     int       // points at a time; one for each host core if zero
	Fresh    bool      // reuse nothing that is stored
	NoNative bool      // as in sim.Job
	Progress io.Writer // a terminal for a progress bar, or nil
}

// Sweep is an experiment that is ready to run.
type Sweep struct {
	Options
	experiment *experiment.Experiment
	inputs     *inputs
	plan       *plan
	planData   []byte
	searches   []searchTask
	store      store.Store
	spares     spareFolders
	series     sim.Series
}

// New reads an experiment and all that it names, and checks every point's machine. It writes nothing.
func New(ctx context.Context, nameOrFile string, flags experiment.Flags, options Options) (*Sweep, error) {
	simulator, err := simulatorDigest()
	if err != nil {
		return nil, fmt.Errorf("results are stored under a hash of this executable, which cannot be read: %w", err)
	}
	return newSweep(ctx, nameOrFile, flags, options, simulator)
}

func newSweep(ctx context.Context, nameOrFile string, flags experiment.Flags, options Options, simulator store.Key) (*Sweep, error) {
	e, err := experiment.Load(nameOrFile, flags)
	if err != nil {
		return nil, err
	}
	if _, err := studyCalled(e.Study); err != nil {
		return nil, e.Errorf("study", "%w", err)
	}
	if options.Folder == "" {
		options.Folder = filepath.Join("out", folderName(e.Name))
	}
	if options.Jobs == 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	s := &Sweep{Options: options, experiment: e, store: store.In(options.Folder), spares: make(spareFolders, options.Jobs)}
	if s.inputs, err = newInputs(simulator, options.Folder); err != nil {
		return nil, err
	}
	// A report holds no host path, so its command is the one to type beside the file.
	if base := filepath.Base(nameOrFile); base != nameOrFile && slices.Contains(configs.Experiments(), base) {
		nameOrFile = "./" + base
	} else {
		nameOrFile = base
	}
	return s, s.expand(ctx, nameOrFile, flags)
}

var unsafeInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pN_.+-]+`) })

// folderName keeps any name to one folder that every host can make.
func folderName(name string) string {
	const longest = 100
	safe := strings.Trim(unsafeInName().ReplaceAllString(name, "_"), ".")
	if safe == "" {
		return "_"
	}
	return strings.ToValidUTF8(safe[:min(len(safe), longest)], "")
}

// Digest stands for everything that determines the sweep's results.
func (s *Sweep) Digest() string { return store.Hash(s.planData).String() }

// Tally counts what one process did.
type Tally struct {
	Simulated, Reused, Damaged int
	Failures                   []string // a line for each run of the plan that did not end well
}

func (t Tally) String() string {
	runs := "runs"
	if t.Simulated == 1 {
		runs = "run"
	}
	text := fmt.Sprintf("%d %s simulated, %d reused", t.Simulated, runs, t.Reused)
	if t.Damaged > 0 {
		text += fmt.Sprintf(", %d found damaged and replaced", t.Damaged)
	}
	return text
}

// Run simulates what the store lacks of one shard.
func (s *Sweep) Run(ctx context.Context, shard Shard) (Tally, error) {
	if err := s.savePlan(); err != nil {
		return Tally{}, err
	}
	defer s.spares.remove()
	return newRunner(s).run(ctx, shard)
}

func (s *Sweep) savePlan() error {
	if err := s.store.Write(planName, s.planData); err != nil {
		return fmt.Errorf("cannot write in the output folder %s, which --out names: %w", s.Folder, err)
	}
	return nil
}

// Report writes the sweep's report, although another sweep may have used the folder meanwhile.
func (s *Sweep) Report() (*report.Outcome, error) {
	defer s.store.Lock()()
	if err := s.savePlan(); err != nil {
		return nil, err
	}
	return s.plan.writeReport(s.Folder, s.Digest())
}
