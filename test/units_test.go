package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

var unitPresets = []string{"minor", "cva6"}

func iType(opcode, funct3, rd, rs1 uint32, imm int32) uint32 {
	return uint32(imm)<<20 | rs1<<15 | funct3<<12 | rd<<7 | opcode
}

// The bundled units' instructions. Those that touch memory do so at the register `buffer`.
const buffer, result, otherState = 5, 6, 1 << 5

var (
	shatr, shatr1   = iType(0x0b, 0, 0, 0, 0), iType(0x0b, 0, 0, 0, otherState)
	shatx, shatx1   = iType(0x0b, 2, 0, buffer, 3), iType(0x0b, 2, 0, buffer, otherState)
	shatld, shatst  = iType(0x0b, 4, 0, buffer, 0), iType(0x0b, 5, 0, buffer, 0)
	shatrd, shatp   = iType(0x0b, 3, result, 0, 0), iType(0x0b, 6, 0, 0, 0)
	splitadd, apart = iType(0x2b, 0, result, result, 0), iType(0x2b, 0, 0, 0, 0)
	shaeld, shaec   = iType(0x2b, 4, 0, buffer, 0), iType(0x2b, 5, 0, 0, 0)
	aeskx, aesenc16 = iType(0x5b, 1, 0, 0, 0), iType(0x5b, 5, 0, 0, 15<<4)
	aesld16         = iType(0x5b, 6, 0, buffer, 15<<4)
)

// unitJob runs some words twice, each time as a region. The second finds the caches warm.
func unitJob(t testing.TB, preset string, body []uint32, settings ...string) cyclesweep.Job {
	const sp, pass = 2, 8
	setID := iType(nop, 0, a0, pass, 0)
	loop := slices.Concat([]uint32{setID, workBegin}, body, []uint32{setID, workEnd, iType(nop, 0, pass, pass, -1)})
	back := uint32(-4 * len(loop))
	repeat := 1<<31 | back>>5&63<<25 | pass<<15 | 5<<12 | back&30<<7 | 1<<7 | 0x63 // bgez, by under 2 KiB
	setUp := []uint32{iType(nop, 7, buffer, sp, -256), iType(nop, 0, buffer, buffer, -512), li(pass, 1)}
	return cyclesweep.Job{
		Machine: newMachine(t, preset, settings...), Program: "words", ELF: assemble(slices.Concat(setUp, loop, []uint32{repeat})...),
		Regions: []cyclesweep.Region{{Name: "warm", At: "0"}, {Name: "cold", At: "1"}}, FastForward: cyclesweep.FastForwardOff,
	}
}

func warmRegion(t *testing.T, preset string, body []uint32, settings ...string) results.Measure {
	_, record := succeed(t, unitJob(t, preset, body, settings...))
	return record.Regions[0].Measure
}

func times(n int, words ...uint32) []uint32 { return slices.Repeat(words, n) }

func TestEachTimingKeyOfAUnitMovesTheCyclesAsPredicted(t *testing.T) {
	const coprocessor = "placement=coprocessor "
	for _, c := range []struct {
		unit, from, to string
		body           []uint32
		more           event.Cycles
	}{
		{"keccak", "round.latency=40", "round.latency=41", times(48, shatr), 48},
		{"keccak", "round.latency=40", "round.latency=41", times(3, shatp), 3 * 24},
		{"keccak", "states=2 round.latency=39 round.interval=40", "round.interval=41", times(4, shatr, shatr1), 7},
		{"keccak", "round.latency=10 unroll=6", "unroll=5", times(2, shatp), 2 * 10},
		{"keccak", "", "register=theta", times(2, shatp), 2 * 24},
		{"keccak", "transfer.latency=40", "transfer.latency=42", append(times(4, shatx), shatrd, shatld, shatst), 7 * 2},
		{"keccak", "states=2 transfer.latency=39 transfer.interval=40", "transfer.interval=41", times(4, shatx, shatx1), 7},
		{"keccak", "", "transfer.bytes_per_cycle=3", times(2, shatld, shatst), 4 * (67 - 25)},
		{"keccak", "states=2 round.latency=40 round.interval=20 blocking=true", "round.latency=41", times(4, shatr, shatr1), 8},
		{"keccak", "states=2 round.latency=50 round.interval=40", "round.latency=51", times(4, shatr, shatr1), 1},
		{"keccak", coprocessor + "round.latency=10 coprocessor.crossing=0 coprocessor.clock=2GHz", "coprocessor.clock=1GHz", times(2, shatp), 2 * 120},
		{"keccak", coprocessor + "coprocessor.crossing=20 blocking=true", "coprocessor.crossing=21", times(5, shatr), 5 * 2},
		{"keccak", coprocessor + "coprocessor.crossing=40 coprocessor.queue=1", "coprocessor.crossing=41", times(5, shatr), 5},
		{"splitadd", "add.latency=20", "add.latency=21", times(9, splitadd), 9},
		{"splitadd", "add.latency=10 add.interval=20", "add.interval=22", times(9, apart), 8 * 2},
		{"splitadd", "operand_delay=20", "operand_delay=23", times(9, splitadd), 9 * 3},
		{"splitadd", "engine.designs.k32.delay=1ns", "engine.block.latency=70", times(3, shaec), 3 * 5},
		{"splitadd", "engine.designs.k32.delay=1ns engine.block.interval=70", "engine.block.interval=72", times(3, shaec), 3 * 2},
		{"splitadd", "transfer.latency=20", "transfer.latency=24 transfer.bytes_per_cycle=4", times(3, shaeld), 3 * (4 + 8)},
		{"aeskey", "", "sbox.latency=3", times(2, aeskx), 2 * 10 * 2},
		{"aeskey", "", "xor.latency=2", times(2, aeskx), 2 * 40},
		{"aeskey", "", "round.latency=3 round.interval=2", times(2, aesenc16), 2 * (11*2 + 15)},
		{"aeskey", "", "transfer.latency=4 transfer.bytes_per_cycle=4", times(2, aesld16), 2 * (3 + 32)},
	} {
		for _, preset := range unitPresets {
			cycles := func(settings string) event.Cycles {
				var set []string
				for setting := range strings.FieldsSeq(settings) {
					set = append(set, "units."+c.unit+"."+setting)
				}
				return warmRegion(t, preset, c.body, set...).Cycles
			}
			assert.Equal(t, c.more, cycles(c.from+" "+c.to)-cycles(c.from), "%s, %s: from %q to %q", preset, c.unit, c.from, c.to)
		}
	}
}

func TestAWideTransferPaysForEachLine(t *testing.T) {
	for preset, lines := range map[string]uint64{"minor": 4, "cva6": 13} {
		inCore := warmRegion(t, preset, times(3, shatld))
		assert.Equal(t, 3*lines, inCore.Counters["l1d.hits"], preset)

		dma := func(window int) results.Measure {
			return warmRegion(t, preset, times(3, shatld), "units.keccak.placement=coprocessor", fmt.Sprint("units.keccak.coprocessor.dma_lines=", window))
		}
		assert.Zero(t, dma(1).Counters["l1d.hits"], "DMA passes the L1D by")
		assert.IsIncreasing(t, []event.Cycles{inCore.Cycles, dma(4).Cycles, dma(1).Cycles}, preset)
	}
}

func TestTheCoreWorksOnBesideACoprocessorUnlessItBlocks(t *testing.T) {
	for _, preset := range unitPresets {
		cycles := func(body []uint32, blocking bool) event.Cycles {
			return warmRegion(t, preset, body, "units.keccak.placement=coprocessor", "units.keccak.round.latency=20", fmt.Sprint("units.keccak.blocking=", blocking)).Cycles
		}
		alone, beside := []uint32{shatp}, append([]uint32{shatp}, times(200, iType(nop, 0, result, result, 1))...)
		assert.Equal(t, cycles(alone, false), cycles(beside, false), preset)
		assert.GreaterOrEqual(t, cycles(beside, true)-cycles(alone, true), event.Cycles(199), preset)
	}
}

func TestTheCPIStackNamesCausesThatCostNothing(t *testing.T) {
	stack := warmRegion(t, "minor", times(1, shatr)).CPIStack
	assert.Subset(t, stack, map[string]event.Cycles{"unit_transfer": 0, "float": 0})
}

func TestTheCPIStackKeepsComputeApartFromTransfer(t *testing.T) {
	for _, preset := range unitPresets {
		for _, placement := range []string{"core", "coprocessor"} {
			stack := warmRegion(t, preset, times(5, shatr, shatx), "units.keccak.round.latency=300", "units.keccak.transfer.latency=100", "units.keccak.placement="+placement).CPIStack
			assert.InDelta(t, 1500, int(stack["unit_compute"]), 25, "%s, %s", preset, placement)
			assert.InDelta(t, 500, int(stack["unit_transfer"]), 25, "%s, %s", preset, placement)
		}
	}
}

func TestAUnitsFaults(t *testing.T) {
	const illegal, wild = 128 + 4, 128 + 11
	for reason, c := range map[string]struct {
		word   uint32
		status int
	}{
		`no "shatr 24"`:        {iType(0x0b, 0, 0, 0, 24), illegal},
		`no "shatx t0, 25"`:    {iType(0x0b, 2, 0, buffer, 25), illegal},
		`no "shatp 0, state1"`: {iType(0x0b, 6, 0, 0, otherState), illegal},
		"it would be shatr ":   {iType(0x0b, 0, 0, result, 0), illegal},
		"it would be shatw ":   {iType(0x0b, 1, result, 0, 0), illegal},
		"it would be shatrd ":  {iType(0x0b, 3, result, 0, 256), illegal},
		"shatld (zero)":        {iType(0x0b, 4, 0, 0, 0), wild},
		"shatst (zero)":        {iType(0x0b, 5, 0, 0, 0), wild},
	} {
		_, record := run(t, wordsJob(t, c.word))
		assert.Equal(t, c.status, record.ExitStatus, reason)
		assert.Contains(t, record.Reason, reason)
	}
}

func bundledJob(t testing.TB, name, preset string, settings ...string) cyclesweep.Job {
	workload, found := workloads.Lookup(name)
	require.True(t, found)
	return cyclesweep.Job{Machine: newMachine(t, preset, settings...), Program: name, ELF: workload.ELF()}
}

func TestAThreadSwitchPaysTheUnitsTransferEachWay(t *testing.T) {
	for _, policy := range []string{"eager", "lazy"} {
		switching := func(settings ...string) (cycles event.Cycles, moves uint64) {
			job := bundledJob(t, "threads-shatr", "minor", append(settings, "os.slice=300", "os.context_switch.unit_state="+policy, "memory.model=fixed")...)
			_, record := succeed(t, job)
			return record.CPIStack["context_switch"], record.Counters["units.keccak.state_saves"] + record.Counters["units.keccak.state_restores"]
		}
		narrow, moves := switching("units.keccak.transfer.bytes_per_cycle=4")
		wide, _ := switching()
		assert.Greater(t, moves, uint64(10), policy)
		assert.EqualValues(t, 25*moves, narrow-wide, policy)
	}
}

func TestShortcutsAreExactWithUnits(t *testing.T) {
	const load, store = 0x0002b303, 0x0062b423 // ld t1, 0(t0) and sd t1, 8(t0)
	words := []uint32{shatr, shatr1, shatx, shatx1, shatld, shatst, shatrd, shatp, splitadd, shaeld, shaec, aeskx, aesenc16, aesld16, load, store, nop, nop}
	random := rand.New(rand.NewPCG(7, 7))
	for trial := range 60 {
		settings := []string{"units.keccak.states=2", fmt.Sprint("l1d.mshrs=", 1+random.IntN(2))}
		for _, unit := range []string{"keccak", "splitadd", "aeskey"} {
			set := func(key string, value int) {
				settings = append(settings, fmt.Sprintf("units.%s.%s", unit, fmt.Sprintf(key, value)))
			}
			set("transfer.latency=%d", 1+random.IntN(5))
			settings = append(settings, fmt.Sprintf("units.%s.blocking=%t", unit, random.IntN(4) == 0))
			if random.IntN(2) == 0 {
				settings = append(settings, "units."+unit+".placement=coprocessor")
				set("coprocessor.clock=%dMHz", 200+random.IntN(3000))
				set("coprocessor.queue=%d", 1+random.IntN(4))
				set("coprocessor.crossing=%d", random.IntN(3))
			}
		}
		phrase := make([]uint32, 20)
		for i := range phrase {
			phrase[i] = words[random.IntN(len(words))]
		}
		job := unitJob(t, unitPresets[trial%2], times(10, phrase...), settings...)
		_, quick := succeed(t, job)
		job.NoShortcuts = true
		_, plain := succeed(t, job)
		require.Equal(t, plain, quick, "%v", settings)
	}
}

func TestAUnitsInstructionsDoNotAllocate(t *testing.T) {
	for _, placement := range []string{"core", "coprocessor"} {
		job := bundledJob(t, "aes-engine", "minor", "units.aeskey.placement="+placement)
		allocations := func(keys int) float64 {
			return testing.AllocsPerRun(1, func() { succeed(t, job, "--keys", fmt.Sprint(keys), "--blocks", "1") })
		}
		const moreKeys = 4000 // of six instructions each, so one that allocated would add as many; printing adds a quarter
		assert.Less(t, allocations(3000+moreKeys)-allocations(3000), moreKeys/2.0, placement)
	}
}
