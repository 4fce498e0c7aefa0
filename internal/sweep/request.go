package sweep

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/experiment"
	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
	"github.com/cyclesweep/cyclesweep/results"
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

// decodeKeys are the keys of a unit that count even if it executes nothing: they decide what fetch
// makes of its instructions on a wrong path.
var decodeKeys = []string{"enabled", "opcode", "blocking"}

// A view is a machine with all keys of some units, and only the decodeKeys of the rest.
type view struct {
	units []string
	tree  *yamltree.Node
}

// viewsOf returns the whole machine for a workload. For a baseline, it first gives the views of no unit and of each alone.
func viewsOf(machine *configs.Machine, baseline bool) []view {
	whole := view{tree: keys.Encode(machine)}
	units := whole.tree.Get("units")
	if !baseline || units == nil {
		return []view{whole}
	}
	views := []view{narrow(whole.tree)}
	for _, unit := range units.Children {
		views = append(views, narrow(whole.tree, unit.Key))
	}
	return append(views, whole)
}

func narrow(machine *yamltree.Node, shown ...string) view {
	units := *machine.Get("units")
	units.Children = slices.Clone(units.Children)
	for i, unit := range units.Children {
		if !slices.Contains(shown, unit.Key) {
			hidden := *unit
			hidden.Children = slices.DeleteFunc(slices.Clone(unit.Children), func(n *yamltree.Node) bool { return !slices.Contains(decodeKeys, n.Key) })
			units.Children[i] = &hidden
		}
	}
	tree := *machine
	tree.Children = slices.Clone(tree.Children)
	tree.Children[slices.Index(tree.Children, machine.Get("units"))] = &units
	return view{shown, &tree}
}

// leastView returns the index of the first view that determines a finished run.
func leastView(views []view, run *results.Run) int {
	// A fault may be an instruction that a unit's keys made illegal, and an error may be about any key.
	if run.Status != results.Fault && run.Status != results.Error {
		for i, view := range views {
			if slices.Equal(view.units, run.UnitsUsed) {
				return i
			}
		}
	}
	return len(views) - 1
}

// A point is a run with everything resolved.
type point struct {
	*experiment.Invocation
	seed    int
	elf     *file
	stdin   *file
	folders []grant
	machine *configs.Machine
	views   []view
}

// resolve reads what one run needs. It takes the machine from an earlier seed's point, if there is one.
func (s *Sweep) resolve(setting experiment.Setting, role *experiment.Role, seed int, earlier *point) (*point, []experiment.Use, error) {
	invocation, err := s.experiment.Invocation(setting, role, seed)
	if err != nil {
		return nil, nil, err
	}
	p := &point{Invocation: invocation, seed: seed}
	if err := s.inputs.read(p); err != nil {
		return nil, nil, err
	}
	preset := cyclesweep.DefaultMachine(p.elf.data)
	if earlier != nil && preset == cyclesweep.DefaultMachine(earlier.elf.data) {
		p.machine, p.views = earlier.machine, earlier.views
		return p, nil, nil
	}
	var uses []experiment.Use
	if p.machine, uses, err = s.experiment.Machine(setting, role, preset); err != nil {
		return nil, nil, err
	}
	p.views = viewsOf(p.machine, role != s.experiment.Roles[0])
	return p, uses, nil
}

// requests returns what a role needs at a setting, for each seed.
func (s *Sweep) requests(setting experiment.Setting, role *experiment.Role) (requests []request, uses []experiment.Use, err error) {
	var p *point
	var machines []store.Key
	for seed := range s.experiment.Seeds {
		earlier := p
		var more []experiment.Use
		if p, more, err = s.resolve(setting, role, seed, earlier); err != nil {
			return nil, nil, err
		}
		if earlier == nil || p.machine != earlier.machine {
			uses, machines = append(uses, more...), nil
			var buffer []byte
			for _, view := range p.views {
				buffer = view.tree.AppendJSON(buffer[:0])
				machines = append(machines, store.Hash(buffer))
			}
		}
		r, program := request{Workload: p.label()}, p.identity(s.inputs.simulator, role != s.experiment.Roles[0])
		for _, machine := range machines {
			r.Keys = append(r.Keys, store.Hash(program, machine[:]))
		}
		requests = append(requests, r)
	}
	return requests, uses, nil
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
func (p *point) identity(simulator store.Key, baseline bool) []byte {
	var stdin store.Key
	if p.stdin != nil {
		stdin = p.stdin.digest
	}
	folders := make([]any, len(p.folders))
	for i, folder := range p.folders {
		folders[i] = []any{folder.Guest, folder.Writable, folder.digest}
	}
	identity, _ := json.Marshal([]any{ // these are all plain values
		simulator, baseline, p.elf.digest, p.program(), p.Args, p.Env, stdin, folders, p.Regions, p.FastForward, p.MaxInstructions, p.seed,
	})
	return identity
}
