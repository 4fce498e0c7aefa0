package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// Unused returns a warning for each of the experiment's own keys that does nothing. It must follow the expansion
// of every point, which shows the vars that are read. A var that only a flag gives is a slip, and so an error.
func (e *Experiment) Unused() (warnings []string, err error) {
	var read []string
	for name := range e.readVars.Range {
		read = append(read, varsPrefix+name.(string))
	}
	slices.Sort(read)
	given := slices.Concat(e.fixed, e.flagged)
	for _, role := range e.Roles {
		given = append(given, role.changes...)
	}
	for _, a := range given {
		name, isVar := strings.CutPrefix(a.key, varsPrefix)
		switch {
		case !isVar || slices.Contains(read, a.key) || e.axisOf(a.key) >= 0:
		case fromFlag(a.value) && !assigns(e.fixed, a.key):
			hint := "write {" + name + "} in a path, an argument or a setting"
			if nearest := suggest.Nearest(a.key, read); len(nearest) > 0 {
				hint = "did you mean " + nearest[0] + "?"
			}
			return nil, a.value.At.Errorf(a.key, "nothing uses it; %s", hint)
		default:
			warnings = append(warnings, fmt.Sprintf("%s has no effect, since no path, argument or setting holds {%s}.", a.key, name))
		}
	}
	if len(e.Roles) == 1 {
		if e.file.Source.Get("check") != nil && e.file.Check.check().Enabled {
			warnings = append(warnings, "check has no effect, since there is no baseline to compare the output with.")
		}
		if len(e.Published) > 0 {
			warnings = append(warnings, "published has no simulated speed-up to stand beside, since there is no baseline.")
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings), nil
}
