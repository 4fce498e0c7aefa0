package experiment

import (
	"errors"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// An assignment gives a value to something that can be swept: one of programKeys, a var, or a key of the machine.
type assignment struct {
	key   string
	value *config.Node
}

// programKeys choose what runs, and on what.
var programKeys = []string{"machine", "workload", "args"}

const varsPrefix = "vars."

func isMachineKey(key string) bool {
	return !slices.Contains(programKeys, key) && !strings.HasPrefix(key, varsPrefix)
}

func assigns(assignments []assignment, key string) bool {
	return slices.ContainsFunc(assignments, func(a assignment) bool { return a.key == key })
}

// fieldOf returns the definition of a key that can be swept.
func fieldOf(key string) (*config.Field, error) {
	if !isMachineKey(key) {
		return config.For[Program]().Lookup(key)
	}
	field, err := config.For[configs.Machine]().Lookup(key)
	if err == nil {
		return field, nil
	}
	head, name, _ := strings.Cut(key, ".")
	if nearest := suggest.Nearest(key, programKeys); len(nearest) > 0 {
		err = errors.New("unknown key; did you mean " + nearest[0] + "?")
	} else if name != "" && len(suggest.Nearest(head, []string{"vars"})) > 0 {
		err = errors.New("unknown key; did you mean " + varsPrefix + name + "?")
	}
	return nil, err
}

// assignmentsOf checks what was written for a key, and breaks a mapping into its values.
func assignmentsOf(key string, value *config.Node) (all []assignment, err error) {
	config.Leaves(value, key, func(key string, leaf *config.Node) {
		if err != nil {
			return
		}
		if i := slices.IndexFunc(all, func(a assignment) bool { return a.key == key }); i >= 0 {
			err = leaf.At.Errorf(key, "also given at %s; keep one of the two", all[i].value.At)
			return
		}
		_, leaf, err = check(key, leaf)
		all = append(all, assignment{key, leaf})
	})
	return all, err
}

// check returns a key's value as reports show it, and in canonical form. One with a placeholder is checked once filled.
func check(key string, node *config.Node) (config.Value, *config.Node, error) {
	field, err := fieldOf(key)
	if err != nil {
		return config.Value{}, nil, node.At.Errorf(key, "%w", err)
	}
	if isMachineKey(key) && placeholder.MatchString(node.Flow()) {
		return config.Value{Text: node.Text}, node, nil
	}
	normal, err := field.Normalize(node, key, 1)
	switch {
	case err != nil:
		return config.Value{}, nil, err
	case normal.Kind == config.Empty && !isMachineKey(key) && key != "args":
		return config.Value{}, nil, node.At.Errorf(key, "it cannot be none here; give it a name")
	case normal.Kind == config.Empty:
		return config.Value{Text: "none"}, node, nil
	case key == "args":
		return config.Value{Text: strings.Join(texts(normal), " ")}, normal, checkArgs(node)
	case normal.Kind != config.Scalar:
		return config.Value{Text: node.Flow()}, node, nil
	}
	value, _ := field.Parse(normal.Text)
	if number, err := config.Number(false).Parse(normal.Text); err == nil && strings.HasPrefix(key, varsPrefix) {
		value.Number, value.Numeric = number.Number, true
	}
	return value, normal, nil
}

// checkArgs refuses a command line that was written as one word.
func checkArgs(node *config.Node) error {
	for _, arg := range texts(node) {
		if option, _, spaced := strings.Cut(arg, " "); spaced && strings.HasPrefix(option, "-") && !strings.Contains(option, "=") && len(node.Items()) == 1 {
			return node.At.Errorf("args", "%q would be one argument; write [%s]", config.Abridge(arg), config.Abridge(strings.Join(strings.Fields(arg), ", ")))
		}
	}
	return nil
}

func texts(list *config.Node) []string {
	words := make([]string, 0, len(list.Children))
	for _, item := range list.Items() {
		words = append(words, item.Text)
	}
	return words
}

// programAssignments returns what an experiment or a baseline says of the things that can be swept.
func programAssignments(written *config.Node) ([]assignment, error) {
	var all []assignment
	for _, node := range written.Children {
		key := node.Key
		switch {
		case key == "args" && node.Kind == config.Empty:
			node = &config.Node{Kind: config.List, At: node.At}
		case key == "set" && node.Kind != config.Map:
			return nil, node.At.Errorf(key, "expected a mapping, such as {core.clock: 900MHz}, but found %s", node.Kind)
		case key == "set" && len(node.Children) > 0:
			key = ""
		case key == "vars" && len(node.Children) > 0:
		case node.Kind == config.Empty || !slices.Contains(programKeys, key):
			continue
		}
		more, err := assignmentsOf(key, node)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
