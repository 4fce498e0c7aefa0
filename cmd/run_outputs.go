package cmd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep"
)

// outputFlags ask for files that other tools read, and size the table of functions.
type outputFlags struct {
	profile, commitLog, stats string
	annotate                  string
	listing                   bytes.Buffer // kept to follow the summary
	statsPrefixes             map[string]string
	functions                 int
}

func (f *outputFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.StringVar(&f.profile, "profile", "", "write a profile with call stacks, for go tool pprof, to `FILE`")
	flags.StringVar(&f.commitLog, "commit-log", "", "write every instruction to `FILE`, as Spike's --log-commits does")
	flags.StringVar(&f.stats, "stats", "", "write the counters to `FILE`, as gem5's stats.txt")
	flags.StringToStringVar(&f.statsPrefixes, "stats-prefix", nil, "rename core, l1i, l1d, l2, memory or other in --stats: `PART=PREFIX`")
	flags.StringVar(&f.annotate, "annotate", "", "list the instructions of the function `SYMBOL`, with their counts, cycles and main stall")
	countFlag(flags, &f.functions, "functions", 8, "list the `N` costliest functions, and lines of source, in the summary")
}

func (f *outputFlags) create(files *outputFiles) cyclesweep.Outputs {
	if len(f.statsPrefixes) > 0 && f.stats == "" {
		files.note("--stats-prefix", errors.New("it has no effect without --stats FILE"))
	}
	var listing io.Writer
	if f.annotate != "" {
		listing = &f.listing
	}
	return cyclesweep.Outputs{
		Listing: listing, Annotate: f.annotate,
		Profile: files.create("--profile", f.profile), CommitLog: files.create("--commit-log", f.commitLog),
		Stats: files.create("--stats", f.stats), StatsPrefixes: f.statsPrefixes,
	}
}

// outputFiles are the files that flags ask for. It keeps the first error.
type outputFiles struct {
	stdout    io.Writer
	files     []*os.File
	protected []protectedFile
	err       error
}

// protectedFile is one that an output must not overwrite.
type protectedFile struct {
	info os.FileInfo
	what string
}

func (o *outputFiles) protect(path, what string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		o.protected = append(o.protected, protectedFile{info, what})
	}
}

// create returns nil if the flag was not given, and standard output for "-".
func (o *outputFiles) create(flag, path string) io.Writer {
	if path == "" || o.err != nil {
		return nil
	}
	if path == "-" {
		return o.stdout
	}
	existing, _ := os.Stat(path)
	for _, other := range o.protected {
		if os.SameFile(existing, other.info) {
			o.note(flag, fmt.Errorf("%s is %s: choose another name", path, other.what))
			return nil
		}
	}
	file, err := os.Create(path)
	if o.note(flag, err); err != nil {
		return nil
	}
	o.files = append(o.files, file)
	o.protect(path, "already written by "+flag)
	return file
}

func (o *outputFiles) note(flag string, err error) {
	if err != nil && o.err == nil {
		o.err = fmt.Errorf("%s: %w", flag, err)
	}
}

func (o *outputFiles) close() error {
	for _, file := range o.files {
		o.note("output", file.Close())
	}
	return o.err
}
