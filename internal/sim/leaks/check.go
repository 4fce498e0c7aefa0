// Package leaks finds the instructions whose branch, address or latency depends on a secret.
//
// It runs a program once for each of many secrets. Until a run parts from the first, the two are compared step by step,
// and any difference is a leak (history.go). After that a difference may only follow from the parting, so an instruction
// is blamed only if it also works on data that comes from a secret (evidence.go), which is followed through registers
// and memory (shadow.go). Either way, each leak has two secrets that show it.
package leaks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// DefaultTrials is the number of values that are tried, the program's own among them.
const DefaultTrials = 64

// Caveat goes with every "none found".
const Caveat = "\"None found\" is not a proof. It says nothing of secrets or public inputs that were not tried, of other machines or compilers, " +
	"of speculation, or of power and radiation."

// Options say what to check.
type Options struct {
	Secrets []Secret // besides those that the program marks
	Trials  int
}

// NewOptions reads the options as a user gives them.
func NewOptions(secrets []string, trials int) (o Options, err error) {
	const fewestTrials, mostTrials = 2, 1_000_000
	if o.Trials = trials; trials < fewestTrials || trials > mostTrials {
		return o, fmt.Errorf("the number of trials is %d: give from %d to %d", trials, fewestTrials, mostTrials)
	}
	for i, text := range secrets {
		s, err := parseSecret(text)
		if err != nil {
			return o, err
		}
		if !slices.Contains(secrets[:i], text) {
			o.Secrets = append(o.Secrets, s)
		}
	}
	return o, nil
}

// Simulate runs the program from its start under a probe, until it ends or the probe is done.
type Simulate func(*Probe) (*results.Run, error)

// check is what the trials share.
type check struct {
	Options
	simulate  Simulate
	runs      int
	own       *Probe // the first run, with the program's own secret
	ownRecord *results.Run
	secrets   secretTable
	evidence  evidence
	result    results.LeakCheck

	movedArguments string // a warning, or empty
	cutShort       int    // trials that did not get to the end of the region's last call
	unexplained    bool   // a run differed from the first, beyond the steps that are kept
	diverted       bool   // one went another way, and no branch was seen to send it there
}

// Check tries the secrets, and says what leaks.
func Check(options Options, simulate Simulate) (*results.LeakCheck, error) {
	c := &check{
		Options: options, simulate: simulate, secrets: secretTable{ids: map[secretKey]int{}},
		evidence: evidence{sites: map[siteKey]*site{}, leaks: map[leakKey]results.Leak{}},
	}
	// The second repeat finds what the trials have changed on the host.
	for _, stage := range []func() error{c.runOwn, c.repeatOwn, c.tryAll, c.checkRead, c.repeatOwn} {
		if err := stage(); err != nil && c.movedArguments != "" {
			return nil, fmt.Errorf("%w. %s", err, c.movedArguments)
		} else if err != nil {
			return nil, err
		}
	}
	if c.movedArguments != "" {
		c.note("%s", c.movedArguments)
	}
	return c.report()
}

func (c *check) run(p *Probe) (*results.Run, error) {
	record, err := c.simulate(p)
	if p.err != nil {
		return nil, p.err
	}
	return record, err
}

func (c *check) runOwn() (err error) {
	c.own = c.newProbe(ownTrial)
	if c.ownRecord, err = c.run(c.own); err != nil {
		return err
	}
	markedLate := len(c.secrets.all) > 0
	if c.own.inside {
		c.own.secretsMet = len(c.secrets.all)
	}
	c.secrets.keepFirst(c.own.secretsMet)
	switch record := c.ownRecord; {
	case c.own.calls == 0 && record.Status != results.OK:
		return fmt.Errorf("the region never ran: before it, the program %s", ended(record))
	case c.own.calls == 0:
		return errors.New("the region never ran: name a function as the region, or put roi_begin() and roi_end() in the program")
	case c.own.inside && record.Status != results.OK:
		return fmt.Errorf("the region did not finish with the program's own secret: the program %s", ended(record))
	case len(c.secrets.all) == 0 && markedLate:
		return errors.New("the program marks its secret only after the region: mark it sooner")
	case len(c.secrets.all) == 0:
		return errors.New("there is no secret: name a global variable or an argument as one, or call mark_secret() in the program")
	case record.Status == results.Fault || record.Status == results.Limit:
		c.note("With its own secret, after the region, the program %s.", ended(record))
	}
	for _, warning := range c.ownRecord.Warnings {
		c.note("Warning: %s", warning)
	}
	c.result.CyclesMin, c.result.CyclesMax = c.ownRecord.Cycles, c.ownRecord.Cycles
	return nil
}

func ended(record *results.Run) string {
	if record.Status == results.Fault {
		return "failed: " + record.Reason
	}
	return record.Reason
}

func (c *check) repeatOwn() error {
	const differs = "the program differs between two runs with one secret, so no difference can be put down to the secret"
	again := c.newProbe(ownTrial)
	again.repeats = true
	record, err := c.run(again)
	if err != nil {
		return fmt.Errorf("running it again with its own secret: %w", err)
	}
	if again.history.digest != c.own.history.digest || again.output.Sum64() != c.own.output.Sum64() ||
		record.Cycles != c.ownRecord.Cycles || record.ExitStatus != c.ownRecord.ExitStatus {
		return errors.New(differs + ": does it read a file that it also changes, or use a unit that keeps something from one run to the next?")
	}
	return nil
}

func (c *check) tryAll() error {
	for n := 1; n < c.Trials; n++ {
		if err := c.try(c.trial(n)); err != nil {
			return err
		}
	}
	return nil
}

// try runs one trial. A program that tests its answers stops at the first wrong one, so the trial is then repeated
// for the calls that it missed.
func (c *check) try(t *trial) error {
	const mostRepeats = 8
	for from, repeats := 0, 0; repeats <= mostRepeats; repeats++ {
		p := c.newProbe(t)
		p.firstChanged = from
		record, err := c.run(p)
		if err != nil {
			return err
		}
		if p.calls == c.own.calls && p.inside == c.own.inside && (!p.inside || record.Status == results.OK || record.Status == results.Exit) {
			c.result.CyclesMin, c.result.CyclesMax = min(c.result.CyclesMin, record.Cycles), max(c.result.CyclesMax, record.Cycles)
			c.unexplained = c.unexplained || !p.history.parted && p.history.digest != c.own.history.digest
			return nil
		}
		if p.inside || p.calls <= from {
			break
		}
		from = p.calls
	}
	c.cutShort++
	return nil
}

func (c *check) checkRead() error {
	anyRead := false
	for _, s := range c.secrets.all {
		if anyRead = anyRead || s.read; !s.read && !s.marked {
			return fmt.Errorf("the region never read the secret %s: if it reads a copy, such as an expanded key, name that or start the region sooner; "+
				"if the compiler may know its value, make it neither const nor static", s.name)
		}
	}
	if !anyRead {
		return errors.New("the region never read anything that comes from a marked secret: mark it before it is copied or expanded")
	}
	return nil
}

func (c *check) note(format string, values ...any) {
	c.result.Notes = append(c.result.Notes, fmt.Sprintf(format, values...))
}

func (c *check) report() (*results.LeakCheck, error) {
	r := &c.result
	r.Trials, r.Leaks, r.Suspects = c.Trials, c.evidence.sortedLeaks(), c.evidence.suspects(c.own.machine.file())
	for _, s := range c.secrets.all {
		r.Secrets = append(r.Secrets, s.name)
	}
	r.Secrets = slices.Compact(r.Secrets)
	switch {
	case len(r.Leaks) > 0 && c.evidence.full():
		c.note("The region is too long for all of it to be compared, so there may be more leaks near its end.")
	case len(r.Leaks) > 0 && r.CyclesMin == r.CyclesMax && c.cutShort == 0:
		c.note("A total of cycles that does not vary can hide leaks, as when a table is all in the cache or a miss covers a division. " +
			"They may show once the caches hold something else, or to whoever shares them.")
	case len(r.Leaks) > 0:
	case c.unexplained:
		return nil, errors.New("the region depends on the secret, but too far from its start to say where: give it less to do, or check a part of it")
	case c.cutShort == c.Trials-1:
		return nil, errors.New("with every secret but its own, the program failed or ended before the region was over, so there is nothing to compare: " +
			"check the secret's size, and that it holds no pointer")
	case c.diverted:
		c.note("With some secrets the region was entered elsewhere, or an interrupt or another thread came at another instruction. " +
			"From there on, only instructions that work on data from the secret were compared.")
	case r.CyclesMin != r.CyclesMax:
		c.note("The cycles vary although the region's instructions do the same. Code outside it, or a load on a mispredicted path, " +
			"depends on the secret and leaves the caches or predictors different.")
	}
	if c.cutShort > 0 {
		c.note("In %d of the trials the program failed, ended, or ran far longer than with its own secret, before the region's last call was over. "+
			"They count up to there, but not in the spread of cycles.", c.cutShort)
	}
	return r, nil
}
