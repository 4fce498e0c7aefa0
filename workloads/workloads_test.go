package workloads_test

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func TestEveryFileIsListedOnceWithItsSymbols(t *testing.T) {
	var listed []string
	for _, workload := range workloads.All() {
		if narrow, err := workload.ELFFor("rv32imc"); err == nil && !bytes.Equal(narrow, workload.ELF()) {
			listed = append(listed, filepath.Join("elf", workload.Name+".rv32.elf"))
		}
		listed = append(listed, filepath.Join("elf", workload.Name+".elf"))
		assert.NotEmpty(t, workload.Description, workload.Name)
		file, err := elf.NewFile(bytes.NewReader(workload.ELF()))
		require.NoError(t, err, workload.Name)
		symbols, err := file.Symbols()
		require.NoError(t, err, workload.Name)
		assert.True(t, slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "main" }), workload.Name)
	}
	files, err := filepath.Glob("elf/*")
	require.NoError(t, err)
	assert.ElementsMatch(t, files, listed)
}

func TestLookupTakesOnlyExactNames(t *testing.T) {
	for _, name := range []string{"", "sha3", "SHA3-shatr", "sha3-shatr.elf", "../elf/sha3-shatr", "# name"} {
		_, found := workloads.Lookup(name)
		assert.False(t, found, name)
	}
}

func TestTheSeedDrawsTheMessage(t *testing.T) {
	digest := func(name string, seed uint64) string {
		job := newJob(t, name, "minor")
		job.Seed = seed
		line, _ := succeed(t, job)
		return line
	}
	assert.Regexp(t, "^[0-9a-f]{64}$", digest("sha3-shatr", 0))
	assert.Equal(t, digest("sha3-shatr", 1), digest("sha3-optimized", 1))
	assert.NotEqual(t, digest("sha3-shatr", 1), digest("sha3-shatr", 2))
}

func TestTheRegionHoldsOnlyTheHashing(t *testing.T) {
	_, drawn := run(t, "sha3-shatr", nil, "--bytes", "1000")
	_, parsed := run(t, "sha3-shatr", nil, "--hex", strings.Repeat("A5", 1000))
	_, warm := run(t, "sha3-shatr", nil, "--bytes=1000", "--warm-up=2")
	assert.True(t, drawn.Marked)
	assert.Equal(t, drawn.Instructions, parsed.Instructions)
	assert.Equal(t, drawn.Instructions, warm.Instructions)
	assert.Less(t, warm.Cycles, drawn.Cycles)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for command, message := range map[string]string{
		"sha3-shatr --byte 1":                               `unexpected argument "--byte"; the options here are --algorithm, --hex, --bytes,`,
		"sha3-shatr abc":                                    `unexpected argument "abc"`,
		"sha3-shatr --key 00":                               `unexpected argument "--key"`,
		"sha3-zbb --state round":                            `unexpected argument "--state"`,
		"sha3-shatr --bytes":                                "--bytes needs a value",
		"sha3-shatr --hex --bytes 1":                        "--hex needs a value",
		"sha3-shatr --bytes 1 --bytes=1":                    "--bytes is given twice",
		"sha3-shatr --bytes=":                               `--bytes must be a whole number from 0 to 268435456, not ""`,
		"sha3-shatr --bytes -1":                             `not "-1"`,
		"sha3-shatr --bytes 4KiB":                           `not "4KiB"`,
		"sha3-shatr --bytes 268435457":                      `not "268435457"`,
		"sha3-shatr --bytes 18446744073709551617":           `not "18446744073709551617"`,
		"sha3-shatr --hex 00 --bytes 1":                     "give --hex or --bytes, not both",
		"sha3-shatr --hex abc":                              "--hex needs two digits for each byte, and has 3",
		"sha3-shatr --hex 0x00":                             "character 2 is not one",
		"sha3-shatr --algorithm sha3":                       "--algorithm must be one of sha3-224, sha3-256,",
		"sha3-shatr --out-bytes 31":                         "sha3-256 has a fixed length",
		"sha3-shatr --algorithm turboshake128 --domain 128": "from 1 to 127",
		"sha3-shatr --moves block":                          "--moves block needs --state permutation",
		"sha3-shatr --state round --step permutation":       "--state round needs --step round",
		"sha3-reference-shatr --state resident":             `--state must be one of round, permutation, not "resident"`,
		"mlkem-shatr --d 00":                                "--d takes 32 bytes",
	} {
		words := strings.Fields(command)
		printed, record := execute(t, newJob(t, words[0], "minor"), words[1:]...)
		assert.Equal(t, results.Exit, record.Status, command)
		assert.Equal(t, 2, record.ExitStatus, command)
		assert.Regexp(t, "^"+words[0]+": .*\n$", printed, command)
		assert.Contains(t, printed, message, command)
	}
}

func TestSoftwareGuestsAlsoRunOnQEMU(t *testing.T) {
	qemu := testenv.Tool(t, "qemu-riscv64")
	seed := strings.Repeat("5a", 32)
	for family, args := range map[string][]string{
		"sha3":    {"--hex", seed},
		"threads": {"--hex", seed},
		"mlkem":   {"--d", seed, "--z", seed, "--m", seed},
	} {
		for _, build := range []string{"reference", "optimized", "zbb"} {
			name := family + "-" + build
			ours, _ := run(t, name, nil, args...)
			theirs, err := testenv.Command(t, qemu, append([]string{"elf/" + name + ".elf"}, args...)...).Output()
			require.NoError(t, err, name)
			assert.Equal(t, ours+"\n", string(theirs), name)
		}
	}
}
