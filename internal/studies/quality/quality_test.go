package quality

import (
	"crypto/aes"
	"crypto/sha256"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAvalancheOfACopyAndOfAHash(t *testing.T) {
	copied := MeasureAvalanche(func(out, in []byte) { copy(out, in) }, 4, 4, 64)
	assert.Equal(t, Summary{Mean: 1, Weakest: 1, WorstBias: 0.5, Fixed: 1}, copied.Summary())
	assert.Equal(t, 0.25, copied.Outputs(1, 2).Summary().Mean)

	hashed := MeasureAvalanche(func(out, in []byte) { sum := sha256.Sum256(in); copy(out, sum[:]) }, 32, 8, 256).Summary()
	assert.InDelta(t, 128, hashed.Mean, 0.5)
	assert.Less(t, hashed.WorstBias, 0.2)
	assert.Zero(t, hashed.Fixed)
	assert.Greater(t, hashed.PValue, 0.01)
}

func TestTheUnmodifiedFunctionsAreTheStandards(t *testing.T) {
	in, out := []byte("twenty-four bytes of key"), make([]byte, 32)
	hash, err := SplitSHA256(32)
	require.NoError(t, err)
	hash(out, in)
	assert.Equal(t, sha256.Sum256(in), [32]byte(out))

	keyed, err := KeyedAES("standard")
	require.NoError(t, err)
	keyed(out, in)
	cipher, err := aes.NewCipher(in)
	require.NoError(t, err)
	want := make([]byte, BlockBytes)
	cipher.Encrypt(want, want)
	assert.Equal(t, want, out[BlockBytes:])
}

func TestAModifiedScheduleLetsAKeyBitThroughUnmixed(t *testing.T) {
	weakest := func(schedule string) float64 {
		keyed, err := KeyedAES(schedule)
		require.NoError(t, err)
		return MeasureAvalanche(keyed, 2*BlockBytes, 16, 16).Outputs(0, BlockBytes).Summary().Weakest
	}
	assert.Greater(t, weakest("standard"), 16.0)
	assert.Equal(t, 1.0, weakest("pipelined"))
	assert.Equal(t, 1.0, weakest("forkjoin"))
}
