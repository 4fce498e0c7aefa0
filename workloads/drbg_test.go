package workloads_test

import (
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

var reuses = []string{"none", "derivation", "all"}

// drbgModel is SP 800-90A, section 10.1.1, on big numbers.
type drbgModel struct {
	hash    hash.Hash
	v, c    []byte
	counter int64
}

func (m *drbgModel) sum(parts ...[]byte) []byte {
	m.hash.Reset()
	m.hash.Write(slices.Concat(parts...))
	return m.hash.Sum(nil)
}

func (m *drbgModel) derive(input []byte) []byte {
	bits := 440
	if m.hash.Size() > 32 {
		bits = 888
	}
	var out []byte
	for counter := byte(1); 8*len(out) < bits; counter++ {
		out = append(out, m.sum(binary.BigEndian.AppendUint32([]byte{counter}, uint32(bits)), input)...)
	}
	return out[:bits/8]
}

func (m *drbgModel) seed(material ...[]byte) {
	m.v = m.derive(slices.Concat(material...))
	m.c, m.counter = m.derive(append([]byte{0}, m.v...)), 1
}

func (m *drbgModel) reseed(entropy, additional []byte) { m.seed([]byte{1}, m.v, entropy, additional) }

// plus returns v + n + the terms, modulo the seed's length.
func (m *drbgModel) plus(n int64, terms ...[]byte) []byte {
	sum := big.NewInt(n)
	for _, term := range append(terms, m.v) {
		sum.Add(sum, new(big.Int).SetBytes(term))
	}
	return sum.FillBytes(make([]byte, len(m.v)+1))[1:]
}

func (m *drbgModel) generate(size int, additional []byte) []byte {
	if len(additional) > 0 {
		m.v = m.plus(0, m.sum([]byte{2}, m.v, additional))
	}
	var out []byte
	for i := int64(0); len(out) < size; i++ {
		out = append(out, m.sum(m.plus(i))...)
	}
	m.v = m.plus(m.counter, m.sum([]byte{3}, m.v), m.c)
	m.counter++
	return out[:size]
}

// drbgCase has NIST's shape: an optional reseed, then two requests, with or without prediction resistance.
type drbgCase testenv.Case

func (c drbgCase) args(size int, more ...string) []string {
	return append(more, "--entropy", c["EntropyInput"], "--nonce", c["Nonce"], "--personalization", c["PersonalizationString"],
		"--reseed-entropy", c["EntropyInputReseed"], "--reseed-additional", c["AdditionalInputReseed"],
		"--additional", c["AdditionalInput"]+c["AdditionalInput2"], "--fresh-entropy", c["EntropyInputPR"]+c["EntropyInputPR2"],
		"--requests", "2", "--out-bytes", strconv.Itoa(size))
}

func (c drbgCase) model(t *testing.T, h hash.Hash, size int) (printed string) {
	field := func(name string) []byte { return unhex(t, c[name]) }
	m := drbgModel{hash: h}
	m.seed(field("EntropyInput"), field("Nonce"), field("PersonalizationString"))
	if c["EntropyInputReseed"] != "" {
		m.reseed(field("EntropyInputReseed"), field("AdditionalInputReseed"))
	}
	for _, request := range []string{"", "2"} {
		additional := field("AdditionalInput" + request)
		if c["EntropyInputPR"] != "" {
			m.reseed(field("EntropyInputPR"+request), additional)
			additional = nil
		}
		printed += hex.EncodeToString(m.generate(size, additional))
	}
	return printed
}

func TestDRBGOverSHA256GivesNISTsVectors(t *testing.T) {
	job := defaultJob(t, "drbg-sha256")
	job.FastForward, job.Regions = cyclesweep.FastForwardCold, []cyclesweep.Region{{Name: "write", At: "flush_output"}} // so that little is timed
	for _, file := range []string{"no_reseed", "pr_false", "pr_true"} {
		cases := testenv.Cases(t, "hash_drbg/Hash_DRBG_SHA256_"+file+".rsp")
		for i, c := range cases {
			want := c["ReturnedBits"]
			size := len(want) / 2
			printed, _ := succeed(t, job, drbgCase(c).args(size, "--reuse", reuses[i%len(reuses)])...)
			require.Equal(t, want, printed[len(want):], "%s, case %d", file, i)
			require.Equal(t, drbgCase(c).model(t, sha256.New(), size), printed, "the model, on %s, case %d", file, i)
		}
		t.Logf("%s: %d cases", file, len(cases))
	}
}

func TestDRBGOverSHA3AgreesWithTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(90, 0))
	digits := func(size int) string { return hex.EncodeToString(randomBytes(random, size)) }
	for p, program := range []string{"drbg-software", "drbg-shatr", "avr-drbg-standard", "avr-drbg-chaining"} {
		job := defaultJob(t, program)
		for _, h := range []hash.Hash{sha3.New224(), sha3.New256(), sha3.New384(), sha3.New512()} {
			for r, reuse := range reuses {
				// The material ends just before, at and after the end of the first block, and in the second.
				personalization, additional := h.BlockSize()-5-48+[]int{-2, -1, 0, 70}[(p+r)%4], random.IntN(2)*random.IntN(100)
				c := drbgCase{
					"EntropyInput": digits(32), "Nonce": digits(16), "PersonalizationString": digits(personalization),
					"AdditionalInput": digits(additional), "AdditionalInput2": digits(additional),
				}
				switch random.IntN(3) {
				case 0:
					c["EntropyInputReseed"], c["AdditionalInputReseed"] = digits(32), digits(additional)
				case 1:
					c["EntropyInputPR"], c["EntropyInputPR2"] = digits(32), digits(32)
				}
				size, algorithm := 65+random.IntN(100), "sha3-"+strconv.Itoa(8*h.Size())
				printed, _ := succeed(t, job, c.args(size, "--algorithm", algorithm, "--reuse", reuse)...)
				assert.Equal(t, c.model(t, h, size), printed, "%s, %s, reuse %s", program, algorithm, reuse)
			}
		}
	}
}

func TestReuseSavesAPermutationOnlyWhereTheSeedOutgrowsABlock(t *testing.T) {
	job := defaultJob(t, "avr-drbg-chaining")
	job.Regions = []cyclesweep.Region{{Name: "permutation", At: "keccak_f1600"}}
	for algorithm, want := range map[string][]uint64{"sha3-256": {4 + 8 + 1, 13, 13}, "sha3-512": {6 + 8 + 2, 16, 6 + 5 + 2}} {
		for r, reuse := range reuses {
			_, record := succeed(t, job, "--algorithm", algorithm, "--reuse", reuse, "--out-bytes", "256")
			assert.Equal(t, want[r], record.Entries, "%s, reuse %s", algorithm, reuse)
		}
	}
}
