package workloads_test

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeccakStreamsAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 24))
	for bits, newHash := range map[int]func() *sha3.SHA3{224: sha3.New224, 256: sha3.New256, 384: sha3.New384, 512: sha3.New512} {
		for _, size := range []int{0, 199 - bits/4, 500} {
			message, want := randomBytes(random, size), ""
			for _, flip := range []byte{0, 0xff} {
				hash := newHash()
				for _, b := range message {
					_, _ = hash.Write([]byte{b ^ flip})
				}
				want += hex.EncodeToString(hash.Sum(nil))
			}
			args := []string{"--algorithm", fmt.Sprint("sha3-", bits), "--hex", hex.EncodeToString(message), "--permutations", "2"}
			inTurn, _ := run(t, "keccak-streams", nil, args...)
			assert.Equal(t, want, inTurn[:len(want)], "%v", args)
			for _, register := range []string{"theta", "pi"} {
				together, _ := run(t, "keccak-streams", []string{"units.keccak.states=2", "units.keccak.register=" + register}, append(args, "--in-flight", "2")...)
				assert.Equal(t, inTurn, together, "%v", args)
			}
		}
	}
}
