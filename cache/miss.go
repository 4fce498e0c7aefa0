package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A target is an access that a cache owes an answer.
type target struct {
	address uint64
	size    isa.Bytes
	since   event.Picoseconds
	from    *station      // where it came from over a bus, or else
	reply   event.Handler // whom to tell, if anyone
	token   uint64
	write   bool
	unkept  bool
	dirty   bool // the answer hands over a line that memory does not have
}

// A miss is an MSHR: a line on its way, and the accesses that wait for it. A prefetch has none.
type miss struct {
	block   uint64
	targets []target
	askedIn uint64 // a prefetch's interval
}

func (c *Cache) findMiss(block uint64) *miss {
	for i := range c.misses[:c.awaited] {
		if c.misses[i].block == block {
			return &c.misses[i]
		}
	}
	return nil
}

// await has t wait for its line, which is asked for at the given time unless it is already on its way.
func (c *Cache) await(at event.Picoseconds, t *target, from origin) {
	block := c.block(t.address)
	m := c.findMiss(block)
	if m == nil {
		m = c.fetch(at, from.address, from.pc)
	} else {
		c.stats.MergedMisses++
		if len(m.targets) == 0 {
			c.countUse(m.askedIn)
		}
	}
	kept := grow(&m.targets) // field by field, which spares a call to the collector's copier
	kept.address, kept.size, kept.since, kept.write, kept.unkept = t.address, t.size, t.since, t.write, t.unkept
	kept.from, kept.reply, kept.token, kept.dirty = t.from, t.reply, t.token, false
	if len(m.targets) == c.config.Targets {
		c.crowded++
		c.blocked = true
	}
}

// fetch takes an MSHR for the line of an address, and asks the next level for it.
func (c *Cache) fetch(at event.Picoseconds, address, pc uint64) *miss {
	m, block := &c.misses[c.awaited], c.block(address)
	m.block, m.targets = block, m.targets[:0]
	if c.awaited++; c.awaited == len(c.misses) {
		c.blocked = true
	}
	c.below.send(at, read, c.address(block), c.config.Line, origin{pc, c.wanted(address)}, block)
	return m
}

// arrived implements owner.
func (c *Cache) arrived(now event.Picoseconds, token uint64, kind packetKind, dirty bool) {
	if kind == read {
		c.fill(now, token, dirty)
	} else {
		c.writes--
	}
	if c.blocked { // or else nobody waits for room
		c.reviewRoom(now)
	}
}

// fill takes in the line that an MSHR awaited, whose first bytes arrive now, and answers its targets.
func (c *Cache) fill(now event.Picoseconds, block uint64, dirty bool) {
	edge, transfer := c.clock.Edge(now), c.below.bus.transferTime(c.config.Line)
	l := c.find(block) // warming or a write-back may have brought it meanwhile
	m, before, held := c.findMiss(block), c.stats.MissTime, c.everHeld.has(block)
	if l == nil && (len(m.targets) != 1 || !m.targets[0].unkept) {
		l = c.install(edge+c.tagTime, block)
	}
	for i := range m.targets {
		t := &m.targets[i]
		dirty = dirty || t.write
		at := edge + c.respondTime
		if t.address != m.targets[0].address {
			at += transfer // the word that missed first comes first
		}
		c.stats.MissTime += uint64(at - t.since)
		c.answer(at, t)
	}
	if !held {
		c.stats.FirstTouchTime += c.stats.MissTime - before
	}
	if l != nil {
		l.ready, l.dirty, l.prefetched = edge+c.fillTime+transfer, l.dirty || dirty, len(m.targets) == 0
		if l.prefetched {
			c.prefetcher.askedIn[l.index] = m.askedIn
		} else if l.ready <= edge+c.readTime {
			c.hint(l)
		}
	}
	if len(m.targets) == c.config.Targets {
		c.crowded--
	}
	c.awaited--
	if last := &c.misses[c.awaited]; last != m {
		m.block, m.askedIn, m.targets, last.targets = last.block, last.askedIn, last.targets, m.targets
	}
}

func (c *Cache) answer(at event.Picoseconds, t *target) {
	switch {
	case t.from != nil:
		t.from.respond(at, t)
	case t.reply != nil:
		if c.lastAnswer >= at && c.lastAnswer-at < c.clock.Period {
			at = c.lastAnswer + 1
		}
		c.lastAnswer = at
		c.queue.Schedule(at, event.CachePriority, t.reply, t.token)
	}
}

// install makes room for block. What it evicts can leave at the given time.
func (c *Cache) install(at event.Picoseconds, block uint64) *line {
	l := c.victim(block)
	c.evict(at, l)
	c.replace(l, block)
	c.quietUses++
	return l
}

func (c *Cache) evict(at event.Picoseconds, l *line) {
	if l.block == noBlock {
		return
	}
	c.stats.Replacements++
	if next := c.below.bus.cache; l.dirty {
		c.writeBack(at, l)
	} else if next != nil {
		next.noteEviction(c.address(l.block))
	}
}

// noteEviction hears that the level above dropped a clean line, which gem5 counts as a use of this level's copy.
func (c *Cache) noteEviction(address uint64) {
	if l := c.find(c.block(address)); l != nil {
		c.touch(l)
		c.quietUses++
	}
}

func (c *Cache) writeBack(at event.Picoseconds, l *line) {
	l.dirty = false
	c.sendWrite(at, c.address(l.block), c.config.Line, writeback)
}

// sendWrite takes a write buffer. A fill cannot be refused, so its victim gets one even if all are taken.
func (c *Cache) sendWrite(at event.Picoseconds, address uint64, size isa.Bytes, kind packetKind) {
	c.stats.Writebacks++
	if c.writes++; c.writes >= c.config.WriteBuffers {
		c.blocked = true
	}
	c.below.send(at, kind, address, size, origin{address: address}, 0)
}

// absorb takes a write-back from above, whose data takes transfer to arrive, unless the cache is blocked.
func (c *Cache) absorb(start, transfer event.Picoseconds, p *packet) bool {
	if c.blocked {
		c.stats.Refusals++
		return false
	}
	block := c.block(p.address)
	l := c.find(block)
	if l != nil {
		c.touch(l)
		c.quietUses++
	}
	if c.writeThrough || l == nil && p.size < c.config.Line {
		c.sendWrite(start+c.tagTime, p.address, p.size, writeback)
		return true
	}
	if l == nil {
		c.intruded = true
		l = c.install(start+2*c.tagTime, block)
	}
	l.dirty, l.ready = true, start+c.fillTime+max(c.tagTime, transfer)
	return true
}
