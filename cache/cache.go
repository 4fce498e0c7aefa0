package cache

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Cache is one cache. It is a Port.
type Cache struct {
	blocked      bool // it refuses every access, hits included
	writeThrough bool
	readOnly     bool
	direct       bool
	simple       bool // see alone.go
	intruded     bool // since no line was awaited, one has come by another way than a fill
	bypassed     bool // it is absent, or there are regions
	tags

	config                                   DataConfig
	tagTime, readTime, fillTime, respondTime event.Picoseconds
	queue                                    *event.Queue
	clock                                    event.Clock

	regions    []Region
	below      station
	bypass     uncached
	misses     []miss // the first `awaited` are in use
	awaited    int
	crowded    int // misses that can take no more targets
	writes     int // write buffers in use
	waiters    []waiter
	retrying   bool // the waiters are about to be told
	lastAnswer event.Picoseconds
	prefetcher *prefetcher

	stats     Stats
	quietUses uint64 // uses of a line that were not hits
	copiedAt  uint64 // the other cache's uses, when its contents were last copied here
}

type waiter struct {
	handler event.Handler
	token   uint64
}

func newCache(config DataConfig, below *bus) *Cache {
	clock := below.clock
	config = orAbsent(config)
	c := &Cache{
		config: config, queue: below.queue, clock: clock, writeThrough: config.WritePolicy == WriteThrough,
		tagTime:     clock.Time(config.TagLatency),
		readTime:    clock.Time(max(config.TagLatency, config.DataLatency)),
		fillTime:    clock.Time(config.DataLatency),
		respondTime: clock.Time(config.ResponseLatency),
		misses:      make([]miss, config.MSHRs),
		lastAnswer:  -1,
		direct:      below.direct(),
		bypassed:    config.Size == 0,
	}
	c.init(config.LevelConfig)
	c.simple = !c.queue.Plain && !c.writeThrough && config.Prefetcher == nil && config.MSHRs > 1 && config.Targets > 1
	for i := range c.misses {
		c.misses[i].targets = make([]target, 0, 1)
	}
	c.below = station{bus: below, owner: c, cache: c}
	c.bypass.init(below, config.Line)
	if config.Prefetcher != nil {
		c.prefetcher = newPrefetcher(*config.Prefetcher, len(c.lines))
	}
	return c
}

// Line returns the size of a line.
func (c *Cache) Line() isa.Bytes { return c.config.Line }

// ReadLatency returns the cycles that a plain read hit takes.
func (c *Cache) ReadLatency() event.Cycles { return max(c.config.TagLatency, c.config.DataLatency) }

// WriteLatency returns the cycles that a plain write hit takes.
func (c *Cache) WriteLatency() event.Cycles { return c.config.TagLatency }

// Stats returns the counters.
func (c *Cache) Stats() Stats {
	stats := c.stats
	stats.Hits = c.uses - c.quietUses // so that a plain hit has one counter to step
	return stats
}

// ReadHit performs a read of size bytes if it is a plain hit, which takes ReadLatency. Otherwise, and always if the
// read crosses a line, it changes nothing and reports false: the caller goes on to Access, which may yet hit.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) ReadHit(address, size uint64) bool {
	l := c.hints[address>>(c.shift&63)%hintSlots]
	if l.block != (address+size-1)>>(c.shift&63) || c.blocked {
		return false
	}
	c.uses++
	l.used = c.uses
	return true
}

// WriteHit is ReadHit for a write, which takes WriteLatency.
//
// Deprecated: it is for the bundled cores. Use [Cache.Access].
func (c *Cache) WriteHit(address, size uint64) bool {
	l := c.hints[address>>(c.shift&63)%hintSlots]
	if l.block != (address+size-1)>>(c.shift&63) || c.blocked || c.writeThrough {
		return false
	}
	c.uses++
	l.used, l.dirty = c.uses, true
	return true
}

// Access implements Port. A write-through cache answers every write as a Hit, once it is in the write buffer.
func (c *Cache) Access(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	start, l := c.clock.Edge(now), c.find(c.block(r.Address))
	if l == nil && c.passes(r.Address) {
		return c.pass(start, r)
	}
	if l == nil && c.idle() && !r.Unkept {
		c.missAlone(now, start, r)
		return 0, Pending
	}
	var t target // filled in place: a literal would be built and then copied
	t.address, t.size, t.write, t.unkept = r.Address, r.Size, r.Write, r.Unkept
	t.reply, t.token, t.since = r.Reply, r.Token, now
	return c.access(start, l, &t, origin{r.PC, r.Address})
}

// access serves t, whose look-up starts at the given clock edge and finds l, or nil.
func (c *Cache) access(start event.Picoseconds, l *line, t *target, from origin) (event.Picoseconds, Outcome) {
	if c.blocked {
		c.stats.Refusals++
		return 0, Refused
	}
	switch {
	case t.write && c.writeThrough:
		if l != nil {
			c.touch(l)
		} else {
			c.stats.Misses++
			c.stats.MissTime += uint64(start + c.tagTime - t.since)
		}
		c.sendWrite(start+c.tagTime, t.address, t.size, store)
		return start + c.tagTime, Hit
	case l == nil:
		c.stats.Misses++
		c.await(start+c.tagTime, t, from)
		if c.prefetcher != nil {
			c.prefetch(start+c.tagTime, from.address, from.pc)
		}
		return 0, Pending
	}

	c.touch(l)
	done := c.readDone(start, l)
	if t.write {
		l.dirty, done = true, start+c.tagTime
	}
	if t.from != nil && t.from.takesOwnership(t.size == c.config.Line && !t.write) {
		t.dirty, l.dirty = l.dirty, false
	}
	if t.from == nil && l.ready <= start+c.readTime {
		c.hint(l)
	}
	if l.prefetched {
		l.prefetched = false
		c.countUse(c.prefetcher.askedIn[l.index])
		c.prefetch(start+c.tagTime, from.address, from.pc)
	}
	return done, Hit
}

// readDone returns when a read that hits l is answered.
func (c *Cache) readDone(start event.Picoseconds, l *line) event.Picoseconds {
	if done := start + c.readTime; l.ready <= done {
		return done
	}
	return l.ready + c.readTime // gem5 charges the whole wait on top of the hit
}

// AwaitRoom implements Port.
func (c *Cache) AwaitRoom(h event.Handler, token uint64) {
	c.waiters = append(c.waiters, waiter{h, token})
	if !c.retrying {
		c.reviewRoom(c.queue.Now())
	}
}

// reviewRoom follows any change in what is free. As in gem5, those that were refused hear of room a picosecond
// after it is made, and nobody gets in before them.
func (c *Cache) reviewRoom(now event.Picoseconds) {
	full := c.full()
	if !full && len(c.waiters) > 0 && !c.retrying {
		c.retrying = true
		c.queue.Schedule(now+1, event.CachePriority, (*retryHandler)(c), 0)
	}
	c.blocked = full || c.retrying
}

func (c *Cache) full() bool {
	return c.awaited == len(c.misses) || c.crowded > 0 || c.writes >= c.config.WriteBuffers
}

type retryHandler Cache

func (h *retryHandler) Handle(now event.Picoseconds, _ uint64) {
	c := (*Cache)(h)
	if c.blocked = c.full(); !c.blocked {
		told := len(c.waiters) // those refused again join the end
		for i := range told {
			c.waiters[i].handler.Handle(now, c.waiters[i].token)
		}
		c.waiters = c.waiters[:copy(c.waiters, c.waiters[told:])]
	}
	c.retrying = false
	c.reviewRoom(now)
}
