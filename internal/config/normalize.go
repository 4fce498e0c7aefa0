package config

import (
	"cmp"
	"slices"
	"strings"
)

// Format is the version of the YAML files that this build reads.
const Format = "1"

// Document returns the keys at the top of a file, without `format`, which it checks, and without those that
// begin with "x-", which only hold anchors.
func Document(file *Node, example string) (*Node, error) {
	switch file.Kind {
	case Empty:
		return nil, file.At.Errorf("", "the file is empty; begin with a line such as `%s`", example)
	case Scalar, List:
		return nil, file.At.Errorf("", "the file holds %s; write a key on each line, such as `%s`", file.Kind, example)
	}
	if format := file.Get("format"); format != nil {
		if version, err := count.parse(format.Text); err != nil || version.Text != Format {
			return nil, format.At.Errorf("format", "this cyclesweep reads format %s, not %s; a later format needs a later cyclesweep", Format, Abridge(format.Flow()))
		}
	}
	body := *file
	body.Children = slices.DeleteFunc(slices.Clone(file.Children), func(n *Node) bool {
		return n.Key == "format" || strings.HasPrefix(n.Key, "x-")
	})
	return &body, nil
}

// Normalize checks what was written for the key at the given path. It returns a copy, in the given layer, with
// dotted keys nested, scalars in their canonical form, lists as lists, and "none" as an Empty node.
func (f *Field) Normalize(node *Node, path string, layer int) (*Node, error) {
	root := f
	if path != "" {
		root = &Field{}
	}
	return normalizer{root, layer}.normalize(f, node, path)
}

type normalizer struct {
	root  *Field
	layer int
}

func (n normalizer) normalize(f *Field, node *Node, path string) (*Node, error) {
	out := &Node{Kind: node.Kind, Key: node.Key, At: node.At, Layer: n.layer}
	switch {
	case node.Kind == Empty:
		return nil, node.At.Errorf(path, "it has no value; give it %s, or remove it", f.expected())
	case f.Shape == Free:
		return node, nil
	case isNull(node) && !f.removable():
		return nil, node.At.Errorf(path, "it cannot be %s; give it %s", node.Text, f.expected())
	case f.removable() && (isNull(node) || isNone(node)):
		out.Kind = Empty
		return out, nil
	case f.Shape == Repeated:
		out.Kind = List
		for _, item := range node.Items() {
			child, err := n.normalize(f.Element, item, path)
			if err != nil {
				return nil, err
			}
			out.Children = append(out.Children, child)
		}
		return out, nil
	case f.Shape == Leaf && node.Kind == Scalar:
		value, err := f.Parse(node.Text)
		if err != nil {
			return nil, node.At.Errorf(path, "%w", err)
		}
		out.Text, out.Quoted = value.Text, f.Reading(value.Text).isText()
		return out, nil
	case f.scalar == text{} && node.Kind == Map && len(node.Children) == 1 && node.Children[0].Kind == Empty:
		// YAML takes a placeholder without quotes, such as {seed}, for a mapping.
		return n.normalize(f, &Node{Key: node.Key, Text: "{" + node.Children[0].Key + "}", At: node.At}, path)
	case f.short != "" && node.Kind == Scalar:
		return n.normalize(f, node.Under(f.short), path)
	case f.Shape != Leaf && node.Kind == Map:
		return n.normalizeMap(f, node, out, path)
	}
	return nil, wrongShape(f, node, path)
}

func (n normalizer) normalizeMap(f *Field, node, out *Node, path string) (*Node, error) {
	var dotted []*Node
	for _, child := range node.Children {
		written := child.Key
		name, rest, nested := strings.Cut(written, ".")
		if nested && (f.Shape == Section || f.Element.Shape == Section) {
			child = child.Under(rest)
			child.Key = name
		} else {
			name, nested = written, false
		}
		field := f.child(name)
		switch {
		case strings.Contains(name, ":") && f.Shape == Section:
			return nil, child.At.Errorf(join(path, written), "put a space after the colon")
		case field == nil || name == "":
			return nil, child.At.Errorf(join(path, written), "%w", f.unknown(n.root, path, name))
		case nested && (field.Shape == Leaf || field.Shape == Repeated):
			return nil, child.At.Errorf(join(path, written), "%w", field.unknown(n.root, join(path, name), rest))
		}
		normal, err := n.normalize(field, child, join(path, name))
		if err != nil {
			return nil, err
		}
		if nested {
			dotted = append(dotted, normal)
		} else {
			out.Children = append(out.Children, normal)
		}
	}
	for _, child := range dotted {
		addition := child.Under(child.Key)
		if err := checkDisjoint(out, addition, path); err != nil {
			return nil, err
		}
		out.Children = Merge(out, addition).Children
	}
	return out, nil
}

// checkDisjoint refuses a key that one file gives both nested and dotted.
func checkDisjoint(first, second *Node, path string) error {
	if first == nil {
		return nil
	}
	if first.Kind != Map || second.Kind != Map {
		return second.At.Errorf(path, "also given at %s; keep one of the two", first.At)
	}
	for _, child := range second.Children {
		if err := checkDisjoint(first.Get(child.Key), child, join(path, child.Key)); err != nil {
			return err
		}
	}
	return nil
}

func isNull(node *Node) bool {
	return node.Kind == Scalar && !node.Quoted && (node.Text == "~" || strings.EqualFold(node.Text, "null"))
}

func isNone(node *Node) bool {
	return node.Kind == Scalar && strings.EqualFold(node.Text, "none")
}

func wrongShape(f *Field, node *Node, path string) error {
	hint := ""
	switch {
	case f.scalar == text{} && node.Kind == Map:
		hint = `; quote text that holds a colon or begins with a brace, as in "{seed}"`
	case f.Shape == Leaf && node.Kind == List:
		hint = "; several values make an axis, under an experiment's sweep"
	case node.Kind == Scalar && strings.Contains(node.Text, ":"):
		hint = "; put a space after the colon"
	}
	return node.At.Errorf(path, "expected %s, but found %s%s", f.expected(), node.Kind, hint)
}

// Merge lays one normalized tree over another, which may be nil. Mappings merge, and anything else replaces.
func Merge(base, over *Node) *Node {
	if base == nil || over == nil || base.Kind != Map || over.Kind != Map {
		return cmp.Or(over, base)
	}
	merged := *over
	merged.Children = slices.Clone(base.Children)
	for _, child := range over.Children {
		if i := slices.IndexFunc(base.Children, func(n *Node) bool { return n.Key == child.Key }); i >= 0 {
			merged.Children[i] = Merge(base.Children[i], child)
		} else {
			merged.Children = append(merged.Children, child)
		}
	}
	return &merged
}

// Leaves calls visit with the dotted path of everything below node that is not a mapping with keys.
func Leaves(node *Node, path string, visit func(path string, leaf *Node)) {
	if node.Kind != Map || len(node.Children) == 0 {
		visit(path, node)
		return
	}
	for _, child := range node.Children {
		Leaves(child, join(path, child.Key), visit)
	}
}
