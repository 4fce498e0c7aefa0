package experiment

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/config"
)

// rowName is the key that labels a row of keys that move together.
const rowName = "name"

func hasNamedRows(node *config.Node) bool {
	return node.Kind == config.List && len(node.Children) > 0 && node.Children[0].Get(rowName) != nil
}

// columnsAxis reads keys that move together, written as a list of values for each.
func columnsAxis(name string, node *config.Node) (*Axis, error) {
	rows := &config.Node{Kind: config.List, At: node.At}
	for i, column := range node.Children {
		values, err := valuesOf(column.Key, column)
		if err != nil {
			return nil, err
		}
		if i > 0 && len(values) != len(rows.Children) {
			return nil, column.At.Errorf(column.Key, "it has %d values and %s has %d; keys that move together need as many each",
				len(values), node.Children[0].Key, len(rows.Children))
		}
		for j, value := range values {
			if i == 0 {
				rows.Children = append(rows.Children, &config.Node{Kind: config.Map, At: value.At})
			}
			rows.Children[j].Children = append(rows.Children[j].Children, value.Under(column.Key).Children...)
		}
	}
	return rowsAxis(name, rows)
}

// rowsAxis reads keys that move together, written as a mapping for each value of the axis.
func rowsAxis(name string, rows *config.Node) (*Axis, error) {
	named := hasNamedRows(rows)
	axis := &Axis{Key: name, Named: named, group: true, at: rows.At}
	for _, row := range rows.Children {
		label := row.Get(rowName)
		if row.Kind != config.Map || named != (label != nil) || named && label.Kind != config.Scalar {
			return nil, row.At.Errorf(name, "each row must be a mapping of keys, and either all have a `name` or none has")
		}
		choice, err := axis.readRow(row)
		if err != nil {
			return nil, err
		}
		if named {
			choice.Value = config.Value{Text: label.Text}
		}
		axis.Choices = append(axis.Choices, choice)
	}
	if len(axis.With) == 0 {
		return nil, rows.At.Errorf(name, "it sets no key; give it some, as in {core.width: [1, 2], core.clock: [1.2GHz, 1GHz]}")
	}
	if !named {
		axis.Key, axis.With = axis.With[0], axis.With[1:]
		for i := range axis.Choices {
			axis.Choices[i].Value = axis.Choices[i].with[axis.Key]
		}
	}
	return axis, axis.checkValues()
}

func (a *Axis) readRow(row *config.Node) (Choice, error) {
	settings := *row
	settings.Children = slices.DeleteFunc(slices.Clone(row.Children), func(n *config.Node) bool { return n.Key == rowName })
	choice := Choice{with: map[string]config.Value{}}
	if len(settings.Children) == 0 {
		return choice, nil
	}
	var err error
	if choice.changes, err = assignmentsOf("", &settings); err != nil {
		return choice, err
	}
	for _, change := range choice.changes {
		choice.with[change.key], _, _ = check(change.key, change.value) // assignmentsOf has checked it
		if !slices.Contains(a.With, change.key) {
			a.With = append(a.With, change.key)
		}
	}
	return choice, nil
}
