package config

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on one file.
const (
	MaxFileSize = 1 << 20
	MaxDepth    = 32
	MaxNodes    = 200_000 // after aliases are expanded
)

// Parse reads one YAML document. Source names it in messages.
func Parse(source string, data []byte) (*Node, error) {
	text, err := plainText(source, data)
	if err != nil {
		return nil, err
	}
	return (&parser{source: source, numbered: true}).parse(text)
}

// ParseValue reads one value, such as that of a flag. Every node of it is said to be at the source, with no line.
func ParseValue(source, text string) (*Node, error) {
	if isPlain(text) {
		return &Node{Text: text, At: Place{Source: source}}, nil
	}
	return (&parser{source: source}).parse(text)
}

// isPlain reports whether YAML would read text as one scalar, unchanged.
func isPlain(text string) bool {
	return text != "" && text != "-" && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "..") &&
		strings.Trim(text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.-/") == ""
}

type parser struct {
	source   string
	numbered bool
	nodes    int
}

func (p *parser) at(line int) Place {
	if !p.numbered {
		line = 0
	}
	return Place{p.source, line}
}

func (p *parser) parse(text string) (*Node, error) {
	root := &Node{Kind: Empty, At: p.at(0)}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, p.syntaxError(err, text)
		}
		node, err := p.convert(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case node.Kind == Empty:
		case root.Kind != Empty:
			return nil, p.at(document.Line).Errorf("", "a second document begins here; remove the ---, or move the rest to a file of its own")
		default:
			root = node
		}
	}
}

func (p *parser) convert(y *yaml.Node, depth int) (*Node, error) {
	node := &Node{At: p.at(y.Line)}
	if p.nodes++; p.nodes > MaxNodes {
		return nil, node.At.Errorf("", "with its aliases expanded, the file is over the limit of %d values", MaxNodes)
	}
	if depth > MaxDepth {
		return nil, node.At.Errorf("", "values are nested past the limit of %d levels, or an alias is inside its own anchor", MaxDepth)
	}
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
		return nil, node.At.Errorf("", "the tag %s means nothing here; remove it, or quote the value", Abridge(y.Tag))
	}
	switch y.Kind {
	case yaml.AliasNode:
		return p.convert(y.Alias, depth+1)
	case yaml.MappingNode:
		node.Kind = Map
		return node, p.fillMap(node, y, depth)
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range y.Content {
			child, err := p.convert(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Children = append(node.Children, child)
		}
	default:
		node.Text, node.Quoted = y.Value, y.Style != 0
		if y.Value == "" && !node.Quoted {
			node.Kind = Empty
		}
	}
	return node, nil
}

// fillMap keeps the keys in the order written, with merged ones where their << stands. A key of the mapping's own wins.
func (p *parser) fillMap(node *Node, y *yaml.Node, depth int) error {
	index, own := map[string]int{}, map[string]bool{}
	add := func(child *Node, replace bool) {
		if i, ok := index[child.Key]; !ok {
			index[child.Key] = len(node.Children)
			node.Children = append(node.Children, child)
		} else if replace {
			node.Children[i] = child
		}
	}
	for i := 0; i < len(y.Content); i += 2 {
		key, err := p.convert(y.Content[i], depth+1)
		if err != nil {
			return err
		}
		if key.Kind != Scalar {
			return key.At.Errorf("", "a key must be a name, not %s; quote a value that begins with { or [", key.Kind)
		}
		value, err := p.convert(y.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		if y.Content[i].Tag == "!!merge" {
			for _, merged := range value.Items() {
				if merged.Kind != Map {
					return key.At.Errorf("<<", "only a mapping can be merged, not %s", merged.Kind)
				}
				for _, child := range merged.Children {
					add(child, false)
				}
			}
			continue
		}
		if own[key.Text] {
			return key.At.Errorf(key.Text, "already given at %s; keep one of the two", node.Children[index[key.Text]].At)
		}
		own[key.Text] = true
		value.Key, value.At = key.Text, key.At
		add(value, true)
	}
	return nil
}

// syntaxFixes adds the usual cure to the parser's words.
var syntaxFixes = []struct{ problem, fix string }{
	{"mapping values are not allowed", "check the indentation here and the space after the colon above, or quote text that holds a colon"},
	{"could not find expected ':'", "write key: value, with a space after the colon"},
	{"did not find expected key", "check the indentation from this line on, and quote a value that begins with {"},
	{"did not find expected ','", "close the bracket, or quote an item that holds { } [ ] or a colon"},
	{"unexpected end of stream", "close the quote"},
	{"unknown escape character", "use single quotes around text that holds a backslash"},
	{"hexdecimal number", "use single quotes around text that holds a backslash"},
	{"cannot start any token", "quote a value that begins with @, % or `"},
}

func (p *parser) syntaxError(err error, text string) error {
	var (
		numberedProblem = regexp.MustCompile(`^line (\d+): `)
		unknownAnchor   = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
		tabIndent       = regexp.MustCompile(`(?m)^ *\t\s*[^\s#]`)
	)
	lineOf := func(offset int) int { return 1 + strings.Count(text[:max(0, offset)], "\n") }
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if found := numberedProblem.FindStringSubmatch(problem); found != nil {
		line, _ = strconv.Atoi(found[1])
		problem = problem[len(found[0]):]
	}
	if found := unknownAnchor.FindStringSubmatch(problem); found != nil {
		name := Abridge(found[1])
		return p.at(lineOf(strings.Index(text, "*"+found[1]))).Errorf("", "*%s has no anchor; put &%s on a value above it", name, name)
	}
	if found := tabIndent.FindStringIndex(text); found != nil && lineOf(found[0]) <= line+1 {
		return p.at(lineOf(found[0])).Errorf("", "the line is indented with a tab; YAML needs spaces")
	}
	if fence := strings.Index("\n"+text, "\n```"); fence >= 0 {
		return p.at(lineOf(fence)).Errorf("", "this line is a Markdown fence, not YAML; remove it and its partner")
	}
	// For a bracket left open, yaml.v3 counts lines from zero.
	if strings.HasPrefix(problem, "did not find expected ','") && strings.Contains(err.Error(), "line ") {
		line++
	}
	for _, known := range syntaxFixes {
		if strings.Contains(problem, known.problem) {
			problem += "; " + known.fix
		}
	}
	return p.at(line).Errorf("", "not valid YAML: %s", problem)
}
