package attach

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// The offsets of a device's registers.
const (
	Rs1Register uint64 = 8 * iota
	Rs2Register
	Rs3Register
	CommandRegister
	ResultRegister
	PendingRegister
	InterruptRegister
)

// OperandRegisters says which of them stands for each register of an instruction.
var OperandRegisters = map[units.Registers]uint64{units.Rd: ResultRegister, units.Rs1: Rs1Register, units.Rs2: Rs2Register, units.Rs3: Rs3Register}

// Device is a unit on the bus. A command changes every value as it is written; what takes time is its place in the
// unit's queue, which is a coprocessor's.
type Device struct {
	Name    string
	Address uint64

	set        *Set
	unit       *unit
	width      uint8 // of a register, in bytes
	commands   map[uint32]*command
	operands   [ResultRegister/8 + 1]uint64 // by offset / 8
	interrupts bool
	accesses   uint64
}

// A command is a decoded word, and the operands that it reads and writes, in its shape's order.
type command struct {
	*decoded
	from, to []*uint64
}

// An Access is the load or store that has reached a device.
type Access struct {
	Core   Core
	Memory *riscv.Memory
	PC     uint64
	Offset uint64
	Width  uint8
	// Untimed is for code that is fast-forwarded or offloaded. Its commands take no time, as a unit's instructions take none.
	Untimed bool
}

func newDevice(s *Set, u *unit, xlen int) *Device {
	return &Device{Name: u.name, Address: uint64(u.settings.Device.Address), set: s, unit: u, width: uint8(xlen / 8), commands: map[uint32]*command{}}
}

// Devices returns the units that are on the bus, by name.
func (s *Set) Devices() []*Device { return s.devices }

// BypassRegisters has each device take instructions straight into its queue, for a test that has no program to drive it.
func (s *Set) BypassRegisters() {
	for _, u := range s.units {
		u.device = nil
	}
	s.devices = nil
}

// CheckDevices refuses a machine that has a device over another, or over memory that it names.
func CheckDevices(machine map[string]units.Unit, regions map[string]cache.Region) error {
	taken := map[string]cache.Region{}
	for name, region := range regions {
		taken["map."+name] = region
	}
	for _, name := range slices.Sorted(maps.Keys(machine)) {
		settings := machine[name].Settings()
		if !settings.Enabled || settings.Placement != units.AsDevice {
			continue
		}
		page := cache.Region{Base: settings.Device.Address, Size: riscv.PageSize}
		for _, other := range slices.Sorted(maps.Keys(taken)) {
			if taken[other].Holds(uint64(page.Base)) || page.Holds(uint64(taken[other].Base)) {
				return fmt.Errorf("units.%s.device.address: the page at %#x overlaps %s; move one of them", name, page.Base, other)
			}
		}
		taken["the device units."+name] = page
	}
	return nil
}

// Load reads a register, and then has the answer travel to the core. An error is a *riscv.Fault.
func (d *Device) Load(a *Access) (value uint64, err error) {
	if err := d.begin(a); err != nil {
		return 0, err
	}
	switch a.Offset {
	case CommandRegister:
		return 0, d.misuse(riscv.SIGBUS, "its command register cannot be read: read result at %#x, or pending at %#x", ResultRegister, PendingRegister)
	case PendingRegister:
		value = uint64(d.unit.unfinished(d.now(a)))
	case InterruptRegister:
		if d.interrupts {
			value = 1
		}
	default:
		d.set.stallWhile(a.Core, a.PC, d.unit.finished)
		value = d.operands[a.Offset/8]
	}
	d.travel(a)
	return value, nil
}

// Store has a value travel to a register, and then writes it. An error is a *riscv.Fault.
func (d *Device) Store(a *Access, value uint64) error {
	if err := d.begin(a); err != nil {
		return err
	}
	switch d.travel(a); a.Offset {
	case CommandRegister:
		return d.command(a, value)
	case PendingRegister:
		return d.misuse(riscv.SIGBUS, "its pending register cannot be written: write a command at %#x", CommandRegister)
	case InterruptRegister:
		if d.interrupts = value == 1; value > 1 {
			return d.misuse(riscv.SIGBUS, "%#x was written to its interrupt register: write 0 or 1", value)
		}
	default:
		d.operands[a.Offset/8] = value
	}
	return nil
}

func (d *Device) begin(a *Access) error {
	switch d.accesses++; {
	case a.Width != d.width:
		return d.misuse(riscv.SIGBUS, "an access of %d bits, at offset %#x, and its registers have %d: use a volatile unsigned long", 8*a.Width, a.Offset, 8*d.width)
	case a.Offset%8 != 0 || a.Offset > InterruptRegister:
		return d.misuse(riscv.SIGBUS, "it has no register at offset %#x: use a multiple of 8, up to %#x", a.Offset, InterruptRegister)
	}
	a.Core.Stall(a.PC, cpu.UnitTransfer, 0) // brings the unit up to the core's time
	return nil
}

// travel charges an access all but its first cycle, which the pipeline has timed as it would a scratchpad's.
func (d *Device) travel(a *Access) {
	if !a.Untimed {
		a.Core.Stall(a.PC, cpu.UnitTransfer, d.unit.settings.Device.Latency-1)
	}
}

func (d *Device) now(a *Access) event.Picoseconds { return d.set.Clock.Time(a.Core.Now()) }

func (d *Device) misuse(signal riscv.Signal, format string, values ...any) error {
	return &riscv.Fault{Signal: signal, Err: fmt.Errorf("the device units.%s: %w", d.Name, fmt.Errorf(format, values...))}
}

func (d *Device) command(a *Access, word uint64) error {
	c, err := d.decode(word)
	if err != nil {
		return d.misuse(riscv.SIGILL, "the command %#08x is not the unit's: %w; `cyclesweep header` writes the calls for this machine", word, err)
	}
	var sources [3]uint64
	for i, operand := range c.from {
		sources[i] = *operand
	}
	results, ticket, err := c.executeAt(&a.PC, sources, a.Memory)
	_, unitsOwn := errors.AsType[*riscv.Fault](err)
	if access, ok := errors.AsType[*riscv.AccessError](err); ok && !unitsOwn && !errors.Is(err, riscv.ErrOutOfMemory) {
		return d.misuse(riscv.SIGSEGV, "a DMA fault in %s: %w; check the address and the length that were written as its operands", c.Name, access)
	} else if err != nil {
		return err
	}
	for i, operand := range c.to {
		*operand = results[i] << (64 - 8*d.width) >> (64 - 8*d.width)
	}
	if !a.Untimed {
		d.enqueue(a, &d.set.executed[ticket])
	}
	return nil
}

func (d *Device) enqueue(a *Access, record *execution) {
	u, p := d.unit, d.set.prepare(record, d.now(a))
	d.set.stallWhile(a.Core, a.PC, func() wait { return u.obstacle(d.now(a)) })
	if u.enqueue(record, p, callback{}, d.now(a)); u.blocking {
		d.set.stallWhile(a.Core, a.PC, u.finished)
	}
}

func (d *Device) decode(value uint64) (*command, error) {
	word := uint32(value)
	if value != uint64(word) && value != uint64(int32(word)) {
		return nil, errors.New("an instruction has 32 bits")
	}
	if c := d.commands[word]; c != nil {
		return c, nil
	}
	in, exact := d.unit.find(word)
	switch opcode := d.unit.settings.Opcode; {
	case word&opcodeMask != opcodes[opcode]:
		return nil, fmt.Errorf("bits 6 to 0 must be %#02x, which is %s", opcodes[opcode], opcode)
	case in == nil:
		return nil, errors.New("it has no such instruction")
	case !exact:
		return nil, in.nearMiss()
	}
	instruction, err := d.set.decode(in, word)
	if err != nil {
		return nil, err
	}
	c := &command{decoded: instruction.(*decoded)}
	for _, f := range registerFields {
		operand := &d.operands[OperandRegisters[f.field]/8]
		if in.Reads&f.field != 0 {
			c.from = append(c.from, operand)
		}
		if in.Writes&f.field != 0 {
			c.to = append(c.to, operand)
		}
	}
	if len(d.commands) == mostCommands {
		clear(d.commands)
	}
	d.commands[word] = c
	return c, nil
}

// mostCommands bounds the words that are remembered. Unlike instructions, they are data, and may all differ.
const mostCommands = 1 << 16

// Interrupts reports whether the interrupt register is 1.
func (d *Device) Interrupts() bool { return d.interrupts }

// InterruptFrom returns the earliest time at which the device may interrupt, if it is given nothing more to do.
func (d *Device) InterruptFrom(now event.Picoseconds) event.Picoseconds {
	if !d.interrupts {
		return event.Never
	}
	if end := d.unit.finished(); end.until != event.Never {
		return end.until
	}
	return max(now+1, d.unit.last.until, d.unit.pollAt)
}
