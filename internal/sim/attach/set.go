// Package attach connects a machine's plug-in units to a run. To the hart, a Set decodes and executes their
// instructions. To the core, it says when each may issue and when it is done.
package attach

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// Set is the enabled units of one run. It is a riscv.Custom and, after Connect, a cpu.Units.
type Set struct {
	units    []*unit // by name
	devices  []*Device
	disabled map[uint32]string // by opcode

	// A ticket is an index into executed, which is a ring as long as the trace.
	executed []execution
	tickets  uint64
	call     units.Call
	memory   guestMemory
	running  *execution // while a unit's Execute or Time is
	unfenced bool       // a coprocessor with background DMA has had an instruction since the last fence

	// Watcher, if set, is told of each instruction that has been executed.
	Watcher func(Effect)

	Wiring
	stateSize isa.Bytes
	thread    *Thread
	trap      event.Cycles // before a lazy swap
}

// Wiring is what the units' timing is connected to.
type Wiring struct {
	Queue    *event.Queue
	Clock    event.Clock // the core's
	L1D, DMA cache.Port
	PC       *uint64 // the hart's, if there is one
}

type unit struct {
	name     string
	settings *units.Common
	units.Hardware
	instructions []*instruction
	initial      []func()  // each zeroes one of the States
	saveOffset   isa.Bytes // of its States, within a thread's SaveArea
	unpriced     bool      // one of them is Unpriced
	user         *Thread   // of such a unit
	device       *Device   // nil unless it is one
	scheduler
}

type instruction struct {
	*units.Instruction
	Encoding
	unit  *unit
	count uint64
}

// New builds the hardware of the enabled units. It fails if one breaks the contract or two encodings overlap.
func New(machine map[string]units.Unit) (*Set, error) { return NewOfWidth(machine, 64) }

// NewOfWidth is New for a core whose registers have so many bits.
func NewOfWidth(machine map[string]units.Unit, xlen int) (*Set, error) {
	s := &Set{disabled: map[uint32]string{}}
	for _, name := range slices.Sorted(maps.Keys(machine)) {
		u := &unit{name: name, settings: machine[name].Settings()}
		if !u.settings.Enabled {
			s.disabled[opcodes[u.settings.Opcode]] = name
			continue
		}
		u.RV32 = xlen == 32
		machine[name].Build(&u.Hardware)
		s.units = append(s.units, u)
		if u.settings.Placement == units.AsDevice {
			u.device = newDevice(s, u, xlen)
			s.devices = append(s.devices, u.device)
		}
		if err := s.admit(u); err != nil {
			return nil, err
		}
		u.initial, u.saveOffset = u.save(nil), s.stateSize
		for _, state := range u.States {
			s.stateSize += aligned(state.Size)
			u.unpriced = u.unpriced || state.Unpriced
		}
	}
	s.thread = s.NewThread()
	return s, nil
}

// Check returns New's error for a machine whose units may clash. It builds none that have opcodes to themselves.
func Check(machine map[string]units.Unit) (err error) {
	taken := map[units.Opcode]bool{units.Custom3: true}
	for _, unit := range machine {
		if settings := unit.Settings(); settings.Enabled {
			if taken[settings.Opcode] {
				defer func() { _ = recover() }() // each run of a unit that panics will fail, and say why
				_, err = New(machine)
				return err
			}
			taken[settings.Opcode] = true
		}
	}
	return nil
}

func (s *Set) admit(u *unit) error {
	if u.settings.Opcode == units.Custom3 {
		return fmt.Errorf("units.%s.opcode: custom-3 overlaps gem5's region markers, which take all of it: use custom-0, custom-1 or custom-2", u.name)
	}
	for _, pool := range u.Pools {
		if pool.Copies < 1 {
			return fmt.Errorf("units.%s: the resource %s has %d copies: it needs at least one", u.name, pool.Name, pool.Copies)
		}
	}
	for i := range u.Instructions {
		in := &instruction{Instruction: &u.Instructions[i], unit: u}
		var err error
		if in.Encoding, err = ParseEncoding(in.Instruction, u.settings.Opcode); err != nil {
			return fmt.Errorf("units.%s: instruction %s: %w", u.name, in.Name, err)
		}
		if in.Name == "" || in.Execute == nil || in.Time == nil {
			return fmt.Errorf("units.%s: instruction %q needs a Name, an Execute and a Time", u.name, in.Name)
		}
		if err := s.checkOverlap(in); err != nil {
			return err
		}
		u.instructions = append(u.instructions, in)
	}
	return nil
}

func (s *Set) checkOverlap(in *instruction) error {
	for _, u := range s.units {
		if u != in.unit && (u.device != nil || in.unit.device != nil) { // a device has its words to itself
			continue
		}
		for _, other := range u.instructions {
			switch word, found := in.overlap(other.Encoding); {
			case found && u == in.unit:
				return fmt.Errorf("units.%s: its instructions %s and %s both claim the word %#08x", u.name, other.Name, in.Name, word)
			case found:
				return fmt.Errorf("units.%s (%s) and units.%s (%s) both claim the word %#08x on %s: give one another opcode, or set enabled: false",
					u.name, other.Name, in.unit.name, in.Name, word, u.settings.Opcode)
			}
		}
	}
	return nil
}

// Decode implements riscv.Custom.
func (s *Set) Decode(word uint32) (riscv.CustomInstruction, error) {
	var nearest, onBus *instruction
	for _, u := range s.units {
		switch in, exact := u.find(word); {
		case exact && u.device == nil:
			return s.decode(in, word)
		case exact:
			onBus = in
		case in != nil:
			nearest = in
		}
	}
	switch disabled := s.disabled[word&opcodeMask]; {
	case onBus != nil:
		return nil, fmt.Errorf("it is %s of units.%s, which is a device and so has no instructions in the core: "+
			"build the program with the calls that `cyclesweep header` writes for this machine", onBus.Name, onBus.unit.name)
	case nearest != nil:
		return nil, nearest.nearMiss()
	case disabled != "":
		return nil, fmt.Errorf("no enabled unit has it, and units.%s.enabled is false", disabled)
	}
	return nil, nil
}

// find returns the instruction that a word is, or else one that has its opcode and funct3, or else nil.
func (u *unit) find(word uint32) (nearest *instruction, exact bool) {
	const opcodeAndFunct3 = 7<<12 | opcodeMask
	for _, in := range u.instructions {
		switch differing := (word ^ in.Match) & in.Mask; {
		case differing == 0:
			return in, true
		case differing&opcodeAndFunct3 == 0:
			nearest = in
		}
	}
	return nearest, false
}

func (in *instruction) nearMiss() error {
	return fmt.Errorf("it would be %s of units.%s, but bits 31 to 7 must read %q", in.Name, in.unit.name, in.Instruction.Encoding)
}

// Connect gives the units their place in time. It must come before the core issues to them.
func (s *Set) Connect(wiring Wiring) {
	s.Wiring = wiring
	for _, u := range s.units {
		u.connect(&s.Wiring, u.settings, u.Pools)
	}
}

// Instructions returns those of an enabled unit.
func (s *Set) Instructions(name string) []units.Instruction {
	if i := slices.IndexFunc(s.units, func(u *unit) bool { return u.name == name }); i >= 0 {
		return s.units[i].Instructions
	}
	return nil
}

// Used returns the names of the units that have executed an instruction.
func (s *Set) Used() []string {
	var names []string
	for _, u := range s.units {
		if u.used() {
			names = append(names, u.name)
		}
	}
	return names
}

// Caveats returns those of the units that have executed an instruction.
func (s *Set) Caveats() []string {
	var caveats []string
	for _, u := range s.units {
		if u.Caveat != "" && u.used() {
			caveats = append(caveats, u.Caveat)
		}
	}
	return caveats
}

func (u *unit) used() bool {
	return u.device != nil && u.device.accesses > 0 || slices.ContainsFunc(u.instructions, func(in *instruction) bool { return in.count > 0 })
}
