package cmd

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func runLeaks(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var output, errors bytes.Buffer
	status = execute(t.Context(), append([]string{"leaks"}, args...), strings.NewReader(""), &output, &errors)
	return status, output.String(), errors.String()
}

func TestLeaksKeepsTheContract(t *testing.T) {
	status, stdout, stderr := runLeaks(t, "aes-software", "--roi", "aes_ecb", "--secret", "a0@0:16", "--machine", "cva6", "--json", "-", "--", "--blocks", "2")
	require.Equal(t, 1, status, stderr)
	assert.Regexp(t, `(?s)^aes-software, leaks: \d+ found in 64 trials\n.*\naddress  tables\.c:\d+ in `, stderr)
	var check struct {
		Leaks []struct {
			Kind, Function, File string
			PC, Line             int
		}
		Min int `json:"cycles_min"`
		Max int `json:"cycles_max"`
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &check))
	assert.Less(t, check.Min, check.Max)
	require.NotEmpty(t, check.Leaks)
	for _, leak := range check.Leaks {
		source, err := os.ReadFile(testenv.Path(t, leak.File))
		require.NoError(t, err)
		assert.Regexp(t, `(entry|mixed|substitute\w+)\(middle`, strings.Split(string(source), "\n")[leak.Line-1])
		assert.Equal(t, "address", leak.Kind)
		assert.NotZero(t, leak.PC)
		assert.NotEmpty(t, leak.Function)
	}

	status, stdout, _ = runLeaks(t, "sha3-shatr", "--roi", "plain_sponge", "--secret", "a0@24:32", "--trials", "5")
	assert.Zero(t, status)
	assert.Contains(t, stdout, "none found in 5 trials")
	assert.Contains(t, stdout, "power")
}

func TestLeaksRefusesWhatItCannotCheck(t *testing.T) {
	for args, message := range map[string]string{
		"":        "leaks needs a program",
		"aes-zkn": "there is no secret",
		"aes-zkn --roi aes_ecb --secret a0:8 a1:8":         `"a1:8" is not a flag: give each secret its own --secret`,
		"aes-zkn --roi aes_ecb --secret a0:8 --trials 1":   "give from 2 to 1000000",
		"aes-zkn --roi aes_ecb --secret a0:8 -- --bad 1":   "the region never ran: before it, the program exited with status 2",
		"aes-zkn --roi aes_ecb --secret a0:8 --json /no/x": "--json",
	} {
		status, stdout, stderr := runLeaks(t, strings.Fields(args)...)
		assert.Equal(t, statusOwnError, status, args)
		assert.Contains(t, stderr, message)
		assert.Empty(t, stdout)
	}
}

// machinesFor gives the flags of each machine that the manual's verdicts hold on.
func machinesFor(workload workloads.Workload) []string {
	if strings.HasPrefix(workload.Name, "avr-") {
		return []string{"--machine atmega128"}
	}
	machines := []string{"--machine minor --set core.isa=rv64gcb_zkn", "--machine cva6 --set core.isa=rv64gcb_zkn"}
	if narrow, err := workload.ELFFor("rv32imc"); err == nil && !bytes.Equal(narrow, workload.ELF()) {
		machines = append(machines, "--machine ibex --set core.isa=rv32imc_zbb_zbkb")
	}
	return machines
}

func TestTheManualsVerdictsAreTrue(t *testing.T) {
	page, err := os.ReadFile(testenv.Path(t, "docs/leaks.md"))
	require.NoError(t, err)
	_, table, _ := strings.Cut(strings.ReplaceAll(string(page), "`", ""), "## The bundled workloads")
	rows := regexp.MustCompile(`(?m)^\| ([a-z].*) \|(.*)\|(.*)\| ([a-z ]+)(?::.*)? \|$`).FindAllStringSubmatch(table, -1)
	for _, workload := range workloads.All() {
		at := slices.IndexFunc(rows, func(row []string) bool {
			return slices.ContainsFunc(strings.Split(row[1], ", "), func(pattern string) bool { matches, _ := path.Match(pattern, workload.Name); return matches })
		})
		require.GreaterOrEqual(t, at, 0, "docs/leaks.md has no verdict on %s", workload.Name)
		for _, machine := range machinesFor(workload) {
			t.Run(workload.Name+"/"+strings.Fields(machine)[1], func(t *testing.T) {
				t.Parallel()
				flags := rows[at][2]
				if _, narrow, differs := strings.Cut(rows[at][3], "on RV32 is "); differs && strings.Contains(machine, "rv32") {
					flags = regexp.MustCompile(`--secret \S+`).ReplaceAllLiteralString(flags, "--secret "+narrow)
				}
				status, stdout, stderr := runLeaks(t, strings.Fields(workload.Name+" --trials 8 --json - "+machine+flags)...)
				var check results.LeakCheck
				require.NoError(t, json.Unmarshal([]byte(stdout), &check), stderr)
				if rows[at][4] == "none found" {
					assert.Zero(t, status, stderr)
					assert.Equal(t, check.CyclesMin, check.CyclesMax)
					return
				}
				assert.Equal(t, 1, status, stderr)
				for _, leak := range check.Leaks {
					assert.Equal(t, rows[at][4], leak.Kind)
				}
			})
		}
	}
}
