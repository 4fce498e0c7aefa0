package sweep

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// simulate runs a point and stores its result under one of the request's keys. A point that fails is a result
// like any other: the error is for what stops the whole sweep.
func (s *Sweep) simulate(ctx context.Context, p *point, r request) (*brief, error) {
	var stdout outputLog
	var stderr lastWords
	job := p.job()
	job.Stdout, job.Stderr, job.NoNative = &stdout, &stderr, s.NoNative
	scratch, err := newScratch(p.folders, s.inputs.output, s.spares, &job)
	if err != nil {
		return nil, fmt.Errorf("making a point's scratch folder: %w", err)
	}
	defer scratch.remove()

	check, unchecked := p.checkLeaks(ctx, job) // before the run, which may change its folders
	run, err := s.series.Run(ctx, job)         // the record has any other error as its status and reason
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, sim.ErrRunAgain):
		return s.simulate(ctx, p, r)
	}
	if run.LeakCheck = check; unchecked != nil && run.Status == results.OK {
		run.Status, run.Reason = results.Error, "leaks: "+unchecked.Error()
	}
	if said := stderr.line(); said != "" && run.Status == results.Exit {
		run.Reason += ": " + strings.ToValidUTF8(said, "?")
	}
	// A shared run must not show the keys of whichever setting happened to ask first.
	view := leastView(p.shownViews(), run)
	run.Machine = p.shownViews()[view].tree.AppendJSON(nil)

	rest := stdout.restDigest()
	stored := &result{brief: brief{
		Key: r.Keys[view], Status: run.Status, Reason: run.Reason,
		Printed: store.Hash(stdout.kept, rest[:]), Rest: rest, Silent: len(stdout.kept) == 0,
	}}
	stored.Times, stored.WarmTimes = p.times(run)
	stored.Late = slices.ContainsFunc(run.Hardware, func(unit results.Hardware) bool { return unit.MissesTiming })
	if stored.Output, err = s.store.PutOutput(stdout.kept); err != nil {
		return nil, err
	}
	if run.Status != results.Error { // which may have been a full disk
		stored.Files, stored.KeptFiles, err = scratch.keep(s.Folder)
	}
	if errors.Is(err, errTooMuchWritten) {
		run.Warnings = append(run.Warnings, err.Error())
	} else if err != nil {
		return nil, fmt.Errorf("keeping the files that a point wrote: %w", err)
	}
	for _, folder := range slices.Concat(p.libraries, p.folders) {
		if folder.changed(s.inputs.output) {
			stored.Disturbed = true
			run.Warnings = append(run.Warnings, "the folder "+filepath.Base(folder.Guest)+" changed during the sweep, so the next sweep simulates this run again.")
		}
	}
	if stored.record, err = json.Marshal(run); err != nil {
		return nil, err
	}
	return new(stored.brief), stored.save(s.store)
}

func (p *point) job() sim.Job {
	job := sim.Job{
		Machine: *p.machine, Program: p.program(), ELF: p.elf.data, Args: p.Args, Env: p.Env, Sysroot: p.sysroot,
		Seed: uint64(p.seed), InstructionLimit: p.MaxInstructions, Warm: p.Warm,
	}
	if p.FastForward != "auto" {
		job.FastForward = sim.FastForward(p.FastForward)
	}
	if p.stdin != nil {
		job.Stdin = bytes.NewReader(p.stdin.data)
	}
	for _, region := range p.Regions {
		job.Regions = append(job.Regions, sim.Region(region))
	}
	return job
}

func (p *point) times(run *results.Run) (cold, warm []event.Picoseconds) {
	measures := []results.Measure{run.Measure}
	if len(p.Regions) > 0 {
		measures = make([]results.Measure, len(p.Regions))
	}
	for i, region := range p.Regions {
		if at := slices.IndexFunc(run.Regions, func(r results.Region) bool { return r.Name == region.Name }); at >= 0 {
			measures[i] = run.Regions[at].Measure
		}
	}
	for _, measure := range measures {
		cold, warm = append(cold, measure.Time), append(warm, measure.TimeWarm)
	}
	return cold, warm
}
