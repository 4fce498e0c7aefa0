package atmega

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// flagWait finds a loop that only waits for a flag of Timer1 or UART0. If the hart comes back to one read in the
// same state, has stored nothing and reads the same value, it will go round alike until that value changes.
type flagWait struct {
	last    flagRead
	retired int           // instructions of the batch before that read
	loop    []avr.Retired // once found
	until   event.Cycles  // when the value may change
}

// A flagRead is all that decides where a loop with no stores goes next.
type flagRead struct {
	made        bool
	pc, sp      uint16
	sreg, value byte
	registers   [0x60]byte // the working ones, and the I/O space as far as the core's own
}

// noteFlags is told of a read whose value will hold until the given cycle. It ends the batch if that closes a loop.
func (b *bus) noteFlags(value byte, until event.Cycles) {
	const worthSkipping = 32 // cycles
	c, w := b.core, &b.flagWait
	if until-c.now < worthSkipping {
		w.forget()
		return
	}
	h, batch := c.Hart, c.Hart.Batch()
	read := flagRead{made: true, pc: h.PC, sp: h.SP, sreg: h.SREG, value: value}
	copy(read.registers[:], h.Data[:])
	if read == w.last && storesNothing(batch[w.retired:]) {
		w.loop, w.until = batch[w.retired:], until
		h.Pause()
	}
	w.last, w.retired = read, len(batch)
}

// forget is for any other use of a peripheral, which the loop must not have.
func (w *flagWait) forget() { w.last.made, w.loop = false, nil }

func storesNothing(loop []avr.Retired) bool {
	for _, r := range loop {
		if costs[r.Kind].writes > 0 || r.Kind == avr.StoreProgram {
			return false
		}
	}
	return true
}

// repeat charges for more laps of a loop that changes nothing: as many as end by the given cycle and before any
// interrupt, within a limit of instructions. It returns the instructions.
func (c *Core) repeat(loop []avr.Retired, until event.Cycles, limit int) int {
	if c.Hart.InterruptsEnabled() {
		if c.pending() != 0 {
			return 0
		}
		until = min(until, c.armed)
	}
	var lap event.Cycles
	for _, r := range loop {
		lap += c.cycles[r.Kind]
	}
	laps := max(0, min(event.Cycles(limit/len(loop)), (until-c.now)/lap))
	c.now += laps * lap
	for _, p := range c.Profiles {
		for _, r := range loop {
			p.kinds[r.Kind] += uint64(laps)
			p.Sites[r.PC].Instructions += uint64(laps)
			p.Sites[r.PC].Cycles += laps * c.cycles[r.Kind]
		}
	}
	return int(laps) * len(loop)
}
