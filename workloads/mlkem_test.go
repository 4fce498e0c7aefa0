package workloads_test

import (
	"crypto/mlkem"
	"crypto/mlkem/mlkemtest"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
)

func TestMLKEMAgreesWithGo(t *testing.T) {
	const tamperedByte = 960 // the first of the ciphertext's second part
	forEach(t, []string{
		"mlkem-reference",
		"mlkem-optimized",
		"mlkem-zbb",
		"mlkem-marked",
		"mlkem-shatr",
		"mlkem-shatr --state permutation",
		"mlkem-shatr --state permutation --moves block --step permutation units.keccak.placement=coprocessor",
	}, untimed(func(t *testing.T, job cyclesweep.Job) {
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
	}))
}

func TestOffloadPredictsTheBuildThatMovesTheState(t *testing.T) {
	// The presets' costs: 24 rounds of a cycle, and a load and a store that each take 1 + 200/8.
	const offload = "offload.permutation={symbol: keccak_f1600, latency: 24, transfer: {latency: 2, bytes: 400, bytes_per_cycle: 8}}"
	for _, preset := range []string{"minor", "cva6"} {
		want, built := succeed(t, newJob(t, "mlkem-shatr", preset), "--state", "permutation", "--moves", "block")
		got, estimate := succeed(t, newJob(t, "mlkem-optimized", preset, offload))
		assert.Equal(t, want, got)
		assert.Equal(t, built.Counters["units.keccak.rounds"], 24*estimate.Offloads["permutation"].Calls)
		assert.InEpsilon(t, float64(built.Cycles), float64(estimate.Cycles), 0.05, preset)
	}
}
