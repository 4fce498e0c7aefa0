package bare

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// The interrupts, as bits of mip and mie.
const (
	softwareInterrupt = 3
	timerInterrupt    = 7
	externalInterrupt = 11
)

// interrupts are in order of priority. Each has a Line.
var interrupts = []struct {
	number uint64
	name   string
	from   func(*Board) event.Picoseconds
}{
	{externalInterrupt, "external interrupt", (*Board).externalFrom},
	{softwareInterrupt, "software interrupt", func(b *Board) event.Picoseconds { return b.clint.softwareFrom() }},
	{timerInterrupt, "timer interrupt", func(b *Board) event.Picoseconds { return b.clint.timerFrom() }},
}

func (b *Board) externalFrom() event.Picoseconds {
	from := event.Never
	for _, line := range b.lines {
		from = min(from, line())
	}
	return from
}

// pending is mip.
func (b *Board) pending() (bits uint64) {
	for _, i := range interrupts {
		bits |= bitIf(i.from(b) <= b.core.Now(), i.number)
	}
	return bits
}

// wakesAt returns the earliest time at which an interrupt that mie enables may be pending.
func (b *Board) wakesAt() event.Picoseconds {
	at := event.Never
	for _, i := range interrupts {
		if b.enabled>>i.number&1 != 0 {
			at = min(at, i.from(b))
		}
	}
	return at
}

// Interrupt takes one if it can. It returns the time by which it must be called again, unless the hart stops first
// with Deferred, Ecall or Faulted: it must follow each of those too.
func (b *Board) Interrupt() event.Picoseconds {
	b.next = event.Never
	if b.ending != nil || b.enabled == 0 || b.privilege == machineMode && b.status&statusMIE == 0 {
		return b.next
	}
	pending := b.pending() & b.enabled
	for _, i := range interrupts {
		if pending>>i.number&1 != 0 {
			b.Stats.Interrupts++
			t := trap{cause: 1<<(8*b.wordSize()-1) | i.number, pc: b.hart.PC, name: i.name}
			b.checkStorm(&t)
			b.enter(t, b.vector&1*4*i.number)
			return b.next
		}
	}
	b.next = b.wakesAt()
	return b.next
}

// NextInterrupt returns what Interrupt last did, brought up to date, and takes none. The core need not be drained.
func (b *Board) NextInterrupt() event.Picoseconds {
	if b.mayBeInterrupted() {
		b.next = b.wakesAt()
	}
	return b.next
}

func (b *Board) mayBeInterrupted() bool { return b.next != event.Never }

// CheckWait says why wfi is illegal.
func (b *Board) CheckWait() error {
	if b.privilege == userMode && b.status&statusTW != 0 {
		return errors.New("mstatus.TW keeps user mode from waiting")
	}
	return nil
}

// Wait is wfi. It ends when an interrupt is pending, whether or not mstatus lets it be taken.
func (b *Board) Wait() {
	for b.htif.flush(); b.ending == nil && b.pending()&b.enabled == 0; {
		if at := b.wakesAt(); at != event.Never {
			b.end(b.core.IdleUntil(at))
			continue
		}
		why := "mie enables no interrupt"
		if b.enabled != 0 {
			why = "no interrupt that mie enables will ever be pending"
		}
		if b.handling != nil {
			why += "; it is in the handler of " + b.describe(b.handling)
		}
		b.fail(riscv.SIGKILL, "nothing can wake the wfi at pc %s: %s", b.place(b.hart.PC-4), why)
	}
}
