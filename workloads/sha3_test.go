package workloads_test

import (
	"crypto/sha3"
	"encoding/hex"
	"hash"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
)

var (
	mainSHA3Builds = []string{"sha3-reference", "sha3-optimized", "sha3-zbb", "sha3-shatr"}
	allSHA3Builds  = append([]string{"sha3-reference-shatr", "sha3-optimized-shatr", "sha3-zbkb"}, mainSHA3Builds...)

	rv32SHA3Builds = []string{
		"sha3-reference ibex", "sha3-optimized ibex", "sha3-zbb ibex core.isa=rv32imc_zbb", "sha3-zbkb ibex core.isa=rv32imc_zbkb",
		"sha3-shatr ibex", "sha3-reference-shatr ibex", "sha3-optimized-shatr ibex",
	}

	// The other ways to use the unit: a workload, its options, a preset other than minor, and KEY=VALUE settings of the machine.
	shatrPlacements = []string{
		"sha3-shatr --step permutation units.keccak.unroll=4",
		"sha3-shatr --state permutation",
		"sha3-shatr --state permutation --step permutation",
		"sha3-shatr --state permutation --moves block",
		"sha3-shatr --state round",
		"sha3-shatr --state round --moves block",
		"sha3-shatr units.keccak.blocking=true",
		"sha3-shatr units.keccak.placement=coprocessor",
		"sha3-shatr --state permutation --moves block --step permutation units.keccak.placement=coprocessor",
		"sha3-reference-shatr",
		"sha3-optimized-shatr",
		"sha3-shatr ibex-maxperf --state round",
		"sha3-shatr ibex --state permutation --moves block --step permutation units.keccak.placement=coprocessor",
	}
)

// forEach runs a parallel subtest for each line of the form above.
func forEach(t *testing.T, lines []string, test func(t *testing.T, job cyclesweep.Job)) {
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			var args, settings []string
			words, preset := strings.Fields(line), "minor"
			for _, word := range words[1:] {
				switch {
				case strings.Contains(word, "="):
					settings = append(settings, word)
				case slices.Contains(configs.Presets(), word):
					preset = word
				default:
					args = append(args, word)
				}
			}
			job := newJob(t, words[0], preset, settings...)
			job.Args, job.FastForward = args, cyclesweep.FastForwardCold
			test(t, job)
		})
	}
}

// untimed makes a test of values alone quick: the only region, and so all that is timed, is the guest's last write.
func untimed(test func(*testing.T, cyclesweep.Job)) func(*testing.T, cyclesweep.Job) {
	return func(t *testing.T, job cyclesweep.Job) {
		job.Regions = []cyclesweep.Region{{Name: "write", At: "flush_output"}}
		test(t, job)
	}
}

func TestSHA3GivesThePublishedVectors(t *testing.T) {
	lists := publishedHashVectors(t)
	// check takes evenly spaced vectors from each list.
	check := func(atLeast int) func(*testing.T, cyclesweep.Job) {
		return func(t *testing.T, job cyclesweep.Job) {
			for name, list := range lists {
				for i := 0; i < len(list); i += max(1, len(list)/atLeast) {
					line, _ := succeed(t, job, list[i].args...)
					require.Equal(t, list[i].digest, line[len(line)-len(list[i].digest):], "vector %d of %s", i, name)
				}
			}
		}
	}
	forEach(t, mainSHA3Builds, untimed(check(200)))
	forEach(t, rv32SHA3Builds, untimed(check(10)))
	forEach(t, shatrPlacements, check(3))
}

func randomBytes(random *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// lengthsToTry returns each side of the first two block boundaries, and a few more at random.
func lengthsToTry(random *rand.Rand, rate int) []int {
	return []int{0, 1, rate - 1, rate, rate + 1, 2*rate - 1, 2 * rate, 2*rate + 1, random.IntN(rate), random.IntN(8 * rate)}
}

func TestSHA3AgreesWithGo(t *testing.T) {
	forEach(t, slices.Concat(allSHA3Builds, rv32SHA3Builds), untimed(func(t *testing.T, job cyclesweep.Job) {
		random := rand.New(rand.NewPCG(1, 202))
		for _, digest := range []hash.Hash{sha3.New224(), sha3.New256(), sha3.New384(), sha3.New512()} {
			algorithm := "sha3-" + strconv.Itoa(8*digest.Size())
			for _, length := range lengthsToTry(random, digest.BlockSize()) {
				message := randomBytes(random, length)
				digest.Reset()
				digest.Write(message)
				line, _ := succeed(t, job, "--algorithm", algorithm, "--hex", hex.EncodeToString(message))
				require.Equal(t, hex.EncodeToString(digest.Sum(nil)), line, "%s of %d bytes", algorithm, length)
			}
		}
	}))
}

func TestSHAKEAndCSHAKEAgreeWithGo(t *testing.T) {
	forEach(t, slices.Concat(allSHA3Builds, rv32SHA3Builds), untimed(func(t *testing.T, job cyclesweep.Job) {
		random := rand.New(rand.NewPCG(2, 185))
		for bits, newXOF := range map[string]func(name, customization []byte) *sha3.SHAKE{"128": sha3.NewCSHAKE128, "256": sha3.NewCSHAKE256} {
			lengths := lengthsToTry(random, newXOF(nil, nil).BlockSize())
			for i, length := range lengths {
				message, want := randomBytes(random, length), make([]byte, lengths[len(lengths)-1-i])
				check := func(xof *sha3.SHAKE, args ...string) {
					_, _ = xof.Write(message)
					_, _ = xof.Read(want)
					line, _ := succeed(t, job, append(args, "--hex", hex.EncodeToString(message), "--out-bytes", strconv.Itoa(len(want)))...)
					require.Equal(t, hex.EncodeToString(want), line, "%v of %d bytes", args, length)
				}
				name, customization := randomBytes(random, i%2*7), randomBytes(random, i*i*3)
				check(newXOF(nil, nil), "--algorithm", "shake"+bits)
				check(newXOF(name, customization), "--algorithm", "cshake"+bits,
					"--function-name", hex.EncodeToString(name), "--customization", hex.EncodeToString(customization))
			}
		}
	}))
}

func TestMessagesOfSeveralMebibytes(t *testing.T) {
	args := []string{"--algorithm", "kt128", "--bytes", "3000001"}
	resident, record := run(t, "sha3-shatr", nil, args...)
	moved, _ := run(t, "sha3-optimized-shatr", nil, append(args, "--moves", "block")...)
	assert.Equal(t, resident, moved)
	assert.Greater(t, record.Counters["units.keccak.rounds"], uint64(12*3000001/168))
}

// instructionsPerBlock is for SHA3-256.
func instructionsPerBlock(t *testing.T, name, preset string, settings ...string) uint64 {
	const rate, blocks = 136, 10
	// One byte short of a block boundary leaves the padding in the last block.
	job := newJob(t, name, preset, settings...)
	_, short := succeed(t, job, "--bytes", strconv.Itoa(2*rate-1))
	_, long := succeed(t, job, "--bytes", strconv.Itoa((2+blocks)*rate-1))
	return (long.Instructions - short.Instructions) / blocks
}

func TestInstructionsPerSHA3Block(t *testing.T) {
	for name, most := range map[string]struct{ rv64, rv32 uint64 }{
		"sha3-reference": {40000, 60000}, "sha3-optimized": {5700, 12600}, "sha3-zbb": {4100, 9700}, "sha3-zbkb": {4100, 9300}, "sha3-shatr": {70, 110},
	} {
		rv64, rv32 := instructionsPerBlock(t, name, "minor"), instructionsPerBlock(t, name, "ibex", "core.isa=rv32imc_zbb_zbkb")
		assert.LessOrEqual(t, rv64, most.rv64, name)
		assert.LessOrEqual(t, rv32, most.rv32, name)
		assertDocumented(t, "bundled.md", name, rv64, rv32)
	}
}

func TestBothThreadsKeepTheirDigests(t *testing.T) {
	message := randomBytes(rand.New(rand.NewPCG(3, 3)), 2000)
	flipped := make([]byte, len(message))
	for i, b := range message {
		flipped[i] = ^b
	}
	first, second, checksum := sha3.Sum256(message), sha3.Sum256(flipped), fnv.New64a()
	checksum.Write(flipped)

	forEach(t, []string{
		"threads-optimized os.slice=1000",
		"threads-shatr os.slice=23 os.context_switch.unit_state=eager",
		"threads-shatr os.slice=23 os.context_switch.unit_state=lazy",
		"threads-shatr --state permutation --moves block os.slice=37 os.context_switch.unit_state=lazy",
		"threads-shatr os.slice=101 units.keccak.placement=coprocessor",
	}, func(t *testing.T, job cyclesweep.Job) {
		for partner, want := range map[string][]byte{"hash": second[:], "checksum": checksum.Sum(nil)} {
			lines, record := succeed(t, job, "--hex", hex.EncodeToString(message), "--partner", partner)
			assert.Equal(t, hex.EncodeToString(first[:])+"\n"+hex.EncodeToString(want), lines)
			assert.Greater(t, record.Counters["os.context_switches"], uint64(10))
		}
	})
}
