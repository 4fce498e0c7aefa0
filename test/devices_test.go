package test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

// The programs here drive a device in words. The register `page` has its address, and `buffer` that of some memory.
const (
	page, scratch = 8, 9

	rs1At, commandAt, resultAt, pendingAt, interruptAt = 0x00, 0x18, 0x20, 0x28, 0x30

	keccakPage, bufferAt = 0x4000_0000, 0x2000_0000
	keccakOnBus          = "units.keccak.placement=device"
	mieCSR, fence        = 0x304, 0x0ff0000f
)

// driver writes loads and stores of so many bits.
type driver int

func (d driver) funct3() uint32 { return map[driver]uint32{8: 0, 16: 1, 32: 2, 64: 3}[d] }

func (d driver) load(rd, base uint32, offset int32) uint32 {
	return iType(0x03, d.funct3(), rd, base, offset)
}

func (d driver) store(value, base, offset uint32) uint32 {
	return offset>>5<<25 | value<<20 | base<<15 | d.funct3()<<12 | offset&31<<7 | 0x23
}

// constant sign-extends a value into a register, in two instructions.
func constant(rd, value uint32) []uint32 {
	return []uint32{(value+0x800)&^0xfff | rd<<7 | 0x37, addi(rd, rd, int32(value<<20)>>20)}
}

// command takes three instructions.
func (d driver) command(word uint32) []uint32 {
	return append(constant(scratch, word), d.store(scratch, page, commandAt))
}

func (d driver) poll() []uint32 {
	const backIfNotZero = 0xfe001ee3 | scratch<<15
	return []uint32{d.load(scratch, page, pendingAt), backIfNotZero}
}

var (
	prologue         = slices.Concat(constant(page, keccakPage), constant(buffer, bufferAt))
	enableExternal   = append(constant(scratch, 1<<11), csrWrite(mieCSR, scratch))
	enableInterrupts = uint32(0x30046073)
	finish           = slices.Concat(constant(a0, 0x100000), constant(a1, 0x5555), []uint32{driver(32).store(a1, a0, 0)})
)

func onIbex(t *testing.T, words []uint32, settings ...string) cyclesweep.Job {
	return cyclesweep.Job{
		Machine: newMachine(t, "ibex", append([]string{keccakOnBus}, settings...)...), Program: "words", ELF: bareWords(32, words...), InstructionLimit: 1e7,
	}
}

// The unit shares ibex's clock here, so that every term is a whole number of cycles.
func TestADevicesCyclesAreThoseWorkedOutByHand(t *testing.T) {
	const d = driver(32)
	for _, c := range []struct{ access, crossing, round, memory, window event.Cycles }{
		{1, 0, 1, 1, 1}, {10, 2, 3, 7, 1}, {11, 5, 2, 40, 5}, {300, 1, 1, 3, 25},
	} {
		cycles := func(body []uint32, settings ...string) event.Cycles {
			region := func(body []uint32) event.Cycles {
				_, record := succeed(t, onIbex(t, slices.Concat(prologue, []uint32{beginMarker, nop}, body, []uint32{nop, endMarker}, finish), append(settings,
					"map.code={base: 0x80000000, size: 4KiB, latency: 1}", fmt.Sprint("memory.latency=", c.memory),
					fmt.Sprint("units.keccak.device.latency=", c.access), fmt.Sprint("units.keccak.round.latency=", c.round),
					fmt.Sprintf("units.keccak.coprocessor={clock: 100MHz, queue: 2, crossing: %d, dma_lines: %d}", c.crossing, c.window))...))
				return record.Cycles
			}
			return region(body) - region(nil)
		}
		// As with a memory of that latency, ibex spends a cycle on the request and then waits for the answer.
		access := 1 + c.access
		assert.Equal(t, access, cycles([]uint32{d.store(buffer, page, rs1At)}), "a write, %v", c)
		assert.Equal(t, 3*access, cycles(times(3, d.load(scratch, page, pendingAt))), "three reads, %v", c)

		// Two cycles make the word. It reaches the device in the last cycle but one of its store, and a read that
		// has waited is answered in as many cycles after that as any other. Together those are one access.
		startAndWait := func(word uint32) []uint32 { return append(d.command(word), d.load(scratch, page, resultAt)) }
		command := func(work event.Cycles) event.Cycles { return 2 + c.access + c.crossing + work + c.crossing + c.access }
		assert.Equal(t, command(24*c.round), cycles(startAndWait(shatp)), "a command, %v", c)

		// With no L1D, the state's 200 bytes are 25 requests. Each takes two beats of the memory's channel, the first
		// of them after the latency. A window of them goes in each round trip, unless the channel is slower.
		const requests, beats, transfer = 25, 2, 1 + 200/8
		trip := c.memory + beats - 1
		burst := max(requests/c.window*trip+(c.window-1)*beats, trip+(requests-1)*beats)
		load := append([]uint32{d.store(buffer, page, rs1At)}, startAndWait(shatld)...)
		assert.Equal(t, access+command(burst+transfer), cycles(load), "a burst, %v", c)
		assert.Equal(t, access+command(requests/c.window*4+transfer), cycles(load, "map.data={base: 0x20000000, size: 4KiB, latency: 4}"),
			"a burst from a scratchpad, %v", c)
	}
}

func TestEachAccessPaysTheDevicesLatencyOnEveryCore(t *testing.T) {
	eachCore(t, func(t *testing.T, c core) {
		d := driver(c.xlen)
		body := times(5, slices.Concat([]uint32{d.store(buffer, page, rs1At)}, d.command(shatx), d.command(shatp), []uint32{d.load(scratch, page, resultAt)})...)
		cycles := func(latency int) event.Cycles {
			_, record := succeed(t, cyclesweep.Job{
				Machine: newMachine(t, c.preset, fmt.Sprintf("core.isa=rv%dimc", c.xlen), "platform=bare", keccakOnBus, "units.keccak.round.latency=20",
					"map.code={base: 0x80000000, size: 4KiB, latency: 1}", fmt.Sprint("units.keccak.device.latency=", latency)),
				Program: "words", ELF: bareWords(c.xlen, slices.Concat(prologue, []uint32{beginMarker}, body, []uint32{endMarker}, finish)...),
			})
			assert.EqualValues(t, 20, record.Counters["units.keccak.register_accesses"])
			return record.Cycles
		}
		assert.EqualValues(t, 20, cycles(11)-cycles(10))
	})
}

// exitWith ends a program with a register as its status.
func exitWith(register uint32) []uint32 { return []uint32{addi(a0, register, 0), li(a7, 93), ecall} }

func TestPendingCountsTheCommandsThatAreNotOver(t *testing.T) {
	const d = driver(32)
	slow := []string{"units.keccak.round.latency=1000", "units.keccak.coprocessor.queue=2"}
	pending := func(commands int, settings ...string) int {
		_, record := run(t, onIbex(t, slices.Concat(prologue, times(commands, d.command(shatp)...), []uint32{d.load(result, page, pendingAt)}, exitWith(result)), settings...))
		require.NotEqual(t, results.Fault, record.Status, record.Reason)
		return record.ExitStatus
	}
	assert.Equal(t, []int{0, 1, 3, 3}, []int{pending(0, slow...), pending(1, slow...), pending(3, slow...), pending(9, slow...)}, "one at work, and two in the queue")
	assert.Zero(t, pending(2, append(slow, "units.keccak.blocking=true")...))
}

func TestACommandsRegisterNumbersAreIgnored(t *testing.T) {
	const d = driver(32)
	write, read := iType(0x0b, 1, 0, 0, 3), iType(0x0b, 3, 0, 0, 3) // from x0, and to it
	_, record := run(t, onIbex(t, slices.Concat(prologue, []uint32{li(result, 42), d.store(result, page, rs1At)},
		d.command(write), d.command(read), d.command(shatp), []uint32{d.load(a1, page, resultAt)}, exitWith(a1))))
	assert.Equal(t, 42, record.ExitStatus, record.Reason)
}

func TestAnInterruptComesWhenTheLastCommandIsOver(t *testing.T) {
	const d, mcycle = driver(32), 0xb00
	arrival := func(round int, last, wait uint32) int {
		body := slices.Concat(prologue, enableExternal, d.command(shatr), d.command(last),
			[]uint32{li(scratch, 1), d.store(scratch, page, interruptAt), enableInterrupts, wait, spin})
		handler := slices.Concat([]uint32{csrRead(result, mcycle), iType(nop, 1, a1, result, 16)}, constant(a0, 0x3333),
			[]uint32{a0<<20 | a1<<15 | a1<<7 | 0x33, constant(a0, 0x100000)[0], d.store(a1, a0, 0)})
		_, record := run(t, onIbex(t, withHandler(body, handler...), "units.keccak.coprocessor.clock=100MHz", fmt.Sprint("units.keccak.round.latency=", round)))
		require.EqualValues(t, 1, record.Counters["bare.interrupts"], record.Reason)
		return record.ExitStatus
	}
	for _, wait := range []uint32{wfi, nop} {
		assert.Equal(t, 2*20, arrival(70, shatr, wait)-arrival(50, shatr, wait))
	}
	for round := 50; round < 60; round++ {
		// The end of DMA is not known ahead: 50 beats of the memory, and then the transfer.
		assert.Equal(t, 50+26-round, arrival(round, shatld, wfi)-arrival(round, shatr, wfi))
		assert.InDelta(t, arrival(round, shatld, wfi), arrival(round, shatld, nop), 4, "two jumps may have left the hart by then")
	}
}

func TestAMistakeInADriverNamesThePCAndTheFix(t *testing.T) {
	const illegal, bus, wild = 128 + 4, 128 + 7, 128 + 11
	for _, xlen := range []int{32, 64} {
		d, other := driver(xlen), driver(map[int]int{32: 16, 64: 32}[xlen])
		for _, c := range []struct {
			words  []uint32
			status int
			want   string
		}{
			{[]uint32{other.store(0, page, commandAt)}, bus, fmt.Sprintf("an access of %d bits, at offset 0x18, and its registers have %d: use a volatile", other, d)},
			{[]uint32{driver(8).load(a0, page, resultAt)}, bus, "an access of 8 bits"},
			{[]uint32{d.load(a0, page, 4)}, bus, "no register at offset 0x4: use a multiple of 8"},
			{[]uint32{d.store(0, page, 0x38)}, bus, "no register at offset 0x38"},
			{[]uint32{d.load(a0, page, commandAt)}, bus, "command register cannot be read: read result"},
			{[]uint32{d.store(0, page, pendingAt)}, bus, "pending register cannot be written"},
			{[]uint32{d.store(page, page, interruptAt)}, bus, "write 0 or 1"},
			{[]uint32{d.load(a0, page, -2)}, wild, "only a plain load or store that lies within a device"},
			{d.command(0), illegal, "the command 0x00000000 is not the unit's: bits 6 to 0 must be 0x0b, which is custom-0; `cyclesweep header` writes"},
			{d.command(aeskx), illegal, "bits 6 to 0 must be 0x0b"},
			{d.command(iType(0x0b, 7, 0, 0, 0)), illegal, "it has no such instruction"},
			{d.command(iType(0x0b, 0, 0, 0, 24)), illegal, `no "shatr 24"`},
			{d.command(iType(0x0b, 0, 0, 0, 1024)), illegal, "it would be shatr"},
			{append([]uint32{d.store(page, page, rs1At)}, d.command(shatst)...), wild, "a DMA fault in shatst: cannot write to address 0x40000000"},
			{[]uint32{shatp}, illegal, "is a device and so has no instructions in the core: build the program with the calls that `cyclesweep header` writes"},
		} {
			words := slices.Concat(prologue, c.words)
			job, start := onIbex(t, words), ramAt
			if xlen == 64 {
				job, start = cyclesweep.Job{Machine: newMachine(t, "minor", keccakOnBus), Program: "words", ELF: assemble(words...)}, textAt
			}
			_, record := run(t, job)
			assert.Equal(t, []any{results.Fault, c.status}, []any{record.Status, record.ExitStatus}, c.want)
			assert.Contains(t, record.Reason, c.want)
			assert.Contains(t, record.Reason, fmt.Sprintf("at pc %#x", start+4*len(words)-4))
		}
	}
}

func TestAWaitForADeviceThatCannotEndIsRefused(t *testing.T) {
	const d = driver(32)
	busy := slices.Concat(prologue, enableExternal, d.command(shatp))
	_, record := run(t, onIbex(t, append(busy, wfi)))
	assert.Contains(t, record.Reason, "nothing can wake the wfi at pc")
	_, record = run(t, onIbex(t, withHandler(append(busy, li(scratch, 1), d.store(scratch, page, interruptAt), enableInterrupts, spin), mret)))
	assert.Regexp(t, "a trap loop: external interrupt .* at pc .* must clear it at its source", record.Reason)

	job := wordsJob(t, append(slices.Clone(prologue), li(scratch, 1), driver(64).store(scratch, page, interruptAt))...)
	job.Machine = newMachine(t, "minor", keccakOnBus)
	_, record = succeed(t, job)
	assert.Contains(t, strings.Join(record.Warnings, ""), "no process under Linux can take")
}

func TestADeviceNeedsAPageToItself(t *testing.T) {
	for settings, want := range map[string]string{
		"units.keccak.device.address=0x40000100":                               "units.keccak.device.address: 0x40000100 lies inside a page",
		"units.aeskey.placement=device;units.aeskey.device.address=0x40000000": "units.keccak.device.address: the page at 0x40000000 overlaps the device units.aeskey; move",
		"map.tcm={base: 0x40000800, size: 64B, latency: 1}":                    "overlaps map.tcm",
		"map.tcm={base: 0x3fff0000, size: 1MiB, latency: 1}":                   "overlaps map.tcm",
	} {
		_, err := configs.LoadMachine("minor", append(strings.Split(settings, ";"), keccakOnBus)...)
		assert.ErrorContains(t, err, want)
	}
	for address, want := range map[string]string{
		"0x80000000": "overlaps a segment of the program; move the device", "0x2004000": "overlaps the board's CLINT", "0x10000000": "overlaps the board's UART",
		"0x7fe00000": "overlaps the program's stack", "0x100000000": "beyond the reach of RV32",
	} {
		_, err := cyclesweep.Run(t.Context(), onIbex(t, finish, "units.keccak.device.address="+address))
		assert.ErrorContains(t, err, "units.keccak.device.address: ")
		assert.ErrorContains(t, err, want)
	}
	underLinux := wordsJob(t)
	underLinux.Machine = newMachine(t, "minor", keccakOnBus, fmt.Sprint("units.keccak.device.address=", textAt))
	_, err := cyclesweep.Run(t.Context(), underLinux)
	assert.ErrorContains(t, err, "overlaps a segment of the program")

	_, err = configs.LoadMachine("minor", keccakOnBus, "units.aeskey.opcode=custom-0")
	assert.NoError(t, err, "a device takes no opcode from the core")
}

// randomDriver returns a program that keeps Keccak busy as a device and AES as a coprocessor, beside its own accesses
// to their buffers. Its handler turns the interrupt off.
func randomDriver(random *rand.Rand, d driver) []uint32 {
	const counter, cbo = 18, 0x0f
	var loop []uint32
	for i := range 40 {
		if marker, due := map[int]uint32{5: beginMarker, 30: endMarker}[i]; due {
			loop = append(loop, marker)
		}
		offset := uint32(8 * random.IntN(200))
		loop = append(loop, pick(random,
			d.command(pick(random, shatp, shatr1, shatx, shatrd)), d.command(pick(random, shatld, shatst)), d.command(pick(random, shatld, shatst)),
			[]uint32{addi(buffer, buffer, int32(offset)), d.store(buffer, page, rs1At)},
			d.poll(), []uint32{d.load(result, page, pick[int32](random, resultAt, pendingAt)), d.store(result, buffer, offset)},
			[]uint32{li(scratch, 1), d.store(scratch, page, interruptAt)},
			[]uint32{enableInterrupts ^ 0x1000, li(scratch, 1), d.store(scratch, page, interruptAt), wfi, enableInterrupts},
			[]uint32{pick(random, aesld16, aesenc16, aesld16|1<<12)}, []uint32{fence}, []uint32{iType(cbo, 2, 0, buffer, random.Int32N(3))},
			[]uint32{d.load(result, buffer, int32(offset)), d.store(result, buffer, offset/2), d.store(result, buffer, offset+64)},
			[]uint32{li(result, 1+offset/16), addi(result, result, -1), 0xfe001ee3 | result<<15},
			[]uint32{li(result, 30), addi(buffer, buffer, 64), d.load(a0, buffer, 0), d.store(a0, buffer, 8), addi(result, result, -1), 0xfe0018e3 | result<<15},
		)...)
	}
	back := uint32(-4 * (len(loop) + 1))
	repeat := 1<<31 | back>>5&63<<25 | counter<<15 | 1<<12 | back&30<<7 | 1<<7 | 0x63
	body := slices.Concat(prologue, enableExternal, []uint32{d.store(buffer, page, rs1At), li(counter, 6), enableInterrupts},
		loop, []uint32{addi(counter, counter, -1), repeat}, finish)
	return withHandler(body, d.store(0, page, interruptAt), mret)
}

func TestShortcutsAreExactWithDevices(t *testing.T) {
	byKey := extremeSettings(t)
	var interrupts uint64
	for seed := range *machines {
		random := rand.New(rand.NewPCG(seed, 17))
		preset, xlen := pick(random, "minor", "cva6", "ibex", "ibex-maxperf"), pick(random, 32, 64)
		var settings []string
		if random.IntN(2) == 0 {
			settings = slices.DeleteFunc(randomSettings(random, preset, byKey), func(s string) bool { return strings.HasPrefix(s, "units.") || takesAges(s) })
		}
		settings = append(settings, "platform=bare", fmt.Sprintf("core.isa=rv%dimc_zicbom", xlen), keccakOnBus, "units.keccak.states=2",
			fmt.Sprint("units.keccak.device.latency=", pick(random, 1, 2, 10)), fmt.Sprint("units.keccak.round.latency=", pick(random, 1, 3, 20)),
			"units.aeskey.placement=coprocessor", "units.aeskey.background_dma=true")
		for _, unit := range []string{"keccak", "aeskey"} {
			settings = append(settings, fmt.Sprintf("units.%s.coprocessor={clock: %dMHz, queue: %d, crossing: %d, dma_lines: %d, coherent: %t}",
				unit, 50+random.IntN(2000), 1+random.IntN(4), random.IntN(3), 1+random.IntN(8), random.IntN(3) > 0))
		}
		if random.IntN(4) == 0 {
			settings = append(settings, "map.data={base: 0x20000000, size: 8KiB, latency: 3}")
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Logf("--machine %s --set %s", preset, strings.Join(settings, " --set "))
			job := cyclesweep.Job{Machine: newMachine(t, preset, settings...), Program: "words", ELF: bareWords(xlen, randomDriver(random, driver(xlen))...), InstructionLimit: 20_000}
			job.FastForward = pick(random, cyclesweep.FastForwardOff, cyclesweep.FastForwardOff, cyclesweep.FastForwardWarm, cyclesweep.FastForwardCold)
			assertExact(t, job)
			var quick, plain bytes.Buffer
			job.Outputs.Profile = &quick
			_, record := run(t, job)
			job.Outputs.Profile, job.NoShortcuts = &plain, true
			run(t, job)
			assert.True(t, bytes.Equal(plain.Bytes(), quick.Bytes()), "the profiles differ")
			assert.NotEqual(t, results.Fault, record.Status, record.Reason)
			interrupts += record.Counters["bare.interrupts"]
		})
	}
	assert.Greater(t, interrupts, *machines)
}
