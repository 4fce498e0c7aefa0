package atmega

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// HostPort is the first of the reserved addresses through which a program talks to the simulator.
const HostPort = 0xf8

// bus routes the hart's I/O. A peripheral is brought up to date when it is touched, and has events only while
// it may interrupt. A register that nothing models keeps what was written to it.
type bus struct {
	core       *Core
	timer      timer
	uart       uart
	unmodelled map[string]bool     // the peripherals that have been warned about
	warned     [avr.SRAMStart]bool // and the registers that belong wholly to them
	waiting    waiting
	used       bool // since the check for an idle loop began
	polling
}

func newBus(c *Core) bus {
	return bus{core: c, uart: newUART(c.wiring), unmodelled: map[string]bool{}}
}

// UsedUnmodelled reports whether the program has touched a peripheral that is not simulated.
func (c *Core) UsedUnmodelled() bool { return len(c.unmodelled) > 0 }

func (b *bus) Read(address uint16) (value byte) {
	c := b.core
	c.catchUp()
	b.used = true
	steady, until := true, never // the value holds till then
	switch address {
	case tcnt1:
		b.timer.advance(c.now)
		value, steady, until = b.timer.read(address), b.timer.prescale() == 0, b.timer.afterTicks(1)
	case tifr, etifr:
		b.timer.advance(c.now)
		value, steady, until = b.timer.read(address), b.timer.prescale() == 0, b.timer.nextFlag()
	case icr1, icr1 + 1, ocr1b, ocr1b + 1, ocr1a, ocr1a + 1, tcnt1 + 1, tccr1b, tccr1a, ocr1c, ocr1c + 1, tccr1c:
		value, steady = b.timer.read(address), b.timer.prescale() == 0
	case ubrr0l, ucsr0b, ucsr0a, udr0, ubrr0h, ucsr0c:
		b.uart.advance(c.now)
		value = b.uart.read(address)
		steady = b.uart.steady()
		if address == ucsr0a || address == udr0 { // either may start a byte on its way in
			until = b.uart.holdsUntil(address)
			b.arm()
		}
	case timsk, etimsk, sfior, mcucr:
		value = c.Hart.Data[address]
	default:
		if address >= HostPort {
			value, steady, until = c.wiring.Host.Read(address), false, c.now
		} else {
			b.useUnmodelled(address)
			value = c.Hart.Data[address]
		}
	}
	b.noteRead(until)
	b.notePoll(address, steady)
	return value
}

func (b *bus) Write(address uint16, value byte) {
	c := b.core
	b.polls, b.used = 0, true
	b.waiting.forget()
	if b.warned[address] {
		c.Hart.Data[address] = value
		return
	}
	c.catchUp()
	b.timer.advance(c.now)
	b.uart.advance(c.now)
	for _, shared := range sharedRegisters {
		if shared.address == address && value&shared.bits != 0 {
			b.warn(address, shared.peripheral)
		}
	}
	switch address {
	case icr1, icr1 + 1, ocr1b, ocr1b + 1, ocr1a, ocr1a + 1, tcnt1, tcnt1 + 1, tccr1b, tccr1a, ocr1c, ocr1c + 1, tccr1c, tifr, etifr:
		if b.timer.write(address, value); b.timer.external() {
			b.warn(address, "the external clock of Timer1")
		}
	case ubrr0l, ucsr0b, ucsr0a, udr0, ubrr0h, ucsr0c:
		b.uart.write(address, value)
	case timsk, etimsk, mcucr:
		c.Hart.Data[address] = value
		b.timer.enabled = c.Hart.Data[timsk]&timerBits | c.Hart.Data[etimsk]&compareC
	case sfior:
		const resetPrescaler = 0x01
		if c.Hart.Data[sfior] = value &^ resetPrescaler; value&resetPrescaler != 0 {
			b.timer.resetPrescaler()
		}
	default:
		if address >= HostPort {
			c.wiring.Host.Write(address, value)
			c.Hart.Pause()
			return
		}
		b.useUnmodelled(address)
		c.Hart.Data[address] = value
	}
	b.arm()
}

func (b *bus) useUnmodelled(address uint16) {
	if !b.warned[address] {
		b.warned[address] = true
		b.warn(address, registers[address].peripheral)
	}
}

func (b *bus) warn(address uint16, peripheral string) {
	if !b.unmodelled[peripheral] {
		b.unmodelled[peripheral] = true
		b.core.wiring.Warn(fmt.Sprintf("%s is not simulated, and the program uses it through %s", peripheral, registers[address].name))
	}
}

// nextChange returns the next cycle at which a peripheral may raise an interrupt that is enabled.
func (b *bus) nextChange() event.Cycles { return min(b.timer.nextChange(), b.uart.nextChange()) }

// arm puts that change on the event queue, unless an earlier event will. The batch ends if it was planned without
// knowing of an interrupt.
func (b *bus) arm() {
	c := b.core
	next := b.nextChange()
	if c.Hart.InterruptsEnabled() && (next < c.armed || b.pending() != 0) {
		c.Hart.Pause()
	}
	if next < c.armed {
		c.armed = next
		c.wiring.Queue.Schedule(c.wiring.Clock.Time(next), event.UnitPriority, b, uint64(next))
	}
}

// Handle takes the cycle of the event as its token. An event that an earlier one replaced does nothing.
func (b *bus) Handle(_ event.Picoseconds, cycle uint64) {
	if c := b.core; event.Cycles(cycle) == c.armed {
		c.armed, b.polls = never, 0
		b.timer.advance(c.now)
		b.uart.advance(c.now)
		b.arm()
	}
}

// The interrupts, in order of priority.
const (
	vectorCapture     = 11
	vectorCompareA    = 12
	vectorCompareB    = 13
	vectorOverflow    = 14
	vectorReceived    = 18
	vectorEmpty       = 19
	vectorTransmitted = 20
	vectorCompareC    = 24
)

var interrupts = []struct {
	vector      int
	timer, uart byte // its flag
}{
	{vectorCapture, capture, 0}, {vectorCompareA, compareA, 0}, {vectorCompareB, compareB, 0}, {vectorOverflow, overflow, 0},
	{vectorReceived, 0, received}, {vectorEmpty, 0, empty}, {vectorTransmitted, 0, transmitted}, {vectorCompareC, compareC, 0},
}

// pending returns the vector of the most urgent interrupt that is raised and enabled, or 0.
func (b *bus) pending() int {
	timer, uart := b.timer.flags&b.timer.enabled, b.uart.status&b.uart.control
	if timer|uart&(received|empty|transmitted) == 0 {
		return 0
	}
	for _, i := range interrupts {
		if timer&i.timer|uart&i.uart != 0 {
			return i.vector
		}
	}
	return 0
}

// acknowledge clears the flag of an interrupt that has been taken, if it is one that clears itself.
func (b *bus) acknowledge(vector int) {
	for _, i := range interrupts {
		if i.vector == vector {
			b.timer.flags &^= i.timer
			b.uart.status &^= i.uart & transmitted
		}
	}
}
