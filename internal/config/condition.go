package config

import (
	"cmp"
	"slices"
	"strings"
)

// A condition is a `when` tag.
type condition struct {
	path    []string // from the parent of the key that has the tag
	values  []string // none if the key need only be there
	negated bool
}

func parseCondition(tag string) *condition {
	path, values, compared := strings.Cut(tag, "=")
	if !compared {
		return &condition{path: strings.Split(path, ".")}
	}
	path, negated := strings.CutSuffix(path, "!")
	return &condition{strings.Split(path, "."), strings.Split(values, "|"), negated}
}

// holds tests the condition on a section. It also returns the value that decided it, if there is one.
func (c *condition) holds(section *Field, node *Node) (bool, *Node) {
	if c == nil {
		return true, nil
	}
	for _, name := range c.path {
		field := section.child(name)
		if field == nil {
			panic("config: a when tag names " + strings.Join(c.path, ".") + ", which is not a key")
		}
		if applies, decider := field.when.holds(section, node); !applies {
			return c.negated, decider
		}
		if c.values == nil && field.optional {
			return node.Get(name) != nil && node.Get(name).Kind != Empty, node.Get(name)
		}
		section, node = field, Merge(field.fallback, node.Get(name))
	}
	return (node != nil && slices.Contains(c.values, node.Text)) != c.negated, node
}

// valueAt returns what a dotted key holds in a tree of f's keys, or its default. It is nil if the key does not apply.
func (f *Field) valueAt(node *Node, key string) *Node {
	for name := range strings.SplitSeq(key, ".") {
		child := f.child(name)
		if child == nil {
			panic("config: " + key + " is not a key")
		}
		if applies, _ := child.when.holds(f, node); !applies || child.optional && node.Get(name) == nil {
			return nil
		}
		if f, node = child, Merge(child.fallback, node.Get(name)); node != nil && node.Kind == Empty {
			return nil
		}
	}
	return cmp.Or(node, &Node{Kind: Map})
}

// describe says when a key of the section at the given path applies.
func (c *condition) describe(section string) string {
	if c.values == nil {
		return c.key(section) + " is given"
	}
	verb := " is "
	if c.negated {
		verb = " is not "
	}
	return c.key(section) + verb + strings.Join(c.values, " or ")
}

func (c *condition) key(section string) string { return join(section, strings.Join(c.path, ".")) }

// fix says how to make the condition hold.
func (c *condition) fix(section string) string {
	switch {
	case c.values == nil:
		return "give " + c.key(section) + " too"
	case c.negated:
		return "change " + c.key(section)
	}
	return "set " + c.key(section) + "=" + c.values[0] + " too"
}
