package config

import (
	"fmt"
	"strconv"
)

// Kind is the shape of a node.
type Kind uint8

// The shapes.
const (
	Scalar Kind = iota
	Empty       // a key with nothing after it
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"a single value", "nothing", "a list", "a mapping"}[k]
}

// Node is a value, with its aliases and merges expanded. Scalars stay text: only the key that receives one knows
// whether 010 is a number or a message. Trees share nodes, so none is changed once it is built.
type Node struct {
	Kind     Kind
	Key      string // under which its parent holds it, if that is a Map
	Text     string // of a Scalar
	Quoted   bool   // the Scalar is text, whatever it looks like
	Children []*Node
	At       Place
	// Layer orders the files and flags that are merged into one tree. Zero is a preset or a default.
	Layer int
}

// Get returns the child with that key, or nil. The node itself may be nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Items returns the elements of a list. Anything else is taken as a list of one.
func (n *Node) Items() []*Node {
	if n.Kind == List {
		return n.Children
	}
	return []*Node{n}
}

// Under returns a mapping that holds n alone, under that key.
func (n *Node) Under(key string) *Node {
	child := *n
	child.Key = key
	return &Node{Kind: Map, Key: n.Key, Children: []*Node{&child}, At: n.At, Layer: n.Layer}
}

// Place is where a value was written: a line of a file, or a flag.
type Place struct {
	Source string
	Line   int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return p.Source + ":" + strconv.Itoa(p.Line)
}

// Errorf returns an error that begins with the place, and then the key if there is one.
func (p Place) Errorf(key, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if key != "" {
		err = fmt.Errorf("%s: %w", Abridge(key), err)
	}
	if p.Source != "" {
		err = fmt.Errorf("%s: %w", p, err)
	}
	return err
}

// Abridge shortens text that a message repeats.
func Abridge(text string) string {
	const longest = 80
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
