package cmd

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/results"
)

// printLeaks writes a check for a person to read. The instructions of one line, or without lines of one function, go together.
func printLeaks(w io.Writer, program string, check *results.LeakCheck) {
	line := func(format string, values ...any) {
		fmt.Fprintln(w, strings.Map(withoutControls, fmt.Sprintf(format, values...)))
	}
	verdict := "none found"
	if n := len(check.Leaks); n > 0 {
		verdict = count(uint64(n)) + " found"
	}
	line("%s, leaks: %s in %s trials", program, verdict, count(uint64(check.Trials)))
	line("  secret  %s", firstOf(check.Secrets, ", "))
	if check.CyclesMin == check.CyclesMax {
		line("  cycles  %s in every trial", count(check.CyclesMin))
	} else {
		line("  cycles  %s to %s", count(check.CyclesMin), count(check.CyclesMax))
	}

	var titles []string
	groups := map[string][]results.Leak{}
	for _, leak := range check.Leaks {
		title := fmt.Sprintf("%-7s  %s", leak.Kind, placeOfLeak(leak.LeakSite))
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], leak)
	}
	for _, title := range titles {
		leak, others := groups[title][0], ""
		if n := len(groups[title]) - 1; n > 0 {
			others = fmt.Sprintf(", and %d more like it", n)
		}
		line("")
		line("%s", title)
		if line("  at %s%s", strings.TrimSpace(fmt.Sprintf("%#x %s", leak.PC, leak.Instruction)), others); len(leak.Callers) > 0 {
			line("  from %s", firstOf(leak.Callers, ", from "))
		}
		for _, witness := range leak.Witnesses {
			line("  with %s (%s) it %s", abridgedSecret(witness.Secret), witness.Trial, witness.Effect)
		}
	}

	var suspects []string
	for _, site := range check.Suspects {
		place := placeOfLeak(site)
		if !slices.Contains(suspects, place) && !slices.ContainsFunc(titles, func(title string) bool { return strings.HasSuffix(title, " "+place) }) {
			suspects = append(suspects, place)
		}
	}
	notes := slices.Clone(check.Notes)
	if len(suspects) > 0 {
		notes = append(notes, "These may branch on or index with secret data, but did the same in every trial: "+firstOf(suspects, "; ")+".")
	}
	if len(check.Leaks) == 0 {
		notes = append(notes, leaks.Caveat)
	} else if !slices.ContainsFunc(check.Leaks, func(leak results.Leak) bool { return leak.File != "" }) {
		notes = append(notes, "Build the program with -g to see lines.")
	}
	for _, note := range notes {
		line("")
		line("%s", note)
	}
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) {
		return '?'
	}
	return r
}

func placeOfLeak(site results.LeakSite) string {
	if site.File == "" {
		return site.Function
	}
	return fmt.Sprintf("%s:%d in %s", path.Base(site.File), site.Line, site.Function)
}

func firstOf(items []string, between string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(items[:most], between), len(items)-most)
	}
	return strings.Join(items, between)
}

func abridgedSecret(hex string) string {
	const most = 64
	if len(hex) > most {
		return hex[:most] + "..."
	}
	return hex
}
