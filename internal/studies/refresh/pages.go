package main

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

//go:embed pages
var templates embed.FS

// The pages under docs that quote the summaries. Each has a template.
var pages = []string{"shatr.md", "studies.md"}

// render fills a page's template with cells and tables of the module's stored summaries.
func render(module fs.FS, page string) (string, error) {
	summaryOf := func(experiment string) (string, error) {
		summary, err := fs.ReadFile(module, path.Join(studiesFolder, experiment, summaryFile))
		return string(summary), err
	}
	cell := func(name, column string, conditions ...string) (string, error) {
		summary, err := summaryOf(name)
		if err != nil {
			return "", err
		}
		e, err := experiment.Load(name, experiment.Flags{})
		if err != nil {
			return "", err
		}
		labels, _ := e.Labels(nil)
		return findCell(readRows(summary, labels), column, strings.Fields(strings.Join(conditions, " ")))
	}
	warm := func(name, column string, conditions ...string) (string, error) {
		return cell(name, column, append(conditions, warmCondition)...)
	}
	table := func(experiment, caption string) (string, error) {
		summary, err := summaryOf(experiment)
		if err != nil {
			return "", err
		}
		return findTable(summary, caption)
	}
	file := page + ".tmpl"
	parsed, err := template.New(file).Funcs(template.FuncMap{"cell": cell, "warm": warm, "table": table}).ParseFS(templates, "pages/"+file)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, nil)
	return text.String(), err
}

// findTable returns the first table after some words of its caption.
func findTable(summary, caption string) (string, error) {
	_, after, _ := strings.Cut(summary, caption)
	_, after, found := strings.Cut(after, "\n|")
	if !found {
		return "", fmt.Errorf("no table follows %q", caption)
	}
	rows, _, _ := strings.Cut(after, "\n\n")
	return "|" + rows + "\n", nil
}

// A row of a table, by column.
type row map[string]string

// readRows returns the rows of all the Markdown tables in a text. A search's setting, which is one cell of
// KEY=VALUE pairs, is spread out as if each were a column, and so is the section's title. Of two columns
// with one name, the first counts. A column with a label goes by its key, and each row says whether its caches are warm.
func readRows(text string, labels map[string]string) []row {
	var rows []row
	var header []string
	var section, caches string
	keyOf := func(head string) string {
		head = strings.TrimSpace(head)
		for key, label := range labels {
			if head == label || head == label+" (cycles)" {
				return key
			}
		}
		return head
	}
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.Trim(line, "|\r\n"), "|")
		switch {
		case !strings.HasPrefix(line, "|"):
			header = nil
			if strings.HasSuffix(line, "Warm caches.\n") {
				caches = "warm"
			} else if strings.TrimSpace(line) != "" {
				caches = "cold"
			}
			if title, isHeading := strings.CutPrefix(line, "## "); isHeading {
				section = strings.TrimSpace(title)
			}
		case header == nil:
			header = cells
		case strings.Trim(line, "|-: \r\n") == "": // the rule under it
		default:
			r := row{"section": section, "caches": caches}
			for i, cell := range slices.Backward(cells[:min(len(cells), len(header))]) {
				r[keyOf(header[i])] = strings.TrimSpace(cell)
			}
			for pair := range strings.SplitSeq(r["at"], ", ") {
				if key, value, isPair := strings.Cut(pair, "="); isPair {
					r[keyOf(key)] = strings.TrimSpace(value)
				}
			}
			rows = append(rows, r)
		}
	}
	return rows
}

const warmCondition = "caches=warm"

// findCell returns a column's value, without its range, in the one row that meets every KEY=VALUE condition.
// A row without the column KEY meets "KEY=". A plus stands for a space, and a remark in brackets is left out.
// A warm row must be asked for.
func findCell(rows []row, column string, conditions []string) (string, error) {
	var found []string
	for _, r := range rows {
		differs := func(condition string) bool {
			key, value, _ := strings.Cut(strings.ReplaceAll(condition, "+", " "), "=")
			cell, _, _ := strings.Cut(r[key], " (")
			return cell != value
		}
		if cell, has := r[column]; has && (r["caches"] != "warm" || slices.Contains(conditions, warmCondition)) && !slices.ContainsFunc(conditions, differs) {
			value, _, _ := strings.Cut(cell, " ")
			found = append(found, value)
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf("%d rows have the column %q and %v, not one", len(found), column, conditions)
	}
	return found[0], nil
}
