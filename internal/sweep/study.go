package sweep

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// A Study adds sections to the report of each experiment that names it. Flags may have changed the
// experiment's axes, and points may have failed or be missing.
type Study = func(*report.Analysis) ([]doc.Section, error)

var studies = map[string]Study{}

// RegisterStudy is called from init. It panics if the name is taken.
func RegisterStudy(name string, study Study) {
	if studies[name] != nil {
		panic("sweep: two studies are registered as " + name)
	}
	studies[name] = study
}

// studyCalled returns nil for no name.
func studyCalled(name string) (Study, error) {
	if name != "" && studies[name] == nil {
		return nil, fmt.Errorf("no study is called %s; %s", name, suggest.Hint(name, slices.Sorted(maps.Keys(studies)), "they are"))
	}
	return studies[name], nil
}
