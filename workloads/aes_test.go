package workloads_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv/model"
)

var aesBuilds = []string{"aes-software", "aes-zkn", "aes-keyunit", "aes-engine"}

func TestAESGivesThePublishedVectors(t *testing.T) {
	type vector struct{ key, plaintext, ciphertext string }
	var vectors []vector
	for _, kind := range []string{"GFSbox", "KeySbox", "MMT", "VarKey", "VarTxt"} {
		for _, bits := range []int{128, 192, 256} {
			for _, c := range testenv.Cases(t, fmt.Sprintf("aes/ECB%s%d.rsp", kind, bits)) {
				if c[""] != "ENCRYPT" {
					continue
				}
				if len(vectors) == 0 || vectors[len(vectors)-1].key != c["KEY"] { // those with one key share a run
					vectors = append(vectors, vector{key: c["KEY"]})
				}
				last := &vectors[len(vectors)-1]
				last.plaintext, last.ciphertext = last.plaintext+c["PLAINTEXT"], last.ciphertext+c["CIPHERTEXT"]
			}
		}
	}
	require.Greater(t, len(vectors), 128+192+256)
	forEach(t, aesBuilds, func(t *testing.T, job cyclesweep.Job) {
		for _, v := range vectors {
			ciphertext, _ := succeed(t, job, "--key", v.key, "--hex", v.plaintext)
			require.Equal(t, v.ciphertext, ciphertext, "key %s", v.key)
		}
	})
}

func TestEachKeyScheduleAgreesWithTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 97))
	for schedule, builds := range map[string][]string{"standard": aesBuilds, "pipelined": aesBuilds[2:], "forkjoin": aesBuilds[2:]} {
		for size, blocks := range map[int]int{16: 47, 24: 1, 32: 16} {
			key, plaintext := randomBytes(random, size), randomBytes(random, 16*blocks)
			want := hex.EncodeToString(model.Encrypt(model.Subkeys(schedule, key), plaintext))
			for _, name := range builds {
				got, _ := run(t, name, []string{"units.aeskey.schedule=" + schedule}, "--key", hex.EncodeToString(key), "--hex", hex.EncodeToString(plaintext))
				require.Equal(t, want, got, "%s, %s, key %x", name, schedule, key)
			}
		}
	}
}

func TestEveryAESBuildDrawsTheSameKeys(t *testing.T) {
	args := []string{"--key-bits", "192", "--keys", "3", "--blocks", "2"}
	want, _ := run(t, aesBuilds[0], nil, args...)
	require.Len(t, want, 3*2*32)
	assert.NotEqual(t, want[:64], want[64:128], "each key is another")
	for _, name := range aesBuilds[1:] {
		got, _ := run(t, name, nil, args...)
		assert.Equal(t, want, got, name)
	}
}

func TestAESNamesBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"32, 48 or 64 hex digits": {"--key", "00ff"},
		"whole blocks":            {"--hex", "00ff"},
		"--key-bits":              {"--key-bits", "64"},
		"give --key, or":          {"--key", "00", "--keys", "2"},
		"give --hex or --blocks":  {"--hex", "00", "--blocks", "2"},
		"at most 256 MiB":         {"--keys", "5000", "--blocks", "5000"},
	} {
		printed, record := execute(t, newJob(t, "aes-software", "minor"), args...)
		assert.Equal(t, 2, record.ExitStatus)
		assert.Contains(t, printed, want)
	}
}
