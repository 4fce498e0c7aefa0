//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/isa"
)

var presets = []string{"minor", "cva6"}

// atLimit is what a run says at its limit on instructions.
const atLimit = "limit"

// exact demands one record from native code, the portable shortcuts and none, on the start of each program.
func (b *bench) exact(programs []program) {
	const instructions = 20_000_000
	for _, p := range programs {
		for _, preset := range presets {
			var records [][]byte
			for _, path := range []string{"--no-native=false", "--no-native", "--no-shortcuts"} {
				c := p.simulation(b.binary, "--machine", preset, path, "--max-instructions", strconv.Itoa(instructions), "--json", b.record())
				c.failsWith, c.pinned = atLimit, false
				if b.once(c); b.err != nil {
					return
				}
				var record []byte
				if record, b.err = os.ReadFile(b.record()); len(records) > 0 && !bytes.Equal(record, records[0]) {
					b.err = fmt.Errorf("%s on %s: the record with %s differs from that of native code", p.name, preset, path)
				}
				records = append(records, record)
			}
		}
	}
	if len(programs) > 0 && b.err == nil {
		fmt.Printf("\nAll three paths give one record for the first %d M instructions of each real program.\n", instructions/1_000_000)
	}
}

// timedCase is a command that is timed for its own sake.
type timedCase struct {
	part, name string
	args       []string
	everyCore  bool
}

func (b *bench) timedCases() (cases []timedCase) {
	for _, preset := range presets {
		cases = append(cases, timedCase{
			part: "start-up", name: "A trivial run on " + preset + ", with 8 GiB of simulated memory",
			args: []string{"run", "sha3-shatr", "--machine", preset, "--", "--bytes", "0"},
		})
		for _, millions := range []int{25, 250} {
			cases = append(cases, timedCase{
				part: "scaling", name: fmt.Sprintf("The first %d M instructions of long_quicksort on %s", millions, preset),
				args: []string{"run", reference + "elf/long_quicksort.elf", "--machine", preset, "--max-instructions", strconv.Itoa(millions * 1e6)},
			})
		}
	}
	for _, name := range []string{"shatr-latency", "mlkem-shatr"} {
		args := []string{"sweep", name, "--fresh", "--out", filepath.Join(b.folder, name)}
		cases = append(cases,
			timedCase{part: "sweep", name: "`sweep " + name + "`, simulation only, on one core", args: append(slices.Clip(args), "--shard", "0/1")},
			timedCase{part: "sweep", name: "The same with its report, on every core", args: args, everyCore: true})
	}
	return cases
}

// cases prints the times of those that are wanted.
func (b *bench) cases() {
	cases := slices.DeleteFunc(b.timedCases(), func(c timedCase) bool { return !b.only.MatchString(c.part) })
	if len(cases) > 0 && b.err == nil {
		fmt.Print("\n| Case | Time | Peak memory |\n|---|--:|--:|\n")
	}
	for _, c := range cases {
		var commands []command
		for _, binary := range b.binaries() {
			commands = append(commands, command{words: []string{binary}, pinned: !c.everyCore, failsWith: atLimit}.with(c.args...))
		}
		var times, peaks []float64
		for _, m := range b.quickest(commands...) {
			times, peaks = append(times, m.time.Seconds()), append(peaks, float64(m.peak/isa.MiB))
		}
		if b.err == nil {
			fmt.Printf("| %s | %s | %s |\n", c.name, cell("%.3f s", times...), cell("%.0f MiB", peaks...))
		}
	}
}
