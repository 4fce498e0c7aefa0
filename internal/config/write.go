package config

import (
	"bytes"
	"encoding/json"
	"strings"

	"gopkg.in/yaml.v3"
)

// YAML writes the tree as a file, with a key on each line.
func (n *Node) YAML() []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n.yamlNode()); err != nil {
		panic(err) // every node has a form, and a buffer takes every write
	}
	return out.Bytes()
}

func (n *Node) yamlNode() *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(n.Text, "\ufffd")}
	switch {
	case n.Kind == List:
		y.Kind, y.Style = yaml.SequenceNode, yaml.FlowStyle
	case n.Kind == Map:
		y.Kind = yaml.MappingNode
	case strings.Contains(n.Text, "\n"):
		y.Style = yaml.DoubleQuotedStyle
	case n.Quoted:
		y.Tag = "!!str"
	}
	for _, child := range n.Children {
		if n.Kind == Map {
			y.Content = append(y.Content, (&Node{Text: child.Key, Quoted: true}).yamlNode())
		}
		y.Content = append(y.Content, child.yamlNode())
	}
	return y
}

// Flow writes the tree on one line, in a form that ParseValue reads back.
func (n *Node) Flow() string {
	if n.Kind == Scalar && !isPlain(n.Text) {
		return string(appendString(nil, n.Text))
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		parts[i] = child.Flow()
		if n.Kind == Map {
			parts[i] = (&Node{Text: child.Key}).Flow() + ": " + parts[i]
		}
	}
	switch n.Kind {
	case List:
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return n.Text
}

// AppendJSON writes the tree as JSON, keys in order. A scalar that is not Quoted must be a JSON number or boolean.
func (n *Node) AppendJSON(out []byte) []byte {
	switch {
	case n.Kind == Empty:
		return append(out, "null"...)
	case n.Kind == Scalar && n.Quoted:
		return appendString(out, n.Text)
	case n.Kind == Scalar:
		return append(out, n.Text...)
	}
	brackets := "[]"
	if n.Kind == Map {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Map {
			out = append(appendString(out, child.Key), ':')
		}
		out = child.AppendJSON(out)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return append(out, quoted...)
}
