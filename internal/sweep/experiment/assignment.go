package experiment

import (
	"errors"
	"math"
	"slices"
	"strconv"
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
		if _, leaf, err = check(key, leaf); err == nil {
			err = assignment{key, leaf}.checkOnce(all)
			all = append(all, assignment{key, leaf})
		}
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
		return config.Value{Text: none}, &config.Node{Key: node.Key, Text: none, At: node.At}, nil
	case key == "args":
		return config.Value{Text: commandLine(texts(normal))}, normal, checkArgs(node)
	case normal.Kind != config.Scalar:
		return config.Value{Text: node.Flow()}, node, nil
	}
	value, _ := field.Parse(normal.Text)
	// A var stays as it is written, for the guest and the tables alike. Its number only places it in a figure.
	if number, err := config.Number(false).Parse(normal.Text); err == nil && strings.HasPrefix(key, varsPrefix) && math.Abs(number.Number) < leastInexact {
		value.Number, value.Numeric = number.Number, true
	}
	return value, normal, nil
}

// leastInexact is where a float64 stops telling whole numbers apart.
const leastInexact = 1 << 53

// commandLine joins arguments so that different lists read differently.
func commandLine(args []string) string {
	for i, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \t\n\"") {
			args[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(args, " ")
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
