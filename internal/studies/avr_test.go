package studies

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

func TestChainingAddsFewerLoadsThanItSavesStores(t *testing.T) {
	summary := summaryOf(t, "avr-chaining", experiment.Flags{Set: []string{"vars.algorithm=sha3-512", "avr.sram_wait_states=2"}})
	rows := numbersUnder(t, summary, "Loads and stores are instructions")
	require.Len(t, rows, 3)
	const perByte, loads, stores = 2, 3, 4
	chaining, standard := rows[0], rows[1]
	// A round of the chained code loads 15 lanes of D and stores 5. A round of the standard code loads 60 bytes
	// again and stores the state once more. The chained code also has lane 0 to load and store.
	assert.InDelta(t, 24*(120+8-60), chaining[loads]-standard[loads], 1)
	assert.InDelta(t, 24*(40+8-200), chaining[stores]-standard[stores], 1)
	assert.Less(t, chaining[perByte], standard[perByte])
}

func TestTheDRBGsReuseGainsWhatItSavesInPermutations(t *testing.T) {
	summary := summaryOf(t, "hash-drbg", experiment.Flags{Set: []string{"platform=avr-chaining"}})
	rows := numbersUnder(t, summary, "Cycles for all the requests")
	require.Len(t, rows, 2)
	const gain = 6
	assert.InDelta(t, 0, rows[0][gain], 0.1, "SHA3-256")
	assert.InDelta(t, 100*(10.0/7-1), rows[1][gain], 2, "SHA3-512 takes 7 permutations a request instead of 10")
}
