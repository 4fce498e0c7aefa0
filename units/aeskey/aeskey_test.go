package aeskey_test

import (
	"crypto/aes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv/model"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/rig"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

var schedules = []string{"standard", "pipelined", "forkjoin"}

func TestConforms(t *testing.T) {
	for _, schedule := range schedules {
		assert.NoError(t, unitstest.Check(rig.Unit(t, "aeskey", "schedule="+schedule)))
	}
}

func subkeysOf(r rig.Rig, key []byte) (subkeys []byte) {
	for i := range len(key) / 8 {
		r.Do("aeskw", i, binary.LittleEndian.Uint64(key[8*i:]))
	}
	r.Do("aeskx", len(key)/8-2, 0)
	for i := range 2 * (len(key)/4 + 7) {
		subkeys = binary.LittleEndian.AppendUint64(subkeys, r.Do("aeskr", i, 0).Rd)
	}
	return subkeys
}

func TestStandardGivesThePublishedRoundKeys(t *testing.T) {
	cases := testenv.Cases(t, "aes/round_keys_derived.txt")
	require.Len(t, cases, 3)
	for _, c := range cases {
		key, err := hex.DecodeString(c["KEY"])
		require.NoError(t, err)
		subkeys := subkeysOf(rig.New(t, "aeskey"), key)
		for round := range len(key)/4 + 7 {
			assert.Equal(t, c[fmt.Sprint("RK", round)], hex.EncodeToString(subkeys[16*round:][:16]))
		}
	}
}

func TestEveryScheduleAgreesWithTheModel(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, schedule := range schedules {
		r := rig.New(t, "aeskey", "schedule="+schedule)
		for _, size := range []int{32, 24, 16, 32, 16, 24} {
			key, block := make([]byte, size), make([]byte, 16)
			_, _ = random.Read(key)
			_, _ = random.Read(block)
			subkeys := model.Subkeys(schedule, key)
			require.Equal(t, subkeys, subkeysOf(r, key), "%s, %d bytes", schedule, size)

			r.Do("aesbw", 30, binary.LittleEndian.Uint64(block))
			r.Do("aesbw", 31, binary.LittleEndian.Uint64(block[8:]))
			r.Do("aesenc", 15, 0)
			got := binary.LittleEndian.AppendUint64(nil, r.Do("aesbr", 30, 0).Rd)
			got = binary.LittleEndian.AppendUint64(got, r.Do("aesbr", 31, 0).Rd)
			require.Equal(t, model.Encrypt(subkeys, block), got)

			cipher, err := aes.NewCipher(key)
			require.NoError(t, err)
			cipher.Encrypt(block, block)
			assert.Equal(t, schedule == "standard", string(block) == string(got), "only the standard schedule is AES")
		}
	}
}

func TestOperandsOutOfRangeAreIllegal(t *testing.T) {
	r := rig.New(t, "aeskey")
	for name, imm := range map[string]uint32{"aeskx": 3, "aeskr": 30, "aesenc": 1<<4 | 15, "aesld": 15<<4 | 1, "aesst": 8<<4 | 8} {
		_, err := r.Run(name, units.Call{Imm: imm, Rs1: unitstest.MemoryBase})
		assert.ErrorContains(t, err, "out of range", name)
	}
}

// readyAt returns when the last word of a subkey can first be read.
func readyAt(t *testing.T, schedule string, keyBits, subkey int, settings ...string) event.Cycles {
	r := rig.New(t, "aeskey", append(settings, "schedule="+schedule)...)
	r.Do("aeskx", keyBits/64-2, 0)
	return r.Do("aeskr", 2*subkey+1, 0).Issue
}

func TestSubkeyReadyTimesMatchACountByHand(t *testing.T) {
	const s, x = 7, 2
	costs := []string{fmt.Sprint("sbox.latency=", s), fmt.Sprint("xor.latency=", x)}
	for r := 1; r <= 10; r++ {
		// Standard: an S-box and four XORs a subkey. Pipelined: an S-box and one XOR, with three more to finish.
		assert.EqualValues(t, r*(s+4*x), readyAt(t, "standard", 128, r, costs...))
		assert.EqualValues(t, r*(s+x)+3*x, readyAt(t, "pipelined", 128, r, costs...))
		assert.EqualValues(t, ((r-1)%5+1)*(s+x)+3*x, readyAt(t, "forkjoin", 128, r, costs...))
	}
	for keyBits, want := range map[int][3]int{
		192: {8*s + 46*x, 8*(s+x) + 3*x, 4*(s+x) + 5*x}, // the second chain makes four whole runs of six words
		256: {13*s + 52*x, 13*(s+x) + 3*x, 7*(s+x) + 3*x},
	} {
		for i, schedule := range schedules {
			assert.EqualValues(t, want[i], readyAt(t, schedule, keyBits, keyBits/32+6, costs...), "%s, %d bits", schedule, keyBits)
		}
	}
}

func TestTheLastSubkeyComesSoonestFromForkJoin(t *testing.T) {
	for _, keyBits := range []int{128, 192, 256} {
		last := func(schedule string) event.Cycles { return readyAt(t, schedule, keyBits, keyBits/32+6) }
		assert.IsIncreasing(t, []event.Cycles{last("forkjoin"), last("pipelined"), last("standard")})
	}
}

func TestCycles(t *testing.T) {
	type (
		set    = []string
		cycles = []event.Cycles
		ops    = []rig.Op
	)
	expand, one, other, eight := rig.Op{Name: "aeskx"}, rig.Op{Name: "aesenc"}, rig.Op{Name: "aesenc", Imm: 1}, rig.Op{Name: "aesenc", Imm: 7<<4 | 8}
	rig.CheckTimings(t, "aeskey", []rig.Timing{
		{Why: "a subkey is read while later ones are made", Program: ops{expand, {Name: "aeskr", Imm: 2}, {Name: "aeskw"}}, Issues: cycles{0, 3, 50}, End: 51},
		{Why: "the S-box's interval", Settings: set{"sbox.interval=20"}, Program: ops{expand}, Issues: cycles{0}, End: 9*20 + 5},
		{Why: "the XOR's interval", Settings: set{"xor.interval=20"}, Program: ops{expand}, Issues: cycles{0}, End: 9*20 + 5},
		{Why: "a block a cycle, through eleven stages", Program: ops{one, other, eight, one}, Issues: cycles{0, 1, 2, 11}, End: 22},
		{Why: "slower stages", Settings: set{"round.latency=3", "round.interval=2"}, Program: ops{eight, one}, Issues: cycles{0, 16}, End: 16 + 33},
		{Why: "the first block meets the last subkey as it is made", Program: ops{expand, one}, Issues: cycles{0, 50 - 10}, End: 51},
		{Why: "with two chains it is subkey 5 that the block waits for", Settings: set{"schedule=forkjoin"},
			Program: ops{expand, one}, Issues: cycles{0, 13 - 5}, End: 19},
		{Why: "a new key waits for the cipher to empty", Program: ops{eight, expand}, Issues: cycles{0, 18}, End: 68},
		{Why: "eight blocks are two lines and 16 beats", Settings: set{"transfer.latency=4"},
			Program: ops{{Name: "aesld", Imm: eight.Imm}, one, eight}, Issues: cycles{0, 1, 2*2 + 4 + 16}, End: 24 + 18},
	})
}

func TestABlockingExpansionKeepsTheCoreToItsEnd(t *testing.T) {
	for blocking, want := range map[string]event.Cycles{"false": 1, "true": 50} {
		r := rig.New(t, "aeskey", "blocking="+blocking)
		result := r.Do("aeskx", 0, 0)
		r.Drain()
		assert.Equal(t, want, result.Done)
	}
}
