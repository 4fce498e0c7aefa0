package test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
)

// More instructions, for programs in machine mode.
const (
	ebreak  = 0x00100073
	mret    = 0x30200073
	wfi     = 0x10500073
	illegal = 0xffffffff
	spin    = 0x0000006f

	ramAt = 0x8000_0000
)

func csrWrite(csr, register uint32) uint32 { return csr<<20 | register<<15 | 0x1073 }
func csrRead(register, csr uint32) uint32  { return csr<<20 | register<<7 | 0x2073 }
func addi(rd, rs1 uint32, imm int32) uint32 {
	return uint32(imm)<<20 | rs1<<15 | rd<<7 | nop
}

// withHandler sets mtvec to a handler that follows the body. The body starts at ramAt+12.
func withHandler(body []uint32, handler ...uint32) []uint32 {
	const auipc, mtvec = 0x17, 0x305
	return slices.Concat([]uint32{a1<<7 | auipc, addi(a1, a1, int32(12+4*len(body))), csrWrite(mtvec, a1)}, body, handler)
}

// bareWords is a program in a segment with no permissions at all.
func bareWords(xlen int, words ...uint32) []byte {
	code, _ := binary.Append(nil, binary.LittleEndian, words)
	return testenv.ELF(xlen, ramAt, []testenv.Segment{{Address: ramAt, Data: code}})
}

func bareJob(t testing.TB, isa string, words ...uint32) cyclesweep.Job {
	xlen := map[string]int{"rv32": 32, "rv64": 64}[isa[:4]]
	return cyclesweep.Job{
		Machine: newMachine(t, "cva6", "platform=bare", "core.isa="+isa), Program: "words", ELF: bareWords(xlen, words...), InstructionLimit: 1e7,
	}
}

func TestABareProgramThatCannotGoOnEndsWithItsCauseAndPC(t *testing.T) {
	const sp, mie, mcause, semihostingStart = 2, 0x304, 0x342, 0x01f01013
	for _, c := range []struct {
		words  []uint32
		status int
		want   string
	}{
		{[]uint32{nop, illegal}, 132, "a trap with no handler, since mtvec was never set: illegal instruction (mcause 0x2) at pc 0x80000004"},
		{[]uint32{semihostingStart, ebreak}, 133, "breakpoint (mcause 0x3) at pc 0x80000004"},
		{[]uint32{li(a7, 96), ecall}, 159, "ecall from machine mode (mcause 0xb) at pc 0x80000004; the host answers a few of Linux's calls"},
		{[]uint32{0x20c5a533}, 132, "it needs the Zba extension, which core.isa does not list: add --set core.isa=rvXXimac_zba"},
		{[]uint32{li(a0, 1), 0x00a5202f}, 135, "store address misaligned (mcause 0x6) at pc 0x80000004 (amoadd.w"},
		{[]uint32{li(a0, 128), csrWrite(mie, a0), 0x30046073}, 159, "timer interrupt (mcause 0x8"},
		{withHandler([]uint32{ebreak}, illegal), 133, "a trap loop: breakpoint (mcause 0x3) at pc 0x8000000c"},
		{withHandler([]uint32{ebreak}, nop, illegal), 133, "its handler traps again and again, with illegal instruction (mcause 0x2) at pc 0x80000014"},
		{withHandler([]uint32{ebreak}, addi(sp, sp, -16), illegal), 133, "its handler traps again and again"},
		{withHandler([]uint32{illegal}, csrRead(a0, mcause), mret), 132, "a trap loop: illegal instruction (mcause 0x2) at pc 0x8000000c"},
		{withHandler([]uint32{illegal}, addi(a0, a0, 1), mret), 132, "does not step mepc past it"},
		{withHandler([]uint32{li(a0, 128), csrWrite(mie, a0), 0x30046073, spin}, mret), 159, "its handler returns with it still pending"},
		{withHandler([]uint32{ecall}, mret), 159, "a trap loop: ecall from machine mode (mcause 0xb) at pc 0x8000000c"},
		{withHandler([]uint32{illegal}, spin), 132, "a trap whose handler never returns: illegal instruction (mcause 0x2) at pc 0x8000000c"},
		{[]uint32{nop, wfi}, 137, "nothing can wake the wfi at pc 0x80000004: mie enables no interrupt"},
		{[]uint32{li(a0, 8), csrWrite(mie, a0), wfi}, 137, "no interrupt that mie enables will ever be pending"},
		{[]uint32{nop, spin}, 124, "it loops for ever at pc 0x80000004"},
	} {
		for _, width := range []string{"32", "64"} {
			_, record := run(t, bareJob(t, "rv"+width+"imac", c.words...))
			assert.Contains(t, record.Reason, strings.ReplaceAll(c.want, "XX", width))
			assert.Equal(t, c.status, record.ExitStatus, record.Reason)
			assert.Less(t, record.Instructions, uint64(110_000), record.Reason)
		}
	}
}

func TestAProgramMayTrapAsOftenAsItLikes(t *testing.T) {
	const mepc, a2, loop = 0x341, 12, 0xfe061ce3 // bnez a2, -8
	body := []uint32{0x00002637, ecall, addi(a2, a2, -1), loop, 0x001005b7, 0x00005537, addi(a0, a0, 0x555), 0x00a5a023}
	for _, back := range [][]uint32{{csrWrite(mepc, a0), mret}, {0x00050067}} { // the second is jr a0
		_, record := succeed(t, bareJob(t, "rv32ic", withHandler(body, append([]uint32{csrRead(a0, mepc), addi(a0, a0, 4)}, back...)...)...))
		assert.EqualValues(t, 0x2000, record.Counters["bare.exceptions"])
	}
}

func TestCountersCanBeSetAndStopped(t *testing.T) {
	const minstret, minstreth, mcycle, inhibit, a2 = 0xb02, 0xb82, 0xb00, 0x320, 12
	for _, c := range []struct {
		words []uint32
		want  int
	}{
		{[]uint32{nop, nop, csrRead(a0, minstret)}, 2},
		{[]uint32{li(a2, 40), csrWrite(minstret, a2), nop, csrRead(a0, minstret)}, 41},
		{[]uint32{addi(a2, 0, -1), csrWrite(minstret, a2), nop, csrRead(a0, minstreth)}, 1},
		{[]uint32{li(a2, 5), csrWrite(inhibit, a2), csrWrite(mcycle, a2), nop, nop, csrRead(a0, mcycle)}, 5},
		{[]uint32{li(a2, 4), csrWrite(inhibit, a2), csrWrite(minstret, a2), nop, csrWrite(inhibit, 0), nop, csrRead(a0, minstret)}, 5},
	} {
		_, record := run(t, bareJob(t, "rv32i", append(c.words, li(a7, 93), ecall)...))
		assert.Equal(t, c.want, record.ExitStatus, "%x", c.words)
	}
}

func TestAJumpToAHalfwordTrapsAtTheJumpWithoutC(t *testing.T) {
	const ra, auipc = 1, 0x17
	for _, jump := range []uint32{
		0x006000ef,       // jal ra, +6
		0x00000363,       // beq zero, zero, +6
		10<<20 | 0x500e7, // jalr ra, 10(a0)
		10<<20 | 0x50067, // jr 10(a0)
	} {
		// The handler's exit status is ra + mtval - mepc.
		const sub, add, finisher = 0x40b50533, 0x00150533, 0x001005b7
		body := []uint32{0x00001363, a0<<7 | auipc, jump, nop, nop} // the first is a bne that falls through
		_, record := run(t, bareJob(t, "rv32im", withHandler(body, csrRead(a0, 0x343), csrRead(a1, 0x341), sub, add,
			0x01051513, 0x000035b7, addi(a1, a1, 0x333), 0x00b56533, finisher, 0x00a5a023)...))
		assert.Equal(t, []any{6, uint64(1)}, []any{record.ExitStatus, record.Counters["bare.exceptions"]}, "%#x: %s", jump, record.Reason)
	}
}

func TestAProgramForAnotherMachineIsToldTheFlag(t *testing.T) {
	exit := []uint32{li(a0, 0), li(a7, 93), ecall}
	semihosting := []uint32{0x01f01013, ebreak, 0x40705013}
	code, _ := binary.Append(nil, binary.LittleEndian, semihosting)
	calling := func(xlen int) []byte {
		return testenv.ELF(xlen, ramAt, []testenv.Segment{{Address: ramAt, Flags: elf.PF_R | elf.PF_X, Data: code}})
	}
	for _, c := range []struct {
		program  []byte
		settings []string
		want     string
	}{
		{bareWords(32, exit...), []string{"core.isa=rv64gc"}, "use --machine ibex, or add --set core.isa=rv32imafdc"},
		{bareWords(64, exit...), []string{"core.isa=rv32imc"}, "the machine is RV32: use --machine cva6"},
		{calling(64), []string{"platform=linux"}, "add --set platform=bare"},
		{calling(32), []string{"platform=linux", "core.isa=rv32i"}, "add --set platform=bare"},
		{assemble(csrRead(a0, 0xf14)), nil, "add --set platform=bare"},
		{bareWords(64, exit...), nil, "in an executable segment; if it is a bare-metal program, add --set platform=bare"},
		{assemble(wfi), nil, "add --set platform=bare"},
		{assemble(0x100005b7, 0x00a58023), nil, "it looks like a bare-metal program: add --set platform=bare"}, // a store to the UART
		{testenv.ELF(64, 0x10, []testenv.Segment{{Address: ramAt, Data: code}}), []string{"platform=bare"}, "the entry point 0x10"},
	} {
		record, _ := cyclesweep.Run(t.Context(), cyclesweep.Job{Machine: newMachine(t, "minor", c.settings...), Program: "words", ELF: c.program})
		assert.Contains(t, record.Reason, c.want)
	}
	// Its first instruction for a float needs only F, and the advice must not stop there.
	job := newJob(t, compileBare(t, "library.c", 64, "--specs=picolibc.specs", "--oslib=semihost", "--crt0=hosted", "-march=rv64imafdc", "-mabi=lp64d"), "core.isa=rv64imac")
	_, record := run(t, job)
	assert.Regexp(t, `needs the F extension.*add --set core.isa=rv64imafdc$`, record.Reason)

	_, err := cyclesweep.Run(t.Context(), newJob(t, compile(t, "libc.c"), "platform=bare"))
	assert.ErrorContains(t, err, "a program for Linux, and the platform is bare: add --set platform=linux")
}

func TestWriteAndExitWorkOnEveryCoreAndPlatform(t *testing.T) {
	const auipc, a2 = 0x17, 12
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32{
		a1<<7 | auipc, addi(a1, a1, 36), li(a0, 1), li(a2, 4), li(a7, 64), ecall, addi(a0, a0, 3), li(a7, 93), ecall, 0x0a217968,
	})
	eachCore(t, func(t *testing.T, c core) {
		for _, platform := range []string{"auto", "linux", "bare"} {
			output, record := run(t, cyclesweep.Job{
				Machine: newMachine(t, c.preset, "platform="+platform, fmt.Sprintf("core.isa=rv%di", c.xlen)), Program: "words",
				ELF: testenv.ELF(c.xlen, ramAt, []testenv.Segment{{Address: ramAt, Flags: elf.PF_R | elf.PF_X, Data: code}}),
			})
			assert.Equal(t, []any{"hy!\n", results.Exit, 7, uint64(9)}, []any{output, record.Status, record.ExitStatus, record.Instructions})
		}
	})
}

func TestTheUARTReadsStandardInputToItsEnd(t *testing.T) {
	const base, status, ready, wait = 0x100005b7, 0x0055c603, 0x00167613, 0xfe060ce3
	const receive, send, again = 0x0005c503, 0x00a58023, 0xfe9ff06f
	job := bareJob(t, "rv32i", base, status, ready, wait, receive, addi(a0, a0, 1), send, again)
	job.Stdin = strings.NewReader("HAL")
	output, record := run(t, job)
	assert.Equal(t, "IBM", output)
	assert.Contains(t, record.Reason, "it waits for input from the UART before pc 0x80000008, and standard input has ended")
}

func TestTheCommitLogHasSpikesWidths(t *testing.T) {
	const convert, mscratch, store = 0xd00570d3, 0x340, 0x00a02423 // fcvt.s.w f1, a0; and sw a0, 8(zero)
	for isa, want := range map[string]string{
		"rv32imafd": `core   0: 3 0x80000000 (0xfff00513) x10 0xffffffff
core   0: 3 0x80000004 (0xd00570d3) f1  0xffffffffbf800000
core   0: 3 0x80000008 (0x34051073) c832_mscratch 0xffffffff
core   0: 3 0x8000000c (0x340025f3) x11 0xffffffff
core   0: 3 0x80000010 (0x00a02423) mem 0x00000008 0xffffffff
`,
		"rv64imafc": `core   0: 3 0x0000000080000000 (0xfff00513) x10 0xffffffffffffffff
core   0: 3 0x0000000080000004 (0xd00570d3) f1  0xbf800000
`,
	} {
		var log bytes.Buffer
		job := bareJob(t, isa, addi(a0, 0, -1), convert, csrWrite(mscratch, a0), csrRead(a1, mscratch), store, wfi)
		job.Outputs.CommitLog = &log
		run(t, job)
		require.Equal(t, want, log.String()[:len(want)])
	}
}

func TestOnRV32AUnitMovesHalfALane(t *testing.T) {
	const write, xor, read, upper, lane = 0x100b, 0x200b, 0x300b, 1 << 28, 3 << 20
	const store, load = 0x500b, 0x00002503 // shatst (zero); and lw a0, 0(zero)
	exit := []uint32{li(a7, 93), ecall}
	moves := []uint32{li(a1, 5), a1<<15 | lane | upper | write, li(a1, 9), a1<<15 | lane | write, a1<<15 | lane | upper | xor}
	for word, want := range map[uint32]int{a0<<7 | lane | read: 9, a0<<7 | lane | upper | read: 12, 24<<20 | load: 9, 28<<20 | load: 12} {
		_, record := run(t, bareJob(t, "rv32i", slices.Concat(moves, []uint32{store, word}, exit)...))
		assert.Equal(t, want, record.ExitStatus, record.Reason)
	}
	_, record := run(t, bareJob(t, "rv64i", moves...))
	assert.Contains(t, record.Reason, "illegal instruction (mcause 0x2) at pc 0x80000004")
}

// Random words meet traps, devices, steps and self-modifying code in ways that no written program does.
func TestRandomWordsRunAlikeWithoutShortcuts(t *testing.T) {
	const mepc, gp = 0x341, 3
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 15))
		c := cores(t)[int(seed)%len(cores(t))]
		body := []uint32{0x02004437, 0x100004b7, 0x80001137, li(a0, 0x88), csrWrite(0x304, a0)} // s0, s1 and sp point to the CLINT, the UART and RAM
		for len(body) < 400 {
			word := random.Uint32()
			if opcode := []uint32{0x03, 0x23, 0x13, 0x33, 0x73, 0x2f, 0x0f, 0, 0}[random.IntN(9)]; opcode != 0 {
				word = word&^(0x7f<<25|31<<15|0x7f) | []uint32{2, 8, 9, 10}[random.IntN(4)]<<15 | opcode
			} else if word&0xe003 != 0xa001 { // no jump, to keep the run among these words
				word = word&0xfffe | 0x0001<<16
			}
			body = append(body, word)
		}
		body = append(body, 0x800001b7, 0x00018067) // back to the start
		isa := fmt.Sprintf("core.isa=rv%dimafd_zca_zcb_zcmp_zk_zks_zicbom_zicboz", c.xlen)
		job := cyclesweep.Job{Machine: newMachine(t, c.preset, "platform=bare", isa), Program: "words", InstructionLimit: 8000}
		job.ELF = bareWords(c.xlen, withHandler(body, csrRead(gp, mepc), addi(gp, gp, 4), csrWrite(mepc, gp), mret)...)
		output, record := run(t, job)
		job.NoShortcuts = true
		plainOutput, plain := run(t, job)
		require.Equal(t, []any{plainOutput, plain}, []any{output, record}, "seed %d", seed)
	}
}
