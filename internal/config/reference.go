package config

import (
	"fmt"
	"strings"
)

// Dotted is a key with its whole path. NAME in it stands for a name that the user chooses, and [] for a list's items.
type Dotted struct {
	Path, Help string
	*Field
}

// All returns every key below f, parents first.
func (f *Field) All() []Dotted {
	var all []Dotted
	f.walk("", func(path string, key *Field) { all = append(all, Dotted{path, key.help, key}) })
	return all
}

// Choices returns the values of a key that has only a few.
func (f *Field) Choices() []string {
	if f.scalar == (boolean{}) {
		return []string{"true", "false"}
	}
	return f.enum
}

// Reference returns a Markdown table of the keys below a section, which is at the given path.
func (f *Field) Reference(path string) string {
	var table strings.Builder
	table.WriteString("| Key | Takes | Default | Meaning |\n|---|---|---|---|\n")
	f.referenceRows(&table, path, f.fallback)
	return table.String()
}

func (f *Field) referenceRows(table *strings.Builder, path string, defaults *Node) {
	switch f.Shape {
	case Named:
		f.Element.referenceRows(table, join(path, f.Element.Name), nil)
	case Repeated:
		f.Element.referenceRows(table, path+"[]", nil)
	}
	for _, child := range f.Fields {
		fallback, meaning := Merge(child.fallback, defaults.Get(child.Name)), child.Meaning(path)
		shown := ""
		switch {
		case fallback != nil && fallback.Kind != Map && fallback.Flow() != `""`:
			shown = "`" + fallback.Flow() + "`"
		case child.optional || fallback != nil && child.Shape == Leaf:
			shown = "none"
		case child.Shape == Leaf:
			shown = "required"
		}
		fmt.Fprintf(table, "| `%s` | %s | %s | %s |\n", join(path, child.Name), child.takes(), shown, strings.ReplaceAll(meaning, "|", `\|`))
		child.referenceRows(table, join(path, child.Name), fallback)
	}
}

// Meaning returns the help of a key whose parent is at the given path, with when it applies and its kind.
func (f *Field) Meaning(parent string) string {
	meaning := f.help
	if f.when != nil {
		meaning += " Only when " + f.when.describe(parent) + "."
	}
	if f.behaviour {
		meaning += " **Behaviour.**"
	}
	return meaning
}

func (f *Field) takes() string {
	switch {
	case f.Shape == Free:
		return ""
	case f.Shape == Repeated || f.Shape == Named:
		return map[Shape]string{Repeated: "a list", Named: "a mapping"}[f.Shape]
	case f.Shape == Section:
		return "the keys below"
	case f.enum != nil:
		return "`" + strings.Join(f.enum, "`, `") + "`"
	case f.min == nil || f.max == nil:
		return f.scalar.String()
	case f.word != "":
		return f.min.Text + " to " + f.max.Text + " cycles, or `" + f.word + "`"
	case f.scalar == cycles:
		return f.min.Text + " to " + f.max.Text + " cycles"
	}
	return f.min.Text + " to " + f.max.Text
}
