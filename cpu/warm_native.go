package cpu

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Hot basic blocks are compiled, and chained across all branches and jumps. Go takes the misses. All that it needs
// for one is in registers, since a table of exits would seldom be in the host's caches.

// The registers of a compiled block.
const (
	rAddress = iota // of an access, or else the next pc
	rPC             // of an access, if there is a prefetcher to want it
	rTrace          // the address of the block's first word
	rCredit         // instructions that are left after it
	rFetches
	rData
	rUses // of both caches: only the order of their stamps matters

	// The predictor has the rest, and may spoil the first three.
	rLine
	rBlock
	rResume // where to go on after a miss

	rExit = rLine // on leaving: the touchKind of a miss, or one of those below
)

// The exits to the next pc.
const (
	chainExit = uint64(touchKinds) + iota
	jumpExit  // the jump table lacks it
)

const (
	hotBlock      = 30   // visits before one is compiled
	blockCommit   = 1000 // visits to waiting code that pay for a commit
	warmCodeBytes = 32 << 20
	blockBytes    = 64 << 10 // more than any one takes
)

// blockCompiler holds the native code for warming.
type blockCompiler struct {
	*native.Code
	predictor       *predict.WarmCompiler
	waiting         map[uint64][]native.Link // for the block at a pc
	commits, waited int
	missedJump      bool // the last run ended at a pc that the jump table lacks
	fetches, data   hit.Port
	misses          [touchKinds]native.Address
	leave           native.Address
	jumps           native.JumpTable
}

// compiledBlock is a basic block's part of the native code.
type compiledBlock struct {
	code           native.Address
	visits, commit int  // the code may run after that commit
	jumpedTo       bool // indirectly
	inJumpTable    bool
}

// newBlockCompiler returns nil if there can be no native code. That may not know which line was fetched last, and
// only a prefetcher can tell that one is used twice in a row.
func newBlockCompiler(m *engine.Machine, predictor *predict.Predictor) *blockCompiler {
	if m.NoNative || m.L1I.Config().Prefetcher != nil {
		return nil
	}
	code := native.New(warmCodeBytes)
	if code == nil {
		return nil
	}
	c := &blockCompiler{
		Code: code, predictor: predictor.CompileWarm(code, rLine), waiting: map[uint64][]native.Link{},
		fetches: hit.Port{Cache: m.L1I.Native(), Table: native.Reg(rFetches), Count: native.Reg(rUses)},
		data:    hit.Port{Cache: m.L1D.Native(), Table: native.Reg(rData), Count: native.Reg(rUses)},
	}
	for kind := range touchKinds {
		c.misses[kind] = c.newExit(uint64(kind))
	}
	c.leave = c.newExit(chainExit)
	c.jumps.Reset(code, native.Reg(rAddress), c.newExit(jumpExit))
	return c
}

func (c *blockCompiler) newExit(exit uint64) native.Address {
	address := c.Here()
	c.Move(native.Reg(rExit), native.Const(exit))
	c.Return()
	return address
}

// isReady counts a visit to a block, and reports whether it has code that may run.
func (w *warmer) isReady(b *basicBlock) bool {
	c := w.compiler
	switch {
	case b.code == 0:
		if b.visits++; b.visits != native.Patience(hotBlock) {
			return false
		}
		if !w.tried {
			w.compiler, w.tried = newBlockCompiler(w.machine, w.predictor), true
		}
		if w.compiler != nil && w.compiler.Room() > blockBytes && b.isCompilable() {
			w.compile(b)
		}
		return false
	case c == nil:
		return false
	case b.jumpedTo && !b.inJumpTable && c.Room() > blockBytes:
		c.addTarget(b)
		c.Aim(c.Jump(), b.code)
		return false
	case b.commit > c.commits:
		if c.waited++; c.waited < native.Patience(blockCommit) {
			return false
		}
		if c.commits, c.waited = c.commits+1, 0; c.jumps.Commit() != nil {
			w.compiler = nil
			return false
		}
	}
	return w.predictor.Settled()
}

// isCompilable rules out more than a word for each instruction, and a branch whose target is where it ends.
func (b *basicBlock) isCompilable() bool {
	direct := b.class == isa.Branch || b.class == isa.Jump
	return int(b.words) <= b.instructions && (!direct || b.branch.Target() != b.end)
}

// runNative runs from a block for at most so many instructions. It returns the next pc, and the words and instructions
// that are behind it.
func (w *warmer) runNative(b *basicBlock, words []uint64, credit int) (pc uint64, used engine.Word, done int) {
	c, m, first := w.compiler, w.machine, native.AddressOf(&words[0])
	r := native.Registers{
		rTrace: first, rCredit: uint64(credit), rFetches: c.fetches.Hints, rData: c.data.Hints, rUses: max(*c.fetches.Uses, *c.data.Uses),
	}
	c.predictor.Enter(&r)
	for c.Run(b.code, &r); r[rExit] < chainExit; c.Run(native.Address(r[rResume]), &r) {
		if kind, address := touchKind(r[rExit]), isa.Access(r[rAddress]).Address(); kind == fetchTouch {
			*c.fetches.Uses = r[rUses]
			m.L1I.WarmFrom(address, address, false)
			r[rUses] = *c.fetches.Uses
		} else {
			*c.data.Uses = r[rUses]
			m.L1D.WarmFrom(r[rPC], address, kind == writeTouch)
			r[rUses] = *c.data.Uses
		}
	}
	c.predictor.Leave(&r)
	*c.fetches.Uses, *c.data.Uses, c.missedJump, w.line = r[rUses], r[rUses], r[rExit] == jumpExit, noLine
	return r[rAddress], engine.Word((r[rTrace] - first) / 8), credit - int(r[rCredit])
}

func (c *blockCompiler) addTarget(b *basicBlock) {
	c.jumps.Add(b.pc)
	b.inJumpTable, b.commit = true, c.commits+1
}

func (w *warmer) compile(b *basicBlock) {
	c, trace, next := w.compiler, native.Reg(rTrace), native.Reg(rAddress)
	if b.jumpedTo {
		c.addTarget(b)
	}
	c.FollowAll(c.waiting[b.pc])
	b.code, b.commit = c.Here(), c.commits+1
	delete(c.waiting, b.pc)

	refusals := []native.Link{c.Count(native.Reg(rCredit), -int32(b.instructions), native.Less)}
	if b.class == isa.JumpIndirect { // to the predictor, a jump to where it ends is not taken
		refusals = append(refusals, c.Branch(native.Equal, native.At(trace, 8*int(b.words-1)), native.Const(b.end)))
	}
	c.In(native.Cold)
	c.Land(refusals...)
	c.Op(native.Add, native.Reg(rCredit), native.Reg(rCredit), native.Const(b.instructions))
	c.leaveFor(b.pc)
	c.In(native.Hot)

	for _, t := range b.touches {
		w.compileTouch(t)
	}
	if b.words > 0 {
		c.Op(native.Add, trace, trace, native.Const(8*b.words))
	}
	switch b.class {
	case isa.JumpIndirect:
		c.Move(next, native.At(trace, -8))
		c.predictor.Jump(&b.branch, next)
		c.jumps.Jump(native.Reg(rLine))
	case isa.Jump:
		c.predictor.Jump(&b.branch, native.Const(b.branch.Target()))
		w.chain(b.branch.Target())
	case isa.Branch:
		w.compileBranch(b)
	default:
		w.chain(b.end)
	}
}

// compileBranch puts a side that has not been seen out of the way.
func (w *warmer) compileBranch(b *basicBlock) {
	c := w.compiler
	side := func(taken bool) {
		if c.predictor.Branch(&b.branch, taken); taken {
			w.chain(b.branch.Target())
		} else {
			w.chain(b.end)
		}
	}
	takenFirst, otherwise := b.next[0] == nil, native.NotEqual
	if takenFirst {
		otherwise = native.Equal
	}
	other := c.Branch(otherwise, native.At(native.Reg(rTrace), -8), native.Const(b.end))
	side(takenFirst)
	if b.next[0] == nil || b.next[1] == nil {
		defer c.In(c.In(native.Cold))
	}
	c.Land(other)
	side(!takenFirst)
}

func (w *warmer) compileTouch(t touch) {
	c, address, line, block := w.compiler, native.Reg(rAddress), native.Reg(rLine), native.Reg(rBlock)
	resume := c.Point(native.Reg(rResume))
	if t.kind == fetchTouch {
		c.Move(address, native.Const(t.address))
	} else if c.Move(address, native.At(native.Reg(rTrace), 8*t.address)); c.data.Prefetches {
		c.Move(native.Reg(rPC), native.Const(t.key))
	}
	var miss native.Link
	switch {
	case t.kind == fetchTouch:
		miss = c.fetches.Fetch(c.Code, t.address, line)
	case t.kind == readTouch || c.data.WritesNeverHit && w.machine.L1D.Direct(): // then a write only uses its line
		miss = c.data.Read(c.Code, address, 1, line, block)
	default:
		miss = c.data.Write(c.Code, address, 1, line, block)
	}
	c.Aim(miss, c.misses[t.kind])
	c.Land(resume)
}

// chain goes on to the block at a pc, by way of Go until that is compiled.
func (w *warmer) chain(pc uint64) {
	c := w.compiler
	link := c.Jump()
	if next := w.byPC[pc]; next != nil && next.code != 0 {
		c.Aim(link, next.code)
		return
	}
	c.waiting[pc] = append(c.waiting[pc], link)
	defer c.In(c.In(native.Cold))
	c.Land(link)
	c.leaveFor(pc)
}

func (c *blockCompiler) leaveFor(pc uint64) {
	c.Move(native.Reg(rAddress), native.Const(pc))
	c.Aim(c.Jump(), c.leave)
}
