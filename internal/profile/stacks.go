// Package profile charges cycles, instructions and misses to call stacks, and writes them for go tool pprof.
// The stacks are followed as the hart steps, and matched with each instruction when the core commits it.
package profile

import "github.com/cyclesweep/cyclesweep/isa"

// Place is where a stack pointer is.
type Place struct {
	Owner  uint64 // the thread or goroutine whose stack it is
	Height int64  // greater for an outer frame
}

// context numbers a chain of calls. Zero is the empty one.
type context int32

// call is a chain of calls, given as the last one and those before it.
type call struct {
	caller context
	pc     uint64
}

// frame is a call that has not returned.
type frame struct {
	callee   context
	returnTo uint64
	height   int64
}

// stacks follows calls and returns, with a stack for each owner.
type stacks struct {
	calls    []call // by context
	contexts map[call]context
	owner    uint64
	frames   []frame // of that owner
	others   map[uint64][]frame
}

func newStacks() stacks {
	return stacks{calls: make([]call, 1), contexts: map[call]context{}, others: map[uint64][]frame{}}
}

func (s *stacks) current() context {
	if len(s.frames) == 0 {
		return 0
	}
	return s.frames[len(s.frames)-1].callee
}

func (s *stacks) switchTo(owner uint64) {
	if owner == s.owner {
		return
	}
	if len(s.frames) > 0 {
		s.others[s.owner] = s.frames
	}
	s.owner, s.frames = owner, s.others[owner]
	delete(s.others, owner)
}

// jump follows a jump at pc, which went to target.
func (s *stacks) jump(pc uint64, shape *isa.Shape, target uint64, height int64) {
	const ra = 1
	switch top := len(s.frames) - 1; {
	case shape.Flags&isa.Call == 0 && top >= 0 && s.frames[top].returnTo == target:
		s.frames = s.frames[:top]
	// A return to somewhere else ends a longjmp or an exception. And a function that calls through ra has made
	// a frame to save it in, so any call that was made no higher on the stack has been abandoned.
	case shape.Flags&isa.Return != 0 || shape.Results[0] == ra:
		for ; top >= 0 && s.frames[top].height <= height; top-- {
			s.frames = s.frames[:top]
		}
	}
	if shape.Flags&isa.Call != 0 {
		s.frames = append(s.frames, frame{s.extend(call{s.current(), pc}), pc + uint64(shape.Size), height})
	}
}

// extend returns the context that a call leads to. A call from a pc that is already in the chain leads back to
// where that one did, so that recursion cannot make contexts without end.
func (s *stacks) extend(c call) context {
	callee, known := s.contexts[c]
	if known {
		return callee
	}
	for callee = c.caller; callee != 0 && s.calls[callee].pc != c.pc; {
		callee = s.calls[callee].caller
	}
	if callee == 0 {
		callee, s.calls = context(len(s.calls)), append(s.calls, c)
	}
	s.contexts[c] = callee
	return callee
}
