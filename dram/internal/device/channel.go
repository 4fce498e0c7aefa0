package device

import "github.com/cyclesweep/cyclesweep/event"

// Closed is the row of a bank that has none open.
const Closed = -1

// activateWindow is the number of ACTs that tFAW admits.
const activateWindow = 4

// allowed holds the time from which each command may be given.
type allowed [commands]event.Picoseconds

// Bank is one row buffer.
type Bank struct {
	Row      int32 // or Closed
	Accesses int   // since the row was opened
	allowed  allowed
}

type rank struct {
	banks     []Bank
	allowed   allowed
	activates [activateWindow]event.Picoseconds // the latest first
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
	rules [commands][]Rule // by the command that sets them off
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
		for _, command := range rule.after {
			c.rules[command] = append(c.rules[command], rule)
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
	c.issue(Issued{At: max(now, c.Earliest(PRE, p)), Command: PRE, Place: p, Implied: true})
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
	c.issue(Issued{At: start, Command: REF, Place: Place{Rank: rank}, Implied: true})
	return start, max(start, r.allowed[ACT])
}

func (c *Channel) book(now event.Picoseconds, command Command, p Place) event.Picoseconds {
	at := c.Bus.book(max(now, c.Earliest(command, p)))
	c.issue(Issued{At: at, Command: command, Place: p})
	return at
}

// issue applies every rule that the command sets off.
func (c *Channel) issue(given Issued) {
	if c.Watch != nil {
		c.Watch(given)
	}
	own := &c.ranks[given.Place.Rank]
	if given.Command == ACT {
		copy(own.activates[1:], own.activates[:])
		own.activates[0] = given.At
	}
	rules := c.rules[given.Command]
	for i := range rules {
		rule := &rules[i]
		until := given.At + rule.wait
		if rule.back != 0 {
			until = own.activates[rule.back-1] + rule.wait
		}
		switch rule.in {
		case sameBank:
			own.banks[given.Place.Bank].allowed.hold(rule.next, until)
		case sameRank:
			own.allowed.hold(rule.next, until)
		case otherRanks:
			for j := range c.ranks {
				if other := &c.ranks[j]; other != own {
					other.allowed.hold(rule.next, until)
				}
			}
		}
	}
}

func (a *allowed) hold(held []Command, until event.Picoseconds) {
	for _, command := range held {
		a[command] = max(a[command], until)
	}
}
