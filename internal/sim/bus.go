package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file times what a driver does: accesses to a device's registers, cache-block operations and fences.
// Each comes from the hart's Complete, so the core is drained.

// connectBus comes before the core is built, since a pipeline looks at the map.
func (p *processor) connectBus() {
	for _, d := range p.units.Devices() {
		p.caches.Map(cache.Region{Base: isa.Address(d.Address), Size: riscv.PageSize, Latency: 1})
		p.memory.Pin(d.Address, riscv.PageSize)
	}
	p.hart.SetBlocks(driver{p})
	if p.units.WaitsAtFences() {
		p.hart.SetFences(driver{p})
	}
}

// mapDevice puts a device's page among the program's addresses, unless something else is there. The memory behind it
// can be neither read nor written, so DMA and system calls that stray there fault.
func (p *processor) mapDevice(d *attach.Device, occupant string, stored func()) error {
	key := "units." + d.Name + ".device.address"
	switch {
	case p.hart.Unsigned(d.Address) != d.Address:
		return fmt.Errorf("%s: %#x is beyond the reach of RV32; use an address below 0x100000000", key, d.Address)
	case occupant != "":
		return fmt.Errorf("%s: the page at %#x overlaps %s; move the device to a free page, and write its header again", key, d.Address, occupant)
	}
	p.hart.MapDevice(d.Address, riscv.PageSize, d.Address, &registers{processor: p, device: d, stored: stored})
	return p.memory.Map(d.Address, riscv.PageSize, 0)
}

func (m *metal) mapDevices() error {
	for _, d := range m.units.Devices() {
		if err := m.mapDevice(d, m.board.Occupant(d.Address, riscv.PageSize), m.board.Served); err != nil {
			return err
		}
		m.board.Connect(func() event.Picoseconds { return d.InterruptFrom(m.Now()) })
	}
	return nil
}

func (k *kernel) mapDevices() error {
	for _, d := range k.units.Devices() {
		var occupant string
		if len(k.memory.Mappings(d.Address, riscv.PageSize)) > 0 {
			occupant = "a segment of the program"
		}
		err := k.mapDevice(d, occupant, func() {
			if d.Interrupts() {
				k.bench.warn(fmt.Sprintf("the program enabled the interrupt of units.%s, which no process under Linux can take: "+
					"read its result or pending register, or run on bare metal", d.Name))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// guardDevices ends a program whose system call has put memory in a device's place.
func (k *kernel) guardDevices(pc uint64) {
	for _, d := range k.units.Devices() {
		if slices.ContainsFunc(k.memory.Mappings(d.Address, riscv.PageSize), func(m riscv.Mapping) bool { return m.Permission != 0 }) {
			k.fail(pc, riscv.SIGBUS, fmt.Errorf("it mapped memory over the device units.%s, whose page at %#x is mapped from the start: "+
				"leave the page alone, or change units.%[1]s.device.address", d.Name, d.Address))
		}
	}
}

// fail ends the program for an instruction that has retired, and so is past the help of a handler.
func (p *processor) fail(pc uint64, signal riscv.Signal, err error) {
	reason := fmt.Sprintf("at pc %s (%s): %v", p.program.Symbols.Place(pc), p.hart.Disassemble(pc), err)
	p.ending = cmp.Or(p.ending, &platform.Ending{Status: results.Fault, ExitStatus: 128 + int(signal), Reason: reason})
}

// registers is a riscv.Device.
type registers struct {
	*processor
	device *attach.Device
	stored func()
	access attach.Access // kept here so that it need not be allocated
}

func (r *registers) Load(offset uint64, width uint8) uint64 {
	value, err := r.device.Load(r.begin(offset, width))
	r.end(err)
	return value
}

func (r *registers) Store(offset uint64, width uint8, value uint64) {
	r.end(r.device.Store(r.begin(offset, width), value))
	r.stored()
}

func (r *registers) begin(offset uint64, width uint8) *attach.Access {
	timed := r.offloading() == nil && (r.bench.job.fastForward() == FastForwardOff || r.bench.regions.Measuring())
	r.access = attach.Access{Core: r.core, Memory: r.memory, PC: r.hart.DeferredPC(), Offset: offset, Width: width, Untimed: !timed}
	return &r.access
}

func (r *registers) end(err error) {
	r.alarm.nextLook = r.retired // much time may have passed
	if fault, ok := errors.AsType[*riscv.Fault](err); ok {
		r.fail(r.access.PC, fault.Signal, fault.Err)
	} else if err != nil {
		r.fail(r.access.PC, riscv.SIGKILL, fmt.Errorf("the device units.%s: %w; see os.memory_limit and memory.size", r.device.Name, err))
	}
}

// driver is a riscv.Blocks and a riscv.Fences.
type driver struct{ *processor }

func (d driver) Unfenced() bool { return d.units.Unfenced() }

func (d driver) Fence() {
	d.units.Fence(d.core, d.hart.DeferredPC())
	d.alarm.nextLook = d.retired
}

// Manage waits for older stores, and then for the L1D to deal with each line of the block.
func (d driver) Manage(operation isa.BlockOperation, physical uint64, size isa.Bytes) {
	line, pc := d.caches.L1D.Line(), d.hart.DeferredPC()
	if d.offloading() != nil || d.caches.L1D.Absent() {
		return
	}
	if operation == isa.InvalidateBlock && line > size { // the rest of the line must not be lost
		operation = isa.FlushBlock
	}
	d.core.Settle()
	d.core.Stall(pc, cpu.UnitTransfer, 0) // brings the caches up to the core's time
	for address := physical; address < physical+uint64(size); {
		done, outcome := d.caches.Manage(d.Now(), operation, address)
		if outcome == cache.Refused {
			done = d.Now() + d.bench.clock.Period
		} else {
			address += uint64(line)
		}
		d.core.Stall(pc, cpu.UnitTransfer, d.bench.clock.Cycle(done)-d.core.Now())
	}
}

// checkCoherence warns of a driver that has not paid for DMA that is not coherent.
func (p *processor) checkCoherence() {
	const consequence = "on hardware it may get old data, and its cycles leave out the cost of %s; see docs/devices.md"
	dirty, outdated := p.caches.Incoherent()
	if dirty {
		p.bench.warn("DMA that is not coherent passed by a line that was dirty in the L1D: " + fmt.Sprintf(consequence, "cbo.clean before the command"))
	}
	if outdated {
		p.bench.warn("DMA that is not coherent wrote a line that the L1D held, and the program never dropped it: " +
			fmt.Sprintf(consequence, "cbo.flush or cbo.inval after the command"))
	}
}
