package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

// decodeKeys are the keys of a unit that count even if it executes nothing: they decide what fetch
// makes of its instructions on a wrong path.
var decodeKeys = []string{"enabled", "opcode", "blocking"}

// A view is a machine with all keys of some units, and only the decodeKeys and the encodings of the rest.
type view struct {
	units  []string
	tree   *yamltree.Node
	digest func() store.Key
}

func newView(tree *yamltree.Node, encodings func() []byte, shown ...string) view {
	const usualSize = 8 << 10
	digest := func() store.Key { return store.Hash(tree.AppendJSON(make([]byte, 0, usualSize)), encodings()) }
	return view{shown, tree, sync.OnceValue(digest)}
}

// viewsOf returns the view of no unit, that of each alone, and then the whole machine.
func viewsOf(machine *configs.Machine) []view {
	whole := newView(keys.Encode(machine), func() []byte { return nil })
	if len(machine.Units) == 0 {
		return []view{whole}
	}
	names := slices.Sorted(maps.Keys(machine.Units))
	encodings := sync.OnceValue(func() (all []byte) {
		for _, name := range names {
			all = appendEncodings(all, machine.Units[name])
		}
		return all
	})
	views := []view{newView(narrow(whole.tree), encodings)}
	for _, name := range names {
		views = append(views, newView(narrow(whole.tree, name), encodings, name))
	}
	return append(views, whole)
}

func narrow(machine *yamltree.Node, shown ...string) *yamltree.Node {
	section := *machine.Get("units")
	section.Children = slices.Clone(section.Children)
	for i, unit := range section.Children {
		if !slices.Contains(shown, unit.Key) {
			hidden := *unit
			hidden.Children = slices.DeleteFunc(slices.Clone(unit.Children), func(n *yamltree.Node) bool { return !slices.Contains(decodeKeys, n.Key) })
			section.Children[i] = &hidden
		}
	}
	tree := *machine
	tree.Children = slices.Clone(tree.Children)
	tree.Children[slices.Index(tree.Children, machine.Get("units"))] = &section
	return &tree
}

// appendEncodings describes the words that a unit takes for instructions, which any of its keys may decide.
// A program that executes none of them can still meet one on a wrong path, or probe for it and catch SIGILL.
func appendEncodings(text []byte, unit units.Unit) (longer []byte) {
	defer func() {
		if problem := recover(); problem != nil { // each run of this machine will fail, and say why
			longer = fmt.Append(text, problem)
		}
	}()
	if !unit.Settings().Enabled {
		return text
	}
	var hardware units.Hardware
	unit.Build(&hardware)
	for _, in := range hardware.Instructions {
		text = fmt.Appendln(text, in.Encoding, in.Reads, in.Writes, in.Kind)
		if in.Legal == nil {
			continue
		}
		legal := false
		for imm := range uint32(1) << strings.Count(in.Encoding, "i") {
			if in.Legal(imm) != legal {
				text, legal = fmt.Appendln(text, imm), !legal
			}
		}
	}
	return text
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
