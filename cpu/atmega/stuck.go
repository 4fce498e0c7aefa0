package atmega

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// stuckError ends a program that polls a register which will never change.
type stuckError struct{ register string }

func (s *stuckError) Error() string {
	return "the program waits for ever for a change in " + s.register + ", which nothing here can make"
}

// polling proves a program stuck: it reads only what cannot change, and comes back to the very same state.
type polling struct {
	polls  int
	before hartState
	stuck  *stuckError
}

type hartState struct {
	pc, sp uint16
	sreg   byte
	data   [avr.SRAMEnd]byte
}

// In polls.
const checkInterval, longestLoop = 1024, 8

func (b *bus) notePoll(address uint16, steady bool) {
	if b.polls++; !steady {
		b.polls = 0
	} else if b.polls >= checkInterval {
		b.checkStuck(address)
	}
}

func (b *bus) checkStuck(address uint16) {
	h := b.core.Hart
	switch state := (hartState{h.PC, h.SP, h.SREG, h.Data}); {
	case b.polls == checkInterval:
		b.before = state
	case b.polls > checkInterval+longestLoop || b.pending() != 0 || b.nextChange() != never:
		b.polls = 0
	case state == b.before:
		b.stuck = &stuckError{registers[address].name}
		h.Pause()
	}
}

var errIdleLoop = errors.New("the program goes round a loop that changes nothing, and no interrupt can come to end it")

// idling proves the same of a loop that uses no peripheral, such as one that waits for a handler to set a variable.
// Now and then the core takes a few instructions one at a time, and looks for the state in which they began.
type idling struct {
	untilCheck int // instructions; below zero during a check
	began      hartState
}

// In instructions.
const idleCheckInterval, longestIdleLoop = 1 << 18, 128

func (c *Core) checkIdleLoop() error {
	switch h := c.Hart; {
	case c.canBeInterrupted() || c.untilCheck < 0 && c.used || c.untilCheck < -longestIdleLoop:
		c.untilCheck = idleCheckInterval
	case c.untilCheck == 0:
		c.began, c.used = hartState{h.PC, h.SP, h.SREG, h.Data}, false
	case h.PC == c.began.pc && c.began == hartState{h.PC, h.SP, h.SREG, h.Data}:
		return errIdleLoop
	}
	return nil
}
