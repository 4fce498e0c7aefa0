//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// limitStatus is the exit status of a run that reaches its limit on instructions.
const limitStatus = 124

// bench runs commands. After the first error it runs nothing more.
type bench struct {
	folder string
	runs   int
	err    error
}

// measurement is of a whole process.
type measurement struct {
	wall         time.Duration
	peak         isa.Bytes
	instructions uint64
}

func longProgram(name string) string {
	return "test/testdata/reference/programs/elf/long_" + name + ".elf"
}

func (b *bench) binary() string { return filepath.Join(b.folder, "cyclesweep") }

// build compiles cyclesweep and the guests, and returns the programs to time.
func (b *bench) build() []string {
	const sources, compiler = "./internal/dev/benchmark/testdata/", "riscv64-linux-gnu-gcc"
	programs := []string{longProgram("hashtable"), longProgram("quicksort"), longProgram("sha3_unrolled"), longProgram("table_cipher")}
	guest := func(name string) string {
		programs = append(programs, filepath.Join(b.folder, name))
		return programs[len(programs)-1]
	}
	b.once(0, "go", "build", "-o", b.binary(), "./cmd/cyclesweep")
	if _, err := exec.LookPath(compiler); err == nil {
		b.once(0, compiler, "-O2", "-static", "-o", guest("glibc_float"), sources+"glibc_float.c", "-lm")
		b.once(0, compiler, "-O2", "-static", "-o", guest("dram_bound"), sources+"dram_bound.c")
		b.once(0, compiler, "-O2", "-static", "-o", guest("pointer_chase"), sources+"pointer_chase.c")
	} else {
		fmt.Fprintf(os.Stderr, "benchmark: leaving out the C programs, since %s is not installed\n", compiler)
	}
	b.once(0, "env", "GOOS=linux", "GOARCH=riscv64", "go", "build", "-o", guest("go_mixed"), sources+"go_mixed")
	return programs
}

func (b *bench) once(status int, command ...string) measurement {
	if b.err != nil {
		return measurement{}
	}
	process := exec.Command(command[0], command[1:]...)
	start := time.Now()
	output, err := process.CombinedOutput()
	wall := time.Since(start)
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != status) {
		b.err = fmt.Errorf("%v: %w\n%s", command, err, output)
		return measurement{}
	}
	return measurement{wall: wall, peak: isa.Bytes(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * isa.KiB}
}

func (b *bench) quickest(status int, command ...string) measurement {
	best := b.once(status, command...)
	for range b.runs - 1 {
		if m := b.once(status, command...); m.wall < best.wall {
			best = m
		}
	}
	return best
}

func (b *bench) pinned(args ...string) []string {
	return append([]string{"taskset", "-c", "0", b.binary()}, args...)
}

func (b *bench) yardstick(program string) measurement {
	singly := "-singlestep"
	if help, _ := exec.Command("qemu-riscv64", "-h").Output(); bytes.Contains(help, []byte("-one-insn-per-tb")) {
		singly = "-one-insn-per-tb"
	}
	return b.quickest(0, "taskset", "-c", "0", "qemu-riscv64", singly, "-d", "nochain", program)
}

func (b *bench) simulate(program string, args ...string) measurement {
	record := filepath.Join(b.folder, "run.json")
	m := b.quickest(0, b.pinned(append([]string{"run", program, "--json", record}, args...)...)...)
	if b.err != nil {
		return m
	}
	var text []byte
	var run *results.Run
	if text, b.err = os.ReadFile(record); b.err == nil {
		if run, b.err = results.ParseRun(text); b.err == nil {
			m.instructions = run.Instructions
		}
	}
	return m
}

// fastForward times nothing but the printing of the result.
func (b *bench) fastForward(program string) measurement {
	printer := "field"
	switch filepath.Base(program) {
	case "glibc_float", "dram_bound", "pointer_chase":
		printer = "exit"
	case "go_mixed":
		printer = "fmt.Fprintln"
	}
	return b.simulate(program, "--fast-forward", "cold", "--roi", printer)
}
