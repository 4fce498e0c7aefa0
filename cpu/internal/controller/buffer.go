package controller

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// MaxWriteBuffers is the most words that the write buffer can hold, and so the most writes in flight.
const MaxWriteBuffers = 64

// An entrySet has a bit for each entry of the write buffer.
type entrySet uint64

func only(entry uint8) entrySet         { return 1 << (entry % MaxWriteBuffers) }
func (s entrySet) has(entry uint8) bool { return s&only(entry) != 0 }
func (s entrySet) first() uint8         { return uint8(bits.TrailingZeros64(uint64(s))) % MaxWriteBuffers }

// An entry is one aligned word, with a bit for each of its bytes.
type entry struct {
	address        uint64
	dirty, sending uint8
}

// A flight is a write on its way.
type flight struct {
	release event.Cycles // the first cycle in which it can finish; never until it is answered
	entry   uint8
}

// writeBuffer merges stores by word, and holds each until the next level has answered.
type writeBuffer struct {
	all, used entrySet
	sendable  entrySet    // dirty, with no write in flight
	unchecked entrySet    // changed since the tags were last asked whether its line is cached
	checks    [2]entrySet // the look-ups under way

	sender, checker   arbiter
	oldest            uint8
	flying, maxFlying uint8
	flights           [MaxWriteBuffers]flight
	entries           [MaxWriteBuffers]entry
}

// answerDelay is the cycles from the answer to a write until it can finish: a register, then a queue.
const answerDelay = 2

func (b *writeBuffer) init(entries, flights int) {
	b.all, b.maxFlying = ^entrySet(0)>>(MaxWriteBuffers-entries), uint8(min(flights, entries))
	b.flight(0).release = never
}

func (b *writeBuffer) full() bool                { return b.used == b.all }
func (b *writeBuffer) flight(age uint8) *flight  { return &b.flights[(b.oldest+age)%MaxWriteBuffers] }
func (b *writeBuffer) nextRelease() event.Cycles { return b.flight(0).release }

// place returns the entry for a store to a word: the one that has the word, or else the first that is free.
func (b *writeBuffer) place(address uint64) (uint8, bool) {
	for s := b.used; s != 0; s &= s - 1 {
		if b.entries[s.first()].address == address {
			return s.first(), true
		}
	}
	return (^b.used).first(), !b.full()
}

func (b *writeBuffer) merge(index uint8, address uint64, bytes uint8) {
	e := &b.entries[index%MaxWriteBuffers]
	e.address = address
	e.dirty |= bytes
	b.used |= only(index)
	b.unchecked |= only(index)
	if e.sending == 0 {
		b.sendable |= only(index)
	}
}

// check moves the tag look-ups on by a cycle, and starts another if no load has the tags.
func (b *writeBuffer) check(tagsFree bool) {
	finished := b.checks[1]
	b.checks = [2]entrySet{0, b.checks[0]}
	if tagsFree && b.unchecked != 0 {
		b.checks[0] = only(b.checker.grant(b.unchecked))
	}
	b.unchecked &^= finished
}

// send starts a write, describes it in r, and returns its place in the ring. It carries all of a word's dirty
// bytes only if they make an aligned whole; otherwise the lowest goes alone.
func (b *writeBuffer) send(r *cache.Request) uint64 {
	index := b.sender.grant(b.sendable)
	e := &b.entries[index%MaxWriteBuffers]
	switch e.dirty {
	case 0xFF, 0x0F, 0xF0, 0x03, 0x0C, 0x30, 0xC0:
		e.sending = e.dirty
	default:
		e.sending = e.dirty & -e.dirty
	}
	e.dirty &^= e.sending
	b.sendable &^= only(index)
	r.Address, r.Size = e.address+uint64(bits.TrailingZeros8(e.sending)), isa.Bytes(bits.OnesCount8(e.sending))
	*b.flight(b.flying) = flight{release: never, entry: index}
	b.flying++
	return uint64((b.oldest + b.flying - 1) % MaxWriteBuffers)
}

func (b *writeBuffer) acknowledge(place uint64, now event.Cycles) {
	b.flights[place%MaxWriteBuffers].release = now + answerDelay
}

// yieldToRead delays the answers to writes that came with the two beats of a read, which has now returned.
func (b *writeBuffer) yieldToRead(now event.Cycles) {
	next := now + answerDelay
	for i := range b.flying {
		if f := b.flight(i); f.release >= now {
			f.release = max(f.release, next)
			next++
		}
	}
}

// release finishes the oldest write.
func (b *writeBuffer) release() {
	index := b.flight(0).entry
	e := &b.entries[index%MaxWriteBuffers]
	if e.sending = 0; e.dirty != 0 {
		b.sendable |= only(index)
	} else {
		b.used &^= only(index)
		b.unchecked &^= only(index)
	}
	b.oldest++
	if b.flying--; b.flying == 0 {
		b.flight(0).release = never
	}
}

// arbiter is the RTL's round-robin tree. At each level it leans the way of one bit of a pointer, which moves on
// to the next requester at each grant. Once it has been kept waiting, it ignores newcomers until the grant.
type arbiter struct {
	pointer uint8
	waiting entrySet
}

func (a *arbiter) wait(requests entrySet) {
	if a.waiting == 0 {
		a.waiting = requests
	}
}

// peek returns the winner. Leaning by the pointer's bits picks the requester that differs least from it.
func (a *arbiter) peek(requests entrySet) uint8 {
	if a.waiting != 0 {
		requests = a.waiting
	}
	least := requests.first() ^ a.pointer
	for requests &= requests - 1; requests != 0; requests &= requests - 1 {
		least = min(least, requests.first()^a.pointer)
	}
	return least ^ a.pointer
}

func (a *arbiter) grant(requests entrySet) uint8 {
	winner := a.peek(requests)
	if a.waiting != 0 {
		requests, a.waiting = a.waiting, 0
	}
	if above := requests &^ (only(a.pointer)<<1 - 1); above != 0 {
		requests = above
	}
	a.pointer = requests.first()
	return winner
}
