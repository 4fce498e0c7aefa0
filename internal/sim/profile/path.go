package profile

import "github.com/cyclesweep/cyclesweep/isa"

// path works out where each instruction of a batch was, from the code, the trace and the changes of context.
// So the hart need not stop for each, and a batch that is not timed costs nothing here.
type path struct {
	code      isa.Code
	trace     *isa.Trace
	version   uint32 // of the code
	changed   bool   // it will be another in the next batch
	locations locations
	retraced  int              // of those, which leaves out the ones on wrong paths
	steps     []step           // zero is none
	stepAt    map[uint64]int32 // by pc

	start     call
	firstWord uint64
	changes   []change
}

// step is what it takes to find the location after one.
type step struct {
	version          uint32 // of the code that the rest describes
	traced, branches bool   // it leaves a word in the trace, which may be the next pc
	earlierWords     uint8  // that its steps leave before that
	onward           uint64 // the next pc, if it does not
	committedAt      place  // most recently
}

// change is the context that holds after so many instructions.
type change struct {
	after   int
	context context
}

// CodeChanged says that the batch has ended with a change to the code.
func (p *path) CodeChanged() { p.changed = true }

func (p *path) begin(start call) {
	if p.changed {
		p.version++
	}
	p.start, p.firstWord, p.changes, p.changed = start, p.trace.Written, p.changes[:0], false
}

// retrace appends the locations of the batch's instructions.
func (p *path) retrace(list []place, instructions int) []place {
	here, word, changes := p.locations.find(p.start), p.firstWord, p.changes
	for done := 1; done <= instructions; done++ {
		at := p.locations.get(here)
		if list = append(list, here); p.steps[at.step].version != p.version {
			p.describe(at)
		}
		step := &p.steps[at.step]
		next := call{at.caller, step.onward}
		if word += uint64(step.earlierWords); step.traced {
			if step.branches {
				next.pc = p.trace.Words[word%isa.TraceWords]
			}
			word++
		}
		for ; len(changes) > 0 && changes[0].after <= done; changes = changes[1:] {
			next.caller = changes[0].context
		}
		switch lately := &at.next; next {
		case p.locations.get(lately[0]).call():
			here = lately[0]
		case p.locations.get(lately[1]).call():
			here = lately[1]
		default:
			here = p.locations.find(next)
			lately[0], lately[1] = here, lately[0]
		}
	}
	return list
}

func (p *path) describe(at *location) {
	if at.step == 0 {
		p.retraced++
	}
	if at.step = p.stepAt[at.pc]; at.step == 0 {
		at.step, p.steps = int32(len(p.steps)), append(p.steps, step{})
		p.stepAt[at.pc] = at.step
	}
	s := &p.steps[at.step]
	if s.version == p.version {
		return
	}
	shape := p.code.Shape(at.pc)
	*s = step{
		version: p.version, onward: at.pc + uint64(shape.Size), committedAt: s.committedAt,
		traced: shape.Class.Traced(), branches: shape.Class == isa.Branch || shape.Class == isa.JumpIndirect,
	}
	if shape.Before != nil {
		for _, earlier := range *shape.Before {
			if earlier.Class.Traced() {
				s.earlierWords++
			}
		}
	}
	if shape.Class == isa.Jump {
		s.onward = shape.Target
	}
}
