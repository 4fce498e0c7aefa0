package workloads_test

import (
	"crypto/mlkem"
	"crypto/mlkem/mlkemtest"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
)

func TestMLKEMAgreesWithGo(t *testing.T) {
	const tamperedByte = 960 // the first of the ciphertext's second part
	forEach(t, []string{
		"mlkem-reference",
		"mlkem-optimized",
		"mlkem-zbb",
		"mlkem-shatr",
		"mlkem-shatr --state permutation",
		"mlkem-shatr --state permutation --moves block --step permutation units.keccak.placement=coprocessor",
	}, func(t *testing.T, job cyclesweep.Job) {
		// Each build gets inputs of its own, since they all share the arithmetic.
		random := rand.New(rand.NewPCG(203, uint64(len(t.Name()))))
		for _, kind := range []string{"genuine", "tampered", "genuine"} {
			seed, message := randomBytes(random, mlkem.SeedSize), randomBytes(random, 32)
			key, err := mlkem.NewDecapsulationKey768(seed)
			require.NoError(t, err)
			sent, ciphertext, err := mlkemtest.Encapsulate768(key.EncapsulationKey(), message)
			require.NoError(t, err)
			if kind == "tampered" {
				ciphertext[tamperedByte] ^= 1
			}
			received, err := key.Decapsulate(ciphertext)
			require.NoError(t, err)

			lines, _ := succeed(t, job, "--d", hex.EncodeToString(seed[:32]), "--z", hex.EncodeToString(seed[32:]),
				"--m", hex.EncodeToString(message), "--ciphertext", kind)
			require.Equal(t, fmt.Sprintf("%x\n%x\n%x\n%x", key.EncapsulationKey().Bytes(), ciphertext, sent, received), lines)
		}
	})
}
