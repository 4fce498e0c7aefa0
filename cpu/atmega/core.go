// Package atmega times an ATmega128: the cycles of each instruction, its interrupts, timers, EEPROM and UART0.
//
// Deprecated: it is for the simulator. Use cyclesweep.Run.
package atmega

import (
	"io"
	"math"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

const never event.Cycles = math.MaxInt64

// Wiring is what surrounds the chip.
type Wiring struct {
	Queue    *event.Queue
	Clock    event.Clock
	Receive  io.ByteReader // UART0's line in. It is read only once the program waits for input.
	Transmit func(byte)
	Host     avr.Peripherals // answers from HostPort up, where the part has no registers
	Warn     func(text string)
}

// Core is the chip. It runs its hart in batches that end before anything could interrupt them.
type Core struct {
	Hart *avr.Hart
	// Profiles are all given what happens from now on.
	Profiles []*Profile
	EEPROM   [4096]byte // erased at first

	wiring Wiring
	now    event.Cycles
	cycles [math.MaxUint8 + 1]event.Cycles // by kind, with wait states
	most   event.Cycles                    // the largest of those
	timed  int                             // instructions of the batch that now includes
	armed  event.Cycles                    // the earliest of the core's events on the queue
	bus
	idling
}

// New returns a chip that has just been reset. Load its hart's flash before running it.
func New(config Config, wiring Wiring) *Core {
	c := &Core{wiring: wiring, armed: never, idling: idling{untilCheck: idleCheckInterval}}
	for kind, cost := range costs {
		c.cycles[kind] = cost.cycles + cost.sramWait(config) + cost.flashWait(config)
		c.most = max(c.most, c.cycles[kind])
	}
	for i := range c.EEPROM {
		c.EEPROM[i] = 0xff
	}
	c.bus = newBus(c)
	c.Hart = avr.NewHart(&c.bus)
	return c
}

// Now returns the cycles since reset.
func (c *Core) Now() event.Cycles { return c.now }

// Run takes an interrupt if one is due, then runs and times up to limit instructions, and returns how many.
// It reports avr.Slept and avr.Spinning only if nothing can ever end them. An error is an *avr.Fault, or an endless wait.
func (c *Core) Run(limit int) (int, avr.Stop, error) {
	count, stop, err := c.runBatch(min(limit, max(1, c.untilCheck)))
	if c.untilCheck -= count; c.untilCheck <= 0 && count > 0 && err == nil && stop != avr.Slept && stop != avr.Spinning {
		err = c.checkIdleLoop()
	}
	return count, stop, err
}

func (c *Core) runBatch(limit int) (int, avr.Stop, error) {
	batch := limit
	if c.Hart.InterruptsEnabled() {
		c.runEvents()
		if vector := c.pending(); vector != 0 && c.Hart.Interruptible() {
			if err := c.interrupt(vector); err != nil {
				return 0, avr.Paused, err
			}
		}
		batch = int(min(event.Cycles(limit), max(1, (c.armed-c.now)/c.most)))
	}
	c.waiting.forget()
	retired, stop, err := c.Hart.Run(batch)
	c.catchUp()
	c.timed = 0
	c.profile(retired)
	count := len(retired)
	switch {
	case err == nil && c.stuck != nil:
		err = c.stuck
	case stop == avr.Slept && c.sleep():
		stop = avr.Paused
	case stop == avr.Spinning && c.canBeInterrupted():
		count, stop = count+c.repeat(retired[count-1:], never, limit-count), avr.Paused
	case err == nil && c.waiting.loop != nil:
		count += c.repeat(c.waiting.loop, c.waiting.until, limit-count)
	}
	return count, stop, err
}

// catchUp adds the time of what the hart has retired since the last call.
func (c *Core) catchUp() {
	batch, now := c.Hart.Batch(), c.now
	for _, r := range batch[c.timed:] {
		now += c.cycles[r.Kind]
	}
	c.now, c.timed = now, len(batch)
}

func (c *Core) profile(batch []avr.Retired) {
	for _, p := range c.Profiles {
		for _, r := range batch {
			p.charge(r.PC, 1, c.cycles[r.Kind])
			p.kinds[r.Kind]++
		}
	}
}

// runEvents brings the peripherals that can interrupt up to the core's time.
func (c *Core) runEvents() {
	if c.armed <= c.now {
		c.wiring.Queue.RunUntil(c.wiring.Clock.Time(c.now))
	}
}

func (c *Core) interrupt(vector int) error {
	if err := c.Hart.Interrupt(vector); err != nil {
		return err
	}
	c.acknowledge(vector)
	c.now += c.cycles[interruptEntry]
	for _, p := range c.Profiles {
		p.kinds[interruptEntry]++
		p.charge(c.Hart.PC, 0, c.cycles[interruptEntry])
	}
	return nil
}

func (c *Core) canBeInterrupted() bool {
	c.runEvents()
	return c.Hart.InterruptsEnabled() && (c.pending() != 0 || c.nextChange() != never)
}

// The sleep bits of MCUCR. Every mode but idle stops the clock of the timers and UART0.
const (
	sleepEnable = 0x20
	sleepMode   = 0x1c
)

// sleep waits for an interrupt, and reports whether one came. With interrupts off it is the customary end of a
// program under a simulator, whether or not sleeping is enabled.
func (c *Core) sleep() (woken bool) {
	// A timer has at most ten events a period, so a flag that this many have not raised never will be.
	const mostEvents = 64
	switch control := c.Hart.Data[mcucr]; {
	case !c.Hart.InterruptsEnabled():
		return false
	case control&sleepEnable == 0:
		return true
	case control&sleepMode != 0:
		return false
	}
	start := c.now
	for events := 0; c.canBeInterrupted() && c.pending() == 0 && events < mostEvents; events++ {
		c.now = c.nextChange()
	}
	if c.pending() == 0 {
		c.now = start
		return false
	}
	asleepFor := c.now + wakeUp - start
	c.now = start
	c.halt(c.Hart.PC-1, asleepFor)
	return true
}

// halt lets some cycles pass with the core idle, and charges them to an instruction.
func (c *Core) halt(pc uint16, cycles event.Cycles) {
	c.now += cycles
	for _, p := range c.Profiles {
		p.kinds[asleep] += uint64(cycles)
		p.charge(pc, 0, cycles)
	}
}
