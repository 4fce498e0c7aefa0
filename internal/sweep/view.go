package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

// decodeKeys are the keys of a unit that count even if it executes nothing: they decide what fetch
// makes of its instructions on a wrong path.
var decodeKeys = []string{"enabled", "opcode", "blocking"}

// A view is a machine with all keys of some units, and only the decodeKeys and the encodings of the rest.
type view struct {
	units  []string
	tree   *config.Node
	digest func() store.Key
}

func newView(tree *config.Node, encodings func() ([]byte, error), shown ...string) view {
	const usualSize = 8 << 10
	digest := func() store.Key {
		words, _ := encodings() // the plan has checked them
		return store.Hash(tree.AppendJSON(make([]byte, 0, usualSize)), words)
	}
	return view{shown, tree, sync.OnceValue(digest)}
}

// viewsOf returns the view of no unit, that of each alone, and then the whole machine.
func viewsOf(machine *configs.Machine, encodings func() ([]byte, error)) []view {
	whole := newView(config.Encode(machine), encodings)
	if len(machine.Units) == 0 {
		return []view{whole}
	}
	views := []view{newView(narrow(whole.tree), encodings)}
	for _, name := range slices.Sorted(maps.Keys(machine.Units)) {
		views = append(views, newView(narrow(whole.tree, name), encodings, name))
	}
	return append(views, whole)
}

func narrow(machine *config.Node, shown ...string) *config.Node {
	section := *machine.Get("units")
	section.Children = slices.Clone(section.Children)
	for i, unit := range section.Children {
		if !slices.Contains(shown, unit.Key) {
			hidden := *unit
			hidden.Children = slices.DeleteFunc(slices.Clone(unit.Children), func(n *config.Node) bool { return !slices.Contains(decodeKeys, n.Key) })
			section.Children[i] = &hidden
		}
	}
	tree := *machine
	tree.Children = slices.Clone(tree.Children)
	tree.Children[slices.Index(tree.Children, machine.Get("units"))] = &section
	return &tree
}

// encodingsOf describes the words that a machine's units take for instructions, which any of their keys may decide.
// A program that executes none of them can still meet one on a wrong path, or probe for it and catch SIGILL.
// It fails if two units claim one word.
func encodingsOf(machine *configs.Machine) (text []byte, err error) {
	defer func() {
		if problem := recover(); problem != nil { // each run on this machine will fail, and say why
			text = fmt.Append(nil, problem)
		}
	}()
	set, err := attach.New(machine.Units)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(machine.Units)) {
		if settings := machine.Units[name].Settings(); settings.Enabled && settings.Placement == units.AsDevice {
			text = fmt.Appendln(text, name, "at", settings.Device.Address) // its words are illegal, and its page is not memory
		}
		for _, in := range set.Instructions(name) {
			text = fmt.Appendln(text, in.Encoding, in.Reads, in.Writes, in.Kind, legalityEdges(in))
		}
	}
	return text, nil
}

// legalityEdges returns the immediates at which an instruction stops or starts being legal.
func legalityEdges(in units.Instruction) (edges []uint32) {
	if in.Legal == nil {
		return nil
	}
	for imm := range uint32(1) << strings.Count(in.Encoding, "i") {
		if wasLegal := len(edges)%2 == 0; in.Legal(imm) != wasLegal {
			edges = append(edges, imm)
		}
	}
	return edges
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
