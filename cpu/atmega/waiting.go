package atmega

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// waiting finds a loop that only waits for a peripheral. If the hart comes back to one read in the same state, and has
// stored nothing, it will go round alike until something that it reads changes.
type waiting struct {
	watching bool
	start    loopState     // at the read with which the lap began
	retired  int           // instructions of the batch before that read
	reads    int           // since then
	until    event.Cycles  // when one of them may change
	loop     []avr.Retired // once found

	// After a lap that was no wait, ever more reads go by unwatched, so that other loops pay little.
	unwatched, patience int
}

// A loopState is all that decides where a loop with no stores goes next.
type loopState struct {
	pc, sp    uint16
	sreg      byte
	latches   [2]byte
	registers [0x60]byte // the working ones, and the I/O space as far as the core's own
}

// worthSkipping is the shortest wait that is.
const worthSkipping event.Cycles = 48

// noteRead is told of a read whose value will hold until the given cycle.
func (b *bus) noteRead(until event.Cycles) {
	if b.waiting.unwatched--; b.waiting.unwatched < 0 {
		b.watchRead(until)
	}
}

// watchRead ends the batch if the read closes a loop.
func (b *bus) watchRead(until event.Cycles) {
	const mostPatience = 63
	c, h, w := b.core, b.core.Hart, &b.waiting
	w.unwatched, w.until, w.reads = 0, min(w.until, until), w.reads+1
	switch {
	case !w.watching:
		w.watching, w.start, w.retired, w.reads, w.until = true, b.loopState(), len(h.Batch()), 0, until
		return
	case h.PC != w.start.pc && w.reads < longestLoop:
		return
	case h.InterruptsEnabled():
		w.until = min(w.until, b.nextChange())
	}
	w.watching = false
	// A wait that nothing ends is left for notePoll to find.
	if lap := h.Batch()[w.retired:]; w.until != never && w.until-c.now >= worthSkipping && w.start == b.loopState() && storesNothing(lap) {
		w.loop, w.patience = lap, 0
		h.Pause()
		return
	}
	w.unwatched, w.patience = w.patience, min(2*w.patience+1, mostPatience)
}

func (b *bus) loopState() loopState {
	h := b.core.Hart
	return loopState{h.PC, h.SP, h.SREG, [2]byte{b.timers.all[timer1].high, b.timers.all[timer3].high}, [0x60]byte(h.Data[:])}
}

// forget is for a write to a peripheral, which the loop must not have, and for a new batch.
func (w *waiting) forget() { w.watching, w.loop = false, nil }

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
	if laps == 0 {
		return 0
	}
	c.now += laps * lap
	for _, p := range c.Profiles {
		for _, r := range loop {
			p.kinds[r.Kind] += uint64(laps)
			p.charge(r.PC, uint64(laps), laps*c.cycles[r.Kind])
		}
	}
	return int(laps) * len(loop)
}
