package bare

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

type virtDevice struct {
	name          string
	address, size uint64
	on            func(*Board) riscv.Device
}

// virt is the devices of QEMU's board of that name that a program needs in order to print, keep time and exit.
var virt = []virtDevice{
	{"test finisher", 0x0010_0000, 0x1000, func(b *Board) riscv.Device { return finisher{b} }},
	{"CLINT", 0x0200_0000, 0xc000, func(b *Board) riscv.Device { return &b.clint }},
	{"UART", 0x1000_0000, 0x100, func(b *Board) riscv.Device { return &uart{board: b} }},
}

// mapVirt leaves out a device where the program has put memory, as picolibc's own linker script does at the UART.
func (b *Board) mapVirt() {
	for _, d := range virt {
		if !b.occupies(d.address, d.size) {
			b.hart.MapDevice(d.address, d.size, d.address, d.on(b))
		}
	}
}

// finisher is SiFive's test device.
type finisher struct{ board *Board }

func (finisher) Load(uint64, uint8) uint64 { return 0 }

func (f finisher) Store(offset uint64, _ uint8, value uint64) {
	const fail, pass, reset = 0x3333, 0x5555, 0x7777
	switch command := value & 0xffff; {
	case offset != 0:
	case command == pass:
		f.board.exit(0)
	case command == fail:
		f.board.exit(value >> 16 & 0xffff)
	case command == reset:
		f.board.fail(riscv.SIGKILL, "it asked the finisher for a reset, which is not simulated, before pc %s", f.board.place(f.board.hart.PC))
	}
}

// clint is the timer and the software interrupt.
type clint struct {
	core              Core
	software, compare uint64
	origin            uint64 // mtime at time zero
	written           bool   // since checkStorm last looked
}

// The CLINT's registers, and the period of its clock of 10 MHz.
const (
	msipAt     = 0x0000
	mtimecmpAt = 0x4000
	mtimeAt    = 0xbff8

	tick = 100 * event.Nanosecond
)

func (c *clint) mtime() uint64 { return c.origin + uint64(c.core.Now()/tick) }

func (c *clint) softwareFrom() event.Picoseconds {
	if c.software != 0 {
		return 0
	}
	return event.Never
}

func (c *clint) timerFrom() event.Picoseconds {
	const horizon = uint64(event.Never / 2 / tick) // no run lasts longer
	now, ticks := c.mtime(), c.core.Now()/tick
	switch {
	case now >= c.compare:
		return 0
	case c.compare-now >= horizon-min(horizon, uint64(ticks)):
		return event.Never
	}
	return (ticks + event.Picoseconds(c.compare-now)) * tick
}

func (c *clint) Load(offset uint64, _ uint8) (register uint64) {
	switch offset &^ 7 {
	case msipAt:
		register = c.software
	case mtimecmpAt:
		register = c.compare
	case mtimeAt:
		c.core.ClockRead()
		register = c.mtime()
	}
	return register >> (offset % 8 * 8)
}

func (c *clint) Store(offset uint64, width uint8, value uint64) {
	switch c.written = true; offset &^ 7 {
	case msipAt:
		c.software = stored(c.software, offset, width, value) & 1
	case mtimecmpAt:
		c.compare = stored(c.compare, offset, width, value)
	case mtimeAt:
		c.origin += stored(c.mtime(), offset, width, value) - c.mtime()
	}
}

// stored returns a register of eight bytes after a store to some of them.
func stored(register, offset uint64, width uint8, value uint64) uint64 {
	shift := offset % 8 * 8
	return register&^(^uint64(0)>>(64-8*width)<<shift) | value<<shift
}

// Occupant names what the program or the board has put in a range of addresses, or is empty.
func (b *Board) Occupant(address, size uint64) string {
	overlaps := func(start, length uint64) bool { return address < start+length && start < address+size }
	switch i := slices.IndexFunc(virt, func(d virtDevice) bool { return overlaps(d.address, d.size) }); {
	case b.occupies(address, size):
		return "a segment of the program"
	case i >= 0:
		return "the board's " + virt[i].name
	case b.options.Hosted && overlaps(stackTop-stackSize, stackSize):
		return "the program's stack"
	}
	return ""
}
