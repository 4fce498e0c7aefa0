package leaks

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

// evidence is what instructions have done with secret data, over all the trials. The nth time that one does so is
// compared with the nth time in the first trial that got so far. No more is needed to line up runs that have parted.
type evidence struct {
	sites map[siteKey]*site
	order []*site // as they were first met
	kept  int     // sightings
	leaks map[leakKey]results.Leak
}

// The most that is kept, which takes about 200 MB. Beyond it the history still shows that there is a leak.
const mostSightings, mostSites = 1 << 22, 1 << 18

func (e *evidence) full() bool { return e.kept == mostSightings || len(e.sites) == mostSites }

type leakKey struct {
	pc   uint64
	kind string
}

type siteKey struct {
	pc, path uint64
	kind     kind
}

// site is an instruction, as reached by one chain of calls.
type site struct {
	leakKey
	suspect   bool // it is worth listing even if it is never seen to differ
	callers   []uint64
	sightings []siteSighting
	leaks     bool

	run  int // the latest to get here
	next int // its place in sightings

	first   operands
	firstIn *trial
	aimed   int // trials so far
}

type siteSighting struct {
	sighting
	public uint64
}

// operands are what an instruction was given, and the byte of a secret that they came from.
type operands struct {
	from        label
	left, right uint64 // for a trial that aims to make them equal
	// public is a digest of those of a unit's operands that come from no secret. A unit's state may only seem secret,
	// so two of its steps are compared only if they agree on these.
	public uint64
}

func (e *evidence) add(p *Probe, seen step, given operands) {
	key := siteKey{seen.pc, p.stack.path(), seen.kind}
	s := e.sites[key]
	if s == nil {
		if len(e.sites) == mostSites {
			return
		}
		s = &site{
			leakKey: leakKey{seen.pc, kindNames[seen.kind]}, suspect: seen.kind <= address, callers: p.stack.callers(),
			first: given, firstIn: p.trial,
		}
		e.sites[key], e.order = s, append(e.order, s)
	}
	if s.run != p.number {
		s.run, s.next = p.number, 0
	}
	switch {
	case s.leaks:
	case s.next < len(s.sightings):
		if earlier := s.sightings[s.next]; earlier.value != seen.value && earlier.public == given.public {
			e.blame(p, seen, earlier.sighting)
			e.kept -= len(s.sightings)
			s.leaks, s.sightings = true, nil
		}
	case s.next == len(s.sightings) && e.kept < mostSightings:
		s.sightings = append(s.sightings, siteSighting{sighting{seen.value, p.latest}, given.public})
		e.kept++
	}
	s.next++
}

// blame notes that a step of the running trial is unlike that of an earlier one.
func (e *evidence) blame(p *Probe, seen step, earlier sighting) {
	key := leakKey{seen.pc, kindNames[seen.kind]}
	if _, known := e.leaks[key]; known {
		return
	}
	program := p.machine.file()
	e.leaks[key] = results.Leak{
		Kind: key.kind, LeakSite: siteOf(program, seen.pc, p.stack.callers()), Instruction: p.machine.disassemble(seen.pc),
		Witnesses: [2]results.LeakWitness{witness(program, seen.kind, earlier), witness(program, seen.kind, sighting{seen.value, p.latest})},
	}
}

func (e *evidence) sortedLeaks() []results.Leak {
	return append([]results.Leak{}, slices.SortedFunc(maps.Values(e.leaks), func(a, b results.Leak) int {
		return cmp.Or(cmp.Compare(a.PC, b.PC), cmp.Compare(a.Kind, b.Kind))
	})...)
}

// suspects lists the branches and accesses that worked on secret data, and did the same in every trial.
func (e *evidence) suspects(program *elffile.File) (found []results.LeakSite) {
	listed := map[uint64]bool{}
	for _, s := range e.order {
		if _, leaks := e.leaks[s.leakKey]; !leaks && s.suspect && !listed[s.pc] {
			listed[s.pc], found = true, append(found, siteOf(program, s.pc, s.callers))
		}
	}
	return found
}
