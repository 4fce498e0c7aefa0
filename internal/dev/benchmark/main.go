//go:build linux

// Benchmark times cyclesweep beside the yardstick, which is QEMU made to take one instruction at a time, and
// prints the tables of docs/performance.md. Run it from the root of the module; -help lists its flags.
//
// It needs qemu-user and taskset. The C programs are left out without riscv64-linux-gnu-gcc, and the real ones without
// -real, whose folder testdata/real/get fills.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// options are the flags.
type options struct {
	runs                int
	only, columns       *regexp.Regexp
	real, gem5          string
	binary, otherBinary string
	cpuTime             bool
}

func main() {
	o := options{only: regexp.MustCompile(""), columns: regexp.MustCompile("")}
	flag.IntVar(&o.runs, "runs", 3, "how often to run each command; the quickest run counts")
	flag.TextVar(o.only, "only", o.only, "run only the programs, or the parts named exact, start-up, scaling or sweep, that match this `REGEX`")
	flag.TextVar(o.columns, "columns", o.columns, "measure only the columns whose headings match this `REGEX`")
	flag.StringVar(&o.real, "real", "", "the `DIR` that holds the real programs")
	flag.StringVar(&o.gem5, "gem5", "", "the `PATH` of a RISC-V build of gem5.fast, to time the minor preset against too")
	flag.StringVar(&o.binary, "binary", "", "time the cyclesweep at this `PATH`, instead of building one")
	flag.StringVar(&o.otherBinary, "beside", "", "also time the cyclesweep at this `PATH`, and print its figures in brackets")
	flag.BoolVar(&o.cpuTime, "cpu-time", false, "measure processor time instead of wall time, as a busy host needs")
	flag.Parse()
	if err := benchmark(o); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func benchmark(o options) error {
	folder, err := os.MkdirTemp("", "cyclesweep-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b := &bench{options: o, folder: folder}
	b.build()
	kernels, realPrograms := b.kernels(), b.realPrograms()
	wanted := func(programs []program) []program {
		return slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return !o.only.MatchString(p.name) })
	}
	b.speed("Kernel", wanted(kernels), wide)
	b.speed("RV32 kernel", wanted(b.kernels32()), narrow)
	b.speed("Real program", wanted(realPrograms), wide)
	b.speed("Hard case", b.hardCases(), wide)
	if o.gem5 != "" {
		b.besideGem5(wanted(kernels))
	}
	if o.only.MatchString("exact") {
		b.exact(realPrograms)
	}
	b.cases()
	return b.err
}
