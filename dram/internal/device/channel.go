package device

import "github.com/cyclesweep/cyclesweep/event"

// Closed is the row of a bank that has none open.
const Closed = -1

// activateWindow is the number of ACTs that tFAW admits.
const activateWindow = 4

// allowed holds the time from which each command may be given.
// Its length is a power of two, so that a mask can stand in for a check of bounds.
type allowed [8]event.Picoseconds

var _ = allowed{commands - 1: 0} // every command has a place

// Bank is one row buffer.
type Bank struct {
	Row      int32 // or Closed
	Accesses int   // since the row was opened
	allowed  allowed
}

type rank struct {
	banks     []Bank
	allowed   allowed
	activates [activateWindow]event.Picoseconds // a ring of the latest
	oldest    uint8
}

// Issued is one command as the chips see it.
type Issued struct {
	At      event.Picoseconds
	Command Command
	Place   Place
	// Implied marks a command that takes no slot on the command bus: an auto-precharge, or a part of a refresh.
	Implied bool
}

// Channel keeps the "allowed at" times of every bank. Nothing ticks: commands are booked ahead, at those times.
type Channel struct {
	Bus CommandBus
	// Watch, if set, sees each command as it is booked, which is not always in order of time.
	Watch func(Issued)
	// Activates and Precharges count the rows opened and closed.
	Activates, Precharges uint64

	ranks []rank
	holds [commands][scopes][]hold // the rules, by the command that sets them off
	faw   event.Picoseconds
}

// A hold is one command that a rule keeps waiting.
type hold struct {
	command Command
	wait    event.Picoseconds
}

// NewChannel returns a channel with every row closed, whose data bus is free from the given time.
func NewChannel(layout Layout, rules []Rule, bus CommandBus, dataFrom event.Picoseconds) *Channel {
	c := &Channel{Bus: bus, ranks: make([]rank, layout.Ranks)}
	for i := range c.ranks {
		r := &c.ranks[i]
		r.allowed[RD], r.allowed[WR] = dataFrom, dataFrom
		r.banks = make([]Bank, layout.Banks)
		for j := range r.banks {
			r.banks[j].Row = Closed
		}
		for j := range r.activates {
			r.activates[j] = -event.Second
		}
	}
	for _, rule := range rules {
		if rule.in == fourthLatest {
			c.faw = rule.wait
			continue
		}
		for _, after := range rule.after {
			for _, next := range rule.next {
				c.holds[after][rule.in] = append(c.holds[after][rule.in], hold{next, rule.wait})
			}
		}
	}
	return c
}

// Bank returns the bank that holds p.
func (c *Channel) Bank(p Place) *Bank { return &c.ranks[p.Rank].banks[p.Bank] }

// Earliest returns the time from which the bank that holds p takes the command.
func (c *Channel) Earliest(command Command, p Place) event.Picoseconds {
	r := &c.ranks[p.Rank]
	return max(r.allowed[command], r.banks[p.Bank].allowed[command])
}

// Access books a RD or WR, after whatever PRE and ACT it needs, and returns its time.
func (c *Channel) Access(now event.Picoseconds, column Command, p Place) event.Picoseconds {
	c.Bus.forget(now)
	bank := c.Bank(p)
	if bank.Row != p.Row {
		if bank.Row != Closed {
			c.Precharges++
			// gem5 lets no later PRE of the rank overtake this one.
			c.ranks[p.Rank].allowed[PRE] = c.book(now, PRE, p)
		}
		c.Activates++
		c.book(now, ACT, p)
		bank.Row, bank.Accesses = p.Row, 0
	}
	bank.Accesses++
	return c.book(now, column, p)
}

// Close precharges the open bank that holds p as soon as it may, as part of the access just booked.
func (c *Channel) Close(now event.Picoseconds, p Place) {
	c.Precharges++
	c.Bank(p).Row = Closed
	c.issue(max(now, c.Earliest(PRE, p)), PRE, p, true)
}

// Refresh closes all the rows of a rank together and books a REF. It returns when that starts, and when it ends.
func (c *Channel) Refresh(now event.Picoseconds, rank int32) (start, end event.Picoseconds) {
	r := &c.ranks[rank]
	closeAt := max(now, r.allowed[PRE])
	for i := range r.banks {
		closeAt = max(closeAt, r.banks[i].allowed[PRE])
	}
	for i := range r.banks {
		if r.banks[i].Row != Closed {
			c.Close(closeAt, Place{Rank: rank, Bank: int32(i)})
		}
	}
	start = max(now, r.allowed[REF])
	c.issue(start, REF, Place{Rank: rank}, true)
	return start, max(start, r.allowed[ACT])
}

func (c *Channel) book(now event.Picoseconds, command Command, p Place) event.Picoseconds {
	at := c.Bus.book(max(now, c.Earliest(command, p)))
	c.issue(at, command, p, false)
	return at
}

// issue applies every rule that the command sets off.
func (c *Channel) issue(at event.Picoseconds, command Command, p Place, implied bool) {
	if c.Watch != nil {
		c.Watch(Issued{At: at, Command: command, Place: p, Implied: implied})
	}
	own, holds := &c.ranks[p.Rank], &c.holds[command]
	if command == ACT {
		own.activates[own.oldest] = at
		own.oldest = (own.oldest + 1) % activateWindow
		own.allowed[ACT] = max(own.allowed[ACT], own.activates[own.oldest]+c.faw)
	}
	own.banks[p.Bank].allowed.hold(at, holds[sameBank])
	own.allowed.hold(at, holds[sameRank])
	for i := range c.ranks {
		if other := &c.ranks[i]; other != own {
			other.allowed.hold(at, holds[otherRanks])
		}
	}
}

func (a *allowed) hold(from event.Picoseconds, holds []hold) {
	for _, h := range holds {
		at := &a[int(h.command)%len(a)]
		*at = max(*at, from+h.wait)
	}
}
