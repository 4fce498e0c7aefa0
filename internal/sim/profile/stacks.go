// Package profile charges cycles, instructions and misses to call stacks, and writes them for go tool pprof.
// The stacks are followed as the hart runs, and matched with each instruction when the core commits it.
package profile

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
)

// Place is where a stack pointer is.
type Place struct {
	Owner  uint64 // the thread or goroutine whose stack it is
	Height int64  // greater for an outer frame
}

// context numbers a chain of calls. Zero is the empty one.
type context int32

// call is a pc at the end of a chain of calls: where a further call is made, or where a cost falls.
type call struct {
	caller context
	pc     uint64
}

// contextTree is the chains of calls that have been met.
type contextTree struct {
	contexts map[call]context
	// By context:
	calls   []call
	entries []uint64 // where the call first went
	weights []uint64 // instructions that were timed in it
}

func newContextTree() contextTree {
	return contextTree{map[call]context{}, make([]call, 1), make([]uint64, 1), make([]uint64, 1)}
}

func (t *contextTree) add(c call, entry uint64) context {
	t.contexts[c] = context(len(t.calls))
	t.calls, t.entries, t.weights = append(t.calls, c), append(t.entries, entry), append(t.weights, 0)
	return context(len(t.calls) - 1)
}

// frame is a call that has not returned.
type frame struct {
	callee   context
	returnTo uint64
	height   int64
}

// stacks follows calls and returns, with a stack for each owner.
type stacks struct {
	framed bool // every function that makes a call has a frame
	contextTree
	owner  uint64
	frames []frame // of that owner
	others map[uint64][]frame
}

func newStacks(framed bool) stacks {
	return stacks{framed: framed, contextTree: newContextTree(), others: map[uint64][]frame{}}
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

// jump follows a call or an indirect jump, which went to target.
func (s *stacks) jump(turn isa.Turn, target uint64, height int64) {
	switch top := len(s.frames) - 1; {
	case turn.Flags&isa.Call == 0 && top >= 0 && s.frames[top].returnTo == target:
		s.frames = s.frames[:top]
	case turn.Flags&isa.Return != 0: // to somewhere else, so it ends a longjmp or an exception
		s.abandonUpTo(height)
	case turn.LinksRA && s.framed:
		s.abandonUpTo(height)
	}
	if turn.Flags&isa.Call != 0 {
		const deepest = 1 << 20 // a program that uses a call as a jump would otherwise fill the host's memory
		if len(s.frames) == deepest {
			s.frames = slices.Delete(s.frames, 0, deepest/2)
		}
		s.frames = append(s.frames, frame{s.extend(call{s.current(), turn.PC}, target), turn.PC + uint64(turn.Size), height})
	}
}

// abandonUpTo drops the calls that were made no higher on the stack than a height.
func (s *stacks) abandonUpTo(height int64) {
	for len(s.frames) > 0 && s.frames[len(s.frames)-1].height <= height {
		s.frames = s.frames[:len(s.frames)-1]
	}
}

// extend returns the context that a call leads to. A call from a pc that is already in the chain leads back to
// where that one did, so that recursion cannot make contexts without end.
func (s *stacks) extend(c call, target uint64) context {
	callee := s.contexts[c]
	if callee != 0 {
		return callee
	}
	for callee = c.caller; callee != 0 && s.calls[callee].pc != c.pc; {
		callee = s.calls[callee].caller
	}
	if callee == 0 {
		return s.add(c, target)
	}
	s.contexts[c] = callee
	return callee
}
