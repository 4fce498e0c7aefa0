package engine

import (
	"slices"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa"
)

// Lesson is what an engine has worked out about a program. Another engine can go on from it if its pipeline ticks
// in the same way, whatever its caches, predictor, memory and units will answer.
type Lesson struct {
	program program
	memo    memo
}

// Size returns roughly the host memory that a lesson holds.
func (l *Lesson) Size() isa.Bytes {
	return l.memo.size() + isa.Bytes(len(l.program.byID))*isa.Bytes(unsafe.Sizeof(Inst{}))
}

// Teach ends the engine's life, and returns what it has learnt, or nil if that is not of the code as it was loaded.
func (e *Engine) Teach() *Lesson {
	if e.version != 0 {
		return nil
	}
	e.compiler.drop()
	e.Collect(func(*Site) {})
	lesson := &Lesson{e.program, e.memo}
	lesson.program.code = nil
	return lesson
}

// Learn gives a lesson to an engine that has not started. It looks at all the code that the lesson is about,
// and reports false if some differs.
func (e *Engine) Learn(lesson *Lesson) bool {
	known, moved := &lesson.program, map[uint64]uint64{}
	for _, inst := range known.byID[1:] {
		if !inst.isStep() && !sameShape(inst.Shape, e.code.Shape(inst.PC)) {
			return false
		}
	}
	frames := make(map[uint64]frame, len(known.frames))
	for page, old := range known.frames {
		now := frameOf(e.code, page)
		if now.fetchable != old.fetchable {
			return false
		}
		if frames[page] = now; now.fetchable {
			moved[old.physical] = now.physical
		}
	}
	known.code, known.frames, known.lastFrame = e.code, frames, frame{}
	e.program, e.memo = *known, lesson.memo
	e.memo.moveFetches(moved)
	return true
}

// HasLookedAt reports whether timing depends on the code in a range.
func (e *Engine) HasLookedAt(start, end uint64) bool {
	for page := range e.frames {
		if start < page+pageBytes && page < end {
			return true
		}
	}
	return false
}

func sameShape(a, b isa.Shape) bool {
	if a.Before != nil && b.Before != nil && slices.Equal(*a.Before, *b.Before) {
		a.Before = b.Before
	}
	return a == b
}

// moveFetches follows pages of code to other frames, as another seed places them.
func (m *memo) moveFetches(moved map[uint64]uint64) {
	for i := range m.steps {
		if s := &m.steps[i]; s.kind == fetchStep {
			address := &as[Access](&s.operands).Address
			*address = moved[*address&^(pageBytes-1)] + *address%pageBytes
		}
	}
}
