package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// questions are those that the pipeline puts to its cache controller, whose methods explain them.
type questions struct {
	lookUp     engine.Question[engine.Access]
	missLine   engine.Question[missLine]
	load       engine.Question[load]
	conflicts  engine.Question[conflicts]
	queueStore engine.Question[queueStore]
	unqueue    engine.Question[unqueue]
	atomic     engine.Question[atomic]

	keepLine, emptyL1I, proceed, store, drained engine.Question[none]
}

// ports are the controller and the machine behind it. Unlike the pipeline, they see addresses.
type ports struct {
	*engine.Machine
	controller *controller.Controller
}

// none is the operands of a question that has none.
type none struct{}

func defineQuestions(w *engine.World, p *ports) questions {
	order := func(do func(event.Cycles)) engine.Question[none] {
		return engine.Define(w, p, func(_ *none, p *ports, now event.Cycles) uint64 {
			do(now)
			p.NoteEvents()
			return 0
		})
	}
	ask := questions{
		engine.DefineLookup(w, engine.FetchLookup, p, answerLookUp),
		engine.Define(w, p, (*missLine).answer), engine.Define(w, p, (*load).answer),
		engine.Define(w, p, (*conflicts).answer), engine.Define(w, p, (*queueStore).answer),
		engine.Define(w, p, (*unqueue).answer), engine.Define(w, p, (*atomic).answer),
		order(p.controller.Keep), order(p.controller.EmptyL1I), order(p.controller.Proceed),
		engine.Define(w, p, answerStore), engine.Define(w, p, answerDrained),
	}
	ask.addNativeForms(w, p.controller)
	return ask
}

// yesOrNo answers 0 for yes, which is the usual case.
func (p *ports) yesOrNo(yes bool) uint64 {
	if p.NoteEvents(); yes {
		return 0
	}
	return 1
}

func answerLookUp(q *engine.Access, p *ports, now event.Cycles) uint64 {
	return p.yesOrNo(p.controller.Holds(now, q.Address))
}

type missLine struct{ address uint64 }

func (q *missLine) answer(p *ports, now event.Cycles) uint64 {
	physical, _ := p.Code.Physical(q.address)
	p.controller.Miss(now, physical)
	p.NoteEvents()
	return 0
}

// dataAccess is a load or a store.
type dataAccess struct {
	pc    uint64
	word  engine.Word
	width uint8
}

func (o *operation) access() dataAccess { return dataAccess{o.inst.PC, o.word, o.inst.Width} }

// load answers with a controller.Verdict.
type load dataAccess

func (q *load) answer(p *ports, now event.Cycles) uint64 {
	access := p.Access(q.word)
	if !p.Plain && p.controller.Start(now, uint64(access)) && p.L1D.ReadHit(uint64(access), uint64(q.width)) {
		return uint64(controller.Hit)
	}
	verdict := p.controller.Load(now, access, q.width, q.pc)
	p.NoteEvents()
	return uint64(verdict)
}

type conflicts struct{ load engine.Word }

func (q *conflicts) answer(p *ports, _ event.Cycles) uint64 {
	return uint64(p.controller.Conflicts(p.Access(q.load).Address()))
}

type queueStore dataAccess

func (q *queueStore) answer(p *ports, _ event.Cycles) uint64 {
	p.controller.Queue(p.Access(q.word), q.width, q.pc)
	return 0
}

type unqueue struct{ youngest int8 }

func (q *unqueue) answer(p *ports, _ event.Cycles) uint64 {
	p.controller.Unqueue(int64(q.youngest))
	return 0
}

type atomic struct {
	word  engine.Word
	flags isa.Flags
	width uint8
}

func (q *atomic) answer(p *ports, now event.Cycles) uint64 {
	p.controller.Atomic(now, p.Access(q.word), q.width, q.flags)
	p.NoteEvents()
	return 0
}

// answerStore answers with a controller.Wait.
func answerStore(_ *none, p *ports, now event.Cycles) uint64 {
	wait := p.controller.Store(now)
	p.NoteEvents()
	return uint64(wait)
}

func answerDrained(_ *none, p *ports, now event.Cycles) uint64 {
	return p.yesOrNo(p.controller.Drained(now))
}

// idle brings the controller up to date, and reports whether every store is done. It is no question.
func (p *ports) idle(now event.Cycles) bool {
	p.CatchUp(now)
	return p.yesOrNo(p.controller.Idle(now)) == 0
}
