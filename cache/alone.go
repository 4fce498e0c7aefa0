package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Most misses of an in-order core are alone in the memory system. This file is a shortcut for them, through simple
// caches: write-back ones with no prefetcher, which one miss does not block. It leaves the MSHRs, buses and events just
// as the general way would, so that either can take over at any stage.

// loneReader is a memory that can answer a read without an event of its own.
type loneReader interface {
	ReadAlone(now event.Picoseconds, address uint64, size isa.Bytes) (event.Picoseconds, bool)
}

func (c *Cache) idle() bool { return c.simple && c.awaited == 0 && !c.blocked }

// awaitsOne reports whether the cache awaits one line, for one access that keeps it.
func (c *Cache) awaitsOne() bool {
	if !c.simple || c.awaited != 1 || c.blocked || c.intruded {
		return false
	}
	targets := c.misses[0].targets
	return len(targets) == 1 && !targets[0].unkept
}

// awaitAlone takes the first MSHR of an idle cache, and returns its target, whose recipient is yet to be filled in.
func (c *Cache) awaitAlone(since event.Picoseconds, address uint64, size isa.Bytes, token uint64) *target {
	m := &c.misses[0]
	c.stats.Misses++
	c.awaited, c.intruded, m.block, m.targets = 1, false, c.block(address), m.targets[:1]
	t := &m.targets[0]
	t.address, t.size, t.since, t.token = address, size, since, token
	return t
}

// missAlone is access for a miss in an idle cache, and for what that does to an idle cache below.
func (c *Cache) missAlone(now, start event.Picoseconds, r *Request) {
	t := c.awaitAlone(now, r.Address, r.Size, r.Token)
	t.write, t.unkept, t.dirty, t.from, t.reply = r.Write, false, false, nil, r.Reply
	b, block, ready := c.below.bus, c.block(r.Address), start+c.tagTime
	next, address, size, at := b.cache, c.address(block), c.config.Line, max(ready, b.free)
	if next == nil || !next.idle() || len(b.waiting) > 0 || at >= c.queue.Next() {
		c.below.send(ready, read, address, size, origin{r.PC, c.wanted(r.Address)}, block)
		return
	}
	b.occupy(at, 0)
	start = at + b.requestTime
	if l := next.find(next.block(address)); l != nil {
		next.touch(l)
		dirty := l.dirty && c.below.takesOwnership(size == next.config.Line)
		l.dirty = l.dirty && !dirty
		c.below.scheduleLine(c.below.book(next.readDone(start, l), size)+b.responseTime, block, dirty)
		return
	}
	t = next.awaitAlone(at, address, size, block)
	t.write, t.unkept, t.dirty, t.from = false, false, false, &c.below
	block = next.block(address)
	next.below.send(start+next.tagTime, read, next.address(block), next.config.Line, origin{}, block)
}

// readAlone is Handle for a bus to memory with one read waiting. It reports false, having done nothing, for the rest.
func (b *bus) readAlone(now event.Picoseconds) bool {
	if len(b.waiting) != 1 || b.refused || b.queue.Next() == now {
		return false
	}
	p := &b.waiting[0]
	if p.kind != read || max(p.ready, b.free) > now {
		return false
	}
	at, done := b.alone.ReadAlone(now, p.address, p.size)
	if !done {
		return false
	}
	edge, s := b.clock.Edge(now), p.from
	b.waiting = b.waiting[:0]
	b.occupy(edge, 0)
	if at += edge - now + b.requestTime; !b.queue.Reach(at) {
		b.queue.Schedule(at, event.MemoryPriority, (*memoryHandler)(s), p.token<<sizeBits|uint64(p.size))
	} else if at = s.book(b.clock.Edge(at), p.size) + b.responseTime; s.reaches(at) {
		s.cache.fillAlone(at, false)
	} else {
		s.scheduleLine(at, p.token, false)
	}
	return true
}

// reaches goes ahead to the arrival of a line, if fillAlone can then take it.
func (s *station) reaches(at event.Picoseconds) bool {
	return s.cache != nil && s.cache.awaitsOne() && s.bus.queue.Reach(at)
}

// fillAlone is fill for a cache that awaitsOne, at a clock edge. It goes on up for as long as nothing intervenes.
func (c *Cache) fillAlone(now event.Picoseconds, dirty bool) {
	m := &c.misses[0]
	t, at := &m.targets[0], now+c.respondTime
	c.countMissTime(m.block, at-t.since)
	l, above := c.victim(m.block), t.from
	answersNow := above == nil && t.reply != nil && c.lastAnswer < at && c.evictAlone(now+c.tagTime, at, l)
	if !answersNow {
		c.evict(now+c.tagTime, l)
	}
	c.replace(l, m.block)
	c.quietUses++
	l.ready, l.dirty = now+c.fillTime+c.below.bus.transferTime(c.config.Line), dirty || t.write
	if above == nil && l.ready <= c.queue.Now()+c.readTime {
		c.hint(l)
	}
	c.awaited = 0
	if answersNow {
		c.lastAnswer = at
		t.reply.Handle(at, t.token)
	} else if above == nil || t.write || c.blocked { // by its victim's write-back
		if c.answer(at, t); c.blocked {
			c.reviewRoom(now)
		}
	} else if at = above.book(at, t.size) + above.bus.responseTime; above.reaches(at) {
		above.cache.fillAlone(at, false)
	} else {
		above.scheduleLine(at, t.token, false)
	}
}

// evictAlone is evict, and goes ahead to a later time. It reports false, having done nothing, if anything else
// could happen before then, or a write-back would not be over.
func (c *Cache) evictAlone(ready, until event.Picoseconds, victim *line) bool {
	if !victim.dirty {
		if !c.queue.Reach(until) {
			return false
		}
		c.evict(ready, victim)
		return true
	}
	b := c.below.bus
	next, at := b.cache, max(ready, b.free)
	if next == nil || !next.idle() || len(b.waiting) > 0 || b.refused || at > until || c.writes+1 >= c.config.WriteBuffers {
		return false
	}
	l := next.find(next.block(c.address(victim.block)))
	if l == nil || !c.queue.Reach(until) {
		return false
	}
	transfer := b.transferTime(c.config.Line)
	c.stats.Replacements++
	c.stats.Writebacks++
	next.touch(l)
	next.quietUses++
	l.dirty, l.ready = true, at+b.requestTime+next.fillTime+max(next.tagTime, transfer)
	b.occupy(at, transfer)
	return true
}
