package testenv

import (
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"
)

// A Case is one paragraph of a vector file: its "Name = value" lines, with the values in lower case. It also holds
// the latest "[Name = value]" headers above it, and the latest "[header]" with no value under the empty name.
type Case map[string]string

// Cases reads a public test file in NIST's format (see Vector). Where a paragraph repeats a name, the later lines
// are kept as "Name2", "Name3" and so on.
func Cases(t testing.TB, name string) []Case {
	t.Helper()
	text, err := os.ReadFile(Vector(t, name))
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	headers := Case{}
	var current Case
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		key, value, hasValue := strings.Cut(strings.Trim(line, "[]"), "=")
		key, value = strings.TrimSpace(key), strings.ToLower(strings.TrimSpace(value))
		switch {
		case line == "":
			current = nil
		case line[0] == '[' && hasValue:
			headers[key] = value
		case line[0] == '[':
			headers[""] = key
		case line[0] != '#' && hasValue:
			if current == nil {
				current = maps.Clone(headers)
				cases = append(cases, current)
			}
			current[current.unused(key)] = value
		}
	}
	if len(cases) == 0 {
		t.Fatal(name + " holds no test case")
	}
	return cases
}

func (c Case) unused(name string) string {
	for count, numbered := 2, name; ; count++ {
		if _, taken := c[numbered]; !taken {
			return numbered
		}
		numbered = name + strconv.Itoa(count)
	}
}
