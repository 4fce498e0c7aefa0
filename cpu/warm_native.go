package cpu

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Hot stretches are compiled, and chained across conditional branches and direct jumps. Go takes misses and other jumps.

// The registers of a compiled stretch.
const (
	rExit = iota // on leaving; until then a scratch register, like the next two
	rScratch
	rSpare
	rTrace  // the address of its first word
	rCredit // instructions that are left after it
	rFetches
	rFetchCount
	rData
	rDataCount
)

const (
	hotStretch       = 100  // visits before one is compiled
	stretchCommit    = 1000 // visits to waiting code that pay for a commit
	stretchCodeBytes = 16 << 20
	stretchBytes     = 64 << 10 // more than any one takes
)

// stretchCompiler holds the native code for warming.
type stretchCompiler struct {
	*native.Code
	predictor       *predict.WarmCompiler
	fetches, data   hit.Port
	exits           []stretchExit
	waiting         map[uint64][]native.Link // for the stretch at a pc
	commits, waited int
}

// stretchExit says what Go is to do. With a touch it takes that miss, and native code resumes. With only a stretch it
// warms the branch at its end. With neither it goes on from the pc.
type stretchExit struct {
	stretch *stretch
	touch   *touch
	resume  native.Address
	pc      uint64
}

// newStretchCompiler returns nil if there can be no native code. That does not look at which line was fetched last,
// since only a prefetcher can tell that one is used twice in a row.
func newStretchCompiler(m *engine.Machine, predictor *predict.Predictor) *stretchCompiler {
	if m.NoNative || m.L1I.Config().Prefetcher != nil {
		return nil
	}
	code := native.New(stretchCodeBytes)
	if code == nil {
		return nil
	}
	return &stretchCompiler{
		Code: code, waiting: map[uint64][]native.Link{},
		predictor: predictor.CompileWarm(code, native.Reg(rExit), native.Reg(rScratch), native.Reg(rSpare)),
		fetches:   hit.Port{Cache: m.L1I.Native(), Table: native.Reg(rFetches), Count: native.Reg(rFetchCount)},
		data:      hit.Port{Cache: m.L1D.Native(), Table: native.Reg(rData), Count: native.Reg(rDataCount)},
	}
}

// isReady counts a visit to a stretch, and reports whether it has code that may run.
func (w *warmer) isReady(s *stretch) bool {
	c := w.compiler
	switch {
	case s.code == 0:
		if s.visits++; s.visits != native.Patience(hotStretch) {
			return false
		}
		if !w.tried {
			w.compiler, w.tried = newStretchCompiler(w.machine, w.predictor), true
		}
		if w.compiler != nil && w.compiler.Room() > stretchBytes && int(s.words) <= s.instructions {
			w.compile(s)
		}
		return false
	case c == nil:
		return false
	case s.commit > c.commits:
		if c.waited++; c.waited < native.Patience(stretchCommit) {
			return false
		}
		if c.commits, c.waited = c.commits+1, 0; c.Commit() != nil {
			w.compiler = nil
			return false
		}
	}
	return w.predictor.Settled()
}

// runNative runs from a stretch for at most so many instructions. It returns the exit, and the words and instructions
// that are behind it.
func (w *warmer) runNative(s *stretch, words []uint64, credit int) (exit *stretchExit, used engine.Word, done int) {
	c, first := w.compiler, native.AddressOf(&words[0])
	r := native.Registers{rTrace: first, rCredit: uint64(credit)}
	for from := s.code; from != 0; from = exit.resume {
		c.fetches.Enter(&r)
		c.data.Enter(&r)
		c.Run(from, &r)
		c.fetches.Leave(&r)
		c.data.Leave(&r)
		exit, used = &c.exits[r[rExit]], engine.Word((r[rTrace]-first)/8)
		if t := exit.touch; t != nil && t.kind == fetchTouch {
			w.machine.L1I.WarmFrom(t.address, t.address, false)
		} else if t != nil {
			w.machine.L1D.WarmFrom(t.key, isa.Access(words[uint64(used)+t.address]).Address(), t.kind == writeTouch)
		}
	}
	w.line = noLine
	return exit, used, credit - int(r[rCredit])
}

func (w *warmer) compile(s *stretch) {
	c, trace, credit := w.compiler, native.Reg(rTrace), native.Reg(rCredit)
	s.code, s.commit = c.Here(), c.commits+1
	c.Land(c.waiting[s.pc]...)
	delete(c.waiting, s.pc)
	c.leave(c.Branch(native.Less, credit, native.Const(s.instructions)), stretchExit{pc: s.pc})
	c.Op(native.Sub, credit, credit, native.Const(s.instructions))
	line, block := native.Reg(rScratch), native.Reg(rSpare)
	for i := range s.touches {
		var miss native.Link
		switch t := &s.touches[i]; {
		case t.kind == fetchTouch:
			miss = c.fetches.Fetch(c.Code, t.address, line)
		case t.kind == readTouch || c.data.WritesNeverHit && w.machine.L1D.Direct(): // then a write only uses its line
			miss = c.data.Read(c.Code, native.At(trace, 8*t.address), 1, line, block)
		default:
			miss = c.data.Write(c.Code, native.At(trace, 8*t.address), 1, line, block)
		}
		c.leave(miss, stretchExit{touch: &s.touches[i], resume: c.Here()})
	}
	if s.words > 0 {
		c.Op(native.Add, trace, trace, native.Const(8*s.words))
	}
	switch {
	case s.class != isa.Branch && s.class != isa.Jump && s.class != isa.JumpIndirect:
		w.chain(s.end)
	case !c.predictor.Handles(&s.branch):
		c.leave(c.Jump(), stretchExit{stretch: s})
	case s.class == isa.Branch:
		taken := c.Branch(native.NotEqual, native.At(trace, -8), native.Const(s.end))
		c.predictor.Warm(&s.branch, false)
		w.chain(s.end)
		c.Land(taken)
		fallthrough
	default:
		c.predictor.Warm(&s.branch, true)
		w.chain(s.branch.Target())
	}
}

// chain goes on to the stretch at a pc, by way of Go until that is compiled.
func (w *warmer) chain(pc uint64) {
	c := w.compiler
	link := c.Jump()
	if next := w.byPC[pc]; next != nil && next.code != 0 {
		c.Aim(link, next.code)
		return
	}
	c.waiting[pc] = append(c.waiting[pc], link)
	c.leave(link, stretchExit{pc: pc})
}

func (c *stretchCompiler) leave(link native.Link, exit stretchExit) {
	defer c.In(c.In(native.Cold))
	c.Land(link)
	c.Move(native.Reg(rExit), native.Const(len(c.exits)))
	c.Return()
	c.exits = append(c.exits, exit)
}
