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

// CompileConflicts answers as Conflicts does.
func (c *Controller) CompileConflicts(n *engine.Coder, address native.Operand) {
	n.Move(r0, atPlace(n, &c.stores.youngest, address, r0))
	n.Op(native.Sub, r0, r0, engine.At(n, &c.stores.oldest))
	n.MoveIf(r0, zero, native.Less, r0, zero)
	n.Answer(r0)
}

// CompileHit is Load for one that no store holds back. It leaves unless that is a Hit.
func (c *Controller) CompileHit(n *engine.Coder, access native.Operand, width uint8) {
	n.Move(r1, access)
	n.Now(r2)
	n.Op32(native.ShiftRight, r0, r1, native.Const(bits.TrailingZeros(wordSize)))
	n.Op32(native.And, r0, r0, one)
	n.LoadAddress(r0, native.At(r0, 0).Indexed(r2, 2))
	n.Move(r2, r2.As(native.U8))
	n.Move(engine.At(n, &c.reads[0]).Indexed(r2, 8), r0)
	n.ReadHit(r1, width)
}

// storeAt returns the fields of the queued store with a number, by way of a register.
func (c *Controller) storeAt(n *engine.Coder, number, spare native.Operand) (access, pc, width native.Operand) {
	s := &c.stores.stores[0]
	n.Op32(native.And, spare, number, native.Const(maxStores-1))
	n.LoadAddress(spare, native.At(spare, 0).Indexed(spare, uint8(unsafe.Sizeof(*s)/8-1)))
	first := engine.At(n, s).Indexed(spare, 8)
	return first.Plus(unsafe.Offsetof(s.access)), first.Plus(unsafe.Offsetof(s.pc)), first.Plus(unsafe.Offsetof(s.width)).As(native.U8)
}

// CompileQueue is Queue.
func (c *Controller) CompileQueue(n *engine.Coder, access native.Operand, width uint8, pc uint64) {
	q := &c.stores
	n.Move(r1, access)
	n.Move(r2, engine.At(n, &q.next))
	itsAccess, itsPC, itsWidth := c.storeAt(n, r2, r0)
	n.Move(itsAccess, r1)
	n.Move(itsWidth, native.Const(width))
	if c.writeBack {
		n.Move(itsPC, native.Const(pc))
	}
	n.Op(native.Add, r2, r2, one)
	n.Move(engine.At(n, &q.next), r2)
	n.Move(atPlace(n, &q.youngest, r1, r1), r2)
}
