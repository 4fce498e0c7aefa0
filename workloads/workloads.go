// Package workloads holds the guest programs that are built into cyclesweep, so that the bundled experiments
// run with no cross compiler. Their sources are in guest, and build.sh turns them into the files in elf.
package workloads

import (
	"bytes"
	"debug/elf"
	"embed"
	"fmt"
	"io/fs"
	"path"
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
// A RISC-V program's is for RV64.
func (w Workload) ELF() []byte {
	image, _ := files.ReadFile("elf/" + w.Name + ".elf")
	return image
}

// ELFFor returns the build for a machine whose core.isa is isa. That is [Workload.ELF], unless the program is for
// RISC-V and the machine is RV32. The error says that the program has no such build.
func (w Workload) ELFFor(isa string) ([]byte, error) {
	image := w.ELF()
	if file, _ := elf.NewFile(bytes.NewReader(image)); file == nil || file.Machine != elf.EM_RISCV || !strings.HasPrefix(strings.ToLower(isa), "rv32") {
		return image, nil
	}
	if image, err := files.ReadFile("elf/" + w.Name + rv32Suffix); err == nil {
		return image, nil
	}
	others, _ := fs.Glob(files, "elf/*"+rv32Suffix)
	for i, file := range others {
		others[i] = strings.TrimSuffix(path.Base(file), rv32Suffix)
	}
	slices.Sort(others)
	return nil, fmt.Errorf("%s has no RV32 build, and the machine is RV32: use the machine minor or cva6, or one of %s", w.Name, strings.Join(others, ", "))
}

const rv32Suffix = ".rv32.elf"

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

// A row of programs.txt reads: name | toolchain | compiler arguments | description. That of an RV32 build has no description.
const columns = 4
