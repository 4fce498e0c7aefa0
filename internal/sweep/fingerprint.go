package sweep

import (
	"context"
	"os"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

const (
	sampledSettings     = 4
	sampledInstructions = 1_000_000
)

// Fingerprint tells quickly, and on any build, whether an experiment's results may have changed. Inputs is a digest of
// its text, machines and programs. Samples is one of every cycle and counter of a few of its runs, cut short.
func Fingerprint(ctx context.Context, nameOrFile string) (inputs, samples string, err error) {
	folder, err := os.MkdirTemp("", "cyclesweep-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(folder)
	s, err := newSweep(ctx, nameOrFile, experiment.Flags{}, Options{Folder: folder}, store.Key{})
	if err != nil {
		return "", "", err
	}
	defer s.spares.remove()
	var digest store.Key
	sampled := map[store.Key]bool{}
	for i := range sampledSettings {
		planned := s.plan.Settings[i*(len(s.plan.Settings)-1)/(sampledSettings-1)]
		for role, requests := range planned.Runs {
			seed := i % len(requests)
			if sampled[requests[0].family()] {
				continue
			}
			sampled[requests[0].family()] = true
			p, err := s.at(s.experiment.Setting(planned.Values)).point(s.experiment.Roles[role], seed)
			if err != nil {
				return "", "", err
			}
			p.MaxInstructions = min(p.MaxInstructions, sampledInstructions)
			run, err := s.simulate(ctx, p, requests[seed])
			if err != nil {
				return "", "", err
			}
			stored, err := s.store.Get(run.Key)
			if err != nil {
				return "", "", err
			}
			digest = store.Hash(digest[:], stored)
		}
	}
	return s.Digest(), digest.String(), nil
}
