package profile

import "github.com/cyclesweep/cyclesweep/isa"

// path works out where each instruction of a batch was, from the code, the trace and the changes of context.
// So the hart need not stop for each, and a batch that is not timed costs nothing here.
type path struct {
	code      isa.Code
	trace     *isa.Trace
	version   uint32 // of the code
	changed   bool   // it will be another in the next batch
	locations table[*location]

	start     call
	firstWord uint64
	changes   []change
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

func (p *path) location(key call) *location {
	at := p.locations.get(key)
	if at == nil {
		at = &location{call: key}
		p.locations.put(key, at)
	}
	return at
}

// retrace appends the locations of the batch's instructions.
func (p *path) retrace(list []*location, instructions int) []*location {
	at, word, changes := p.location(p.start), p.firstWord, p.changes
	for done := 1; done <= instructions; done++ {
		if list = append(list, at); at.version != p.version {
			p.describe(at)
		}
		next := call{at.caller, at.onward}
		if word += uint64(at.earlierWords); at.traced {
			if at.branches {
				next.pc = p.trace.Words[word%isa.TraceWords]
			}
			word++
		}
		for ; len(changes) > 0 && changes[0].after <= done; changes = changes[1:] {
			next.caller = changes[0].context
		}
		switch lately := &at.next; {
		case lately[0] != nil && lately[0].call == next:
			at = lately[0]
		case lately[1] != nil && lately[1].call == next:
			at = lately[1]
		default:
			at = p.location(next)
			lately[0], lately[1] = at, lately[0]
		}
	}
	return list
}

func (p *path) describe(at *location) {
	shape := p.code.Shape(at.pc)
	at.step = step{
		version: p.version, onward: at.pc + uint64(shape.Size),
		traced: shape.Class.Traced(), branches: shape.Class == isa.Branch || shape.Class == isa.JumpIndirect,
	}
	if shape.Before != nil {
		for _, earlier := range *shape.Before {
			if earlier.Class.Traced() {
				at.earlierWords++
			}
		}
	}
	if shape.Class == isa.Jump {
		at.onward = shape.Target
	}
}
