package cmd

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// printRun writes the summary of a run for a person to read.
func printRun(w io.Writer, run *results.Run, functions int) {
	for _, region := range run.Regions {
		printMeasure(w, run.Program+", region "+region.Name, region.Measure, functions)
	}
	switch {
	case len(run.Regions) > 0:
	case run.Marked:
		printMeasure(w, run.Program+", region of interest", run.Measure, functions)
	default:
		printMeasure(w, run.Program+", whole run", run.Measure, functions)
	}
	if len(run.UnitsUsed) > 0 {
		fmt.Fprintf(w, "\nunits that ran: %s\n", strings.Join(run.UnitsUsed, ", "))
	}
}

func printMeasure(w io.Writer, title string, m results.Measure, functions int) {
	if m.Entries != 1 {
		title += ", entered " + count(m.Entries) + " times"
	}
	fmt.Fprintf(w, "\n%s\n", title)
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-13s %s\n", label, text)
		}
	}
	cycles := fmt.Sprintf("%s (%s)", count(m.Cycles), duration(m.Time))
	hasCaches := slices.ContainsFunc([]string{"l1i.misses", "l1d.misses", "l2.misses"}, func(name string) bool { _, has := m.Counters[name]; return has })
	if hasCaches {
		cycles += ", cold: with caches and predictors as the program left them"
	}
	row("cycles", cycles)
	switch {
	case m.CyclesWarm == m.Cycles && m.Cycles > 0 && !hasCaches:
		row("warm cycles", "the same, since the machine has no caches")
	case m.CyclesWarm > 0:
		row("warm cycles", fmt.Sprintf("%s (%s), as this region has just left them; the rows below are cold", count(m.CyclesWarm), duration(m.TimeWarm)))
	case 10*m.FirstTouchCycles > m.Cycles:
		row("first touch", fmt.Sprintf("about %s of the cycles are first-touch misses; --warm (warm: true) gives warm figures too", percent(m.FirstTouchCycles, m.Cycles)))
	}
	if m.Entries > 1 {
		row("each call", fmt.Sprintf("median %s cycles, from %s to %s", count(m.Calls.Median), count(m.Calls.Min), count(m.Calls.Max)))
	}
	if m.Instructions == 0 {
		row("instructions", "0")
	} else {
		row("instructions", fmt.Sprintf("%s (CPI %.3f)", count(m.Instructions), float64(m.Cycles)/float64(m.Instructions)))
	}
	row("CPI stack", shares(m.CPIStack, m.Cycles))
	row("mix", shares(m.Mix, m.Instructions))
	if rates := missRates(m.Counters); rates != "" {
		row("misses", rates)
	}
	if m.CodeBytes > 0 {
		row("code", count(m.CodeBytes)+" bytes in the functions that ran")
	}
	if flash, ok := m.Counters["program.flash_bytes"]; ok {
		row("footprint", fmt.Sprintf("%s bytes of flash, %s of static RAM, %s of stack at its peak",
			count(flash), count(m.Counters["program.static_ram_bytes"]), count(m.Counters["program.peak_stack_bytes"])))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Offloads)) {
		offload := m.Offloads[name]
		text := fmt.Sprintf("%s: %s calls, %s cycles", name, count(offload.Calls), count(offload.Cycles))
		for _, amount := range []string{"blocks", "bytes"} {
			if n := m.Counters["offload."+name+"."+amount]; n > 0 {
				text += ", " + count(n) + " " + amount
			}
		}
		row("offload", text)
	}
	printShares(w, "function", m.Functions[:min(len(m.Functions), functions)], m.Cycles)
	var lines []results.Function
	for _, line := range m.Lines[:min(len(m.Lines), functions)] {
		line.Name = fmt.Sprintf("%s:%d %s", path.Base(line.File), line.Line, line.Name)
		lines = append(lines, line.Function)
	}
	printShares(w, "line", lines, m.Cycles)
}

func count[N event.Cycles | uint64](n N) string { return doc.Count(float64(n)).Text }

func percent[N event.Cycles | uint64](part, whole N) string {
	return doc.Percent(float64(part) / float64(whole)).Text
}

func duration(t event.Picoseconds) string {
	value, units := float64(t)/float64(event.Nanosecond), []string{"ns", "µs", "ms", "s"}
	for value >= 1000 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	return doc.Number(value).Text + " " + units[0]
}

// shares lists the parts of a total, the largest first, leaving out those under a thousandth.
func shares[N event.Cycles | uint64](parts map[string]N, total N) string {
	const perLine = 4
	names := slices.SortedFunc(maps.Keys(parts), func(a, b string) int { return cmp.Or(cmp.Compare(parts[b], parts[a]), cmp.Compare(a, b)) })
	var items, lines []string
	for _, name := range names {
		if parts[name] > total/1000 {
			items = append(items, name+" "+percent(parts[name], total))
		}
	}
	for line := range slices.Chunk(items, perLine) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return strings.Join(lines, ",\n"+strings.Repeat(" ", 16))
}

func missRates(counters map[string]uint64) string {
	var rates []string
	add := func(label string, misses, total uint64) {
		if total > 0 {
			rates = append(rates, fmt.Sprintf("%s %s (%s)", label, count(misses), percent(misses, total)))
		}
	}
	for _, cache := range []string{"l1i", "l1d", "l2"} {
		misses := counters[cache+".misses"]
		add(strings.ToUpper(cache), misses, misses+counters[cache+".hits"])
	}
	add("branches", counters["predictor.mispredicted"], counters["predictor.lookups"])
	return strings.Join(rates, ", ")
}

// printShares writes a table of functions or lines.
func printShares(w io.Writer, kind string, rows []results.Function, total event.Cycles) {
	const longestName = 60
	if len(rows) == 0 || total == 0 {
		return
	}
	stallWidth := len("main stall")
	for _, f := range rows {
		stallWidth = max(stallWidth, len(f.MainStall))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(stall, name string, numbers ...string) {
		fmt.Fprintf(table, "%s\t  %-*s  %s\n", strings.Join(numbers, "\t"), stallWidth, stall, name)
	}
	fmt.Fprintln(w)
	row("main stall", kind, "cycles", "share", "instructions", "L1I misses", "L1D misses")
	for _, f := range rows {
		row(f.MainStall, doc.Shorten(doc.Printable(f.Name), longestName),
			count(f.Cycles), percent(f.Cycles, total), count(f.Instructions), count(f.InstructionMisses), count(f.DataMisses))
	}
	table.Flush()
}
