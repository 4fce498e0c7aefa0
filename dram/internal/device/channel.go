package device

import "github.com/cyclesweep/cyclesweep/event"

// Closed is the row of a bank that has none open.
const Closed = -1

// activateWindow is the number of ACTs that tFAW admits.
const activateWindow = 4

// allowed holds the time from which each command may be given.
type allowed [commands]event.Picoseconds

// hold keeps a command waiting for as long after a time as a row of Channel.waits says.
func (a *allowed) hold(command Command, from event.Picoseconds, waits *allowed) {
	a[command] = max(a[command], from+waits[command])
}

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
	// waits has the rules, by the command that sets them off. Only the entries that DDR3 has are looked at: walking
	// lists of rules took a tenth of a miss's time.
	waits [commands][scopes]allowed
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
	for after := range c.waits {
		for in := range scopes {
			for next := range commands {
				c.waits[after][in][next] = -event.Second
			}
		}
	}
	for _, rule := range rules {
		for _, after := range rule.after {
			for _, next := range rule.next {
				c.waits[after][rule.in][next] = rule.wait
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

// Access books a RD or WR, after whatever PRE and ACT it needs. It returns its time, and whether its row was open.
func (c *Channel) Access(now event.Picoseconds, column Command, p Place) (at event.Picoseconds, hit bool) {
	c.Bus.forget(now)
	r := &c.ranks[p.Rank]
	bank := &r.banks[p.Bank]
	if hit = bank.Row == p.Row; !hit {
		if bank.Row != Closed {
			at = c.Bus.book(max(now, r.allowed[PRE], bank.allowed[PRE]))
			r.allowed[PRE] = at // gem5 lets no later PRE of the rank overtake this one
			c.precharge(at, r, bank)
			c.show(at, PRE, p, false)
		}
		at = c.Bus.book(max(now, r.allowed[ACT], bank.allowed[ACT]))
		c.Activates++
		bank.Row, bank.Accesses = p.Row, 0
		r.activates[r.oldest%activateWindow] = at
		r.oldest++
		waits := &c.waits[ACT]
		bank.allowed.hold(RD, at, &waits[sameBank])
		bank.allowed.hold(WR, at, &waits[sameBank])
		bank.allowed.hold(PRE, at, &waits[sameBank])
		r.allowed.hold(ACT, at, &waits[sameRank])
		r.allowed.hold(ACT, r.activates[r.oldest%activateWindow], &waits[fourthLatest])
		c.show(at, ACT, p, false)
	}
	at = c.Bus.book(max(now, r.allowed[column], bank.allowed[column]))
	bank.Accesses++
	waits := &c.waits[column]
	bank.allowed.hold(PRE, at, &waits[sameBank])
	for i := range c.ranks {
		other, in := &c.ranks[i], &waits[otherRanks]
		if other == r {
			in = &waits[sameRank]
		}
		other.allowed.hold(RD, at, in)
		other.allowed.hold(WR, at, in)
	}
	c.show(at, column, p, false)
	return at, hit
}

// Close precharges the open bank that holds p as soon as it may, as part of the access just booked.
func (c *Channel) Close(now event.Picoseconds, p Place) {
	at := max(now, c.Earliest(PRE, p))
	c.precharge(at, &c.ranks[p.Rank], c.Bank(p))
	c.show(at, PRE, p, true)
}

func (c *Channel) precharge(at event.Picoseconds, r *rank, bank *Bank) {
	c.Precharges++
	bank.Row = Closed
	bank.allowed.hold(ACT, at, &c.waits[PRE][sameBank])
	r.allowed.hold(REF, at, &c.waits[PRE][sameRank])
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
	r.allowed.hold(ACT, start, &c.waits[REF][sameRank])
	r.allowed.hold(REF, start, &c.waits[REF][sameRank])
	c.show(start, REF, Place{Rank: rank}, true)
	return start, max(start, r.allowed[ACT])
}

func (c *Channel) show(at event.Picoseconds, command Command, p Place, implied bool) {
	if c.Watch != nil {
		c.Watch(Issued{at, command, p, implied})
	}
}
