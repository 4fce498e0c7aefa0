package cpu

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A stretch is the instructions from some pc up to the next branch or jump, boiled down to what they warm.
// It is a shortcut for warmOne on each.
type stretch struct {
	touches      []touch
	next         [2]*stretch // that followed it last: straight on, and elsewhere
	pc, end      uint64
	instructions int
	words        engine.Word
	class        isa.Class // of the last instruction
	branch       predict.Branch

	code           native.Address
	visits, commit int // the code may run after that commit
}

// touch is an access to a cache.
type touch struct {
	key     uint64 // the line of a fetch, or else the pc
	address uint64 // the physical one of a fetch, or else the place of the word in the stretch
	kind    touchKind
}

type touchKind uint8

const (
	readTouch touchKind = iota
	writeTouch
	fetchTouch
)

const (
	longestStretch  = 64
	recentStretches = 1 << 14
)

type stretches struct {
	byPC     map[uint64]*stretch
	recent   *[recentStretches]*stretch // direct mapped, in front of that
	compiler *stretchCompiler           // nil if there is no native code
	tried    bool                       // to make one
}

// forget follows a change to the code.
func (w *warmer) forget() {
	if w.compiler != nil {
		w.compiler.Free()
	}
	w.stretches, w.line = stretches{}, noLine
}

// warmStretches takes whole stretches from n instructions. It returns where it stopped, and how many are left.
func (w *warmer) warmStretches(pc uint64, word engine.Word, n int) (uint64, engine.Word, int) {
	if n < longestStretch {
		return pc, word, n
	}
	m := w.machine
	l1i, l1d := m.L1I.Native(), m.L1D.Native()
	// Plain hits are the quickest way to use a line, and are taken off the counters afterwards.
	fetchHits, dataHits := *l1i.Uses-*l1i.Quiet, *l1d.Uses-*l1d.Quiet
	// Once n is 0 the hart has not been any further, so it may be too early to look at the code there.
	for s := w.stretchAt(pc); s.instructions <= n; s = w.follow(s, pc) {
		// Compiled stretches have at most a word for each instruction, so none gets to the end of the ring.
		if words := m.Trace.Words[m.Position(word)%isa.TraceWords:]; s.instructions <= len(words) && w.isReady(s) {
			exit, used, done := w.runNative(s, words, min(n, len(words)))
			if pc, word, n = exit.pc, word+used, n-done; exit.stretch != nil {
				s = exit.stretch
				pc = w.warmEnd(s, word)
			}
		} else {
			w.touchAll(s.touches, word)
			word, n = word+s.words, n-s.instructions
			pc = w.warmEnd(s, word)
		}
		if n == 0 {
			break
		}
	}
	*l1i.Quiet, *l1d.Quiet = *l1i.Uses-fetchHits, *l1d.Uses-dataHits
	return pc, word, n
}

// warmEnd warms the branch that a stretch may end with, before a word, and returns the next pc.
func (w *warmer) warmEnd(s *stretch, word engine.Word) (next uint64) {
	switch s.class {
	case isa.Branch, isa.JumpIndirect:
		next = w.machine.Word(word - 1)
	case isa.Jump:
		next = s.branch.Target()
	default:
		return s.end
	}
	w.predictor.WarmQuickly(&s.branch, outcome(next, s.end))
	return next
}

// follow returns the stretch at a pc, which has probably come after s before.
func (w *warmer) follow(s *stretch, pc uint64) *stretch {
	next := &s.next[1]
	if pc == s.end {
		next = &s.next[0]
	}
	if *next == nil || (*next).pc != pc {
		*next = w.stretchAt(pc)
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

func (w *warmer) stretchAt(pc uint64) *stretch {
	if w.byPC == nil {
		w.byPC, w.recent = map[uint64]*stretch{}, new([recentStretches]*stretch)
	}
	slot := &w.recent[pc/2%uint64(len(w.recent))]
	if *slot == nil || (*slot).pc != pc {
		if *slot = w.byPC[pc]; *slot == nil {
			*slot = w.newStretch(pc)
			w.byPC[pc] = *slot
		}
	}
	return *slot
}

func (w *warmer) newStretch(pc uint64) *stretch {
	s, line := &stretch{pc: pc}, uint64(noLine)
	for inst := w.engine.At(pc); ; inst = w.engine.After(inst) {
		if line != w.lineOf(inst) {
			line = w.lineOf(inst)
			if address, ok := w.machine.Code.Physical(line); ok {
				s.touches = append(s.touches, touch{line, address, fetchTouch})
			}
		}
		for step := range stepsOf(inst) {
			if accesses(step) {
				kind := readTouch
				if step.Writes() {
					kind = writeTouch
				}
				s.touches = append(s.touches, touch{step.PC, uint64(s.words), kind})
			}
			if step.Class.Traced() {
				s.words++
			}
		}
		s.instructions++
		// What follows a system call need not be code, and nothing is looked at beyond the page before the hart gets there.
		if inst.Control() || inst.Class == isa.System || inst.Class == isa.Illegal || s.instructions == longestStretch ||
			(inst.End()+2)>>isa.PageBits != inst.PC>>isa.PageBits {
			s.end, s.class, s.branch = inst.End(), inst.Class, predict.BranchOf(inst)
			return s
		}
	}
}
