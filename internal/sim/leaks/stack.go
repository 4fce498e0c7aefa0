package leaks

import "slices"

// callStack is the calls that are open, the innermost last.
type callStack []openCall

type openCall struct {
	pc, returnTo uint64
	path         uint64 // a digest of this call and those outside it
}

func (s callStack) path() uint64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1].path
}

func (s *callStack) call(pc, returnTo uint64) {
	const deepest = 1 << 12 // as when longjmp has left calls open
	if len(*s) < deepest {
		*s = append(*s, openCall{pc, returnTo, mix(s.path(), pc)})
	}
}

// returned ends the call that comes back to pc, and any that were abandoned inside it.
func (s *callStack) returned(pc uint64) {
	const mostAbandoned = 16
	for i := len(*s) - 1; i >= max(0, len(*s)-mostAbandoned); i-- {
		if (*s)[i].returnTo == pc {
			*s = (*s)[:i]
			return
		}
	}
}

// callers returns the innermost few, the innermost first.
func (s callStack) callers() (pcs []uint64) {
	const most = 8
	for _, call := range slices.Backward(s[max(0, len(s)-most):]) {
		pcs = append(pcs, call.pc)
	}
	return pcs
}
