package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// takeOption removes one option from sbatch's arguments, in any way that sbatch lets it be spelt: --name=X, --name X,
// -nX or -n X, with the name cut as short as its first letters. Of several, sbatch takes the last.
func takeOption(arguments []string, name, shortest, letter string) (value string, found bool, rest []string) {
	for i := 0; i < len(arguments); i++ {
		word, given, joined := strings.Cut(arguments[i], "=")
		if letter != "" && strings.HasPrefix(arguments[i], letter) {
			given, joined = arguments[i][len(letter):], arguments[i] != letter
		} else if !strings.HasPrefix(word, shortest) || !strings.HasPrefix(name, word) {
			rest = append(rest, arguments[i])
			continue
		}
		if !joined && i+1 < len(arguments) {
			i++
			given = arguments[i]
		}
		value, found = given, true
	}
	return value, found, rest
}

// checkExtra refuses the user's options that would replace what makes the jobs a sweep.
func (slurm Slurm) checkExtra() error {
	if _, found, _ := takeOption(slurm.Extra, "--array", "--ar", "-a"); found {
		return errors.New("--sbatch: --array would replace the array of shards; use --tasks and --concurrency")
	}
	if _, found, _ := takeOption(slurm.Extra, "--wrap", "--wr", ""); found {
		return errors.New("--sbatch: --wrap would replace the sweep's script; remove it")
	}
	return nil
}

// after returns the options for a job that must follow the array, whether that fails or not, as well as whatever
// the user's own --dependency names.
func (slurm Slurm) after(array string) Slurm {
	own, _, rest := takeOption(slurm.Extra, "--dependency", "--dep", "-d")
	dependency := "--dependency=afterany:" + array
	// Slurm cannot mix "?" with ",". The array has then waited for one of the user's jobs itself.
	if own != "" && !strings.Contains(own, "?") {
		dependency += "," + own
	}
	slurm.Extra = slices.Insert(rest, 0, dependency)
	return slurm
}

// submit returns the job's id. Nothing of the user's is in a script's #SBATCH lines: it has none.
func (slurm Slurm) submit(ctx context.Context, script string, options ...string) (string, error) {
	arguments := append([]string{"--parsable"}, options...)
	for _, option := range [][2]string{{"--partition=", slurm.Partition}, {"--time=", slurm.Time}, {"--account=", slurm.Account}} {
		if option[1] != "" {
			arguments = append(arguments, option[0]+option[1])
		}
	}
	var stderr bytes.Buffer
	sbatch := exec.CommandContext(ctx, "sbatch", append(append(arguments, slurm.Extra...), script)...)
	sbatch.Stderr = &stderr
	stdout, err := sbatch.Output()
	// With --wait, sbatch exits as the job did, so only a missing id means that it was refused.
	lines := strings.Split(strings.TrimSpace(string(stdout)), "\n")
	id, _, _ := strings.Cut(lines[len(lines)-1], ";")
	if _, notNumber := strconv.Atoi(id); notNumber != nil {
		return "", fmt.Errorf("sbatch refused %s (%w): %s", filepath.Base(script), errors.Join(err, ctx.Err()), strings.TrimSpace(stderr.String()))
	}
	return id, ctx.Err()
}
