//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/cyclesweep/cyclesweep/isa"
)

// bench runs commands. After the first error it runs nothing more.
type bench struct {
	options
	folder string
	err    error
}

// command is a process to run.
type command struct {
	words         []string
	folder, stdin string
	pinned        bool   // to one core
	failsWith     string // what it says as it exits with an error, if it is meant to
}

func (c command) with(words ...string) command {
	c.words = slices.Concat(c.words, words)
	return c
}

// measurement is of a whole process.
type measurement struct {
	time time.Duration
	peak isa.Bytes
}

func (b *bench) once(c command) measurement {
	if b.err != nil {
		return measurement{}
	}
	if c.pinned {
		c.words = slices.Concat([]string{"taskset", "-c", "0"}, c.words)
	}
	var said bytes.Buffer
	process := exec.Command(c.words[0], c.words[1:]...)
	process.Dir, process.Stderr = c.folder, &said
	if c.stdin != "" {
		var input *os.File
		if input, b.err = os.Open(filepath.Join(c.folder, c.stdin)); b.err != nil {
			return measurement{}
		}
		defer input.Close()
		process.Stdin = input
	}
	start := time.Now()
	err := process.Run()
	spent := time.Since(start)
	if err != nil && (c.failsWith == "" || !bytes.Contains(said.Bytes(), []byte(c.failsWith))) {
		b.err = fmt.Errorf("%v: %w\n%s", c.words, err, &said)
		return measurement{}
	}
	if b.cpuTime {
		spent = process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	}
	return measurement{spent, isa.Bytes(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * isa.KiB}
}

// quickest runs commands in turn, so that a slow spell of the host's falls on all, and returns the best run of each.
func (b *bench) quickest(commands ...command) []measurement {
	best := make([]measurement, len(commands))
	for run := range max(b.runs, 1) {
		for i, c := range commands {
			if m := b.once(c); run == 0 || m.time < best[i].time {
				best[i] = m
			}
		}
	}
	return best
}

// binaries returns the cyclesweep to time, and the one to time beside it if there is one.
func (b *bench) binaries() []string {
	if b.otherBinary == "" {
		return []string{b.binary}
	}
	return []string{b.binary, b.otherBinary}
}

// cell formats a figure for each of the binaries.
func cell(format string, figures ...float64) string {
	text := fmt.Sprintf(format, figures[0])
	for _, other := range figures[1:] {
		text += " (" + fmt.Sprintf(format, other) + ")"
	}
	return text
}
