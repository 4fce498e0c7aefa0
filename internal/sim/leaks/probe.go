package leaks

import (
	"bytes"
	"fmt"
	"hash"
	"hash/fnv"
	"io"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
)

// machine is what a probe needs of a processor. Addresses are as the program's symbols have them.
type machine interface {
	file() *elffile.File
	Read(address uint64, data []byte) error
	Fill(address uint64, data []byte) error // even if the program may not write there
	nextPC() uint64
	argument(n int) (address uint64)
	pointerBytes() int
	pointee(pointer uint64) (address uint64)
	disassemble(pc uint64) string
}

// Probe is attached to one run. It puts a trial's secrets in place, and is told what the instructions do with them.
type Probe struct {
	check        *check
	number       int
	trial        *trial
	firstChanged int  // the calls before this one keep the program's own secret
	repeats      bool // the first run, to its end
	machine      machine
	err          error

	following bool   // from the first secret on, the hart goes one instruction at a time
	steps     uint64 // instructions since then
	lastStep  uint64 // of the region, so far
	timed     uint64 // instructions in this call of the region
	inside    bool   // the region
	calls     int    // of it, begun

	shadow     shadow
	stack      callStack
	history    history
	output     hash.Hash64
	variables  map[string][]elffile.Symbol
	planted    map[int]*planting // the latest of each secret
	latest     *planting
	secretsMet int // by the end of the latest call
	// publics has what each marker made public, in order. Only the first run keeps the values.
	publics map[uint64][][]byte
}

// planting is a value that a secret was given. They form a list, newest first.
type planting struct {
	trial   *trial
	id      int
	times   int // that the secret had been met before
	value   []byte
	earlier *planting
	spelt   string
}

func (c *check) newProbe(t *trial) *Probe {
	c.runs++
	return &Probe{
		check: c, number: c.runs, trial: t, shadow: shadow{pages: map[uint64]*[shadowPage]label{}}, output: fnv.New64a(),
		variables: map[string][]elffile.Symbol{}, planted: map[int]*planting{}, publics: map[uint64][][]byte{},
	}
}

// attach refuses a wrong name at once, unless a library may yet bring it.
func (p *Probe) attach(m machine) {
	p.machine = m
	for _, s := range p.check.Secrets {
		if s.variable != "" && !m.file().LoadsLibraries() {
			if _, err := p.lookUp(s.variable); err != nil {
				p.fail("the secret "+s.text, &elffile.UnfitError{Symbol: s.variable, Err: err})
			}
		}
	}
}

// Output takes the run's standard output.
func (p *Probe) Output() io.Writer { return p.output }

// Follow comes before an instruction that may mark a secret.
func (p *Probe) Follow() { p.following = true }

// Following reports whether the hart must run through the probe.
func (p *Probe) Following() bool { return p.following && !p.left() }

// Done reports whether the run can stop: the region will not run again, or this secret has it running away.
func (p *Probe) Done() bool {
	const slowest, allowance = 8, 1_000_000
	own := p.check.own
	return p.err != nil || p != own && !p.repeats && (p.left() || p.steps > slowest*own.lastStep+allowance)
}

func (p *Probe) left() bool { return p != p.check.own && !p.inside && p.calls == p.check.own.calls }

// Enter comes before each call of the region.
func (p *Probe) Enter() {
	for _, s := range p.check.Secrets {
		found, err := p.locate(s)
		for i := 0; i < len(found) && err == nil; i++ {
			err = p.plant(secretKey{s.text, uint64(i)}, false, found[i])
		}
		p.fail("the secret "+s.text, err)
	}
	p.calls++
	p.inside, p.lastStep, p.timed, p.stack = true, p.steps, 0, p.stack[:0]
}

// Leave comes after it.
func (p *Probe) Leave() { p.inside, p.lastStep, p.secretsMet = false, p.steps, len(p.planted) }

// fail ends the check, if there is an error. In a later trial, a bad address is only what its secret has done to the program.
func (p *Probe) fail(what string, err error) {
	if err != nil && p == p.check.own && p.err == nil {
		p.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (p *Probe) read(e extent) ([]byte, error) {
	if e.size > mostSecretBytes {
		return nil, fmt.Errorf("it has %d bytes, and the most is %d", e.size, mostSecretBytes)
	}
	value := make([]byte, e.size)
	if err := p.machine.Read(e.address, value); err != nil {
		return nil, fmt.Errorf("it is not in the program's memory: %w", err)
	}
	return value, nil
}

func (p *Probe) plant(key secretKey, marked bool, e extent) error {
	value, err := p.read(e)
	if err != nil {
		return err
	}
	id, err := p.check.secrets.id(key, marked)
	if err != nil {
		return err
	}
	s, last := p.check.secrets.all[id], p.planted[id]
	now := &planting{trial: p.trial, id: id, value: value, earlier: p.latest}
	if last != nil {
		now.times = last.times + 1
	}
	if p != p.check.own && !p.repeats && now.times < len(s.own) && len(s.own[now.times]) == len(value) {
		copy(value, s.own[now.times]) // memory may still have the trial's value
	}
	if p.calls < p.firstChanged {
		now.trial = ownTrial
	}
	if now.trial.change(id, value); last != nil && bytes.Equal(last.value, value) {
		now.value = last.value
	}
	if p == p.check.own {
		s.own = append(s.own, now.value)
	}
	p.planted[id], p.latest, p.following = now, now, true
	next := labelOf(id, 0)
	p.shadow.each(e, true, func(labels []label) {
		for i := range labels {
			labels[i], next = next, next+1
		}
	})
	return p.machine.Fill(e.address, value)
}

// markSecret is the program's own word that some bytes are secret from here on.
func (p *Probe) markSecret(pc uint64, e extent) {
	if e.size > 0 {
		name := "marked at " + placeOf(p.machine.file(), pc)
		p.fail("the secret "+name, p.plant(secretKey{name, e.address}, true, e))
	}
}

// markPublic gives some bytes the value that they had with the program's own secret, so that the runs go on alike.
func (p *Probe) markPublic(pc uint64, e extent) {
	value, err := p.read(e)
	if err != nil {
		p.fail("the result made public at "+placeOf(p.machine.file(), pc), err)
		return
	}
	if own, times := p.check.own.publics[pc], len(p.publics[pc]); p != p.check.own {
		if times < len(own) && len(own[times]) == len(value) {
			copy(value, own[times])
		}
		_ = p.machine.Fill(e.address, value) // it has just been read
		value = nil
	}
	p.publics[pc] = append(p.publics[pc], value)
	p.shadow.set(e, 0)
}

// load returns the label of some bytes that an instruction reads.
func (p *Probe) load(e extent) (found label) {
	p.shadow.each(e, false, func(labels []label) {
		first, last := label(0), label(0)
		for _, l := range labels {
			first, last = first.or(l), max(last, l)
		}
		if found = found.or(first); first.secret() == last.secret() {
			p.use(first)
			return
		}
		for _, l := range labels {
			p.use(l)
		}
	})
	return found
}

func (p *Probe) use(l label) {
	if l != 0 && p.inside {
		p.check.secrets.all[l.secret()].read = true
	}
}

// observe notes something that an instruction has done.
func (p *Probe) observe(s step, given operands) {
	if !p.inside {
		return
	}
	p.lastStep = p.steps
	if p.addToHistory(s); given.from != 0 && !p.repeats {
		p.check.evidence.add(p, s, given)
	}
}
