package experiment

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/config"
)

// File is an experiment as it is written.
type File struct {
	Name        *string  `yaml:"name" help:"Names the report and the default output folder. It is the file's name unless given."`
	Title       string   `yaml:"title" default:"" help:"The question that the experiment answers, in one line."`
	Description string   `yaml:"description" default:"" help:"A paragraph for the head of the report."`
	Notes       []string `yaml:"notes" help:"Caveats, shown under the findings."`
	Study       *string  `yaml:"study" help:"A built-in analysis that adds its own sections to the report."`

	Program `yaml:",inline"`
	Offload *config.Node `yaml:"offload" help:"Functions that the workload runs as hardware, as in a machine. Baselines run them in software."`

	Baselines       []baselineFile    `yaml:"baselines" short:"workload" help:"What the workload is compared with. With an offload, the default is the same program without it."`
	Env             map[string]string `yaml:"env" help:"The guest's environment."`
	Dirs            []string          `yaml:"dirs" help:"Folders that the guest may read. PATH:rw gives each point a copy of its own to write in."`
	Sysroot         *string           `yaml:"sysroot" help:"The folder with a dynamic program's loader and libraries. Without it, the cross toolchain's."`
	Stdin           *string           `yaml:"stdin" help:"A file for the guest's standard input."`
	FastForward     string            `yaml:"fast_forward" enum:"auto,off,warm,cold" default:"auto" help:"Outside regions: full timing (off), caches and predictors only (warm), or behaviour alone (cold). Auto is warm if regions are named, and otherwise off."`
	Warm            bool              `yaml:"warm" default:"false" help:"Also give each region's cycles with caches and predictors as the same region has just left them."`
	MaxInstructions uint64            `yaml:"max_instructions" default:"10000000000" min:"1" max:"1000000000000000" help:"A run that retires this many is stopped, with the status limit."`
	Seeds           int               `yaml:"seeds" default:"1" min:"1" max:"10000" help:"Runs of each setting, with seeds from 0."`

	Sweep     *config.Node    `yaml:"sweep" help:"The axes. Each is a key with a list or a range, or a name of your own with keys that move together."`
	Exclude   []*config.Node  `yaml:"exclude" help:"Combinations to leave out, each a mapping from axes to one or more of their values."`
	Search    []searchFile    `yaml:"search" short:"axis" help:"Values of an axis to find by simulating."`
	Published []publishedFile `yaml:"published" help:"Speed-ups from the literature, to show beside the simulated ones."`

	Bytes   *string           `yaml:"bytes" help:"The bytes that a region works on, for cycles per byte: a size, or a var such as \"{n}\"."`
	Collect map[string]string `yaml:"collect" help:"Columns for points.csv. Each is a regular expression, and takes the group of its first match in a run's standard output."`
	Labels  map[string]string `yaml:"labels" help:"Names for figures and tables, each under a swept key, a value, KEY=VALUE, a program, a baseline or a region."`
	Series  []string          `yaml:"series" help:"What figures draw: the baselines to keep, and one swept key whose values are the lines of each panel."`
}

// Program holds the keys that the experiment gives every run, and that a baseline may give again.
type Program struct {
	Machine  *string           `yaml:"machine" help:"A preset, or a file relative to this one. It is the default machine for the workload unless given."`
	Workload *string           `yaml:"workload" help:"A bundled workload, or an ELF file relative to this one."`
	Args     []string          `yaml:"args" help:"The program's arguments."`
	Vars     map[string]string `yaml:"vars" help:"Values for {NAME} in paths, arguments and settings."`
	Set      *config.Node      `yaml:"set" help:"Keys of the machine, dotted or nested, with their values."`
	Regions  map[string]string `yaml:"regions" help:"The parts to measure, each a work id or a function's symbol under a name of your choice."`
	Check    checkFile         `yaml:"check" short:"mode" help:"Whether the workload must print what a baseline prints."`
	Leaks    *leaksFile        `yaml:"leaks" short:"secrets" help:"Check each setting for branches, addresses and latencies that depend on a secret. Write {} if the program marks its own secrets."`

	Source *config.Node `yaml:"-"`
}

type baselineFile struct {
	Name    *string `yaml:"name" help:"What reports call it. It is its workload unless given."`
	Program `yaml:",inline"`
}

type checkFile struct {
	Mode   string  `yaml:"mode" enum:"output,none" default:"output" help:"Compare standard output, or nothing. It can stand alone, as in check: none."`
	Ignore *string `yaml:"ignore" when:"mode=output" help:"A regular expression whose matches are removed before comparing."`
}

func (c checkFile) Validate() error {
	if c.Ignore == nil {
		return nil
	}
	if _, err := regexp.Compile(*c.Ignore); err != nil {
		return fmt.Errorf("ignore: %w; the syntax is RE2's", err)
	}
	return nil
}

type leaksFile struct {
	Secrets []string `yaml:"secrets" help:"Each is a global variable, or aN:BYTES for what an argument points to. One can stand alone, as in leaks: key."`
	Region  *string  `yaml:"region" help:"The function or work id to check. It is all the experiment's regions unless given."`
	Trials  int      `yaml:"trials" default:"64" min:"2" max:"1000000" help:"Values of the secrets to try. Each is a run."`

	Source *config.Node `yaml:"-"`
}

// wanted reads true and false, which no variable is called, as people mean them.
func (l *leaksFile) wanted() *leaksFile {
	switch {
	case l == nil || slices.Equal(l.Secrets, []string{"false"}):
		return nil
	case slices.Equal(l.Secrets, []string{"true"}):
		l.Secrets = nil
	}
	return l
}

type searchFile struct {
	Axis     string       `yaml:"axis" help:"A swept key that holds a number."`
	Speedup  []float64    `yaml:"speedup" default:"1" min:"0.000001" max:"1e9" help:"The speed-ups to reach. 1 is break-even."`
	Baseline *string      `yaml:"baseline" help:"The one baseline to search against. It is each of them unless given."`
	Region   *string      `yaml:"region" help:"The one region to search in. It is each of them unless given."`
	From     *string      `yaml:"from" help:"The least value to try."`
	To       *string      `yaml:"to" help:"The greatest value to try."`
	Where    *config.Node `yaml:"where" help:"The values of other axes at which to search. It is all of them unless given."`

	filter Filter
	Source *config.Node `yaml:"-"`
}

type publishedFile struct {
	Label    string            `yaml:"label" help:"What the figure is."`
	Speedup  float64           `yaml:"speedup" min:"0.000001" max:"1e9" help:"The figure."`
	Citation string            `yaml:"source" help:"Where it was published."`
	Baseline *string           `yaml:"baseline" help:"The one baseline to show it beside."`
	Region   *string           `yaml:"region" help:"The one region to show it beside."`
	Where    map[string]string `yaml:"where" help:"The values of axes at which to show it."`

	Source *config.Node `yaml:"-"`
}
