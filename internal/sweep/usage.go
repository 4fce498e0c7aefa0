package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// usage follows, over all points, the keys of the machine that do nothing at some.
type usage struct {
	sync.Mutex
	applied   map[string]bool // whatever the origin, since each value of an axis may have a line of its own
	ignored   map[givenKey]*config.Ignored
	effective map[string]bool // by the warning of a dependent key: whether any point is spared it
}

type givenKey struct{ key, origin string }

func newUsage() *usage {
	return &usage{applied: map[string]bool{}, ignored: map[givenKey]*config.Ignored{}, effective: map[string]bool{}}
}

func (u *usage) add(uses []experiment.Use) {
	u.Lock()
	defer u.Unlock()
	for _, use := range uses {
		given := givenKey{use.Key, use.Origin}
		switch other := u.ignored[given]; {
		case use.Dependent != nil:
			warning := use.Dependent.Warning()
			u.effective[warning] = u.effective[warning] || !use.Dependent.Inert
		case use.Ignored == nil:
			u.applied[use.Key] = true
		case other == nil || use.Ignored.Condition < other.Condition:
			u.ignored[given] = use.Ignored
		}
	}
}

// review returns a warning for each key that applies to some points only, or has an effect at none. A key that
// applies to none is an error, unless it is in a file and flags may have taken its points away.
func (u *usage) review(flags experiment.Flags) (warnings []string, err error) {
	inOrder := func(a, b givenKey) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.origin, b.origin)) }
	for _, given := range slices.SortedFunc(maps.Keys(u.ignored), inOrder) {
		ignored, consequence := u.ignored[given], "Elsewhere it is ignored, and its values give the same run."
		if !u.applied[given.key] {
			if !flags.Narrow() || strings.HasPrefix(given.origin, "--") {
				return nil, errors.New(ignored.String())
			}
			consequence = "No point of this sweep is like that, so it is ignored."
		}
		warnings = append(warnings, fmt.Sprintf("%s applies only when %s. %s", given.key, ignored.Condition, consequence))
	}
	for _, warning := range slices.Sorted(maps.Keys(u.effective)) {
		if !u.effective[warning] {
			warnings = append(warnings, warning+".")
		}
	}
	return slices.Compact(warnings), nil
}
