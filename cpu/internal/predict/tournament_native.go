package predict

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// tournamentForms are the native forms of the tournament predictor's questions. Each step is a call to a subroutine
// here, which keeps the code of a big program small. Each subroutine follows the method of the same name.
type tournamentForms struct {
	*engine.Coder
	p *Predictor
	t *tournament

	predicts                [Shadowed]native.Address // by Kind
	confirms, drops, rights native.Address

	rules ruleTables // a copy, within reach
}

// The registers of the subroutines.
var (
	result, argument = engine.Scratch[0], engine.Scratch[1]
	made             = engine.Scratch[2] // the address of a prediction
	x, y, z          = engine.Scratch[3], engine.Scratch[4], engine.Scratch[5]

	madePC     = native.At(made, unsafe.Offsetof(prediction{}.pc))
	madePopped = native.At(made, unsafe.Offsetof(prediction{}.popped))
	madeGlobal = native.At(made, unsafe.Offsetof(prediction{}.global)).As(native.U32)
	madeLocal  = native.At(made, unsafe.Offsetof(prediction{}.local)).As(native.U32)
	madeKind   = native.At(made, unsafe.Offsetof(prediction{}.kind)).As(native.U8)
	madeVote   = native.At(made, unsafe.Offsetof(prediction{}.vote)).As(native.U8)

	zero, one = native.Const(0), native.Const(1)
)

func (f *tournamentForms) prelude(c *engine.Coder) {
	f.Coder, f.rules = c, rules
	f.confirms = f.Subroutine(f.confirm)
	f.drops = f.Subroutine(f.drop)
	f.rights = f.Subroutine(f.correct)
	for kind := range Shadowed {
		if kind == Conditional {
			f.predicts[kind] = f.Subroutine(f.predictConditional)
		} else if kind&Conditional == 0 {
			f.predicts[kind] = f.Subroutine(func() { f.predictJump(kind) })
		}
	}
}

// entryOf returns the entry of a table that the low bits of an index select. It leaves something else in spare.
func entryOf[T any](c *engine.Coder, table []T, index native.Operand, shift int, spare native.Operand) native.Operand {
	size := int(unsafe.Sizeof(table[0]))
	scale := min(size, 8)
	if by := shift - bits.TrailingZeros(uint(size/scale)); by > 0 {
		c.Op32(native.ShiftRight, spare, index, native.Const(by))
		index = spare
	} else if by < 0 {
		c.Op32(native.ShiftLeft, spare, index, native.Const(-by))
		index = spare
	}
	c.Op32(native.And, spare, index, native.Const((len(table)-1)*size/scale))
	return engine.At(c, &table[0]).Indexed(spare, uint8(scale))
}

// find points made at the pending prediction with a number.
func (f *tournamentForms) find(number native.Operand) {
	f.Move(made, number.As(native.U8))
	f.Op32(native.ShiftLeft, made, made, native.Const(bits.TrailingZeros(uint(unsafe.Sizeof(prediction{})))))
	f.LoadAddress(made, engine.At(f.Coder, &f.p.pending[0]).Indexed(made, 1))
}

func (f *tournamentForms) next() native.Operand    { return engine.At(f.Coder, &f.p.next) }
func (f *tournamentForms) oldest() native.Operand  { return engine.At(f.Coder, &f.p.oldest) }
func (f *tournamentForms) history() native.Operand { return engine.At(f.Coder, &f.t.history) }

func (f *tournamentForms) askPredict(b *Branch, c *engine.Coder) {
	c.Move(argument, native.Const(b.PC))
	if b.Kind&Call != 0 || b.Kind == Indirect {
		c.Move(result, native.Const(b.Size))
	}
	f.CallTo(f.predicts[b.Kind])
	c.Answer(result)
}

// begin starts the prediction for the pc in argument. It leaves in y the address of its entry in the target buffer,
// and in z whether that has its tag.
func (f *tournamentForms) begin() {
	retry := f.Here()
	f.Move(x, f.next())
	f.Op32(native.Sub, y, x, f.oldest())
	full := f.Branch(native.Equal, y, native.Const(MaxPending))
	f.In(native.Cold)
	f.Land(full)
	f.find(x)
	f.Move(madePC, argument) // the oldest is there, and training needs neither of these
	f.Move(madePopped, result)
	f.Move(argument, native.Const(MaxPending-1))
	f.CallTo(f.confirms)
	f.Move(argument, madePC)
	f.Move(result, madePopped)
	f.Aim(f.Jump(), retry)
	f.In(native.Hot)

	f.find(x)
	f.Op32(native.Add, x, x, one)
	f.Move(f.next(), x)
	f.Move(madePC, argument)
	f.Update(native.Add, engine.At(f.Coder, &f.p.Stats.Lookups), one)
	f.LoadAddress(y, entryOf(f.Coder, f.t.targets, argument, 2, y))
	f.targetTag(z, argument)
	f.Set(z, native.Equal, z, native.At(y, unsafe.Offsetof(target{}.tag)))
	f.Update(native.Add, engine.At(f.Coder, &f.p.Stats.TargetHits), z)
}

func (f *tournamentForms) targetTag(to, pc native.Operand) {
	f.Op(native.ShiftRight, to, pc, native.Const(f.t.targetTagShift))
	f.Move(to, to.As(native.U16))
	f.Update(native.Add, to, one)
}

func (f *tournamentForms) predictConditional() {
	f.begin()
	f.Update(native.Add, engine.At(f.Coder, &f.p.Stats.Conditional), one)
	f.Move(result, native.At(y, unsafe.Offsetof(target{}.address)))
	localHistory := native.At(argument, 0).As(native.U32)
	f.LoadAddress(argument, entryOf(f.Coder, f.t.localHistories, argument, 2, argument))
	f.Move(x, localHistory)
	f.Move(madeLocal, x)
	f.Move(y, entryOf(f.Coder, f.t.local, x, 0, y))
	f.LoadAddress(z, native.At(z, 0).Indexed(y, 2))
	f.Move(y, f.history())
	f.Move(madeGlobal, y)
	f.Move(y, entryOf(f.Coder, f.t.global, y, 0, y))
	f.LoadAddress(z, native.At(z, 0).Indexed(y, 8))
	f.Move(z, engine.At(f.Coder, &f.rules.votes[0]).Indexed(z, 1))
	f.Move(madeKind, native.Const(Conditional))
	f.Move(madeVote, z)
	f.Move(y, f.history())

	// The step is about to branch on this anyway, and then the histories need not wait for the tables.
	notTaken := f.Branch(native.NoBits, z, native.Const(wentTaken))
	f.LoadAddress(localHistory, native.At(x, 1).Indexed(x, 1))
	f.LoadAddress(f.history(), native.At(y, 1).Indexed(y, 1))
	f.Return()
	f.Land(notTaken)
	f.LoadAddress(localHistory, native.At(x, 0).Indexed(x, 1))
	f.LoadAddress(f.history(), native.At(y, 0).Indexed(y, 1))
	f.Move(result, native.Const(FallThrough))
}

// predictJump takes the jump's size in result, if it needs it.
func (f *tournamentForms) predictJump(kind Kind) {
	f.begin()
	end := madePopped
	if kind&Call != 0 || kind == Indirect {
		f.Op(native.Add, end, argument, result)
	}
	f.Op(native.Mul, result, z, native.At(y, unsafe.Offsetof(target{}.address)))
	switch {
	case kind&Call != 0:
		f.moveTop(1)
		f.Move(y, end)
		f.Move(f.top(), y)
	case kind&Return != 0:
		f.Move(x, engine.At(f.Coder, &f.t.top))
		f.Move(y, f.top())
		f.Move(madePopped, y)
		f.MoveIf(result, y, native.NotEqual, y, zero)
		f.moveTop(-1)
	}
	if kind&(Indirect|Return) == Indirect {
		f.findIndirect(end)
	}
	f.Move(y, f.history())
	f.Move(madeGlobal, y)
	f.Set(z, native.NotEqual, result, zero)
	f.LoadAddress(f.history(), native.At(z, 0).Indexed(y, 2))
	f.Op(native.Xor, y, z, one)
	f.Update(native.Add, result, y) // FallThrough for zero
	f.Move(madeKind, native.Const(kind))
	f.Op32(native.Mul, madeVote, z, native.Const(wentTaken))
}

// moveTop leaves the new top in x.
func (f *tournamentForms) moveTop(by int) {
	past, wrapped := len(f.t.stack), 0
	if by < 0 {
		past, wrapped = -1, len(f.t.stack)-1
	}
	f.Op(native.Add, x, engine.At(f.Coder, &f.t.top), native.Const(by))
	f.MoveIf(x, native.Const(wrapped), native.Equal, x, native.Const(past))
	f.Move(engine.At(f.Coder, &f.t.top), x)
}

// top returns the entry of the return stack that x numbers.
func (f *tournamentForms) top() native.Operand {
	return engine.At(f.Coder, &f.t.stack[0]).Indexed(x, 8)
}

// indirectSet points y at the ways for the pc in argument and a history, and makes argument their tag.
func (f *tournamentForms) indirectSet(history native.Operand) {
	t := &f.t.indirect
	f.Op32(native.And, y, history, native.Const(pathHistory))
	f.Op32(native.ShiftRight, argument, argument, native.Const(2))
	f.Op32(native.Xor, y, y, argument)
	for age := range pathLength {
		f.Op32(native.Sub, x, engine.At(f.Coder, &t.last), native.Const(age))
		f.Move(x, x.As(native.U8))
		f.Op(native.ShiftRight, x, engine.At(f.Coder, &t.path[0]).Indexed(x, 8), native.Const(2+age*t.pathShift))
		f.Op32(native.Xor, y, y, x)
	}
	f.LoadAddress(y, entryOf(f.Coder, t.sets, y, 0, y))
	f.Move(argument, argument.As(native.U16))
}

func way(i uintptr) (address, tag native.Operand) {
	first := native.At(y, i*unsafe.Sizeof(target{}))
	return first.Plus(unsafe.Offsetof(target{}.address)), first.Plus(unsafe.Offsetof(target{}.tag))
}

// findIndirect improves the target in result, and adds it to the path.
func (f *tournamentForms) findIndirect(end native.Operand) {
	f.indirectSet(f.history())
	for _, i := range []uintptr{1, 0} {
		address, tag := way(i)
		f.Move(x, zero)
		f.MoveIf(x, address, native.Equal, argument, tag)
		f.MoveIf(result, x, native.NotEqual, x, zero)
	}
	f.Move(y, result)
	f.MoveIf(y, end, native.Equal, y, zero)
	f.pushPath(y)
}

func (f *tournamentForms) pushPath(address native.Operand) {
	t := &f.t.indirect
	f.Update(native.Add, engine.At(f.Coder, &t.last), one)
	f.Move(x, engine.At(f.Coder, &t.last))
	f.Move(engine.At(f.Coder, &t.path[0]).Indexed(x, 8), address)
}

func (f *tournamentForms) askConfirm(q *confirm, c *engine.Coder) {
	c.Move(argument, native.Const(q.younger))
	f.CallTo(f.confirms)
	c.Answer(zero)
}

// confirm takes the number of younger predictions in argument. It leaves made at the last that it trains on.
func (f *tournamentForms) confirm() {
	number, stop := result, argument
	f.Move(number, f.oldest())
	f.Op32(native.Sub, x, f.next(), argument)
	f.OpWord(native.Sub, y, x, number)
	none := f.Branch(native.LessOrEqual, y, zero)
	f.Move(stop, x)
	f.Move(f.oldest(), stop)

	loop := f.Here()
	f.find(number)
	f.Move(x, madeVote)
	train(f.Coder, f.t.global, madeGlobal, &f.rules.global)
	train(f.Coder, f.t.local, madeLocal, &f.rules.local)
	f.Op32(native.Add, number, number, one)
	f.Aim(f.Branch(native.NotEqual, number, stop), loop)
	f.Land(none)
}

// train applies a rule to the counter that a history selects, for the vote in x.
func train[T ~uint8](c *engine.Coder, table []T, history native.Operand, rule *[1 << 8]T) {
	c.Op32(native.Or, z, entryOf(c, table, history, 0, y), x)
	c.Move(z, engine.At(c, &rule[0]).Indexed(z, 1))
	c.Move(engine.At(c, &table[0]).Indexed(y, 1), z)
}

// pendingAtLeast leaves unless so many predictions are pending.
func (f *tournamentForms) pendingAtLeast(n uint32) {
	f.Move(x, f.next())
	f.Op32(native.Sub, x, x, f.oldest())
	f.LeaveIf(native.Below, x, native.Const(n))
}

func (f *tournamentForms) askCorrect(q *correct, c *engine.Coder) {
	f.pendingAtLeast(q.younger + 1)
	if q.younger > 0 {
		c.Move(argument, native.Const(q.younger))
		f.CallTo(f.drops)
	}
	c.Move(result, native.Const(q.next))
	f.CallTo(f.rights)
	if q.confirm {
		c.Move(argument, zero)
		f.CallTo(f.confirms)
	}
	c.Answer(zero)
}

func (f *tournamentForms) askDrop(q *drop, c *engine.Coder) {
	if q.youngest > 0 {
		f.pendingAtLeast(q.youngest)
		c.Move(argument, native.Const(q.youngest))
		f.CallTo(f.drops)
	}
	c.Answer(zero)
}

// drop takes back as many predictions as argument says: at least one, and no more than are pending.
func (f *tournamentForms) drop() {
	loop := f.Here()
	f.Op32(native.Sub, x, f.next(), one)
	f.Move(f.next(), x)
	f.find(x)
	f.Move(y, madeGlobal)
	f.Move(f.history(), y)
	jump := f.Branch(native.NoBits, madeKind, native.Const(Conditional))
	f.Move(x, madeLocal)
	f.Move(entryOf(f.Coder, f.t.localHistories, madePC, 2, y), x)
	next := f.Here()
	f.Aim(f.Count(argument, -1, native.NotEqual), loop)
	f.Return()

	f.Land(jump)
	f.Op32(native.And, x, madeKind, native.Const(Indirect|Return))
	f.Set(x, native.Equal, x, native.Const(Indirect))
	last := engine.At(f.Coder, &f.t.indirect.last)
	f.Op(native.Sub, last, last, x)
	noCall := f.Branch(native.NoBits, madeKind, native.Const(Call))
	f.moveTop(-1)
	f.Aim(f.Jump(), next)
	f.Land(noCall)
	f.Aim(f.Branch(native.NoBits, madeKind, native.Const(Return)), next)
	f.moveTop(1)
	f.Move(y, madePopped)
	f.Move(f.top(), y)
	f.Aim(f.Jump(), next)
}

// correct puts right the youngest prediction, whose branch went to result.
func (f *tournamentForms) correct() {
	f.Update(native.Add, engine.At(f.Coder, &f.p.Stats.Mispredicted), one)
	f.Op32(native.Sub, x, f.next(), one)
	f.find(x)
	f.Set(z, native.NotEqual, result, native.Const(FallThrough))
	f.Op32(native.And, x, madeVote, native.Const(^wentTaken))
	f.Op32(native.Mul, y, z, native.Const(wentTaken))
	f.Op32(native.Or, madeVote, x, y)
	f.Move(x, madeKind)
	f.Move(y, madeGlobal)
	f.LoadAddress(f.history(), native.At(z, 0).Indexed(y, 2))
	f.Move(argument, madePC)
	jump := f.Branch(native.NoBits, x, native.Const(Conditional))
	f.Move(y, madeLocal)
	f.LoadAddress(z, native.At(z, 0).Indexed(y, 2))
	f.Move(entryOf(f.Coder, f.t.localHistories, argument, 2, y), z)
	f.Land(jump)

	done := []native.Link{f.Branch(native.Equal, result, native.Const(FallThrough))}
	indirect := f.Branch(native.AnyBits, x, native.Const(Indirect))
	f.LoadAddress(y, entryOf(f.Coder, f.t.targets, argument, 2, y))
	f.targetTag(argument, argument)
	learn := f.Here()
	address, tag := way(0)
	f.Move(address, result)
	f.Move(tag, argument)
	f.Return()

	f.Land(indirect)
	done = append(done, f.Branch(native.AnyBits, x, native.Const(Return)))
	f.Update(native.Add, engine.At(f.Coder, &f.t.indirect.last), native.Const(-1))
	f.indirectSet(madeGlobal)
	f.pushPath(result)
	f.Aim(f.Branch(native.Equal, argument, tag), learn)
	f.Update(native.Add, y, native.Const(unsafe.Sizeof(target{})))
	f.Aim(f.Branch(native.Equal, argument, tag), learn)
	f.random()
	f.Aim(f.Branch(native.AnyBits, z, one), learn)
	f.Op(native.Sub, y, y, native.Const(unsafe.Sizeof(target{})))
	f.Aim(f.Jump(), learn)
	f.Land(done...)
}

// random is libcRandom.next, into z.
func (f *tournamentForms) random() {
	r := &f.t.indirect.random
	latest := func(age int) native.Operand {
		f.Op32(native.Sub, x, engine.At(f.Coder, &r.count), native.Const(age))
		return entryOf(f.Coder, r.latest[:], x, 0, x)
	}
	f.Move(z, latest(3))
	f.Op32(native.Add, z, z, latest(31))
	f.Move(latest(0), z)
	f.Update(native.Add, engine.At(f.Coder, &r.count), one)
	f.Op32(native.ShiftRight, z, z, one)
}
