package controller

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
	"github.com/cyclesweep/cyclesweep/isa"
)

// NativeStore returns the native form of Store, or nil if writes need the event queue.
func (c *Controller) NativeStore(w *engine.World) func(*engine.Coder) {
	if c.writeBack {
		return c.compileStoreInCache
	}
	through := c.l1d.Native().Through
	if through == nil {
		return nil
	}
	f := &bufferForms{c: c, b: &c.buffer, through: through}
	w.Prelude(f.prelude)
	return func(n *engine.Coder) {
		n.Move(now, n.Cycle())
		n.CallTo(f.stores)
		n.AnswerUnlessNegative(r0)
	}
}

// oldestStore sets registers to the access and the width of the oldest store. The link is taken if it crosses a word.
func (c *Controller) oldestStore(n *engine.Coder, access, width native.Operand) native.Link {
	itsAccess, _, itsWidth := c.storeAt(n, engine.At(n, &c.stores.oldest), r0)
	n.Move(access, itsAccess)
	n.Move(width, itsWidth)
	n.Op32(native.And, r0, access, native.Const(wordSize-1))
	n.Update(native.Add, r0, width)
	return n.Branch(native.Above, r0, native.Const(wordSize))
}

func (c *Controller) compileStoreInCache(n *engine.Coder) {
	n.LeaveBy(c.oldestStore(n, r1, r2))
	n.WriteHit(r1, 1)
	n.Update(native.Add, engine.At(n, &c.stores.oldest), one)
	n.Answer(native.Const(Taken))
}

// bufferForms is the write buffer as native subroutines, for the cycles with no miss and no atomic about.
// Each follows the method of the same name.
type bufferForms struct {
	*engine.Coder
	c       *Controller
	b       *writeBuffer
	through *hit.Through

	stores, steps, sends native.Address

	store struct { // the one on offer
		now          event.Cycles
		word         uint64
		index, bytes uint8
	}
	writes [1 << wordSize]struct{ bytes, size uint8 } // by the dirty bytes of a word
}

var (
	now = r1
	e   = r2 // the address of an entry

	entryAddress = native.At(e, unsafe.Offsetof(entry{}.address))
	entryMerged  = native.At(e, unsafe.Offsetof(entry{}.merged))
	entryDirty   = native.At(e, unsafe.Offsetof(entry{}.dirty)).As(native.U8)
	entrySending = native.At(e, unsafe.Offsetof(entry{}.sending)).As(native.U8)
)

func (f *bufferForms) prelude(n *engine.Coder) {
	f.Coder = n
	for dirty := range f.writes {
		f.writes[dirty].bytes, f.writes[dirty].size = nextWrite(uint8(dirty))
	}
	f.sends = f.Subroutine(f.lockAndSend)
	f.steps = f.Subroutine(f.step)
	f.stores = f.Subroutine(f.offer)
}

func at[T any](f *bufferForms, p *T) native.Operand { return engine.At(f.Coder, p) }

// entry points e at the entry with an index.
func (f *bufferForms) entry(index native.Operand) {
	f.LoadAddress(e, native.At(index, 0).Indexed(index, uint8(unsafe.Sizeof(entry{})/8-1)))
	f.LoadAddress(e, at(f, &f.b.entries[0]).Indexed(e, 8))
}

// flight returns the fields of the flight whose place in the ring a register holds. It spoils that.
func (f *bufferForms) flight(place native.Operand) (release, entry native.Operand) {
	f.Op32(native.And, place, place, native.Const(maxEntries-1))
	f.Op32(native.ShiftLeft, place, place, native.Const(bits.TrailingZeros(uint(unsafe.Sizeof(flight{})))))
	first := at(f, &f.b.flights[0]).Indexed(place, 1)
	return first.Plus(unsafe.Offsetof(flight{}.release)), first.Plus(unsafe.Offsetof(flight{}.entry)).As(native.U8)
}

// offer is Store. It returns the Wait in r0, or a negative number if that is for Go to find.
func (f *bufferForms) offer() {
	c, b, s := f.c, f.b, &f.store
	f.AddStart(now)
	f.Move(at(f, &s.now), now)
	f.Move(r0, at(f, &c.next))
	f.MoveIf(r0, now, native.Less, now, r0)
	declined := []native.Link{
		f.Branch(native.Less, r0, at(f, &c.miss.sentUntil)),
		f.Branch(native.NotEqual, at(f, &c.miss.from), native.Const(never)),
		f.Branch(native.NotEqual, at(f, &c.atomic.state), native.Const(noAtomic)),
	}
	caughtUp := f.Branch(native.GreaterOrEqual, r0, now)
	f.Move(now, r0)
	advance := f.Here()
	f.CallTo(f.steps)
	f.Aim(f.Branch(native.Less, now, at(f, &s.now)), advance)
	f.Move(now, at(f, &s.now))
	f.Land(caughtUp)

	word, bytes, index := r3, r4, r5
	declined = append(declined, c.oldestStore(f.Coder, word, bytes))
	f.Op32(native.ShiftLeft, r0, one, r0) // the bit after its last byte, less that of its first
	f.Op32(native.And, bytes, word, native.Const(wordSize-1))
	f.Op32(native.ShiftLeft, bytes, one, bytes)
	f.Op32(native.Sub, r0, r0, bytes)
	f.Move(at(f, &s.bytes), r0)
	f.Op(native.And, word, word, native.Const(1<<isa.PhysicalBits-wordSize))
	f.Move(at(f, &s.word), word)

	f.Move(r0, atPlace(f.Coder, &b.byPlace, word, r0))
	f.Update(native.And, r0, at(f, &b.used))
	search := f.Branch(native.NotEqual, r0, zero)
	fresh := f.Here()
	f.Move(r0, at(f, &b.used))
	full := f.Branch(native.Equal, r0, at(f, &b.all))
	f.Update(native.Xor, r0, native.Const(-1))
	f.Op(native.TrailingZeros, index, r0, zero)
	found := f.Here()
	f.Move(at(f, &s.index), index)
	busy := f.Branch(native.Equal, now, at(f, &c.next))
	f.lock(r0)
	f.Move(at(f, &b.candidates), r0)
	merge := f.Here()
	f.merge()
	f.Update(native.Add, at(f, &c.stores.oldest), one)
	f.Move(r0, native.Const(Taken))
	f.Return()

	f.Land(busy)
	f.CallTo(f.steps)
	f.Move(now, at(f, &s.now))
	f.Aim(f.Jump(), merge)

	f.Land(search)
	again := f.Here()
	f.Op(native.TrailingZeros, index, r0, zero)
	f.entry(index)
	f.Aim(f.Branch(native.Equal, entryAddress, word), found)
	f.Op(native.Sub, e, r0, one)
	f.Update(native.And, r0, e)
	f.Aim(f.Branch(native.NotEqual, r0, zero), again)
	f.Aim(f.Jump(), fresh)

	f.Land(full)
	f.Op(native.Sub, r0, at(f, &b.nextRelease), now)
	f.MoveIf(r0, zero, native.Less, r0, zero)
	f.MoveIf(r0, zero, native.Equal, at(f, &b.flying), zero)
	f.Update(native.Add, r0, one)
	declined = append(declined, f.Branch(native.GreaterOrEqual, r0, native.Const(UntilRoom)))
	f.Return()

	f.Land(declined...)
	f.Move(r0, native.Const(-1))
}

// merge goes on to find the next cycle.
func (f *bufferForms) merge() {
	b, s, bit, word := f.b, &f.store, r4, r3
	f.Move(r0, at(f, &s.index))
	f.entry(r0)
	f.Op(native.ShiftLeft, bit, one, r0)
	f.Op(native.Xor, r5, bit, native.Const(-1))
	f.Update(native.And, atPlace(f.Coder, &b.byPlace, entryAddress, r0), r5)
	f.Move(word, at(f, &s.word))
	f.Update(native.Or, atPlace(f.Coder, &b.byPlace, word, r0), bit)
	f.Move(entryAddress, word)
	f.Op(native.Sub, r5, now, entryMerged)
	f.Op(native.Add, r3, now, native.Const(1-lookUpDelay))
	f.MoveIf(r3, now, native.Greater, r5, native.Const(lookUpDelay+1))
	f.Move(entryMerged, r3)
	f.Update(native.Or, entryDirty, at(f, &s.bytes))
	f.Update(native.Or, at(f, &b.used), bit)
	f.MoveIf(bit, zero, native.NotEqual, entrySending, zero)
	f.Update(native.Or, at(f, &b.sendable), bit)
	f.moveOn()
}

// moveOn sets both now and the controller's next to firstFrom the cycle after now.
func (f *bufferForms) moveOn() {
	f.Update(native.Add, now, one)
	f.Move(r0, at(f, &f.b.nextRelease))
	f.MoveIf(r0, now, native.Less, r0, now)
	f.MoveIf(now, r0, native.Equal, at(f, &f.b.sendable), zero)
	f.MoveIf(now, r0, native.Equal, at(f, &f.b.flying), native.Const(f.b.maxFlying))
	f.Move(at(f, &f.c.next), now)
}

func (f *bufferForms) lock(candidates native.Operand) {
	f.Move(candidates, at(f, &f.b.candidates))
	f.MoveIf(candidates, at(f, &f.b.sendable), native.Equal, candidates, zero)
}

// oldestEntry points e at that of the oldest flight, and leaves its index in r0.
func (f *bufferForms) oldestEntry() {
	f.Move(r0, at(f, &f.b.oldest))
	_, index := f.flight(r0)
	f.Move(r0, index)
	f.entry(r0)
}

func (f *bufferForms) step() {
	kept := []native.Link{f.Branch(native.Greater, at(f, &f.b.nextRelease), now)}
	kept = append(kept, f.mayRelease()...)
	f.CallTo(f.sends)
	f.release()
	f.moveOn()
	f.Return()
	f.Land(kept...)
	f.CallTo(f.sends)
	f.moveOn()
}

// read sets a register to the entry of reads for a cycle.
func (f *bufferForms) read(to, cycle native.Operand) {
	f.Move(to, cycle.As(native.U8))
	f.Move(to, at(f, &f.c.reads[0]).Indexed(to, 8))
}

// loadStarted jumps if one did in a cycle.
func (f *bufferForms) loadStarted(cycle native.Operand) native.Link {
	f.read(r0, cycle)
	f.Update(native.ShiftRight, r0, one)
	return f.Branch(native.Equal, r0, cycle)
}

// mayRelease returns the jumps for no.
func (f *bufferForms) mayRelease() (no []native.Link) {
	cycle := r3
	f.oldestEntry()
	f.Op(native.Add, cycle, now, native.Const(1-lookUpDelay))
	earlier := f.Here()
	f.Update(native.Sub, cycle, one)
	no = append(no, f.Branch(native.LessOrEqual, cycle, entryMerged))
	f.Aim(f.loadStarted(cycle), earlier)
	f.Op(native.Add, r4, cycle, native.Const(-1))
	f.Aim(f.loadStarted(r4), earlier)

	f.read(r0, now)
	f.Update(native.ShiftRight, r0, one)
	f.Op(native.Add, cycle, now, native.Const(-1))
	f.MoveIf(cycle, now, native.Equal, r0, now)
	f.read(r0, cycle)
	f.Op32(native.ShiftRight, r4, entryAddress, native.Const(bits.TrailingZeros(wordSize)))
	f.Op32(native.And, r4, r4, one)
	f.LoadAddress(r4, native.At(r4, 0).Indexed(cycle, 2))
	free := f.Branch(native.NotEqual, r0, r4)
	f.Op32(native.AndNot, r0, entrySending, entryDirty)
	overwritten := f.Branch(native.Equal, r0, zero)
	absent := f.L1D().Find(f.Code, entryAddress, r4, r5)
	no = append(no, f.Jump())
	f.Land(free, overwritten, absent)
	return no
}

func (f *bufferForms) release() {
	b, bit := f.b, r4
	f.oldestEntry()
	f.Op(native.ShiftLeft, bit, one, r0)
	f.Move(entrySending, zero)
	f.Move(r5, bit)
	f.MoveIf(r5, zero, native.Equal, entryDirty, zero)
	f.Update(native.Or, at(f, &b.sendable), r5)
	f.Update(native.Xor, bit, r5)
	f.Update(native.Xor, at(f, &b.used), bit)
	f.Op32(native.Add, r0, at(f, &b.oldest), one)
	f.Move(at(f, &b.oldest), r0)
	release, _ := f.flight(r0)
	f.Move(r0, release)
	f.Op32(native.Sub, r3, at(f, &b.flying), one)
	f.Move(at(f, &b.flying), r3)
	f.MoveIf(r0, native.Const(never), native.Equal, r3, zero)
	f.Move(at(f, &b.nextRelease), r0)
}

// lockAndSend is lock, and then sendWrite if a write can go.
func (f *bufferForms) lockAndSend() {
	c, b, candidates, index := f.c, f.b, r3, r4
	f.lock(candidates)
	idle := []native.Link{f.Branch(native.Equal, candidates, zero), f.Branch(native.Equal, at(f, &b.flying), native.Const(b.maxFlying))}
	f.choose(index, candidates)
	f.Op(native.ShiftLeft, r0, native.Const(-2), at(f, &b.pointer))
	f.Update(native.And, r0, candidates)
	f.MoveIf(r0, candidates, native.Equal, r0, zero)
	f.Op(native.TrailingZeros, r0, r0, zero)
	f.Move(at(f, &b.pointer), r0)
	f.Move(at(f, &b.candidates), zero)
	f.Op(native.ShiftLeft, r0, one, index)
	f.Update(native.Xor, at(f, &b.sendable), r0)

	f.entry(index)
	f.Move(r3, entryDirty)
	f.Move(r0, at(f, &f.writes[0].bytes).Indexed(r3, 2))
	f.Move(entrySending, r0)
	f.Update(native.Xor, r0, r3)
	f.Move(entryDirty, r0)
	f.Move(r0, at(f, &f.writes[0].size).Indexed(r3, 2))
	f.Update(native.Add, at(f, f.through.BytesWritten), r0)
	f.Update(native.Add, at(f, f.through.Writes), one)
	f.Update(native.Add, at(f, f.through.Writebacks), one)

	goes := r3
	f.Op(native.Add, goes, now, one)
	f.Move(r0, at(f, &c.portFree))
	f.MoveIf(goes, r0, native.Greater, r0, goes)
	f.Op(native.Add, r0, goes, one)
	f.Move(at(f, &c.portFree), r0)
	f.Move(at(f, &c.fetchWentLast), zero)
	f.Update(native.Add, goes, native.Const(f.through.Cycles+answerDelay))
	f.Move(r5, at(f, &b.flying))
	f.Op32(native.Add, r0, r5, at(f, &b.oldest))
	release, entry := f.flight(r0)
	f.Move(release, goes)
	f.Move(entry, index)
	f.MoveIf(goes, at(f, &b.nextRelease), native.NotEqual, r5, zero)
	f.Move(at(f, &b.nextRelease), goes)
	f.Update(native.Add, r5, one)
	f.Move(at(f, &b.flying), r5)

	cache := f.L1D()
	absent := cache.Find(f.Code, entryAddress, r4, r5)
	cache.Touch(f.Code, r4)
	f.Return()
	f.Land(absent)
	f.Update(native.Add, at(f, f.through.Misses), one)
	f.Return()
	f.Land(idle...)
	f.Move(at(f, &b.candidates), candidates)
}

func (f *bufferForms) choose(index, candidates native.Operand) {
	f.Move(index, candidates)
	f.Op(native.Add, r0, index, native.Const(-1))
	alone := f.Branch(native.NoBits, r0, index)
	f.Move(r5, at(f, &f.b.pointer))
	for level := int(f.b.levels) - 1; level >= 0; level-- {
		f.Op(native.ShiftLeft, r0, r5, native.Const(63-level))
		f.Update(native.ShiftRightSigned, r0, native.Const(63))
		f.Update(native.Xor, r0, native.Const(lowHalves[level]&f.b.all))
		f.Update(native.And, r0, index)
		f.MoveIf(index, r0, native.NotEqual, r0, zero)
	}
	f.Land(alone)
	f.Op(native.TrailingZeros, index, index, zero)
}
