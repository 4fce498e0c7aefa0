package unitstest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// Check runs seeded random instructions on a unit, whose keys must all be filled in, and returns each way in which
// it breaks the contract. It cannot tell whether the unit computes the right thing: test that with a [Bench].
func Check(unit units.Unit) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the unit panicked: %v\n%s", r, debug.Stack())
		}
	}()
	if t := reflect.TypeOf(unit); t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("a unit must be a pointer to a struct, not a %v", t)
	}
	for _, k := range keysOf(unit) {
		err = errors.Join(err, k.check(unit))
	}
	if err != nil {
		return err
	}

	before := clone(unit)
	c, err := newChecker(unit)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(before, unit) {
		return errors.New("running the unit changed its fields, which runs share: keep state in NewState")
	}
	if err := c.runsAreSeparate(); err != nil {
		return err // the other checks compare runs
	}
	return errors.Join(c.threadsAreSeparate(), c.timeIgnoresValues(), c.faultsChangeNothing(), c.placementIsTiming(), c.keysAreMarked())
}

type checker struct {
	unit           units.Unit
	program, noise []step
	expected       outcome // of the program, undisturbed
}

func newChecker(unit units.Unit) (c *checker, err error) {
	c = &checker{unit: unit}
	p, err := newPlayer(unit)
	if err != nil {
		return nil, err
	}
	if len(p.instructions) == 0 {
		return nil, errors.New("the unit is not enabled, or has no instructions")
	}
	if c.program, err = randomProgram(p.Bench, 1); err != nil {
		return nil, err
	}
	if c.noise, err = randomProgram(p.Bench, 2); err != nil {
		return nil, err
	}
	p.play(c.program...)
	c.expected = p.finish()
	return c, nil
}

// player returns a new player for a unit that newChecker or key.changed has already seen to be valid.
func (*checker) player(unit units.Unit) *player {
	p, err := newPlayer(unit)
	if err != nil {
		panic(err)
	}
	return p
}

func (c *checker) outcomeOf(unit units.Unit, program []step) outcome {
	p := c.player(unit)
	p.play(program...)
	return p.finish()
}

func (c *checker) sameValues(o outcome) bool {
	return slices.Equal(o.registers, c.expected.registers) && bytes.Equal(o.memory, c.expected.memory)
}

func (c *checker) sameCycles(o outcome) bool { return slices.Equal(o.cycles, c.expected.cycles) }

func (c *checker) runsAreSeparate() error {
	p, other := c.player(c.unit), c.player(c.unit)
	for i := range c.program {
		other.play(c.noise[i])
		p.play(c.program[i])
	}
	if o := p.finish(); !c.sameValues(o) || !c.sameCycles(o) {
		return errors.New("one run changed the results of another: keep state in NewState, not in globals or the unit's fields")
	}
	return nil
}

func (c *checker) threadsAreSeparate() error {
	p := c.player(c.unit)
	first, second := p.set.Thread(), p.set.NewThread()
	first.SaveArea = make([]uint64, p.set.StateSize()/riscv.PageSize+1)
	second.SaveArea = first.SaveArea
	memory := make([]byte, MemorySize)
	const slice = 20
	for at := 0; at < len(c.program); at += slice {
		p.play(c.program[at : at+slice]...)
		p.commit()
		p.Load(MemoryBase, memory)
		p.set.Switch(second, 0)
		for _, s := range c.noise[at : at+slice] {
			_, _ = p.Run(s.name, s.operands) // a fault is noise too
		}
		p.commit()
		p.Store(MemoryBase, memory)
		p.set.Switch(first, 0)
	}
	if !c.sameValues(p.finish()) {
		return errors.New("one thread changed the results of another: keep all state in NewState, with no pointers in it")
	}
	return nil
}

func (c *checker) timeIgnoresValues() error {
	p := c.player(c.unit)
	p.lagging = true
	p.play(c.program...)
	if !c.sameCycles(p.finish()) {
		return errors.New("a Time reads what Execute changes, which may be many instructions ahead: pass it in Call.Work")
	}
	return nil
}

func (c *checker) faultsChangeNothing() error {
	var sound []step
	for i, s := range c.program {
		if !c.expected.faulted[i] {
			sound = append(sound, s)
		}
	}
	if !slices.Equal(c.outcomeOf(c.unit, sound).registers, c.expected.registers) {
		return errors.New("an instruction that faulted changed the unit's state: return as soon as Load or Store gives false")
	}
	return nil
}

func (c *checker) placementIsTiming() error {
	moved := clone(c.unit)
	settings := moved.Settings()
	settings.Placement, settings.Blocking = units.AsCoprocessor, !settings.Blocking
	settings.Coprocessor = units.Coprocessor{Clock: 700e6, Queue: 2, Crossing: 1, DMALines: 2}
	if !c.sameValues(c.outcomeOf(moved, c.program)) {
		return errors.New("placement or blocking changes the unit's values")
	}
	return nil
}

func (c *checker) keysAreMarked() (err error) {
	for _, k := range keysOf(c.unit) {
		other := k.changed(c.unit)
		if other == nil || !k.timing {
			continue
		}
		switch o := c.outcomeOf(other, c.program); {
		case !c.sameValues(o):
			err = errors.Join(err, fmt.Errorf(`%s changes values: tag it kind:"behaviour"`, k.path))
		case c.sameCycles(o) && k.field.Name != "BytesPerCycle": // a unit need not have a wide transfer
			err = errors.Join(err, fmt.Errorf("%s is a timing key, but no instruction's time depends on it", k.path))
		}
	}
	return err
}
