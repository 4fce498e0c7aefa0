package riscv

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// The registers of native code.
const (
	rScratch = iota
	rHart
	rWindow // where a group of accesses is on the host; other ops may use it too
	rTrace  // the address of the block's first word
	rTLB
	rCredit // instructions that may still retire, less the whole of this block
	rGuests // the rest hold the guest's registers from firstKept on; the others stay in the Hart

	// On leaving:
	rExit   = rWindow // the number of the exit, or else zero, unknownTargetExit or the complement of a block that lacks credit, and
	rNextPC = rScratch

	firstKept = A0 - 1 // s1 and a0 to a5, which compilers use most, since compressed instructions can name them
)

const unknownTargetExit = 1

var (
	scratch, window = native.Reg(rScratch), native.Reg(rWindow)
	trace, credit   = native.Reg(rTrace), native.Reg(rCredit)
	zero            = native.Const(0)
)

// exit is a way out of native code, to the fast loop at an op.
type exit struct {
	op             *op
	links          [2]native.Link // that lead to it, if it can grow
	visits         uint16
	unspent, words uint8 // the block's instructions that have not retired, and its words so far
	kind           exitKind
}

// exitKind says what native code takes the place of an exit that turns out to be hot.
type exitKind uint8

const (
	always      exitKind = iota // none
	takenBranch                 // the side of a branch that had never been taken
	brokenGroup                 // the rest of the block, with each access checked by itself
)

// block compiles a run of ops. Like the fast loop it pays for them all on entry, and goes on past conditional branches.
type block struct {
	*native.Code
	hart     *Hart
	compiler *compiler
	leave    native.Address // returns to Go at rNextPC

	ops       []op           // from the present one to the last that is compiled
	words     int            // that the ops before it have written
	stub      native.Address // the present op's exit, once it has one
	ungrouped bool
	group     accessGroup
}

func (b *block) begin(h *Hart) {
	*b = block{Code: h.compiler.code, hart: h, compiler: &h.compiler}
	b.In(native.Cold)
	b.leave = b.Here()
	b.Move(native.Reg(rExit), zero)
	b.Return()
	b.compiler.tables.jumps.Reset(b.Code, native.Reg(rNextPC), b.Here())
	b.Move(native.Reg(rExit), native.Const(unknownTargetExit))
	b.Return()
	b.In(native.Hot)
}

// addTarget lets indirect jumps reach an entry. If that is not yet compiled, it must be next.
func (b *block) addTarget(e *entry) {
	b.compiler.tables.jumps.Add(e.pc)
	if e.isTarget, e.commit = true, b.compiler.commits+1; e.address != 0 {
		b.Aim(b.Jump(), e.address)
	}
}

// compileEntry compiles as much of a block as has been seen to run, unless that is too little to be worth entering.
func (b *block) compileEntry(e *entry, from *op) {
	const shortest = 3                                  // ops before one that always leaves
	ops := unsafe.Slice(from, min(e.length, from.left)) // blocks may overlap, and end apart
	for i := range ops {
		if b.compilerFor(&ops[i]) == nil {
			if ops = ops[:i]; i < shortest {
				return
			}
			break
		}
	}
	if len(ops) == 0 {
		return
	}
	if e.pc == b.compiler.unknownTarget {
		b.addTarget(e)
	}
	b.FollowAll(e.waiting)
	e.address, e.commit, e.length = b.Here(), b.compiler.commits+1, uint8(len(ops))
	e.waiting = nil
	short := b.Count(credit, -int32(len(ops)), native.Less)
	b.In(native.Cold)
	b.Land(short)
	b.Op(native.Add, credit, credit, native.Const(len(ops)))
	b.Move(native.Reg(rNextPC), native.Const(e.pc))
	b.Aim(b.Point(native.Reg(rExit)), e.address)
	b.Op(native.Xor, native.Reg(rExit), native.Reg(rExit), native.Const(-1))
	b.Return()
	b.In(native.Hot)
	b.compile(ops, 0, false)
}

// grow replaces an exit that has turned out to be hot.
func (b *block) grow(e exit) {
	for _, link := range e.links {
		if link != 0 {
			b.Land(link)
		}
	}
	if ops := unsafe.Slice(e.op, e.unspent); e.kind == brokenGroup {
		b.compile(ops, int(e.words), true)
	} else {
		b.ops, b.words = ops, int(e.words)
		b.takeBranch(e.op)
	}
}

func (b *block) compile(ops []op, words int, ungrouped bool) {
	b.words, b.ungrouped, b.group = words, ungrouped, accessGroup{}
	last := &ops[len(ops)-1]
	for b.ops = ops; len(b.ops) > 0; b.ops = b.ops[1:] {
		b.stub = 0
		b.compilerFor(&b.ops[0])(b, &b.ops[0])
	}
	if last.code == decode.JAL || last.code == decode.JALR {
		return
	}
	b.settle(0)
	if next := last.after(1); next.scale == afterFollowedWrite && next.code == opLink || next.left > 0 && b.compilerFor(next) == nil {
		b.words = 0
		b.Aim(b.Jump(), b.newExit(exit{op: next}))
	} else {
		b.jumpTo(next.pc)
	}
}

// compilerFor returns the method that compiles an op, or nil if it is left to Go.
func (b *block) compilerFor(p *op) func(*block, *op) {
	followed := b.hart.follower != nil
	switch code := p.code; {
	case code >= decode.LD && code <= decode.SH:
		return (*block).access
	case code >= decode.BNE && code <= decode.BGEU:
		return (*block).branch
	case code == decode.JAL && (!followed || p.rd == discardRegister):
		return (*block).jump
	case code == decode.JALR && !followed:
		return (*block).jumpIndirectly
	case code >= decode.LR && code <= decode.AMOOR:
		return (*block).atomic
	case code >= decode.DIV && code <= decode.REMU:
		return (*block).divide
	case isFloat(code) || code >= opQuickFADD:
		return floatCompiler(p)
	case code < decode.Ops && integerOps[code].compile != nil:
		return (*block).integer
	}
	return nil
}

// register returns where one of Hart.registers is.
func register(r uint8) native.Operand {
	switch kept := int(r) - firstKept; {
	case r == 0:
		return zero
	case kept >= 0 && rGuests+kept < native.RegisterCount:
		return native.Reg(rGuests + kept)
	}
	return native.At(native.Reg(rHart), 8*int(r))
}

// word returns the present op's word of the trace. It counts only once b.words has passed it.
func (b *block) word() native.Operand { return native.At(trace, 8*b.words) }

// record writes that word, if anything will read it.
func (b *block) record(value native.Operand) {
	if b.compiler.detail >= WordsOnly {
		b.Move(b.word(), value)
	}
}

// newExit returns the address of a new way out.
func (b *block) newExit(e exit) native.Address {
	defer b.In(b.In(native.Cold))
	e.unspent, e.words = uint8(len(b.ops)), uint8(b.words)
	address := b.Here()
	b.Move(native.Reg(rExit), native.Const(len(b.compiler.exits)))
	b.Return()
	b.compiler.exits = append(b.compiler.exits, e)
	return address
}

// leaveIf hands the present op, which has changed nothing yet, to Go if a condition holds.
func (b *block) leaveIf(c native.Condition, left, right native.Operand) {
	if b.stub == 0 {
		b.stub = b.newExit(exit{op: &b.ops[0]})
	}
	b.Aim(b.Branch(c, left, right), b.stub)
}

// settle accounts for the words written, and for the instructions that the block will not run after all.
func (b *block) settle(unspent int) {
	if b.words > 0 {
		b.Op(native.Add, trace, trace, native.Const(8*b.words))
	}
	if unspent > 0 {
		b.Op(native.Add, credit, credit, native.Const(unspent))
	}
}

func (b *block) leaveFor(pc uint64) {
	b.Move(native.Reg(rNextPC), native.Const(pc))
	b.Aim(b.Jump(), b.leave)
}

// jumpTo goes to the block at a pc, by way of Go until that is compiled.
func (b *block) jumpTo(pc uint64) {
	e, link := b.compiler.entry(pc), b.Jump()
	if e.address != 0 {
		b.Aim(link, e.address)
		return
	}
	e.waiting = append(e.waiting, link)
	defer b.In(b.In(native.Cold))
	b.Land(link)
	b.leaveFor(pc)
}

var branchConditions = [...]native.Condition{
	native.NotEqual, native.Equal, native.Less, native.GreaterOrEqual, native.Below, native.AboveOrEqual, // from BNE on
}

func (b *block) branch(p *op) {
	taken, left, right := branchConditions[p.code-decode.BNE], register(p.rs1), register(p.rs2)
	if p.target == nil { // it has never been taken
		link := b.Branch(taken, left, right)
		b.Aim(link, b.newExit(exit{op: p, kind: takenBranch, links: [2]native.Link{link}}))
	} else {
		notTaken := b.Branch(taken.Not(), left, right)
		b.takeBranch(p)
		b.words--
		b.Land(notTaken)
	}
	b.recordBranch(p.pc+uint64(p.size), p.rd)
}

func (b *block) takeBranch(p *op) {
	b.recordBranch(p.imm, p.rs3)
	b.settle(len(b.ops) - 1)
	b.jumpTo(p.imm)
}

func (b *block) recordBranch(next uint64, sampled uint8) {
	b.record(native.Const(next))
	if b.hart.trace.Sampler != nil && b.compiler.detail == WholeTrace { // as isa.NewBase
		base := native.At(trace, 8*uintptr(b.words)+unsafe.Offsetof(isa.Trace{}.Bases)-unsafe.Offsetof(isa.Trace{}.Words))
		if sampled == 0 {
			b.Move(base, zero)
		} else {
			b.Op(native.ShiftLeft, scratch, register(sampled), native.Const(8))
			b.Op(native.Add, base, scratch, native.Const(sampled))
		}
	}
	b.words++
}

func (b *block) link(p *op) {
	if p.rd != discardRegister {
		b.Move(register(p.rd), native.Const(p.link()))
	}
}

func (b *block) jump(p *op) {
	b.link(p)
	b.settle(0)
	b.jumpTo(p.imm)
}

func (b *block) jumpIndirectly(p *op) {
	pc := native.Reg(rNextPC)
	add := b.Op
	if b.hart.isRV32() {
		add = b.Op32
	}
	add(native.Add, pc, register(p.rs1), native.Const(p.imm))
	b.Op(native.And, pc, pc, native.Const(^1))
	b.link(p)
	b.record(pc)
	b.words++
	b.settle(0)
	b.compiler.tables.jumps.Jump(window)
}
