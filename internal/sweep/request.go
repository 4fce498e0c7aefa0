package sweep

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// A request is a run that a setting needs, as the keys under which its result may be stored.
//
// A workload's run has one key. A baseline's has one for each view of its machine, from the least to the whole.
// Its result is stored under the least view that shows every unit it used, and is then found by each setting
// that differs only in the units it did not.
type request struct {
	Workload string
	Keys     []store.Key
}

// family is the key that all requests which might share a result have in common.
func (r request) family() store.Key { return r.Keys[0] }

// A point is a run with everything resolved.
type point struct {
	*experiment.Invocation
	*resolvedMachine
	seed      int
	baseline  bool
	elf       *file
	stdin     *file
	folders   []grant
	sysroot   string
	libraries []grant // what it gets of that
}

type resolvedMachine struct {
	machine   *configs.Machine
	uses      []experiment.Use
	encodings func() ([]byte, error) // only a plan needs them
	views     []view                 // from the least to the whole
}

// shownViews returns the views that the point's result may be stored under.
func (p *point) shownViews() []view {
	if p.baseline {
		return p.views
	}
	return p.views[len(p.views)-1:]
}

// A resolver makes the points of one setting. Most have the same machine, which it resolves once.
type resolver struct {
	*Sweep
	setting  experiment.Setting
	machines map[machineFor]*resolvedMachine
}

type machineFor struct {
	role   *experiment.Role
	preset string
}

func (s *Sweep) at(setting experiment.Setting) resolver {
	return resolver{s, setting, map[machineFor]*resolvedMachine{}}
}

func (r resolver) point(role *experiment.Role, seed int) (*point, error) {
	invocation, err := r.experiment.Invocation(r.setting, role, seed)
	if err != nil {
		return nil, err
	}
	p := &point{Invocation: invocation, seed: seed, baseline: role != r.experiment.Roles[0]}
	if err := r.inputs.read(p); err != nil {
		return nil, err
	}
	if p.resolvedMachine, err = r.machine(role, sim.DefaultMachine(p.elf.data)); err != nil {
		return nil, err
	}
	return p, r.inputs.chooseBuild(p)
}

func (r resolver) machine(role *experiment.Role, preset string) (*resolvedMachine, error) {
	if known := r.machines[machineFor{role, preset}]; known != nil {
		return known, nil
	}
	if known := r.machines[machineFor{r.experiment.Roles[0], preset}]; known != nil && role.KeepsMachine() && known.machine.Offload == nil {
		return known, nil
	}
	machine, uses, err := r.experiment.Machine(r.setting, role, preset)
	if err != nil {
		return nil, err
	}
	encodings := sync.OnceValues(func() ([]byte, error) { return encodingsOf(machine) })
	resolved := &resolvedMachine{machine, uses, encodings, viewsOf(machine, encodings)}
	r.machines[machineFor{role, preset}] = resolved
	return resolved, nil
}

// requests returns what a role needs, for each seed.
func (r resolver) requests(role *experiment.Role) ([]request, error) {
	requests := make([]request, r.experiment.Seeds)
	for seed := range requests {
		p, err := r.point(role, seed)
		if err != nil {
			return nil, err
		}
		if _, err := p.encodings(); err != nil {
			return nil, err
		}
		if _, err := p.leakOptions(); err != nil {
			return nil, err
		}
		requests[seed].Workload = p.label()
		program := p.identity(r.inputs.simulator)
		for _, view := range p.shownViews() {
			machine := view.digest()
			requests[seed].Keys = append(requests[seed].Keys, store.Hash(program, machine[:]))
		}
	}
	return requests, nil
}

// label is what tables call the program.
func (p *point) label() string {
	if filepath.IsAbs(p.Workload.Written) {
		return p.program()
	}
	return p.Workload.Written
}

// program is the guest's argv[0].
func (p *point) program() string { return filepath.Base(p.Workload.Written) }

// identity is all that determines the run, but for its machine. A baseline never takes a workload's result:
// which settings share its run would then depend on what had been run before.
func (p *point) identity(simulator store.Key) []byte {
	var stdin store.Key
	if p.stdin != nil {
		stdin = p.stdin.digest
	}
	var folders []any
	for _, folder := range slices.Concat(p.libraries, p.folders) {
		folders = append(folders, []any{folder.Guest, folder.Writable, folder.digest})
	}
	parts := []any{
		simulator, p.baseline, p.elf.digest, p.program(), p.Args, p.Env, stdin, folders, p.Regions, p.FastForward, p.Warm, p.MaxInstructions, p.seed,
	}
	if p.Leaks != nil {
		parts = append(parts, p.Leaks)
	}
	identity, _ := json.Marshal(parts) // these are all plain values
	return identity
}
