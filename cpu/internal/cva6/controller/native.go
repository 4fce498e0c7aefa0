package controller

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// These are the native forms of the methods that serve loads, and fill the store queue.

var (
	r0, r1, r2, r3, r4, r5 = engine.Scratch[0], engine.Scratch[1], engine.Scratch[2], engine.Scratch[3], engine.Scratch[4], engine.Scratch[5]

	zero, one = native.Const(0), native.Const(1)
)

// atPlace returns the entry of a table for the place of an address, which is an offset in bytes as it stands.
func atPlace[T ~int64 | ~uint64](n *engine.Coder, table *[places]T, address, spare native.Operand) native.Operand {
	n.Op32(native.And, spare, address, native.Const((places-1)*wordSize))
	return engine.At(n, &table[0]).Indexed(spare, 1)
}

// Forms answer as the methods of the same names do. The longer ones are subroutines, which keeps the code of a big
// program small.
type Forms struct {
	*engine.Coder
	c      *Controller
	loads  [wordSize + 1]native.Address // by width
	queues native.Address
}

// NativeForms returns the controller's.
func (c *Controller) NativeForms(w *engine.World) *Forms {
	f := &Forms{c: c}
	w.Prelude(func(n *engine.Coder) {
		f.Coder = n
		for width := uint8(1); width <= wordSize; width *= 2 {
			f.loads[width] = f.Subroutine(func() { f.load(width) })
		}
		f.queues = f.Subroutine(f.queue)
	})
	return f
}

// conflicts leaves in r0 what is positive if stores hold back a load, and is then their number.
func (f *Forms) conflicts(address native.Operand) {
	f.Move(r0, atPlace(f.Coder, &f.c.stores.youngest, address, r0))
	f.Update(native.Sub, r0, engine.At(f.Coder, &f.c.stores.oldest))
}

// Conflicts is for the load with an address.
func (f *Forms) Conflicts(address native.Operand) {
	f.conflicts(address)
	f.MoveIf(r0, zero, native.Less, r0, zero)
	f.Answer(r0)
}

// Load leaves a miss to Go.
func (f *Forms) Load(access native.Operand, width uint8) {
	f.Move(r1, access)
	f.Move(r2, f.Cycle())
	f.CallTo(f.loads[width])
	f.AnswerUnlessNegative(r0)
}

func (f *Forms) load(width uint8) {
	f.conflicts(r1)
	held := f.Branch(native.Greater, r0, zero)
	f.AddStart(r2)
	f.Op32(native.ShiftRight, r0, r1, native.Const(bits.TrailingZeros(wordSize)))
	f.Op32(native.And, r0, r0, one)
	f.LoadAddress(r0, native.At(r0, 0).Indexed(r2, 2))
	f.Move(r2, r2.As(native.U8))
	f.Move(engine.At(f.Coder, &f.c.reads[0]).Indexed(r2, 8), r0)
	miss := f.L1D().Read(f.Code, r1, width, r4, r5)
	f.Move(r0, native.Const(Hit))
	f.Land(held)
	f.Return()
	f.Land(miss)
	f.Move(r0, native.Const(-1))
}

// storeAt returns the fields of the queued store with a number, by way of a register.
func (c *Controller) storeAt(n *engine.Coder, number, spare native.Operand) (access, pc, width native.Operand) {
	s := &c.stores.stores[0]
	n.Op32(native.And, spare, number, native.Const(maxStores-1))
	n.LoadAddress(spare, native.At(spare, 0).Indexed(spare, uint8(unsafe.Sizeof(*s)/8-1)))
	first := engine.At(n, s).Indexed(spare, 8)
	return first.Plus(unsafe.Offsetof(s.access)), first.Plus(unsafe.Offsetof(s.pc)), first.Plus(unsafe.Offsetof(s.width)).As(native.U8)
}

// Queue keeps the pc only for a write-back cache, since nothing else looks at it.
func (f *Forms) Queue(access native.Operand, width uint8, pc uint64) {
	f.Move(r1, access)
	f.Move(r3, native.Const(width))
	if f.c.writeBack {
		f.Move(r4, native.Const(pc))
	}
	f.CallTo(f.queues)
	f.Answer(zero)
}

func (f *Forms) queue() {
	q := &f.c.stores
	f.Move(r2, engine.At(f.Coder, &q.next))
	access, pc, width := f.c.storeAt(f.Coder, r2, r0)
	f.Move(access, r1)
	f.Move(width, r3)
	if f.c.writeBack {
		f.Move(pc, r4)
	}
	f.Update(native.Add, r2, one)
	f.Move(engine.At(f.Coder, &q.next), r2)
	f.Move(atPlace(f.Coder, &q.youngest, r1, r1), r2)
}
