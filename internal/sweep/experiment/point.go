package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// Invocation is all that a point runs, but for its machine.
type Invocation struct {
	Workload        Path
	Args            []string
	Env             []string // each NAME=VALUE, sorted
	Dirs            []Path   // each perhaps with :rw
	Stdin, Sysroot  *Path
	Regions         []Region
	FastForward     string
	Warm            bool
	MaxInstructions uint64
	Leaks           *Leaks // only at the first seed
}

// Leaks asks for a check for leaks.
type Leaks struct {
	Secrets []string
	Region  string // or empty, for those of the run
	Trials  int
	At      config.Place `json:"-"`
}

// Region is a part of the program to measure.
type Region struct{ Name, At string }

// Path is a file that an experiment names.
type Path struct {
	Written string // with its placeholders filled
	At      config.Place
	folder  string
}

// Host returns where the host has a file that is written at the same place as p.
func (p Path) Host(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(p.folder, filepath.FromSlash(written))
}

// A scope holds the last word on each of programKeys, and on each var. It keeps the first error that filling meets.
type scope struct {
	e       *Experiment
	program map[string]*config.Node
	vars    map[string]string
	err     error
}

func (e *Experiment) scope(layers [][]assignment) *scope {
	s := &scope{e: e, program: map[string]*config.Node{}, vars: map[string]string{}}
	for _, a := range slices.Concat(layers...) {
		if name, ok := strings.CutPrefix(a.key, varsPrefix); ok {
			s.vars[name] = a.value.Text
		} else if !isMachineKey(a.key) {
			s.program[a.key] = a.value
		}
	}
	return s
}

// placeholder matches {name}, and {{name}}, which stands for the text {name}.
var placeholder = regexp.MustCompile(`\{\{[A-Za-z_][\w-]*\}\}|\{[A-Za-z_][\w-]*\}`)

func (s *scope) fill(key string, node *config.Node) string {
	if !strings.Contains(node.Text, "{") {
		return node.Text
	}
	return placeholder.ReplaceAllStringFunc(node.Text, func(match string) string {
		name := match[1 : len(match)-1]
		if strings.HasPrefix(name, "{") {
			return name
		}
		s.e.readVars.LoadOrStore(name, true)
		value, known := s.vars[name]
		if !known && s.err == nil {
			hint := fmt.Sprintf("give it under `vars`, sweep vars.%s, or write {%s} for the text itself", name, match)
			if nearest := suggest.Nearest(name, slices.Sorted(maps.Keys(s.vars))); len(nearest) > 0 {
				hint = "did you mean {" + nearest[0] + "}?"
			}
			s.err = node.At.Errorf(key, "%s has no value here; %s", match, hint)
		}
		return value
	})
}

func (s *scope) path(key string, node *config.Node) Path {
	path := Path{Written: s.fill(key, node), At: node.At, folder: s.e.folder}
	if fromFlag(node) {
		path.folder = "."
	}
	return path
}

// Invocation returns what a role runs at a setting and a seed.
func (e *Experiment) Invocation(setting Setting, role *Role, seed int) (*Invocation, error) {
	s := e.scope(e.layers(setting, role))
	if _, taken := s.vars["seed"]; taken {
		return nil, e.Errorf("vars", "{seed} is each point's own seed; choose another name, and use `seeds` for how many")
	}
	s.vars["seed"] = strconv.Itoa(seed)

	written := e.file.Source
	run := &Invocation{Workload: s.path("workload", s.program["workload"]), FastForward: e.file.FastForward, Warm: e.file.Warm, MaxInstructions: e.file.MaxInstructions}
	for _, arg := range children(s.program["args"]) {
		run.Args = append(run.Args, s.fill("args", arg))
	}
	for _, variable := range children(written.Get("env")) {
		run.Env = append(run.Env, variable.Key+"="+s.fill("env", variable))
	}
	slices.Sort(run.Env)
	for _, dir := range children(written.Get("dirs")) {
		run.Dirs = append(run.Dirs, s.path("dirs", dir))
	}
	if e.file.Sysroot != nil {
		run.Sysroot = new(s.path("sysroot", written.Get("sysroot")))
	}
	if e.file.Stdin != nil {
		run.Stdin = new(s.path("stdin", written.Get("stdin")))
	}
	for _, name := range e.Regions {
		run.Regions = append(run.Regions, Region{name, s.fill("regions", e.region(role, name))})
	}
	if l := role.leaks; l != nil && seed == 0 {
		run.Leaks = &Leaks{Trials: l.Trials, At: l.Source.At}
		for _, secret := range children(l.Source.Get("secrets"))[:len(l.Secrets)] {
			run.Leaks.Secrets = append(run.Leaks.Secrets, s.fill("leaks.secrets", secret))
		}
		if l.Region != nil {
			run.Leaks.Region = s.fill("leaks.region", l.Source.Get("region"))
		}
	}
	return run, s.err
}

// ChecksLeaks reports whether any role asks for that.
func (e *Experiment) ChecksLeaks() bool {
	return slices.ContainsFunc(e.Roles, func(role *Role) bool { return role.leaks != nil })
}

func (e *Experiment) region(role *Role, name string) *config.Node {
	return cmp.Or(role.own.Get("regions"), e.file.Source.Get("regions")).Get(name)
}

// RegionPlace returns where a role's region is written.
func (e *Experiment) RegionPlace(role *Role, name string) config.Place {
	return e.region(role, name).At
}
