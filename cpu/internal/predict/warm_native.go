package predict

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// WarmCompiler writes Warm as native code, for a Settled predictor.
type WarmCompiler struct {
	*native.Code
	predictor *Predictor
	a, b, c   native.Operand    // registers that it may spoil
	train     [2]native.Address // subroutines, by direction, for the local history that a points to
	jumped    native.Address    // the subroutine for a jump
}

// CompileWarm writes the subroutines that all branches share.
func (p *Predictor) CompileWarm(code *native.Code, a, b, c native.Operand) *WarmCompiler {
	w, t := &WarmCompiler{Code: code, predictor: p, a: a, b: b, c: c}, &p.tournament
	if p.Bimodal != nil {
		return w
	}
	for taken := range direction(2) {
		w.train[taken] = w.Here()
		w.pushHistory(a, taken, len(t.local))
		w.Op(native.Add, b, b, native.Const(native.AddressOf(&t.local[0])))
		w.Move(c, b)
		w.globalEntry(taken)
		w.Op(native.ShiftLeft, a, native.At(b, 0).As(native.U8), native.Const(2))
		w.Op(native.Or, a, a, native.At(c, 0).As(native.U8))
		w.Op(native.ShiftLeft, a, a, native.Const(1))
		w.Op(native.Add, a, a, native.Const(native.AddressOf(&trainedBoth[taken])))
		w.Move(native.At(b, 0).As(native.U8), native.At(a, unsafe.Offsetof(counters{}.global)).As(native.U8))
		w.Move(native.At(c, 0).As(native.U8), native.At(a, unsafe.Offsetof(counters{}.local)).As(native.U8))
		w.Return()
	}
	w.jumped = w.Here()
	w.globalEntry(1)
	w.Op(native.Add, a, native.At(b, 0).As(native.U8), native.Const(native.AddressOf(&rules.global[wentTaken])))
	w.Move(native.At(b, 0).As(native.U8), native.At(a, 0).As(native.U8))
	w.Return()
	return w
}

// counters are those that one branch trains.
type counters struct {
	global globalEntry
	local  counter
}

// trainedBoth is trainBoth, by direction and by the bits of the global entry above those of the local counter.
var trainedBoth = func() (table [2][1 << 6]counters) {
	for i := range 2 << 6 {
		c := counters{globalEntry(i >> 2 & 15), counter(i & 3)}
		trainBoth(&c.local, &c.global, direction(i>>6))
		table[i>>6][i%(1<<6)] = c
	}
	return table
}()

// pushHistory adds to the history at an address, and leaves in b the index that it gave into so many entries.
func (w *WarmCompiler) pushHistory(address native.Operand, taken direction, entries int) {
	history := native.At(address, 0).As(native.U32)
	w.Move(w.b, history)
	w.LoadAddress(history, native.At(w.b, int(taken)).Indexed(w.b, 1))
	w.Op32(native.And, w.b, w.b, native.Const(entries-1))
}

// globalEntry adds to the global history, and leaves in b the address of the entry that it chose.
func (w *WarmCompiler) globalEntry(taken direction) {
	t := &w.predictor.tournament
	w.Move(w.a, native.Const(native.AddressOf(&t.history)))
	w.pushHistory(w.a, taken, len(t.global))
	w.Op(native.Add, w.b, w.b, native.Const(native.AddressOf(&t.global[0])))
}

// step trains a counter, which may be untrained. It spoils a and c.
func (w *WarmCompiler) step(counter native.Operand, up direction) {
	w.Op32(native.And, w.c, counter, native.Const(3))
	w.Move(w.a, native.Const(native.AddressOf(&trained[up<<2])))
	w.Move(counter, native.At(w.a, 0).Indexed(w.c, 1).As(native.U8))
}

// Handles reports whether Warm can be compiled for a branch.
func (w *WarmCompiler) Handles(b *Branch) bool {
	return b.Kind&(Indirect|Return) == 0 && b.Offset != int32(b.Size) && (w.predictor.Bimodal == nil || b.Kind&Call == 0)
}

// Warm is for a branch that goes to its target, or else falls through.
func (w *WarmCompiler) Warm(b *Branch, toTarget bool) {
	t, taken := &w.predictor.tournament, bit(toTarget)
	if bimodal := w.predictor.Bimodal; bimodal != nil {
		if b.Kind == Conditional {
			w.Move(w.b, native.Const(native.AddressOf(entry(bimodal.counters, b.PC>>1))))
			w.step(native.At(w.b, 0).As(native.U8), taken)
		}
		return
	}
	if toTarget {
		w.Move(w.a, native.Const(native.AddressOf(entry(t.targets, b.PC>>2))))
		w.Move(native.At(w.a, unsafe.Offsetof(target{}.address)), native.Const(b.Target()))
		w.Move(native.At(w.a, unsafe.Offsetof(target{}.tag)), native.Const(t.targetTag(b.PC)))
	}
	if b.Kind == Conditional {
		w.Move(w.a, native.Const(native.AddressOf(entry(t.localHistories, b.PC>>2))))
		w.Aim(w.Call(), w.train[taken])
		return
	}
	if b.Kind&Call != 0 {
		top := native.At(w.a, 0)
		w.Move(w.a, native.Const(native.AddressOf(&t.top)))
		w.Op(native.Add, w.b, top, native.Const(1))
		w.MoveIf(w.b, native.Const(0), native.Equal, w.b, native.Const(len(t.stack)))
		w.Move(top, w.b)
		w.Move(w.a, native.Const(native.AddressOf(&t.stack[0])))
		w.Move(native.At(w.a, 0).Indexed(w.b, 8), native.Const(b.PC+uint64(b.Size)))
	}
	w.Aim(w.Call(), w.jumped)
}
