// Page runs the shatr experiments, and writes docs/shatr.md and its figures from what they measure.
// Run it from the root of the module:
//
//	go run ./internal/studies/shatr/page
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cyclesweep/cyclesweep/internal/experiment"
	_ "github.com/cyclesweep/cyclesweep/internal/studies/shatr"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

const (
	docsFolder   = "docs"
	pageFile     = "shatr.md"
	sweepsFolder = "out"
)

// The page links to the figure NAME of an experiment as figures/EXPERIMENT/NAME.svg.
var figureLink = regexp.MustCompile(`\]\(figures/([\w-]+)/([\w-]+\.svg)\)`)

func main() {
	log.SetFlags(0)
	if _, err := os.Stat("go.mod"); err != nil {
		log.Fatal("run this from the root of the module")
	}
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func write() error {
	page, err := render(runSweep)
	if err != nil {
		return err
	}
	for _, link := range figureLink.FindAllStringSubmatch(page, -1) {
		name, file := link[1], link[2]
		figure, err := os.ReadFile(filepath.Join(sweepsFolder, name, "figures", file))
		if err != nil {
			return err
		}
		folder := filepath.Join(docsFolder, "figures", name)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, file), figure, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(docsFolder, pageFile), []byte(page), 0o666)
}

func runSweep(name string) (summary string, err error) {
	log.Print(name)
	ctx := context.Background()
	planned, err := sweep.New(ctx, name, experiment.Flags{}, sweep.Options{Folder: filepath.Join(sweepsFolder, name)})
	if err != nil {
		return "", err
	}
	if _, err := planned.Run(ctx, sweep.Whole); err != nil {
		return "", err
	}
	outcome, err := planned.Report()
	if err != nil {
		return "", err
	}
	if outcome.Failed > 0 {
		return "", fmt.Errorf("%d points of %s failed", outcome.Failed, name)
	}
	return outcome.Summary, nil
}
