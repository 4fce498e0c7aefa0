package workloads_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv/model"
)

var sha256Builds = []string{"sha256-software", "sha256-zknh", "sha256-splitadd", "sha256-engine"}

func TestSHA256GivesThePublishedVectors(t *testing.T) {
	cases := testenv.Cases(t, "sha256/SHA256ShortMsg.rsp")
	forEach(t, sha256Builds, func(t *testing.T, job cyclesweep.Job) {
		for _, c := range cases {
			bits, err := strconv.Atoi(c["Len"])
			require.NoError(t, err)
			digest, _ := succeed(t, job, "--hex", c["Msg"][:bits/4])
			require.Equal(t, c["MD"], digest, "%d bits", bits)
		}
	})
}

func TestSHA256AgreesWithGo(t *testing.T) {
	forEach(t, sha256Builds, func(t *testing.T, job cyclesweep.Job) {
		random := rand.New(rand.NewPCG(2, 56))
		for _, size := range append(lengthsToTry(random, 64), 55, 56, 9000) {
			message := randomBytes(random, size)
			digest, _ := succeed(t, job, "--hex", hex.EncodeToString(message))
			require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(message)), digest, "%d bytes", size)
		}
	})
}

func TestEachSplitWidthAgreesWithTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for _, bits := range []int{32, 16, 8, 4, 2, 1} {
		for _, size := range []int{0, 56, random.IntN(500)} {
			message := randomBytes(random, size)
			want := model.SplitSHA256(bits, message)
			assert.Equal(t, bits == 32, [32]byte(want) == sha256.Sum256(message), "only 32 bits give SHA-256")
			for _, name := range []string{"sha256-splitadd", "sha256-engine"} {
				digest, _ := run(t, name, []string{fmt.Sprint("units.splitadd.bits=", bits)}, "--hex", hex.EncodeToString(message))
				require.Equal(t, hex.EncodeToString(want), digest, "%s, k = %d, %d bytes", name, bits, size)
			}
		}
	}
}

func TestInstructionsPerSHA256Block(t *testing.T) {
	const blocks = 100
	_, split := run(t, "sha256-splitadd", nil, "--bytes", fmt.Sprint(64*(blocks-1)))
	assert.EqualValues(t, 600*blocks, split.Counters["units.splitadd.instructions.splitadd"])
	for name, most := range map[string]uint64{"sha256-software": 3300, "sha256-zknh": 1560} {
		_, record := run(t, name, nil, "--bytes", fmt.Sprint(64*(blocks-1)))
		assert.LessOrEqual(t, record.Instructions/blocks, most, name)
	}
}
