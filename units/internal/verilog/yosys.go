// Package verilog makes a unit's model from Verilog, and synthesises it. Yosys reads the source, and package netlist
// evaluates what it gives. docs/verilog.md is the guide.
package verilog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"
)

// A limit is what Yosys may take. Nothing else stops it from unrolling a loop that never ends.
type limit struct {
	time  time.Duration
	bytes uint64
}

var (
	readingLimit   = limit{time.Minute, 2 << 30}
	synthesisLimit = limit{2 * time.Hour, 32 << 30}
)

const runaway = "look for a loop that never ends, a module that contains itself, or a circuit that is far too large"

// Version returns the name and version of the Yosys on the PATH, as in "Yosys 0.23 (git sha1 7ce5011c24b)".
func Version() (string, error) { return version() }

var version = sync.OnceValues(func() (string, error) {
	text, err := yosys("", readingLimit, "-V")
	return strings.TrimSpace(text), err
})

// yosys runs Yosys in a folder and returns its log. Nothing that a user wrote is ever part of a script:
// file names are arguments of their own, and parameters are literals in a Verilog file.
func yosys(folder string, most limit, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), most.time)
	defer cancel()
	command := exec.CommandContext(ctx, "yosys", arguments...)
	var output strings.Builder
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = folder, &output, &output, time.Second
	err := command.Start()
	if err == nil {
		limitMemory(command.Process.Pid, most.bytes)
		err = command.Wait()
	}
	switch log := strings.ReplaceAll(output.String(), "\r\n", "\n"); {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("a Verilog model needs yosys on the PATH: install it with `apt install yosys`, `brew install yosys` or `conda install -c conda-forge yosys`")
	case ctx.Err() != nil:
		return "", fmt.Errorf("yosys did not finish within %v: %s", most.time, runaway)
	case err != nil && strings.Contains(log, "bad_alloc"):
		return "", fmt.Errorf("yosys needs more than %d GiB of memory: %s", most.bytes>>30, runaway)
	case err != nil:
		return "", complaint(log, err)
	default:
		return log, nil
	}
}

var errorLine = regexp.MustCompile(`(?m)^(?:\./)?(.*?)ERROR: (.*)$`)

// complaint picks Yosys's error out of its log.
func complaint(log string, exit error) error {
	match := errorLine.FindStringSubmatch(log)
	switch {
	case match == nil:
		return fmt.Errorf("yosys failed (%w): %s", exit, runaway)
	case strings.Contains(match[2], "more than the maximum number"):
		return fmt.Errorf("the circuit is too large: it has more than %d cells", mostCells)
	}
	return errors.New(strings.Replace(match[1], ":0: ", ": ", 1) + strings.NewReplacer("`\\", "`", `$abstract\`, "", " \\", " ").Replace(match[2]))
}

// inScratch gives work a folder that is removed afterwards.
func inScratch(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", "cyclesweep-yosys-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return work(folder)
}
