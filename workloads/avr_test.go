package workloads_test

import (
	"crypto/sha3"
	"encoding/hex"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

var avrSHA3 = []string{"avr-sha3-reference", "avr-sha3-standard", "avr-sha3-chaining"}

// defaultJob prepares a workload for the machine that `run` would pick.
func defaultJob(t *testing.T, name string) cyclesweep.Job {
	return newJob(t, name, cyclesweep.DefaultMachine(newJob(t, name, "minor").ELF))
}

func TestAVRGivesNISTsDigests(t *testing.T) {
	for file, vectors := range publishedHashVectors(t) {
		if !strings.HasPrefix(file, "sha") {
			continue
		}
		// The three share all but the permutation, so they take turns over the lengths.
		for i, name := range avrSHA3 {
			job, step := defaultJob(t, name), max(len(avrSHA3), len(vectors)/50)
			for at := i; at < len(vectors); at += step {
				printed, _ := succeed(t, job, vectors[at].args...)
				require.Equal(t, vectors[at].digest, printed, "%s, %s, case %d", name, file, at)
			}
		}
	}
}

func TestAVRAgreesWithGoAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	for _, name := range avrSHA3 {
		job := defaultJob(t, name)
		for _, size := range []int{0, 167, 168, 169, 336, 700} {
			message := randomBytes(random, size)
			printed, _ := succeed(t, job, "--hex", hex.EncodeToString(message), "--algorithm=shake128", "--out-bytes", strconv.Itoa(size))
			assert.Equal(t, hex.EncodeToString(sha3.SumSHAKE128(message, size)), printed, "%s, %d bytes", name, size)
		}
	}
}

func TestAVRDrawsTheMessageThatRISCVDraws(t *testing.T) {
	avr, riscv := defaultJob(t, "avr-sha3-chaining"), defaultJob(t, "sha3-optimized")
	avr.Seed, riscv.Seed = 5, 5
	for _, args := range [][]string{nil, {"--bytes", "5003", "--algorithm", "sha3-224"}} {
		want, _ := succeed(t, riscv, args...)
		got, record := succeed(t, avr, args...)
		assert.Equal(t, want, got)
		assert.Empty(t, record.Warnings)
	}
}

func TestChainingBeatsTheKeccakTeamsFastCode(t *testing.T) {
	const keccakTeam event.Cycles = 141_598
	var cycles []event.Cycles
	for _, name := range avrSHA3 {
		job := defaultJob(t, name)
		job.Regions = []cyclesweep.Region{{Name: "permutation", At: "keccak_f1600"}}
		_, record := succeed(t, job, "--bytes", "0")
		require.EqualValues(t, 1, record.Entries)
		cycles = append(cycles, record.Cycles)
		assertDocumented(t, "avr.md", name, uint64(record.Cycles))
	}
	assert.IsDecreasing(t, cycles)
	assert.Less(t, cycles[1], keccakTeam, "the baseline is tuned too")
}

func TestAVRGuestsRefuseBadOptions(t *testing.T) {
	for line, message := range map[string]string{
		"avr-sha3-chaining --bytes":             "--bytes needs a value",
		"avr-sha3-chaining --bytes 1 --bytes=2": "--bytes is given twice",
		"avr-sha3-chaining --bytes 4294967297":  "--bytes must be a whole number from 0 to 268435456",
		"avr-sha3-chaining --hex abc":           "two digits for each byte",
		"avr-sha3-chaining --hex 0g":            "only the digits",
		"avr-sha3-chaining --hex 00 --bytes 1":  "not both",
		"avr-sha3-chaining --algorithm sha3":    "must be one of sha3-224, sha3-256",
		"avr-sha3-chaining --out-bytes 5":       "fixed length",
		"avr-sha3-chaining --byte 5":            `unexpected argument "--byte"`,
		"avr-drbg-chaining --out-bytes 4000":    "out of memory",
	} {
		words := strings.Fields(line)
		printed, record := execute(t, defaultJob(t, words[0]), words[1:]...)
		assert.Equal(t, results.Exit, record.Status, line)
		assert.Equal(t, 2, record.ExitStatus, line)
		assert.Contains(t, printed, message)
	}
}

func TestAProgramOnTheOtherArchitectureIsAnError(t *testing.T) {
	_, err := cyclesweep.Run(t.Context(), newJob(t, "avr-sha3-chaining", "minor"))
	assert.ErrorContains(t, err, "use the machine atmega128")
	_, err = cyclesweep.Run(t.Context(), newJob(t, "sha3-optimized", "atmega128"))
	assert.ErrorContains(t, err, "it is a program for RISC-V")
}
