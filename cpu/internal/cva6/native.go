package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6/controller"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// addNativeForms gives one to each question that a program asks all the time.
func (ask *questions) addNativeForms(w *engine.World, to *controller.Controller) {
	forms := to.NativeForms(w)
	ask.conflicts.Native(func(q *conflicts, c *engine.Coder) { forms.Conflicts(c.Word(q.load)) })
	ask.load.Native(func(q *load, c *engine.Coder) { forms.Load(c.Word(q.word), q.width) })
	ask.queueStore.Native(func(q *queueStore, c *engine.Coder) { forms.Queue(c.Word(q.word), q.width, q.pc) })
	if store := to.NativeStore(w); store != nil {
		ask.store.Native(func(_ *none, c *engine.Coder) { store(c) })
	}
}

func (p *predictor) addNativeForms(to *predict.Bimodal) {
	p.direction.Native(func(q *direction, c *engine.Coder) { to.CompileDirection(c, q.pc, q.backward) })
	p.jump.Native(func(q *jump, c *engine.Coder) { to.CompileJump(c, q.PC, q.Size, q.Kind, (*predict.Branch)(q).Target()) })
	p.outcome.Native(func(q *outcome, c *engine.Coder) { c.Answer(c.Word(q.word)) }).
		Then(func(q *outcome, next uint64, c *engine.Coder) {
			to.CompileResolve(c, q.pc, next != q.pc+uint64(q.size), next != q.pc+uint64(q.predicted))
		})
	p.retarget.Native(func(q *retarget, c *engine.Coder) {
		to.CompileRetarget(c, q.pc, q.kind, c.Word(q.word))
		c.Answer(native.Const(0))
	})
}
