package keccak

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// published returns the Keccak team's states under a heading, for both of their examples.
func published(t *testing.T, heading string) (states []lanes) {
	text, err := os.ReadFile(testenv.Vector(t, "keccak/KeccakF-1600-IntermediateValues.txt"))
	require.NoError(t, err)
	for _, match := range regexp.MustCompile(heading+`:((?:\s+[0-9A-F]{16}){25})`).FindAllStringSubmatch(string(text), -1) {
		var state lanes
		for i, lane := range strings.Fields(match[1]) {
			state[i], err = strconv.ParseUint(lane, 16, 64)
			require.NoError(t, err)
		}
		states = append(states, state)
	}
	require.Len(t, states, 2*rounds)
	return states
}

func TestEachHalfRoundGivesThePublishedState(t *testing.T) {
	afterRound := published(t, "After iota")
	for register, heading := range map[cut]string{noRegister: "After theta", afterTheta: "After theta", afterPi: "After pi"} {
		var state lanes // the second example starts from the first one's result
		for i, latched := range published(t, heading) {
			state.firstStage(register)
			require.Equal(t, latched, state, "register %s, round %d", register, i)
			state.secondStage(register, uint32(i%rounds))
			require.Equal(t, afterRound[i], state, "register %s, round %d", register, i)
		}
	}
}

func TestSevenBitConstants(t *testing.T) {
	// The FPGA paper's Table 7 writes bit 0 first, and misprints the last as 0010101.
	for round, written := range map[int]string{0: "1000000", 1: "0101100", 6: "1001111", 23: "0010111"} {
		var want uint8
		for j, bit := range written {
			want |= uint8(bit-'0') << j
		}
		assert.Equal(t, want, roundConstants[round], "round %d", round)
	}
}
