//go:build linux

package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	sources   = "./internal/dev/benchmark/testdata/"
	reference = "test/testdata/reference/programs/"
)

// program is a guest and all that it is run with.
type program struct {
	name, path    string
	args          []string
	folder, stdin string // it runs in the folder, if it has one, and may read there
	rv32          bool
}

// build compiles cyclesweep, unless there is one to time already.
func (b *bench) build() {
	if b.binary == "" {
		b.binary = filepath.Join(b.folder, "cyclesweep")
		b.once(command{words: []string{"go", "build", "-o", b.binary, "./cmd/cyclesweep"}})
	}
	for _, path := range []*string{&b.binary, &b.otherBinary} {
		if *path != "" && b.err == nil {
			*path, b.err = filepath.Abs(*path)
		}
	}
}

func longPrograms(folder string) (programs []program) {
	paths, _ := filepath.Glob(reference + folder + "/long_*.elf")
	for _, path := range paths {
		programs = append(programs, program{name: strings.TrimSuffix(filepath.Base(path), ".elf"), path: path})
	}
	return programs
}

func (*bench) kernels() []program { return longPrograms("elf") }

func (*bench) kernels32() []program {
	programs := longPrograms("elf32")
	for i := range programs {
		programs[i].name, programs[i].rv32 = programs[i].name+"32", true
	}
	return programs
}

// hardCases compiles those of the programs that are hard on the simulator which are wanted.
func (b *bench) hardCases() (programs []program) {
	const compiler = "riscv64-linux-gnu-gcc"
	_, missing := exec.LookPath(compiler)
	for _, name := range []string{"glibc_float", "dram_bound", "pointer_chase", "random_branches", "go_mixed"} {
		path := filepath.Join(b.folder, name)
		switch {
		case !b.only.MatchString(name):
			continue
		case name == "go_mixed":
			b.once(command{words: []string{"env", "GOOS=linux", "GOARCH=riscv64", "go", "build", "-o", path, sources + name}})
		case missing != nil:
			fmt.Fprintf(os.Stderr, "benchmark: leaving out %s, since %s is not installed\n", name, compiler)
			continue
		default:
			b.once(command{words: []string{compiler, "-O2", "-static", "-o", path, sources + name + ".c", "-lm"}})
		}
		programs = append(programs, program{name: name, path: path})
	}
	return programs
}

func (b *bench) realPrograms() (programs []program) {
	if b.real == "" || b.err != nil {
		return nil
	}
	var table []byte
	var rows [][]string
	if table, b.err = os.ReadFile(sources + "real/programs.csv"); b.err != nil {
		return nil
	}
	if rows, b.err = csv.NewReader(bytes.NewReader(table)).ReadAll(); b.err != nil {
		return nil
	}
	for _, row := range rows[1:] {
		words := strings.Fields(row[1])
		programs = append(programs, program{name: row[0], path: "./" + words[0], args: words[1:], folder: b.real, stdin: row[2]})
	}
	return programs
}

// yardstick returns the command that runs a program under QEMU, an instruction at a time.
func (p program) yardstick() command {
	qemu, singly := "qemu-riscv64", "-singlestep"
	if p.rv32 {
		qemu = "qemu-riscv32"
	}
	if help, _ := exec.Command(qemu, "-h").Output(); bytes.Contains(help, []byte("-one-insn-per-tb")) {
		singly = "-one-insn-per-tb"
	}
	if path, err := exec.LookPath(qemu); err == nil {
		qemu = path
	}
	return p.command("env", "-i", qemu, singly, "-d", "nochain", p.path).with(p.args...)
}

// simulation returns the command that runs a program under a cyclesweep.
func (p program) simulation(binary string, flags ...string) command {
	c := p.command(binary, "run", p.path).with(flags...)
	if p.folder != "" {
		c = c.with("--dir", ".")
	}
	return c.with("--").with(p.args...)
}

func (p program) command(words ...string) command {
	return command{words: words, folder: p.folder, stdin: p.stdin, pinned: true}
}
