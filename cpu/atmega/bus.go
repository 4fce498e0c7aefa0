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
	timers     timers
	eeprom     eeprom
	uart       uart
	unmodelled map[string]bool     // the peripherals that have been warned about
	warned     [avr.SRAMStart]bool // and the registers that belong wholly to them
	waiting    waiting
	used       bool // since the check for an idle loop began
	polling
}

func newBus(c *Core) bus {
	return bus{core: c, timers: newTimers(), uart: newUART(c.wiring), unmodelled: map[string]bool{}}
}

// UsedUnmodelled reports whether the program has touched a peripheral that is not simulated.
func (c *Core) UsedUnmodelled() bool { return len(c.unmodelled) > 0 }

func (b *bus) Read(address uint16) (value byte) {
	c := b.core
	c.catchUp()
	b.used = true
	steady, until := true, never // the value holds till then
	switch address {
	case tifr, etifr:
		b.timers.advance(c.now)
		value, until = b.timers.flags(address), b.timers.nextFlag()
		steady = until == never
	case eecr:
		b.eeprom.advance(c.now)
		value, until = b.eeprom.control, b.eeprom.holdsUntil()
		steady = until == never
	case ubrr0l, ucsr0b, ucsr0a, udr0, ubrr0h, ucsr0c:
		b.uart.advance(c.now)
		value = b.uart.read(address)
		steady = b.uart.steady()
		if address == ucsr0a || address == udr0 { // either may start a byte on its way in
			until = b.uart.holdsUntil(address)
			b.arm()
		}
	case timsk, etimsk, sfior, mcucr, assr, eedr, eear, eear + 1:
		value = c.Hart.Data[address]
	default:
		if address >= HostPort {
			value, steady, until = c.wiring.Host.Read(address), false, c.now
		} else if r := timerRegisters[address]; r.as != 0 {
			t := &b.timers.all[r.timer]
			if r.as == tcnt1 {
				t.advance(c.now)
				until = t.afterTicks(1)
			}
			value, steady = t.read(r.as), t.period == 0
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
	b.advance()
	for _, shared := range sharedRegisters {
		if shared.address == address && value&shared.bits != 0 {
			b.warn(address, shared.peripheral)
		}
	}
	switch address {
	case tifr:
		b.timers.clearFlags(value, 0)
	case etifr:
		b.timers.clearFlags(0, value)
	case eecr:
		b.controlEEPROM(value)
	case eear, eear + 1:
		if !b.eeprom.busy() {
			c.Hart.Data[address] = value
		}
	case ubrr0l, ucsr0b, ucsr0a, udr0, ubrr0h, ucsr0c:
		b.uart.write(address, value)
	case timsk, etimsk, mcucr, assr, eedr:
		c.Hart.Data[address] = value
		b.timers.enable(c.Hart.Data[timsk], c.Hart.Data[etimsk])
	case sfior:
		c.Hart.Data[sfior] = value &^ (resetOwnPrescaler | resetSharedPrescaler)
		b.timers.resetPrescalers(value, c.now)
	default:
		if address >= HostPort {
			c.wiring.Host.Write(address, value)
			c.Hart.Pause()
			return
		}
		if r := timerRegisters[address]; r.as != 0 {
			t := b.timers.use(r, c.now)
			if t.write(r.as, value); t.external() {
				b.warn(address, "the external clock of "+registers[address].peripheral)
			}
			break
		}
		b.useUnmodelled(address)
		c.Hart.Data[address] = value
	}
	b.arm()
}

// advance brings every peripheral up to the core's time.
func (b *bus) advance() {
	b.timers.advance(b.core.now)
	b.uart.advance(b.core.now)
	b.eeprom.advance(b.core.now)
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
func (b *bus) nextChange() event.Cycles {
	return min(b.timers.nextChange(), b.uart.nextChange(), b.eeprom.nextChange())
}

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
		b.advance()
		b.arm()
	}
}

// Timer1's interrupts, and that of the EEPROM.
const vectorCompareA, vectorOverflow, vectorEEPROM = 12, 14, 22

// interrupts are in order of priority.
var interrupts = []struct {
	vector     int
	timer      int
	flag, uart byte // the timer's, or else UART0's
}{
	{9, timer2, compareA, 0}, {10, timer2, overflow, 0},
	{11, timer1, capture, 0}, {vectorCompareA, timer1, compareA, 0}, {13, timer1, compareB, 0}, {vectorOverflow, timer1, overflow, 0},
	{15, timer0, compareA, 0}, {16, timer0, overflow, 0},
	{18, 0, 0, received}, {19, 0, 0, empty}, {20, 0, 0, transmitted}, {vectorEEPROM, 0, 0, 0}, {24, timer1, compareC, 0},
	{25, timer3, capture, 0}, {26, timer3, compareA, 0}, {27, timer3, compareB, 0}, {28, timer3, compareC, 0}, {29, timer3, overflow, 0},
}

// pending returns the vector of the most urgent interrupt that is raised and enabled, or 0.
func (b *bus) pending() int {
	uart, eeprom := b.uart.status&b.uart.control&(received|empty|transmitted), b.eeprom.interrupting()
	if b.timers.interrupting()|uart == 0 && !eeprom {
		return 0
	}
	for _, i := range interrupts {
		if t := &b.timers.all[i.timer]; t.flags&t.enabled&i.flag|uart&i.uart != 0 || eeprom && i.vector == vectorEEPROM {
			return i.vector
		}
	}
	return 0
}

// acknowledge clears the flag of an interrupt that has been taken, if it is one that clears itself.
func (b *bus) acknowledge(vector int) {
	for _, i := range interrupts {
		if i.vector == vector {
			b.timers.all[i.timer].flags &^= i.flag
			b.uart.status &^= i.uart & transmitted
			return
		}
	}
}
