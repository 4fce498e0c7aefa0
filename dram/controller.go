package dram

import (
	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

// burst is one RD or WR waiting in a queue.
type burst struct {
	place      device.Place
	start, end uint64 // the bytes that it covers
	queuedAt   event.Picoseconds
	read       int // its index in controller.pending, if it is part of a read
}

// pendingRead is a read with bursts still to schedule.
type pendingRead struct {
	reply    waiter
	busDelay event.Picoseconds
	bursts   int
}

type waiter struct {
	handler event.Handler
	token   uint64
}

// controller is gem5's MemCtrl in front of one DDR3 channel. This file is its port; schedule.go decides.
type controller struct {
	Controller
	timing  device.Timing
	layout  device.Layout
	channel *device.Channel
	events  *event.Queue

	reads, writes []burst             // oldest first
	returning     []event.Picoseconds // when the data of each scheduled read ends, which frees its entry
	pending       []pendingRead
	freePending   []int
	writeHashes   [1 << writeHashBits]uint16

	refusedWrite              bool // the kind of the latest refusal
	readWaiters, writeWaiters []waiter
	notifying                 []waiter
	readRoomScheduled         bool

	scheduler
	refresher

	stats         Stats
	counts        DDR3Stats
	writesChanged event.Picoseconds // up to which WriteQueueArea is summed
}

const writeHashBits = 10

// The controller's events.
const (
	decideEvent uint64 = iota
	refreshEndEvent
	readRoomEvent
)

func newController(config Config, queue *event.Queue, seed uint64) *controller {
	t := config.timing()
	c := &controller{Controller: config.Controller, timing: t, layout: config.layout(), events: queue}
	c.scheduler = newScheduler(config, t)
	c.refresher = newRefresher(config.Geometry.Ranks, t, seed)
	c.connect(t.Rules())
	return c
}

// connect puts chips that follow the given rules behind the controller.
func (c *controller) connect(rules []device.Rule) {
	bus := device.CommandBus{Window: c.CommandWindow, Slots: int(c.CommandWindow / c.timing.CK)}
	c.channel = device.NewChannel(c.layout, rules, bus, c.busFree)
}

func (*controller) Immediate() bool { return false }

func (c *controller) Send(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if r.Write {
		return c.write(now, r)
	}
	return c.read(now, r)
}

// full reports whether a queue must refuse r. An empty one takes anything, or a large request would wait for ever.
func full(used, capacity int, r *Request) bool {
	bursts := (r.Address%device.BurstBytes + uint64(r.Size) + device.BurstBytes - 1) / device.BurstBytes
	return used > 0 && used+int(bursts) > capacity
}

// burstEnd returns where the part of r that begins at start ends.
func burstEnd(r *Request, start uint64) uint64 {
	return min(start|(device.BurstBytes-1)+1, r.Address+uint64(r.Size))
}

func (c *controller) read(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	c.freeReturned(now)
	if full(len(c.reads)+len(c.returning), c.ReadQueue, r) {
		c.counts.RefusedReads++
		c.refusedWrite = false
		return 0, Refused
	}
	c.stats.Reads++
	c.stats.BytesRead += uint64(r.Size)
	if len(c.freePending) == 0 {
		c.freePending = append(c.freePending, len(c.pending))
		c.pending = append(c.pending, pendingRead{})
	}
	index, queued := c.freePending[len(c.freePending)-1], 0
	for start, end := r.Address, uint64(0); end < r.Address+uint64(r.Size); start = end {
		end = burstEnd(r, start)
		c.counts.ReadBursts++
		if w := c.queuedWrite(start); w != nil && w.start <= start && end <= w.end {
			c.counts.ForwardedReads++
			continue
		}
		c.enqueue(&c.reads, now, start, end).read = index
		queued++
	}
	if queued == 0 {
		c.stats.ReadTime += uint64(c.FrontendLatency)
		return now + c.FrontendLatency + r.BusDelay, Answered
	}
	c.freePending = c.freePending[:len(c.freePending)-1]
	read := &c.pending[index]
	read.reply.handler, read.reply.token, read.busDelay, read.bursts = r.Reply, r.Token, r.BusDelay, queued
	c.wake(now)
	return 0, Queued
}

func (c *controller) write(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if full(len(c.writes), c.WriteQueue, r) {
		c.counts.RefusedWrites++
		c.refusedWrite = true
		// A request of several bursts can be refused by a queue that is still under its low mark.
		c.makeRoom = len(c.writes) <= c.lowMark
		c.wake(now)
		return 0, Refused
	}
	c.stats.Writes++
	c.stats.BytesWritten += uint64(r.Size)
	c.sumWriteQueue(now)
	for start, end := r.Address, uint64(0); end < r.Address+uint64(r.Size); start = end {
		end = burstEnd(r, start)
		c.counts.WriteBursts++
		if c.queuedWrite(start) != nil {
			c.counts.MergedWrites++
			continue
		}
		c.enqueue(&c.writes, now, start, end)
		*c.writesLike(start)++
	}
	c.wake(now)
	return now + c.FrontendLatency + r.BusDelay, Answered
}

// enqueue fills the burst in place: a literal would be built and then copied.
func (c *controller) enqueue(queue *[]burst, now event.Picoseconds, start, end uint64) *burst {
	*queue = append(*queue, burst{})
	b := &(*queue)[len(*queue)-1]
	b.start, b.end, b.queuedAt = start, end, now
	b.place = c.layout.Place(start)
	return b
}

// remove takes one element out of a queue, which often holds no more.
func remove[T any](queue *[]T, i int) {
	last := len(*queue) - 1
	if i < last {
		copy((*queue)[i:], (*queue)[i+1:])
	}
	*queue = (*queue)[:last]
}

// queuedWrite returns the waiting write to the burst that holds the address, or nil.
func (c *controller) queuedWrite(address uint64) *burst {
	if *c.writesLike(address) == 0 {
		return nil
	}
	for i := range c.writes {
		if c.writes[i].start^address < device.BurstBytes {
			return &c.writes[i]
		}
	}
	return nil
}

// writesLike counts the waiting writes whose bursts hash as the address's does. Mostly there are none to search for.
func (c *controller) writesLike(address uint64) *uint16 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return &c.writeHashes[address/device.BurstBytes*goldenRatio>>(64-writeHashBits)]
}

// countRead accounts for a read burst whose RD is booked, and returns when its data ends.
func (c *controller) countRead(queuedAt, commandAt event.Picoseconds, hit bool) (dataEnd event.Picoseconds) {
	dataEnd = commandAt + c.timing.CL + c.timing.Burst
	c.counts.DeviceReads++
	if hit {
		c.counts.ReadRowHits++
	}
	c.counts.QueueTime += uint64(commandAt - queuedAt)
	c.counts.AccessTime += uint64(dataEnd - queuedAt)
	return dataEnd
}

// answer replies for a read burst, if it was the last of its request.
func (c *controller) answer(b *burst, dataEnd event.Picoseconds) {
	c.returning = append(c.returning, dataEnd)
	c.expectReadRoom()

	read := &c.pending[b.read]
	if read.bursts--; read.bursts > 0 {
		return
	}
	at := dataEnd + c.FrontendLatency + c.BackendLatency
	c.stats.ReadTime += uint64(at - b.queuedAt)
	if read.reply.handler != nil {
		c.events.Schedule(at+read.busDelay, event.MemoryPriority, read.reply.handler, read.reply.token)
	}
	c.freePending = append(c.freePending, b.read)
}

func (c *controller) freeReturned(now event.Picoseconds) {
	for len(c.returning) > 0 && c.returning[0] <= now {
		remove(&c.returning, 0)
	}
}

func (c *controller) AwaitRoom(h event.Handler, token uint64) {
	if c.refusedWrite {
		c.writeWaiters = append(c.writeWaiters, waiter{h, token})
		return
	}
	c.readWaiters = append(c.readWaiters, waiter{h, token})
	c.expectReadRoom()
}

// expectReadRoom schedules the invitation to refused readers, once it is known when an entry will be free.
func (c *controller) expectReadRoom() {
	if len(c.readWaiters) > 0 && len(c.returning) > 0 && !c.readRoomScheduled {
		c.readRoomScheduled = true
		c.events.Schedule(max(c.returning[0], c.events.Now()), event.MemoryPriority, c, readRoomEvent)
	}
}

// invite calls the waiters, who may be refused again and rejoin the list meanwhile.
func (c *controller) invite(now event.Picoseconds, waiters *[]waiter) {
	c.notifying, *waiters = *waiters, c.notifying[:0]
	for _, w := range c.notifying {
		w.handler.Handle(now, w.token)
	}
}

// Handle runs one of the controller's own events.
func (c *controller) Handle(now event.Picoseconds, token uint64) {
	switch token {
	case decideEvent:
		c.decide(now)
	case refreshEndEvent:
		c.wake(now)
	case readRoomEvent:
		c.readRoomScheduled = false
		c.invite(now, &c.readWaiters)
	}
}

func (c *controller) sumWriteQueue(now event.Picoseconds) {
	c.counts.WriteQueueArea += uint64(len(c.writes)) * uint64(now-c.writesChanged)
	c.writesChanged = now
}

func (c *controller) Stats() Stats {
	c.refreshUntil(c.events.Now())
	c.sumWriteQueue(c.events.Now())
	stats, counts := c.stats, c.counts
	counts.Activates, counts.Precharges = c.channel.Activates, c.channel.Precharges
	stats.DDR3 = &counts
	return stats
}
