// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"cmp"
	"slices"
	"strings"
)

// Nearest returns the candidates that are close enough to word to be what was meant, the closest first.
func Nearest(word string, candidates []string) []string {
	type match struct {
		candidate string
		distance  int
	}
	var matches []match
	typed := fold(word)
	tolerance := min(3, max(1, len(typed)/3))
	for _, candidate := range candidates {
		meant := fold(candidate)
		if gap := len(typed) - len(meant); -tolerance <= gap && gap <= tolerance {
			if d := distance(typed, meant); d <= tolerance && d < len(typed) {
				matches = append(matches, match{candidate, d})
				continue
			}
		}
		if len(typed) >= 3 && strings.Contains(meant, typed) || len(meant) >= 4 && strings.Contains(typed, meant) {
			matches = append(matches, match{candidate, tolerance + 1})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	nearest := make([]string, len(matches))
	for i, m := range matches {
		nearest[i] = m.candidate
	}
	return nearest
}

// Hint returns "did you mean X?", or else lists the candidates after the given words, as in "the keys are a, b".
func Hint(word string, candidates []string, listedAs string) string {
	if nearest := Nearest(word, candidates); len(nearest) > 0 {
		return "did you mean " + nearest[0] + "?"
	}
	if len(candidates) == 0 {
		return "there are none"
	}
	return listedAs + " " + strings.Join(candidates, ", ")
}

var separators = strings.NewReplacer("-", "_", " ", "_")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
