//go:build linux

// Benchmark times cyclesweep beside the yardstick, which is QEMU made to take one instruction at a time, and
// prints the tables of docs/performance.md. Run it from the root of the module, on an idle machine:
//
//	go run ./internal/dev/benchmark [-runs N] [-only REGEX] [-gem5 PATH]
//
// It needs qemu-riscv64 and taskset. The C programs are left out without riscv64-linux-gnu-gcc.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

var presets = []string{"minor", "cva6"}

func main() {
	runs := flag.Int("runs", 3, "how often to run each command; the quickest run counts")
	only := flag.String("only", "", "run only the programs, or the part named start-up, scaling or sweep, that match")
	gem5 := flag.String("gem5", "", "a RISC-V build of gem5.fast, to time the minor preset against too")
	flag.Parse()
	if err := benchmark(max(*runs, 1), *only, *gem5); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func benchmark(runs int, only, gem5 string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	folder, err := os.MkdirTemp("", "cyclesweep-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b := &bench{folder: folder, runs: runs}
	programs := slices.DeleteFunc(b.build(), func(program string) bool { return !wanted.MatchString(nameOf(program)) })
	b.speed(programs)
	if gem5 != "" {
		b.besideGem5(gem5, programs)
	}
	fmt.Print("\n| Case | Time | Peak memory |\n|---|--:|--:|\n")
	for _, part := range []struct {
		name string
		run  func()
	}{{"start-up", b.startUp}, {"scaling", b.scaling}, {"sweep", b.sweep}} {
		if wanted.MatchString(part.name) {
			part.run()
		}
	}
	return b.err
}

func nameOf(program string) string { return strings.TrimSuffix(filepath.Base(program), ".elf") }

// speed prints each program's rate and its ratio to the yardstick, timed on each preset and fast-forwarded.
func (b *bench) speed(programs []string) {
	fmt.Print("| Program | Instructions | Yardstick | minor | cva6 | Fast-forward | Peak memory |\n|---|--:|--:|--:|--:|--:|--:|\n")
	var long [3][]float64
	for _, program := range programs {
		name := nameOf(program)
		yardstick := b.yardstick(program)
		ours := [3]measurement{b.simulate(program, "--machine", presets[0]), b.simulate(program, "--machine", presets[1]), b.fastForward(program)}
		if b.err != nil {
			return
		}
		millions := float64(ours[0].instructions) / 1e6
		fmt.Printf("| %s | %.0f M | %.0f MIPS |", name, millions, millions/yardstick.wall.Seconds())
		for i, m := range ours {
			ratio := yardstick.wall.Seconds() / m.wall.Seconds()
			fmt.Printf(" %.0f MIPS, **%.2f×** |", millions/m.wall.Seconds(), ratio)
			if strings.HasPrefix(name, "long_") {
				long[i] = append(long[i], ratio)
			}
		}
		fmt.Printf(" %d MiB |\n", max(ours[0].peak, ours[1].peak)>>20)
	}
	if len(long[0]) > 0 {
		fmt.Printf("| `long_*`, geometric mean | | | **%.2f×** | **%.2f×** | **%.2f×** | |\n",
			stat.GeometricMean(long[0], nil), stat.GeometricMean(long[1], nil), stat.GeometricMean(long[2], nil))
	}
}

func (b *bench) print(name string, m measurement) {
	if b.err == nil {
		fmt.Printf("| %s | %.3f s | %d MiB |\n", name, m.wall.Seconds(), m.peak>>20)
	}
}

func (b *bench) startUp() {
	for _, preset := range presets {
		b.print("A trivial run on "+preset+", with 8 GiB of simulated memory", b.simulate("sha3-shatr", "--machine", preset, "--", "--bytes", "0"))
	}
}

func (b *bench) scaling() {
	for _, preset := range presets {
		for _, limit := range []int{25_000_000, 250_000_000} {
			m := b.quickest(limitStatus, b.pinned("run", longProgram("quicksort"), "--machine", preset, "--max-instructions", fmt.Sprint(limit))...)
			b.print(fmt.Sprintf("The first %d M instructions of long_quicksort on %s", limit/1e6, preset), m)
		}
	}
}

func (b *bench) sweep() {
	args := []string{"sweep", "shatr-latency", "--fresh", "--out", filepath.Join(b.folder, "sweep")}
	b.print("`sweep shatr-latency`, reports included, on one core", b.quickest(0, b.pinned(args...)...))
	b.print("The same on every core", b.quickest(0, append([]string{b.binary()}, args...)...))
}
