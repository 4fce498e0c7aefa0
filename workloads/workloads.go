// Package workloads holds the guest programs that are built into cyclesweep, so that the bundled experiments
// run with no cross compiler. Their sources are in guest, and build.sh turns them into the files in elf.
package workloads

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed elf/*.elf guest/*/programs.txt
var files embed.FS

// A Workload is one bundled program.
type Workload struct {
	Name        string // what `run` and experiments call it, such as "sha3-optimized"
	Description string // one line
}

// ELF returns a fresh copy of the program's executable, or nil if no bundled program has its name.
func (w Workload) ELF() []byte {
	image, _ := files.ReadFile("elf/" + w.Name + ".elf")
	return image
}

// Lookup finds a bundled program by name.
func Lookup(name string) (Workload, bool) {
	for _, workload := range All() {
		if workload.Name == name {
			return workload, true
		}
	}
	return Workload{}, false
}

// All lists the bundled programs, sorted by name.
func All() []Workload {
	// Neither call can fail: the pattern is valid, and what it matches is embedded.
	tables, _ := fs.Glob(files, "guest/*/programs.txt")
	var all []Workload
	for _, table := range tables {
		text, _ := files.ReadFile(table)
		for row := range strings.Lines(string(text)) {
			if cells := strings.Split(row, "|"); len(cells) == columns && !strings.HasPrefix(row, "#") {
				all = append(all, Workload{strings.TrimSpace(cells[0]), strings.TrimSpace(cells[columns-1])})
			}
		}
	}
	slices.SortFunc(all, func(a, b Workload) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// A row of programs.txt reads: name | toolchain | compiler arguments | description.
const columns = 4
