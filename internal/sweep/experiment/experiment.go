// Package experiment reads an experiment's file and flags, and says what each of its points runs.
// docs/experiments.md is the guide to the format.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// Experiment is a checked experiment with its flags applied. Goroutines may share it.
type Experiment struct {
	Name, Title, Description string
	Notes                    []string
	Study                    string
	Warm                     bool
	Seeds                    int
	Regions                  []string
	Axes                     []*Axis
	Roles                    []*Role // the workload, and then each baseline
	Series                   []string
	Searches                 []Search
	Published                []Published

	file       *File
	folder     string       // to which the file's paths are relative
	fixed      []assignment // the file's own keys and its set, for every point
	flagged    []assignment // --set, likewise
	exclusions []Filter
	opened     sync.Map // of a name or path to its *config.Description
	readVars   sync.Map // holds the name of each var that has filled a placeholder
}

// A Role is the workload or one baseline.
type Role struct {
	Name  string // empty for the workload
	Check Check

	leaks   *leaksFile   // or nil
	own     *config.Node // a baseline's keys as written
	changes []assignment // those of them that an axis could also set
}

// KeepsMachine reports whether a baseline's own keys leave the machine as the workload has it.
func (r *Role) KeepsMachine() bool {
	return !slices.ContainsFunc(r.changes, func(a assignment) bool { return a.key != "workload" && a.key != "args" })
}

// Check says how a baseline's output is compared with the workload's.
type Check struct {
	Enabled bool
	Ignore  string `json:",omitempty"`
}

// Load reads a bundled experiment or a file.
func Load(nameOrFile string, flags Flags) (*Experiment, error) {
	document, err := read(nameOrFile)
	if err != nil {
		return nil, err
	}
	if document, err = config.Document(document, "workload: sha3-shatr"); err != nil {
		return nil, err
	}
	if err := checkMisplaced(document); err != nil {
		return nil, err
	}
	tree, err := config.For[File]().Normalize(document, "", 1)
	if err != nil {
		return nil, err
	}
	pins, tree, err := flags.splitSet(tree)
	if err != nil {
		return nil, err
	}
	file, ignored, err := config.Decode[File](tree)
	if err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		return nil, ignored[0].At.Errorf(ignored[0].Key, "it applies only when %s; remove it", ignored[0].Condition)
	}

	e := &Experiment{
		Name:  cmp.Or(text(file.Name), strings.TrimSuffix(filepath.Base(nameOrFile), filepath.Ext(nameOrFile))),
		Title: file.Title, Description: strings.TrimSpace(file.Description), Notes: file.Notes, Study: text(file.Study),
		Seeds: file.Seeds, Warm: file.Warm, Regions: childKeys(tree.Get("regions")),
		file: file, folder: filepath.Dir(nameOrFile),
	}
	for _, step := range []func() error{
		e.readFixed, e.readAxes, e.readFilters,
		func() error { return e.applyFlags(flags, pins) },
		e.readRoles, e.readSearches, e.checkPublished, e.readSeries,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func read(nameOrFile string) (*config.Node, error) {
	if slices.Contains(configs.Experiments(), nameOrFile) {
		data, _ := configs.Source(nameOrFile)
		return config.Parse("configs/experiments/"+nameOrFile+".yaml", data)
	}
	if _, err := os.Stat(nameOrFile); errors.Is(err, fs.ErrNotExist) {
		hint := suggest.Hint(filepath.Base(nameOrFile), configs.Experiments(), "the bundled ones are")
		return nil, fmt.Errorf("%s is neither a bundled experiment nor a file; %s", nameOrFile, hint)
	}
	return config.ReadFile(nameOrFile)
}

// checkMisplaced has a better fix than the loader's for what people carry over from a machine's file, or from an axis.
func checkMisplaced(document *config.Node) error {
	for _, node := range document.Children {
		_, notOfMachine := config.For[configs.Machine]().Lookup(node.Key)
		switch key := node.Key; {
		case key == "extends":
			return node.At.Errorf(key, "only a machine extends another; an experiment names its machine with `machine:`")
		case notOfMachine == nil && !strings.HasPrefix(key, "offload"):
			return node.At.Errorf(key, "this is a key of the machine; put it under `set`, or under `sweep` to make it an axis")
		case key == "machine" && node.Kind == config.Map && node.Get("extends") != nil:
			return node.At.Errorf(key, "name a preset or a file here, and put changes to it under `set`")
		case key == "seeds" && node.Kind == config.List:
			return node.At.Errorf(key, "give how many, as in `seeds: %d`; they count from 0", len(node.Children))
		}
	}
	return nil
}

// Errorf returns an error about one of the experiment's top-level keys, with its file and line.
func (e *Experiment) Errorf(key, format string, args ...any) error {
	return cmp.Or(e.file.Source.Get(key), e.file.Source).At.Errorf(key, format, args...)
}

func (e *Experiment) readFixed() (err error) {
	e.fixed, err = ownAssignments(e.file.Source)
	return err
}

func (e *Experiment) readRoles() error {
	if !e.everywhere("workload") {
		return e.Errorf("workload", "missing; name a bundled workload or an ELF file, as in `workload: sha3-shatr`")
	}
	e.Roles = []*Role{{leaks: e.file.Leaks.wanted()}}
	for _, baseline := range e.file.Baselines {
		role := &Role{Name: cmp.Or(text(baseline.Name), text(baseline.Workload)), Check: e.file.Check.check(), own: baseline.Source}
		if role.leaks = e.Roles[0].leaks; baseline.Source.Get("leaks") != nil {
			role.leaks = baseline.Leaks.wanted()
		}
		if baseline.Source.Get("check") != nil {
			role.Check = baseline.Check.check()
		}
		regions := baseline.Source.Get("regions")
		switch at := baseline.Source.At; {
		case role.Name == "":
			return at.Errorf("baselines", "this one needs a name or a workload")
		case slices.Contains(e.Baselines(), role.Name):
			return at.Errorf("baselines", "two are called %s; give each a `name` of its own", role.Name)
		case regions != nil && !slices.Equal(slices.Sorted(slices.Values(childKeys(regions))), slices.Sorted(slices.Values(e.Regions))):
			return regions.At.Errorf("baselines.regions", "it must name the experiment's regions, which are [%s]", strings.Join(e.Regions, ", "))
		}
		var err error
		if role.changes, err = ownAssignments(baseline.Source); err != nil {
			return err
		}
		e.Roles = append(e.Roles, role)
	}
	if e.file.Source.Get("baselines") == nil && e.offloads() {
		e.Roles = append(e.Roles, &Role{Name: "software", Check: e.file.Check.check(), leaks: e.Roles[0].leaks})
	}
	return nil
}

// everywhere reports whether every point is given a value for the key.
func (e *Experiment) everywhere(key string) bool {
	return assigns(e.fixed, key) || assigns(e.flagged, key) || slices.ContainsFunc(e.Axes, func(axis *Axis) bool {
		return !slices.ContainsFunc(axis.Choices, func(c Choice) bool { return !assigns(c.changes, key) })
	})
}

// offloads reports whether the workload's first point prices a function as hardware, or an axis may.
func (e *Experiment) offloads() bool {
	first := make(Setting, len(e.Axes))
	for i, axis := range e.Axes {
		first[i] = &axis.Choices[0]
		for _, choice := range axis.Choices {
			if slices.ContainsFunc(choice.changes, func(a assignment) bool { return strings.HasPrefix(a.key, "offload.") }) {
				return true
			}
		}
	}
	machine, _, err := e.Machine(first, e.Roles[0], configs.DefaultMachine)
	return e.file.Offload != nil || err == nil && len(machine.Offload) > 0
}

// Baselines returns their names.
func (e *Experiment) Baselines() []string {
	var names []string
	for _, role := range e.Roles[1:] {
		names = append(names, role.Name)
	}
	return names
}

func (c checkFile) check() Check { return Check{c.Mode == "output", text(c.Ignore)} }

func text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}

func childKeys(node *config.Node) []string {
	if node == nil {
		return nil
	}
	names := make([]string, len(node.Children))
	for i, child := range node.Children {
		names[i] = child.Key
	}
	return names
}
