package configs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
)

// maxExtended is the most files that one machine may be made of.
const maxExtended = 32

// machineFile is all that a machine's file may hold, besides its format.
type machineFile struct {
	Extends []string `yaml:"extends" help:"A preset, or a file relative to this one, whose keys this file changes. Several are merged in order."`
	Machine `yaml:",inline"`
}

// OpenMachine reads a preset or a file, with all that it extends. A preset's name wins over a file's: write ./minor for that.
func OpenMachine(nameOrFile string) (*Description, error) {
	var reader extendsReader
	if err := reader.add(&yamltree.Node{Text: nameOrFile}, source{path: "."}); err != nil {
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
func (s source) find(name string) (source, error) {
	switch {
	case slices.Contains(Presets(), name):
		return source{path.Join(presetFolder, name+extension), true}, nil
	case s.embedded:
		return source{path.Join(path.Dir(s.path), name), true}, nil
	}
	found := source{path: filepath.FromSlash(name)}
	if !filepath.IsAbs(name) {
		found.path = filepath.Join(filepath.Dir(s.path), found.path)
	}
	if _, err := os.Stat(found.path); errors.Is(err, fs.ErrNotExist) || name == "" {
		hint := suggest.Hint(filepath.Base(name), Presets(), "the presets are")
		return found, fmt.Errorf("%s is neither a preset nor a file; %s", found.path, hint)
	}
	return found, nil
}

func (s source) read() (*yamltree.Node, error) {
	if !s.embedded {
		return yamltree.ReadFile(s.path)
	}
	data, err := bundled.ReadFile(s.path)
	if err != nil {
		return nil, err
	}
	return yamltree.Parse(path.Join("configs", s.path), data)
}

type extendsReader struct {
	Description
	open  []source // the chain of files that are being read
	files int
}

// add merges the machine that name, written in from, stands for.
func (r *extendsReader) add(name *yamltree.Node, from source) error {
	key := ""
	if len(r.open) > 0 {
		key = "extends"
	}
	file, err := from.find(name.Text)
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
	body, err := readBody(file)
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

	if file.embedded {
		r.onPreset = true
	} else {
		r.layers++
		setLayer(body, r.layers)
	}
	r.tree = keys.Merge(r.tree, body)
	return nil
}

func readBody(file source) (*yamltree.Node, error) {
	document, err := file.read()
	if err != nil {
		return nil, err
	}
	if document, err = keys.Document(document, "extends: "+DefaultMachine); err != nil {
		return nil, err
	}
	if workload := document.Get("workload"); workload != nil {
		return nil, workload.At.Errorf("workload", "this is an experiment, not a machine; give it to `cyclesweep sweep`")
	}
	return keys.For[machineFile]().Normalize(document, "", 0)
}

// setLayer numbers a tree that nothing shares yet. A file's layer is known only once its parents have theirs.
func setLayer(node *yamltree.Node, layer int) {
	node.Layer = layer
	for _, child := range node.Children {
		setLayer(child, layer)
	}
}

// Schema returns a JSON Schema of a machine's file, for editors. It has the keys of every registered unit.
func Schema() []byte { return keys.For[machineFile]().FileSchema("A cyclesweep machine").JSON() }
