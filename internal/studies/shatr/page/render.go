package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
)

//go:embed shatr.md.tmpl
var source string

// render fills the template with cells of the experiments' summaries. It asks for each summary once.
func render(summaryOf func(experiment string) (string, error)) (string, error) {
	tables := map[string][]row{}
	cell := func(experiment, column string, conditions ...string) (string, error) {
		if tables[experiment] == nil {
			summary, err := summaryOf(experiment)
			if err != nil {
				return "", err
			}
			tables[experiment] = readRows(summary)
		}
		return findCell(tables[experiment], column, strings.Fields(strings.Join(conditions, " ")))
	}
	parsed, err := template.New(pageFile).Funcs(template.FuncMap{"cell": cell}).Parse(source)
	if err != nil {
		return "", err
	}
	var page strings.Builder
	err = parsed.Execute(&page, nil)
	return page.String(), err
}

// A row of a table, by column.
type row map[string]string

// readRows returns the rows of all the Markdown tables in a text. A search's setting, which is one cell of
// KEY=VALUE pairs, is spread out as if each were a column.
func readRows(text string) []row {
	var rows []row
	var header []string
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.Trim(line, "|\r\n"), "|")
		switch {
		case !strings.HasPrefix(line, "|"):
			header = nil
		case header == nil:
			header = cells
		default:
			r := row{}
			for i, cell := range cells[:min(len(cells), len(header))] {
				r[strings.TrimSpace(header[i])] = strings.TrimSpace(cell)
			}
			for pair := range strings.SplitSeq(r["at"], ", ") {
				if key, value, isPair := strings.Cut(pair, "="); isPair {
					r[key] = value
				}
			}
			rows = append(rows, r)
		}
	}
	return rows
}

// findCell returns a column's value, without any interval, in the one row that meets every KEY=VALUE condition.
// A row without the column KEY meets "KEY=".
func findCell(rows []row, column string, conditions []string) (string, error) {
	var found []string
	for _, r := range rows {
		differs := func(condition string) bool {
			key, value, _ := strings.Cut(condition, "=")
			return r[key] != value
		}
		if cell, has := r[column]; has && !slices.ContainsFunc(conditions, differs) {
			value, _, _ := strings.Cut(cell, " ")
			found = append(found, strings.TrimSuffix(value, "†"))
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf("%d rows have the column %q and %v, not one", len(found), column, conditions)
	}
	return found[0], nil
}
