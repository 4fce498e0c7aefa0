package controller

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/event"
)

// maxEntries is the most words that a machine may give the write buffer, and so the most writes in flight.
const maxEntries = 64

// An entrySet has a bit for each entry of the write buffer.
type entrySet uint64

func only(entry uint8) entrySet { return 1 << (entry % maxEntries) }
func (s entrySet) first() uint8 { return uint8(bits.TrailingZeros64(uint64(s))) % maxEntries }

// An entry is one aligned word, with a bit for each of its bytes.
type entry struct {
	address        uint64
	merged         event.Cycles // look-ups that start after this cycle count for its last store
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
	sendable  entrySet // dirty, with no write in flight

	// The RTL's round-robin arbiter. Once it has been kept waiting it ignores newcomers, until its next grant.
	candidates entrySet
	pointer    uint8
	levels     uint8 // of its tree

	oldest            uint8
	flying, maxFlying uint8
	nextRelease       event.Cycles // that of the oldest flight, or never
	flights           [maxEntries]flight
	entries           [maxEntries]entry
	byPlace           [places]entrySet // spares a store the search of every entry
}

// answerDelay is the cycles from the answer to a write until it can finish: a register, then a queue.
const answerDelay = 2

// lookUpDelay is the cycles from the start of an entry's tag look-up until it has the answer.
const lookUpDelay = 3

func (b *writeBuffer) init(entries, flights int) {
	b.all, b.levels = ^entrySet(0)>>(maxEntries-entries), uint8(bits.Len(uint(entries-1)))
	b.maxFlying, b.nextRelease = uint8(flights), never
}

func (b *writeBuffer) entry(index uint8) *entry { return &b.entries[index%maxEntries] }
func (b *writeBuffer) flight(age uint8) *flight { return &b.flights[(b.oldest+age)%maxEntries] }

// find returns the entry for a store to a word: the one that has the word, or else the first that is free.
func (b *writeBuffer) find(address uint64) (uint8, bool) {
	for s := b.byPlace[place(address)] & b.used; s != 0; s &= s - 1 {
		if b.entry(s.first()).address == address {
			return s.first(), true
		}
	}
	return (^b.used).first(), b.used != b.all
}

func (b *writeBuffer) merge(now event.Cycles, index uint8, address uint64, size uint8) {
	e := b.entry(index)
	b.byPlace[place(e.address)] &^= only(index)
	b.byPlace[place(address)] |= only(index)
	if now-e.merged <= lookUpDelay+1 { // one is still under way for the store before
		now -= lookUpDelay - 1
	}
	e.address, e.merged = address&^(wordSize-1), now
	e.dirty |= uint8(uint(1)<<(size%16)-1) << (address % wordSize)
	b.used |= only(index)
	if e.sending == 0 {
		b.sendable |= only(index)
	}
}

// sendsTo reports whether a write to the line is in flight.
func (b *writeBuffer) sendsTo(line, lineMask uint64) bool {
	for s := b.used &^ b.sendable; s != 0; s &= s - 1 {
		if b.entry(s.first()).address&lineMask == line {
			return true
		}
	}
	return false
}

// lock starts a cycle for the arbiter.
func (b *writeBuffer) lock() {
	candidates := b.candidates
	if candidates == 0 {
		candidates = b.sendable
	}
	b.candidates = candidates
}

// lowHalves has, for each level of the arbiter's tree, the entries whose index has that bit clear.
var lowHalves = [8]entrySet{
	0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF,
}

// choose returns the arbiter's choice. Each level of its tree leans the way of one bit of the pointer.
func (b *writeBuffer) choose() uint8 {
	left := b.candidates
	for level := b.levels; left&(left-1) != 0; {
		level--
		if favoured := left & (lowHalves[level%8] ^ -entrySet(b.pointer>>(level%8)&1)); favoured != 0 {
			left = favoured
		}
	}
	return left.first()
}

// send starts the chosen entry's write, and returns its bytes and its place in the ring.
func (b *writeBuffer) send(index uint8) (address uint64, size uint8, place uint64) {
	next := b.candidates
	if above := next &^ (only(b.pointer)<<1 - 1); above != 0 {
		next = above
	}
	b.pointer, b.candidates = next.first(), 0

	e := b.entry(index)
	offset := bits.TrailingZeros8(e.dirty)
	e.sending, size = nextWrite(e.dirty)
	e.dirty &^= e.sending
	b.sendable &^= only(index)

	f := b.flight(b.flying)
	f.release, f.entry = never, index
	b.flying++
	return e.address + uint64(offset), size, uint64((b.oldest + b.flying - 1) % maxEntries)
}

// nextWrite carries all of a word's dirty bytes only if they make an aligned whole; otherwise the lowest goes alone.
func nextWrite(dirty uint8) (bytes, size uint8) {
	offset, size := uint8(bits.TrailingZeros8(dirty)), uint8(bits.OnesCount8(dirty))
	if (offset|size)&(size-1) != 0 || uint(dirty>>(offset%8)) != 1<<(size%16)-1 {
		return dirty & -dirty, 1
	}
	return dirty, size
}

func (b *writeBuffer) acknowledge(place uint64, now event.Cycles) {
	b.flights[place%maxEntries].release = now + answerDelay
	b.nextRelease = b.flight(0).release
}

// yieldToRead delays the answers to writes that came with the two beats of a read, which has now returned.
func (b *writeBuffer) yieldToRead(now event.Cycles) {
	next := now + answerDelay
	for i := range b.flying {
		if f := b.flight(i); f.release >= now {
			f.release = max(f.release, next)
			next++
		}
		b.nextRelease = b.flight(0).release
	}
}

// release finishes the oldest write.
func (b *writeBuffer) release() {
	index := b.flight(0).entry
	e := b.entry(index)
	if e.sending = 0; e.dirty != 0 {
		b.sendable |= only(index)
	} else {
		b.used &^= only(index)
	}
	b.oldest++
	if b.flying--; b.flying == 0 {
		b.nextRelease = never
	} else {
		b.nextRelease = b.flight(0).release
	}
}
