//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// gem5Instructions is where gem5 stops. Whole programs would take gem5 an hour.
const gem5Instructions = 12_000_000

var hostInstRate = regexp.MustCompile(`hostInstRate +(\d+)`)

// besideGem5 prints the rate of gem5's Minor core, without its start-up, beside that of the minor preset.
func (b *bench) besideGem5(programs []program) {
	fmt.Print("\n| Program | gem5 | minor | Ratio |\n|---|--:|--:|--:|\n")
	for _, p := range programs {
		theirs, ours := b.gem5Rate(p.path), b.quickest(b.command(b.binary, p, wide[0]))[0]
		rate := float64(b.takeInstructions()) / ours.time.Seconds()
		if b.err != nil {
			return
		}
		fmt.Printf("| %s | %.2f MIPS | %.1f MIPS | **%.0f×** |\n", p.name, theirs/1e6, rate/1e6, rate/theirs)
	}
}

// gem5Rate returns instructions a second.
func (b *bench) gem5Rate(program string) (rate float64) {
	b.once(command{pinned: true}.with(b.gem5, "--listener-mode=off", "--outdir", b.folder,
		"test/testdata/reference/gem5/gem5_se.py", program, "--instructions", strconv.Itoa(gem5Instructions)))
	var stats []byte
	if b.err == nil {
		stats, b.err = os.ReadFile(filepath.Join(b.folder, "stats.txt"))
	}
	if match := hostInstRate.FindSubmatch(stats); match != nil {
		rate, b.err = strconv.ParseFloat(string(match[1]), 64)
	} else if b.err == nil {
		b.err = fmt.Errorf("%s wrote no hostInstRate for %s", b.gem5, program)
	}
	return rate
}
