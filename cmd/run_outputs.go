package cmd

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// outputFlags ask for files that other tools read, and size the table of functions.
type outputFlags struct {
	profile, commitLog, stats string
	statsPrefixes             map[string]string
	functions                 uint
}

func (f *outputFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&f.profile, "profile", "", "write a profile with call stacks, for go tool pprof, to `FILE`")
	flags.StringVar(&f.commitLog, "commit-log", "", "write every instruction to `FILE`, as Spike's --log-commits does")
	flags.StringVar(&f.stats, "stats", "", "write the counters to `FILE`, as gem5's stats.txt")
	flags.StringToStringVar(&f.statsPrefixes, "stats-prefix", nil, "rename core, l1i, l1d, l2, memory or other in --stats: `PART=PREFIX`")
	flags.UintVar(&f.functions, "functions", 8, "list the `N` costliest functions in the summary")
}

func (f *outputFlags) create(files *outputFiles) cyclesweep.Outputs {
	if len(f.statsPrefixes) > 0 && f.stats == "" {
		files.note("--stats-prefix", errors.New("it has no effect without --stats FILE"))
	}
	return cyclesweep.Outputs{
		Profile: files.create("--profile", f.profile), CommitLog: files.create("--commit-log", f.commitLog),
		Stats: files.create("--stats", f.stats), StatsPrefixes: f.statsPrefixes,
	}
}

// printFunctions writes the first rows of the table by function.
func printFunctions(w io.Writer, m results.Measure, most uint) {
	const longestName = 60
	if most == 0 || len(m.Functions) == 0 || m.Cycles == 0 {
		return
	}
	rows := m.Functions[:min(uint(len(m.Functions)), most)]
	stallWidth := len("main stall")
	for _, f := range rows {
		stallWidth = max(stallWidth, len(f.MainStall))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(stall, name string, numbers ...string) {
		fmt.Fprintf(table, "%s\t  %-*s  %s\n", strings.Join(numbers, "\t"), stallWidth, stall, name)
	}
	fmt.Fprintln(w)
	row("main stall", "function", "cycles", "share", "instructions", "L1I misses", "L1D misses")
	for _, f := range rows {
		row(f.MainStall, doc.Shorten(doc.Printable(f.Name), longestName),
			count(f.Cycles), percent(f.Cycles, m.Cycles), count(f.Instructions), count(f.InstructionMisses), count(f.DataMisses))
	}
	table.Flush()
}
