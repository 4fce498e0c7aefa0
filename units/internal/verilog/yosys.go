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

// How long Yosys may take. A loop that never ends is found by nothing else.
const (
	readingLimit   = time.Minute
	synthesisLimit = 2 * time.Hour
)

// Version returns the name and version of the Yosys on the PATH, as in "Yosys 0.23 (git sha1 7ce5011c24b)".
func Version() (string, error) { return version() }

var version = sync.OnceValues(func() (string, error) {
	text, err := yosys("", readingLimit, "-V")
	return strings.TrimSpace(text), err
})

// yosys runs Yosys in a folder and returns its log. Nothing that a user wrote is ever part of a script:
// file names are arguments of their own, and parameters are literals in a Verilog file.
func yosys(folder string, limit time.Duration, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	command := exec.CommandContext(ctx, "yosys", arguments...)
	command.Dir, command.WaitDelay = folder, time.Second
	output, err := command.CombinedOutput()
	switch log := strings.ReplaceAll(string(output), "\r\n", "\n"); {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("a Verilog model needs yosys on the PATH: install it with `apt install yosys`, `brew install yosys` or `conda install -c conda-forge yosys`")
	case ctx.Err() != nil:
		return "", fmt.Errorf("yosys did not finish within %v: look for a loop that never ends, or a module that contains itself", limit)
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
		return fmt.Errorf("yosys failed: %w", exit)
	case strings.Contains(match[2], "more than the maximum number"):
		return fmt.Errorf("the circuit is too large: it has more than %d cells", mostCells)
	}
	return errors.New(match[1] + strings.NewReplacer("`\\", "`", `$abstract\`, "", " \\", " ").Replace(match[2]))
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
