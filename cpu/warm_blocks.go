package cpu

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A basicBlock is the instructions from some pc up to the next branch or jump, boiled down to what they warm.
// It is a shortcut for warmOne on each.
type basicBlock struct {
	touches      []touch
	next         [2]*basicBlock // that followed it last: straight on, and elsewhere
	pc, end      uint64
	instructions int
	words        engine.Word
	class        isa.Class // of the last instruction
	branch       predict.Branch
	compiledBlock
}

// touch is an access to a cache.
type touch struct {
	key     uint64 // the line of a fetch, or else the pc
	address uint64 // the physical one of a fetch, or else the place of the word in the basicBlock
	kind    touchKind
}

type touchKind uint8

const (
	readTouch touchKind = iota
	writeTouch
	fetchTouch
	touchKinds
)

const (
	longestBlock = 64
	recentBlocks = 1 << 16
)

type basicBlocks struct {
	byPC     map[uint64]*basicBlock
	recent   *[recentBlocks]*basicBlock // direct mapped, in front of that
	compiler *blockCompiler             // nil if there is no native code
	tried    bool                       // to make one
}

// forget follows a change to the code.
func (w *warmer) forget() {
	if w.compiler != nil {
		w.compiler.Free()
	}
	w.basicBlocks, w.line = basicBlocks{}, noLine
}

// warmBlocks takes whole blocks from n instructions. It returns where it stopped, and how many are left.
func (w *warmer) warmBlocks(pc uint64, word engine.Word, n int) (uint64, engine.Word, int) {
	if n < longestBlock {
		return pc, word, n
	}
	m := w.machine
	l1i, l1d := m.L1I.Native(), m.L1D.Native()
	// Plain hits are the quickest way to use a line, and are taken off the counters afterwards.
	fetchHits, dataHits := *l1i.Uses-*l1i.Quiet, *l1d.Uses-*l1d.Quiet
	// Once n is 0 the hart has not been any further, so it may be too early to look at the code there.
	for b := w.blockAt(pc); b.instructions <= n; {
		done := 0
		// Compiled blocks have at most a word for each instruction, so none gets to the end of the ring.
		if words := m.Trace.Words[m.Position(word)%isa.TraceWords:]; b.instructions <= len(words) && w.isReady(b) {
			var used engine.Word
			pc, used, done = w.runNative(b, words, min(n, len(words), predict.MaxLoggedJumps))
			word, n = word+used, n-done
		}
		if done == 0 {
			w.touchAll(b.touches, word)
			word, n = word+b.words, n-b.instructions
			pc = w.warmEnd(b, word)
		}
		if n == 0 {
			break
		}
		if done == 0 {
			b = w.follow(b, pc)
		} else {
			b = w.blockAt(pc)
			b.jumpedTo = b.jumpedTo || w.compiler.missedJump
		}
	}
	*l1i.Quiet, *l1d.Quiet = *l1i.Uses-fetchHits, *l1d.Uses-dataHits
	return pc, word, n
}

// warmEnd warms the branch that a block may end with, before a word, and returns the next pc.
func (w *warmer) warmEnd(b *basicBlock, word engine.Word) (next uint64) {
	switch b.class {
	case isa.Branch, isa.JumpIndirect:
		next = w.machine.Word(word - 1)
	case isa.Jump:
		next = b.branch.Target()
	default:
		return b.end
	}
	w.predictor.WarmQuickly(&b.branch, outcome(next, b.end))
	return next
}

// follow returns the block at a pc, which has probably come after b before.
func (w *warmer) follow(b *basicBlock, pc uint64) *basicBlock {
	next := &b.next[1]
	if pc == b.end {
		next = &b.next[0]
	}
	if *next == nil || (*next).pc != pc {
		*next = w.blockAt(pc)
		(*next).jumpedTo = (*next).jumpedTo || b.class == isa.JumpIndirect
	}
	return *next
}

func (w *warmer) touchAll(touches []touch, word engine.Word) {
	m := w.machine
	for i := range touches {
		t := &touches[i]
		if t.kind == fetchTouch {
			if t.key != w.line && !m.L1I.ReadHit(t.address, 1) {
				m.L1I.WarmFrom(t.address, t.address, false)
			}
			w.line = t.key
		} else if address := m.Access(word + engine.Word(t.address)).Address(); t.kind == readTouch {
			if !m.L1D.ReadHit(address, 1) {
				m.L1D.WarmFrom(t.key, address, false)
			}
		} else if !m.L1D.WriteHit(address, 1) {
			m.L1D.WarmFrom(t.key, address, true)
		}
	}
}

func (w *warmer) blockAt(pc uint64) *basicBlock {
	if w.byPC == nil {
		w.byPC, w.recent = map[uint64]*basicBlock{}, new([recentBlocks]*basicBlock)
	}
	slot := &w.recent[pc/2%uint64(len(w.recent))]
	if *slot == nil || (*slot).pc != pc {
		if *slot = w.byPC[pc]; *slot == nil {
			*slot = w.newBlock(pc)
			w.byPC[pc] = *slot
		}
	}
	return *slot
}

func (w *warmer) newBlock(pc uint64) *basicBlock {
	b, line := &basicBlock{pc: pc}, uint64(noLine)
	for inst := w.engine.At(pc); ; inst = w.engine.After(inst) {
		if line != w.lineOf(inst) {
			line = w.lineOf(inst)
			if address, ok := w.machine.Code.Physical(line); ok {
				b.touches = append(b.touches, touch{line, address, fetchTouch})
			}
		}
		for step := range stepsOf(inst) {
			if accesses(step) {
				kind := readTouch
				if step.Writes() {
					kind = writeTouch
				}
				b.touches = append(b.touches, touch{step.PC, uint64(b.words), kind})
			}
			if step.Class.Traced() {
				b.words++
			}
		}
		b.instructions++
		// What follows a system call need not be code, and nothing is looked at beyond the page before the hart gets there.
		if inst.Control() || inst.Class == isa.System || inst.Class == isa.Illegal || b.instructions == longestBlock ||
			(inst.End()+2)>>isa.PageBits != inst.PC>>isa.PageBits {
			b.end, b.class, b.branch = inst.End(), inst.Class, predict.BranchOf(inst)
			return b
		}
	}
}
