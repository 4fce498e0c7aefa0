package sweep

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// simulate runs a point and stores its result under one of the request's keys. A point that fails is a result
// like any other: the error is for what stops the whole sweep.
func (s *Sweep) simulate(ctx context.Context, p *point, r request) (*brief, error) {
	var stdout outputLog
	var stderr lastWords
	job := cyclesweep.Job{
		Machine: *p.machine, Program: p.program(), ELF: p.elf.data, Args: p.Args, Env: p.Env, Stdout: &stdout, Stderr: &stderr,
		Seed: uint64(p.seed), InstructionLimit: p.MaxInstructions,
	}
	if p.FastForward != "auto" {
		job.FastForward = cyclesweep.FastForward(p.FastForward)
	}
	if p.stdin != nil {
		job.Stdin = bytes.NewReader(p.stdin.data)
	}
	for _, region := range p.Regions {
		job.Regions = append(job.Regions, cyclesweep.Region(region))
	}
	scratch, err := newScratch(p.folders, s.inputs.output, &job)
	if err != nil {
		return nil, fmt.Errorf("making a point's scratch folder: %w", err)
	}
	defer scratch.remove()

	run, _ := cyclesweep.Run(ctx, job) // the record has the error as its status and reason
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if said := stderr.line(); said != "" && run.Status == results.Exit {
		run.Reason += ": " + strings.ToValidUTF8(said, "?")
	}
	view := leastView(p.views, run)
	run.Format, run.Machine = results.Format, p.views[view].tree.AppendJSON(nil)

	stored := &result{output: stdout.kept, brief: brief{
		Key: r.Keys[view], Status: run.Status, Reason: run.Reason, Rest: stdout.restDigest(), Silent: len(stdout.kept) == 0,
	}}
	stored.Printed = store.Hash(stdout.kept, stored.Rest[:])
	for _, region := range p.Regions {
		if i := slices.IndexFunc(run.Regions, func(r results.Region) bool { return r.Name == region.Name }); i >= 0 {
			stored.Times = append(stored.Times, run.Regions[i].Time)
		} else {
			stored.Times = append(stored.Times, 0)
		}
	}
	if len(p.Regions) == 0 {
		stored.Times = append(stored.Times, run.Time)
	}
	if stored.record, err = json.Marshal(run); err != nil {
		return nil, err
	}
	if stored.KeptFiles, err = scratch.keep(keptFolder(s.Folder, stored.Key)); err != nil {
		return nil, fmt.Errorf("keeping the files that a point wrote: %w", err)
	}
	return new(stored.brief), stored.save(s.store)
}
