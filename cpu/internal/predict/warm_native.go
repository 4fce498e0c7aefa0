package predict

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// MaxLoggedJumps is the most jumps that native code may pass between Enter and Leave.
const MaxLoggedJumps = 1 << 12

// WarmCompiler writes Warm as native code, for a Settled predictor. That code only logs the jumps that train tables of
// their own, which nothing else depends on, and Leave trains those.
type WarmCompiler struct {
	*native.Code
	predictor *Predictor

	a, b, c native.Operand // registers that it may spoil
	history native.Operand // the global one
	targets native.Operand // the address of the target buffer
	logged  native.Operand // that of the next loggedJump

	// Subroutines.
	train            [2]native.Address // by direction, for the local history that a points to
	jumped, returned native.Address
	called           native.Address // with the return address in c

	log [MaxLoggedJumps]loggedJump
}

type loggedJump struct {
	pc, next uint64
	buffered target // what the target buffer held for its pc
	history  uint32
	size     uint8
	kind     Kind
}

// CompileWarm writes the subroutines that all branches share. It takes six registers, from the first.
func (p *Predictor) CompileWarm(code *native.Code, first int) *WarmCompiler {
	a, b, c, t := native.Reg(first), native.Reg(first+1), native.Reg(first+2), &p.tournament
	w := &WarmCompiler{
		Code: code, predictor: p, a: a, b: b, c: c,
		history: native.Reg(first + 3), targets: native.Reg(first + 4), logged: native.Reg(first + 5),
	}
	if p.Bimodal != nil {
		return w
	}
	for taken := range direction(2) {
		w.train[taken] = w.Here()
		local := native.At(a, 0).As(native.U32)
		w.Move(c, local)
		w.LoadAddress(local, native.At(c, int(taken)).Indexed(c, 1))
		w.Op32(native.And, c, c, native.Const(len(t.local)-1))
		w.Op(native.Add, c, c, native.Const(native.AddressOf(&t.local[0])))
		w.globalEntry(taken)
		w.Op(native.ShiftLeft, a, byteAt(b), native.Const(2))
		w.Op(native.Or, a, a, byteAt(c))
		w.Op(native.ShiftLeft, a, a, native.Const(1))
		w.Op(native.Add, a, a, native.Const(native.AddressOf(&trainedBoth[taken])))
		w.Move(byteAt(b), byteAt(a).Plus(unsafe.Offsetof(counters{}.global)))
		w.Move(byteAt(c), byteAt(a).Plus(unsafe.Offsetof(counters{}.local)))
		w.Return()
	}
	w.called = w.Here()
	w.moveTop(1, len(t.stack), 0)
	w.Move(a, native.Const(native.AddressOf(&t.stack[0])))
	w.Move(native.At(a, 0).Indexed(b, 8), c)
	w.trainJump()
	w.returned = w.Here()
	w.moveTop(-1, -1, len(t.stack)-1)
	w.jumped = w.Here()
	w.trainJump()
	return w
}

// Enter fills its registers before a Run, which may be resumed.
func (w *WarmCompiler) Enter(r *native.Registers) {
	r[w.logged.Number()] = native.AddressOf(&w.log)
	if t := &w.predictor.tournament; w.predictor.Bimodal == nil {
		r[w.history.Number()], r[w.targets.Number()] = uint64(t.history), native.AddressOf(&t.targets[0])
	}
}

// Leave follows the Run, before anything else uses the predictor.
func (w *WarmCompiler) Leave(r *native.Registers) {
	p := w.predictor
	jumps := w.log[:uintptr(r[w.logged.Number()]-native.AddressOf(&w.log))/unsafe.Sizeof(w.log[0])]
	if p.Bimodal != nil {
		counted := p.Stats
		for i := range jumps {
			j := &jumps[i]
			p.Bimodal.Jump(j.pc, j.size, j.kind, j.next)
			p.Bimodal.retarget(j.pc, j.kind, j.next)
		}
		p.Stats = counted
		return
	}
	p.tournament.history = uint32(r[w.history.Number()])
	for i := range jumps {
		p.tournament.warmIndirect(&jumps[i])
	}
}

// warmIndirect is what Warm does to the table of indirect targets.
func (t *tournament) warmIndirect(j *loggedJump) {
	made := prediction{pc: j.pc, global: j.history}
	known := t.indirect.find(&made)
	if known == 0 && j.buffered.tag == t.targetTag(j.pc) {
		known = j.buffered.address
	}
	if known == 0 || known != j.next {
		t.indirect.learn(&made, j.next)
	}
	t.indirect.push(j.next)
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

func byteAt(address native.Operand) native.Operand { return native.At(address, 0).As(native.U8) }

// globalEntry adds to the global history, and leaves in b the address of the entry that it chose.
func (w *WarmCompiler) globalEntry(taken direction) {
	t := &w.predictor.tournament
	w.Op32(native.And, w.b, w.history, native.Const(len(t.global)-1))
	w.LoadAddress(w.history, native.At(w.history, int(taken)).Indexed(w.history, 1))
	w.Op(native.Add, w.b, w.b, native.Const(native.AddressOf(&t.global[0])))
}

// trainJump ends a subroutine.
func (w *WarmCompiler) trainJump() {
	w.globalEntry(1)
	w.Op(native.Add, w.a, byteAt(w.b), native.Const(native.AddressOf(&rules.global[wentTaken])))
	w.Move(byteAt(w.b), byteAt(w.a))
	w.Return()
}

// moveTop leaves the new top of the return stack in b.
func (w *WarmCompiler) moveTop(by, beyond, wrapped int) {
	top := native.At(w.a, 0)
	w.Move(w.a, native.Const(native.AddressOf(&w.predictor.tournament.top)))
	w.Op(native.Add, w.b, top, native.Const(by))
	w.MoveIf(w.b, native.Const(wrapped), native.Equal, w.b, native.Const(beyond))
	w.Move(top, w.b)
}

// buffered returns the fields of a branch's entry in the target buffer.
func (w *WarmCompiler) buffered(b *Branch) (address, tag native.Operand) {
	targets := w.predictor.tournament.targets
	e := native.At(w.targets, native.AddressOf(entry(targets, b.PC>>2))-native.AddressOf(&targets[0]))
	return e.Plus(unsafe.Offsetof(target{}.address)), e.Plus(unsafe.Offsetof(target{}.tag))
}

func (w *WarmCompiler) bufferTarget(b *Branch) {
	address, tag := w.buffered(b)
	w.Move(address, native.Const(b.Target()))
	w.Move(tag, native.Const(w.predictor.tournament.targetTag(b.PC)))
}

// Branch is Warm for a conditional branch whose target is not where it ends.
func (w *WarmCompiler) Branch(b *Branch, taken bool) {
	if bimodal := w.predictor.Bimodal; bimodal != nil {
		counter := byteAt(w.b)
		w.Move(w.b, native.Const(native.AddressOf(entry(bimodal.counters, b.PC>>1))))
		w.Op32(native.And, w.c, counter, native.Const(3)) // it may be untrained
		w.Move(w.a, native.Const(native.AddressOf(&trained[bit(taken)<<2])))
		w.Move(counter, byteAt(w.a).Indexed(w.c, 1))
		return
	}
	if taken {
		w.bufferTarget(b)
	}
	w.Move(w.a, native.Const(native.AddressOf(entry(w.predictor.tournament.localHistories, b.PC>>2))))
	w.Aim(w.Call(), w.train[bit(taken)])
}

// Jump is Warm for a jump to a pc that is not where it ends.
func (w *WarmCompiler) Jump(b *Branch, next native.Operand) {
	switch {
	case w.predictor.Bimodal != nil:
		if b.Kind != 0 {
			w.logJump(b, next)
		}
		return
	case b.Kind&Indirect == 0:
		w.bufferTarget(b)
	case b.Kind&Return == 0:
		w.logJump(b, next)
	}
	switch {
	case b.Kind&Call != 0:
		w.Move(w.c, native.Const(b.PC+uint64(b.Size)))
		w.Aim(w.Call(), w.called)
	case b.Kind&Return != 0:
		w.Aim(w.Call(), w.returned)
	default:
		w.Aim(w.Call(), w.jumped)
	}
}

func (w *WarmCompiler) logJump(b *Branch, next native.Operand) {
	var j loggedJump
	w.Move(native.At(w.logged, unsafe.Offsetof(j.pc)), native.Const(b.PC))
	w.Move(native.At(w.logged, unsafe.Offsetof(j.next)), next)
	if w.predictor.Bimodal != nil {
		w.Move(byteAt(w.logged).Plus(unsafe.Offsetof(j.size)), native.Const(b.Size))
		w.Move(byteAt(w.logged).Plus(unsafe.Offsetof(j.kind)), native.Const(b.Kind))
	} else {
		address, tag := w.buffered(b)
		buffered := native.At(w.logged, unsafe.Offsetof(j.buffered))
		w.Move(buffered.Plus(unsafe.Offsetof(j.buffered.address)), address)
		w.Move(buffered.Plus(unsafe.Offsetof(j.buffered.tag)), tag)
		w.Move(native.At(w.logged, unsafe.Offsetof(j.history)).As(native.U32), w.history)
	}
	w.Op(native.Add, w.logged, w.logged, native.Const(unsafe.Sizeof(j)))
}
