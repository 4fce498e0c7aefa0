package sweep

import (
	"slices"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
	"github.com/cyclesweep/cyclesweep/results"
)

// decodeKeys are the keys of a unit that count even if it executes nothing: they decide what fetch
// makes of its instructions on a wrong path.
var decodeKeys = []string{"enabled", "opcode", "blocking"}

// A view is a machine with all keys of some units, and only the decodeKeys of the rest.
type view struct {
	units  []string
	tree   *yamltree.Node
	digest func() store.Key
}

func newView(tree *yamltree.Node, units ...string) view {
	const usualSize = 8 << 10
	return view{units, tree, sync.OnceValue(func() store.Key { return store.Hash(tree.AppendJSON(make([]byte, 0, usualSize))) })}
}

// viewsOf returns the view of no unit, that of each alone, and then the whole machine.
func viewsOf(machine *configs.Machine) []view {
	whole := newView(keys.Encode(machine))
	units := whole.tree.Get("units")
	if units == nil {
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
	return newView(&tree, shown...)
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
