package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// maxExtended is the most files that one machine may be made of.
const maxExtended = 32

// Presets are the machines that are built in. M is the struct whose fields are their keys: configs.Machine, which imports this package.
type Presets[M any] struct {
	Default string
	Names   []string
	// Source returns the file of a preset, or of a part that one extends.
	Source func(name string) ([]byte, bool)
}

// machineFile is all that a machine's file may hold, besides its format.
type machineFile[M any] struct {
	Extends []string `yaml:"extends" help:"A preset, or a file relative to this one, whose keys this file changes. Several are merged in order."`
	Machine M        `yaml:",inline"`
}

// Open reads a preset or a file, with all that it extends. A preset's name wins over a file's: write ./minor for that.
func (p Presets[M]) Open(nameOrFile string) (*Description[M], error) {
	reader := extendsReader[M]{Description: Description[M]{example: p.Default, models: new(sync.Map)}, presets: p}
	if err := reader.add(&Node{Text: nameOrFile}, source{path: "."}); err != nil {
		return nil, err
	}
	return &reader.Description, nil
}

// A source is a file on the host, or one that is embedded.
type source struct {
	path     string
	embedded bool
}

// find returns what a name means when it is written in s.
func (s source) find(name string, presets []string) (source, error) {
	if s.embedded || slices.Contains(presets, name) {
		return source{strings.TrimSuffix(name, ".yaml"), true}, nil
	}
	found := source{path: filepath.FromSlash(name)}
	if !filepath.IsAbs(name) {
		found.path = filepath.Join(filepath.Dir(s.path), found.path)
	}
	if _, err := os.Stat(found.path); errors.Is(err, fs.ErrNotExist) || name == "" {
		hint := suggest.Hint(filepath.Base(name), presets, "the presets are")
		return found, fmt.Errorf("%s is neither a preset nor a file; %s", found.path, hint)
	}
	return found, nil
}

func (s source) read(embedded func(name string) ([]byte, bool)) (*Node, error) {
	if !s.embedded {
		return ReadFile(s.path)
	}
	data, _ := embedded(s.path)
	return Parse("configs/machines/"+s.path+".yaml", data)
}

type extendsReader[M any] struct {
	Description[M]
	presets Presets[M]
	open    []source // the chain of files that are being read
	files   int
}

// add merges the machine that name, written in from, stands for.
func (r *extendsReader[M]) add(name *Node, from source) error {
	key := ""
	if len(r.open) > 0 {
		key = "extends"
	}
	file, err := from.find(name.Text, r.presets.Names)
	if err != nil {
		return name.At.Errorf(key, "%w", err)
	}
	if start := slices.Index(r.open, file); start >= 0 {
		var cycle []string
		for _, s := range append(r.open[start:], file) {
			cycle = append(cycle, s.path)
		}
		return name.At.Errorf(key, "these files form a cycle: %s; end the chain at a preset", strings.Join(cycle, " → "))
	}
	if r.files++; r.files > maxExtended {
		return name.At.Errorf(key, "the machine is made of more files than the limit of %d", maxExtended)
	}
	body, err := r.readBody(file)
	if err != nil {
		return err
	}

	r.open = append(r.open, file)
	if parents := body.Get("extends"); parents != nil {
		for _, parent := range parents.Children {
			if err := r.add(parent, file); err != nil {
				return err
			}
		}
	}
	r.open = r.open[:len(r.open)-1]
	body.Children = slices.DeleteFunc(body.Children, func(n *Node) bool { return n.Key == "extends" })

	if file.embedded {
		r.onPreset = true
		r.noteUndone(body, file.path)
	} else {
		r.layers++
		setLayer(body, r.layers)
	}
	r.tree = Merge(r.tree, body)
	return nil
}

func (r *extendsReader[M]) readBody(file source) (*Node, error) {
	document, err := file.read(r.presets.Source)
	if err != nil {
		return nil, err
	}
	if document, err = Document(document, "extends: "+r.presets.Default); err != nil {
		return nil, err
	}
	if workload := document.Get("workload"); workload != nil {
		return nil, workload.At.Errorf("workload", "this is an experiment, not a machine; give it to `cyclesweep sweep`")
	}
	return For[machineFile[M]]().Normalize(document, "", 0)
}

// An undoneKey was set by one file in a list of `extends`, and then put back by the preset of a later one.
type undoneKey struct {
	Dependent
	by *Node
}

func (r *extendsReader[M]) noteUndone(preset *Node, name string) {
	Leaves(preset, "", func(key string, leaf *Node) {
		if given := r.Given(key); given != nil && given.Text != leaf.Text {
			condition := fmt.Sprintf("it comes after %s in `extends`, since that sets it again; only the first file of a list should extend a preset", name)
			r.undone = append(r.undone, undoneKey{Dependent{key, given.At.String(), condition, true}, leaf})
		}
	})
}

// setLayer numbers a tree that nothing shares yet. A file's layer is known only once its parents have theirs.
func setLayer(node *Node, layer int) {
	node.Layer = layer
	for _, child := range node.Children {
		setLayer(child, layer)
	}
}

// MachineSchema returns a JSON Schema of a machine's file, for editors. It has the keys of every registered unit.
func MachineSchema[M any]() []byte {
	return For[machineFile[M]]().FileSchema("A cyclesweep machine").JSON()
}
