// Refresh runs the bundled experiments and writes their summaries to results/studies. It then writes
// the pages under docs that quote them, with their figures.
// Run it from the root of the module. Without names, it runs them all.
//
//	go run ./internal/studies/refresh [NAME...]
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/cyclesweep/cyclesweep/configs"
	_ "github.com/cyclesweep/cyclesweep/internal/studies"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

const (
	docsFolder      = "docs"
	studiesFolder   = "results/studies"
	summaryFile     = "summary.md"
	fingerprintFile = "fingerprint"
)

func main() {
	log.SetFlags(0)
	if _, err := os.Stat("go.mod"); err != nil {
		log.Fatal("run this from the root of the module")
	}
	ctx, names := context.Background(), os.Args[1:]
	if len(names) == 0 {
		names = configs.Experiments()
	}
	for _, name := range names {
		start := time.Now()
		if err := refresh(ctx, name, filepath.Join(studiesFolder, name)); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		log.Printf("%s: %.1f s", name, time.Since(start).Seconds())
	}
	for _, page := range pages {
		text, err := render(os.DirFS("."), page)
		if err == nil {
			err = os.WriteFile(filepath.Join(docsFolder, page), []byte(text), 0o666)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// refresh writes an experiment's summary and its fingerprint in a folder.
func refresh(ctx context.Context, name, folder string) error {
	out, err := os.MkdirTemp("", "cyclesweep-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(out)
	summary, err := run(ctx, name, out)
	if err != nil {
		return err
	}
	digests, err := fingerprint(ctx, os.DirFS("."), name, summary)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(folder, summaryFile), summary, 0o666),
		os.WriteFile(filepath.Join(folder, fingerprintFile), digests, 0o666),
		updateFigures(name, out),
	)
}

// updateFigures replaces each figure that docs/figures keeps of an experiment with the one that its sweep drew.
func updateFigures(name, out string) error {
	kept, err := filepath.Glob(filepath.Join(docsFolder, "figures", name, "*.svg"))
	for _, path := range kept {
		figure, err := os.ReadFile(filepath.Join(out, "figures", filepath.Base(path)))
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, figure, 0o666); err != nil {
			return err
		}
	}
	return err
}

func run(ctx context.Context, name, out string) (summary []byte, err error) {
	planned, err := sweep.New(ctx, name, experiment.Flags{}, sweep.Options{Folder: out})
	if err != nil {
		return nil, err
	}
	if _, err := planned.Run(ctx, sweep.Whole); err != nil {
		return nil, err
	}
	outcome, err := planned.Report()
	if err != nil {
		return nil, err
	}
	if outcome.Failed > 0 {
		return nil, fmt.Errorf("%d points failed; `cyclesweep sweep %s` gives the reasons", outcome.Failed, name)
	}
	return []byte(outcome.Summary), nil
}
