package workloads_test

import (
	"crypto/sha3"
	"encoding/hex"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/formats/intrinsics"
)

func TestAUnitThatFetchesItsMessageGivesSHA3InEveryPlacement(t *testing.T) {
	message := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(message)
	for _, preset := range []string{"minor", "ibex"} {
		for placement, workload := range map[string]string{"core": "keccak-dma", "coprocessor": "keccak-dma", "device": "keccak-device"} {
			job := newJob(t, workload, preset, "units.keccak.absorb=true", "units.keccak.states=2", "units.keccak.placement="+placement)
			for _, size := range []int{0, 13, 135, 136, 137, 1000} {
				want := sha3.Sum256(message[:size])
				for _, buffers := range []string{"1", "2"} {
					got, _ := succeed(t, job, "--hex="+hex.EncodeToString(message[:size]), "--buffers", buffers, "--warm-up", "1")
					assert.Equal(t, hex.EncodeToString(want[:]), got, "%d bytes in %s buffers, %s, %s", size, buffers, preset, placement)
				}
			}
		}
	}
}

func TestItsHeadersAreWhatTheToolWrites(t *testing.T) {
	for file, placement := range map[string]string{"instructions.h": "core", "device.h": "device"} {
		machine, err := configs.LoadMachine("ibex", "units.aeskey=none", "units.splitadd=none", "units.keccak.absorb=true", "units.keccak.placement="+placement)
		require.NoError(t, err)
		want, err := intrinsics.Header(machine.Units, 32)
		require.NoError(t, err)
		got, err := os.ReadFile("guest/keccak-dma/" + file)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), "write it again with cyclesweep header, for the machine above")
	}
}
