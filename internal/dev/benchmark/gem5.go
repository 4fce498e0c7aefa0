//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// gem5Instructions is one pass of dram_bound. Whole programs would take gem5 an hour.
const gem5Instructions = 12_000_000

var hostInstRate = regexp.MustCompile(`hostInstRate +(\d+)`)

// besideGem5 prints the rate of gem5's Minor core, without its start-up, beside that of the minor preset.
func (b *bench) besideGem5(gem5 string, programs []string) {
	fmt.Print("\n| Program | gem5 | minor | Ratio |\n|---|--:|--:|--:|\n")
	for _, program := range programs {
		if nameOf(program) == "go_mixed" {
			continue // gem5 needs a core for each thread
		}
		theirs, ours := b.gem5Rate(gem5, program), b.simulate(program)
		if b.err != nil {
			return
		}
		rate := float64(ours.instructions) / ours.wall.Seconds()
		fmt.Printf("| %s | %.2f MIPS | %.1f MIPS | **%.0f×** |\n", nameOf(program), theirs/1e6, rate/1e6, rate/theirs)
	}
}

// gem5Rate returns instructions a second.
func (b *bench) gem5Rate(gem5, program string) (rate float64) {
	b.once(0, "taskset", "-c", "0", gem5, "--listener-mode=off", "--outdir", b.folder,
		"test/testdata/reference/gem5/gem5_se.py", program, "--instructions", strconv.Itoa(gem5Instructions))
	var stats []byte
	if b.err == nil {
		stats, b.err = os.ReadFile(filepath.Join(b.folder, "stats.txt"))
	}
	if match := hostInstRate.FindSubmatch(stats); match != nil {
		rate, b.err = strconv.ParseFloat(string(match[1]), 64)
	} else if b.err == nil {
		b.err = fmt.Errorf("%s wrote no hostInstRate for %s", gem5, program)
	}
	return rate
}
