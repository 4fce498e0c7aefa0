package cpu

import "testing"

// CompileStretchesAtOnce has warming compile what is too cold to be worth it, until the test ends.
func CompileStretchesAtOnce(t *testing.T) {
	hot, commit := hotStretch, stretchCommit
	t.Cleanup(func() { hotStretch, stretchCommit = hot, commit })
	hotStretch, stretchCommit = 2, 5
}
