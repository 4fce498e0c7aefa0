package model_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/cmodel"
	"github.com/cyclesweep/cyclesweep/units/model"
	"github.com/cyclesweep/cyclesweep/units/unitstest"
)

const summer = `
#include <cyclesweep_model.h>
#ifndef START
#define START 100
#endif
static const uint64_t weights[] = {1, 10, 100, 1000};
static uint64_t total = START, calls;
static __attribute__((noinline)) void fetch(uint64_t *to, uint64_t from, uint64_t words) { model_load(to, from, 8 * words); }

uint64_t weigh(uint64_t a, uint64_t b, uint64_t c, uint64_t imm) { return a + 10 * b + 100 * c + weights[imm]; }
uint64_t add(uint64_t address, uint64_t words) {
	uint64_t buffer[32];
	calls++;
	fetch(buffer, address, words);
	for (uint64_t i = 0; i < words; i++) total += buffer[i];
	model_work(words);
	return total;
}
void put(uint64_t address) { model_store(address, &calls, 8); }`

const summerKeys = `
transfer: {latency: 3, bytes_per_cycle: 8},
instructions: {
  weigh: {encoding: "rrrrr ii ttttt sssss 000 ddddd", latency: 5},
  add:   {encoding: "0000000 ttttt sssss 001 ddddd", latency: 2, per_work: 4},
  put:   {encoding: "0000000 00000 sssss 010 00000", latency: 1}}`

func checkSummer(t *testing.T, b bench) {
	t.Helper()
	const base = unitstest.MemoryBase
	b.Store(base, binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, 7), 20))
	weigh := b.do("weigh", units.Call{Rs1: 1, Rs2: 2, Rs3: 3, Imm: 3})
	add := b.do("add", units.Call{Rs1: base, Rs2: 12})
	_, err := b.Run("add", units.Call{Rs1: 8, Rs2: 1})
	assert.ErrorContains(t, err, "cannot read from address 0x8", "the guest's own fault")
	put := b.do("put", units.Call{Rs1: base})
	b.Drain()

	assert.Equal(t, []uint64{1321, 127}, []uint64{weigh.Rd, add.Rd})
	assert.Equal(t, []string{"weigh a0, a1, a2, a3, 3", "add a0, (a1), a2"}, []string{weigh.Disassembly, add.Disassembly})
	var calls [8]byte
	b.Load(base, calls[:])
	assert.Equal(t, [8]byte{1}, calls, "a call that faults leaves the state as it was")

	const line = unitstest.LineLatency
	took := func(r *unitstest.Result) event.Cycles { return r.Done - r.Issue }
	assert.Equal(t, []event.Cycles{5, 2*line + (3 + 96/8) + 2 + 12*4, line + 3 + 1}, []event.Cycles{took(weigh), took(add), took(put)})
}

func TestEachCompilerGivesTheValuesAndCyclesWorkedOutByHand(t *testing.T) {
	for _, compiler := range []string{bareGCC, linuxGCC, "clang"} {
		t.Run(compiler, func(t *testing.T) {
			t.Setenv(cmodel.CompilerVariable, testenv.Tool(t, compiler))
			d := newDesk(t, "mine.c", summer)
			checkSummer(t, d.bench("model: mine.c,"+summerKeys))
			var hardware units.Hardware
			d.machine("model: mine.c," + summerKeys).Units["mine"].Build(&hardware)
			assert.EqualValues(t, 16, hardware.States[0].Size, "constants are not state")
		})
	}
}

func TestOperandsAreConvertedAsACallInCWould(t *testing.T) {
	const source = `#include <stdbool.h>
#include <stdint.h>
static _Thread_local uint64_t base;
static volatile int hundred = 100;
__attribute__((constructor)) static void prepare(void) { base = hundred; }
uint32_t above(const uint32_t a) { return a > 0x90000000 ? 0x80000000 : 1; }
int64_t product(int32_t a, int16_t b) { return (int64_t)a * b; }
uint64_t small(uint8_t a, bool b) { return base++ + a + b; }
uint64_t again(uint64_t a) { return above(a) + small(a, 0); }
void nothing(uint64_t a) { base = a; }`
	keys := "model: mine.c, instructions: {"
	for i, name := range []string{"above", "product", "small", "again", "nothing"} {
		keys += fmt.Sprintf(`%s: {latency: 1, encoding: "0000000 ttttt sssss %03b ddddd"},`, name, i)
	}
	for _, compiler := range []string{bareGCC, linuxGCC, "clang"} {
		t.Run(compiler, func(t *testing.T) {
			t.Setenv(cmodel.CompilerVariable, testenv.Tool(t, compiler))
			b := newDesk(t, "mine.c", source).bench(keys + "}")
			rd := func(name string, rs1, rs2 uint64) int64 { return int64(b.do(name, units.Call{Rs1: rs1, Rs2: rs2}).Rd) }
			assert.Equal(t, []int64{-1 << 31, 1, 6, 100 + 0xff + 1, 0}, []int64{
				rd("above", 0xa0000000, 0), rd("above", 0xffffffff00000005, 0), rd("product", 0xfffffffe, 0x1fffd), rd("small", 0x1ff, 0x100), rd("nothing", 9, 0),
			})
		})
	}
}

func TestAPrebuiltModelNeedsNoCompiler(t *testing.T) {
	for _, relax := range []string{"-mrelax", "-mno-relax"} {
		t.Run(relax, func(t *testing.T) {
			d := newDesk(t, "mine.c", summer, "cyclesweep_model.h", string(model.Header()))
			d.build(bareGCC, "mine.c", "-I.", "-ffreestanding", "-nostdlib", "-Wl,-e,0", relax)
			t.Setenv("PATH", "")
			checkSummer(t, d.bench("model: built.elf,"+summerKeys))
			_, err := d.load("model: mine.c," + summerKeys)
			assert.ErrorContains(t, err, "apt install gcc-riscv64-unknown-elf")
		})
	}
}

func TestAReferenceImplementationIsIncludedAsItIs(t *testing.T) {
	for _, compiler := range []string{bareGCC, linuxGCC, "clang"} {
		t.Run(compiler, func(t *testing.T) {
			t.Setenv(cmodel.CompilerVariable, testenv.Tool(t, compiler))
			d := newDesk(t, "ref/crc.c", `
#include <assert.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "api.h"
uint32_t crc(const char *text) {
	struct { char bytes[300]; } copy = {0}, other;
	assert(strlen(text) < sizeof copy);
	memcpy(copy.bytes + 3, text, strlen(text));
	memmove(copy.bytes + 5, copy.bytes + 3, 290), memmove(copy.bytes + 1, copy.bytes + 5, 290);
	other = copy, memset(&copy, 1, sizeof copy);
	uint32_t sum = ~0;
	for (const char *c = other.bytes + 1; *c; c++) sum = step(sum ^ *c);
	printf("%" PRIx32 "\n", sum);
	return ~sum;
}
int main(void) { char *text = malloc(9); sprintf(text, "%d", rand()); return crc(text); }`,
				"ref/api.h", "uint32_t step(uint32_t);",
				"it's $(odd) -name.c", "unsigned step(unsigned x) { for (int i = 0; i < 8; i++) x = x >> 1 ^ (x & 1) * POLY; return x; }",
				"mine.c", "#include \"ref/crc.c\"\nuint64_t round(uint64_t a) { return crc(TEXT) + __builtin_popcountll(a); }")
			b := d.bench(`model: [mine.c, "it's $(odd) -name.c"], parameters: {POLY: 0xedb88320, TEXT: '"$(a b); -o x, and more"'},
				instructions: {round: {latency: 1, encoding: ` + rType + `}}`)
			assert.EqualValues(t, crc32.ChecksumIEEE([]byte("$(a b); -o x, and more"))+3, b.do("round", units.Call{Rs1: 7}).Rd)
		})
	}
}

func TestWideArithmeticLinksWithEachCompiler(t *testing.T) {
	for _, compiler := range []string{bareGCC, "clang"} {
		t.Run(compiler, func(t *testing.T) {
			t.Setenv(cmodel.CompilerVariable, testenv.Tool(t, compiler))
			d := newDesk(t, "mine.c", "long f(long a, long b) { return (unsigned __int128)a * a % b - (__int128)a * -a % b; }")
			const a, q = 0x7123456789abcdef, 0x7fffffff00000001
			high, low := bits.Mul64(a, a)
			want := bits.Rem64(high, low, q)
			b := d.bench("model: mine.c, instructions: {f: {latency: 1, encoding: " + rType + "}}")
			assert.Equal(t, 2*want, b.do("f", units.Call{Rs1: a, Rs2: q}).Rd)
		})
	}
}

func TestTheHeapIsReusedAndIsEachThreadsOwn(t *testing.T) {
	d := newDesk(t, "mine.c", `#include <stdlib.h>
static struct link { struct link *next; long value; } *list;
long f(long a) {
	for (int i = 0; i < 40; i++) { char *scratch = malloc(1 << 20); scratch[0] = 1, free(scratch); }
	struct link *first = calloc(1, sizeof *first);
	*first = (struct link){list, first->value + a}, list = first;
	return first->next ? first->next->value : 0;
}`)
	const keys = "model: mine.c, transfer: {latency: 1, bytes_per_cycle: 8}, instructions: {f: {latency: 2, encoding: " + rType + "}}"
	b := d.bench(keys)
	b.do("f", units.Call{Rs1: 7})
	assert.EqualValues(t, 7, b.do("f", units.Call{Rs1: 8}).Rd)
	assert.NoError(t, unitstest.Check(d.machine(keys).Units["mine"]))
}

func TestOnlyAUnitWithoutStateIsPipelined(t *testing.T) {
	d := newDesk(t, "mine.c", "long n; long f(long a) { return STATE ? n += a : a; }")
	for state, second := range map[string]event.Cycles{"0": 2, "1": 6} {
		b := d.bench("model: mine.c, instructions: {f: {latency: 6, interval: 2, encoding: "+rType+"}}", "units.mine.parameters.STATE="+state)
		b.do("f", units.Call{})
		assert.Equal(t, second, b.do("f", units.Call{}).Issue)
	}
}

func TestMemoryIsFoundThroughAPointerToAFunction(t *testing.T) {
	d := newDesk(t, "mine.c", `#include <cyclesweep_model.h>
static uint64_t one(uint64_t a) { return 1; }
static uint64_t load(uint64_t a) { model_load(&a, a, 8); return a; }
static uint64_t (*const table[])(uint64_t) = {one, load};
uint64_t f(uint64_t a, uint64_t b) { return table[b](a); }`)
	b := d.bench("model: mine.c, transfer: {latency: 1, bytes_per_cycle: 8}, instructions: {f: {latency: 1, encoding: " + rType + "}}")
	b.Store(unitstest.MemoryBase, []byte{42})
	assert.EqualValues(t, 42, b.do("f", units.Call{Rs1: unitstest.MemoryBase, Rs2: 1}).Rd)
}

func TestEachThreadHasItsOwnState(t *testing.T) {
	d := newDesk(t, "mine.c", "static long total = 1000, pad[7]; long f(long a) { pad[a & 3]++; return (total += a) + pad[4 + (a & 1)]; }",
		"mine.v", `module mine(input clk, reset, cmd_valid, rsp_ready, output cmd_ready, rsp_valid, input [9:0] cmd_payload_function_id,
			input [63:0] cmd_payload_inputs_0, cmd_payload_inputs_1, output [63:0] rsp_payload_outputs_0);
		reg [63:0] start, sums[0:6];
		wire [2:0] at = cmd_payload_inputs_1;
		assign cmd_ready = 1, rsp_valid = cmd_valid, rsp_payload_outputs_0 = start + sums[at] + cmd_payload_inputs_0;
		always @(posedge clk) if (reset) start <= 1000; else if (cmd_valid) {start, sums[at]} <= {start + cmd_payload_inputs_0 - 64'd1, sums[at] + 64'd1};
		endmodule`)
	t.Run("C", func(t *testing.T) {
		checkThreads(t, d, "model: mine.c, instructions: {f: {latency: 1, encoding: "+rType+"}}")
	})
	t.Run("Verilog", func(t *testing.T) {
		testenv.Tool(t, "yosys")
		checkThreads(t, d, "model: mine.v, instructions: {f: {encoding: "+rType+"}}")
	})
}

// checkThreads takes a unit with 64 bytes of state, whose f adds to a total that starts at 1000.
func checkThreads(t *testing.T, d desk, keys string) {
	d.TB = t
	const transfer = "units.mine.transfer={latency: 1, bytes_per_cycle: 8}"
	program := d.guest(d.machine(keys), `
#include <pthread.h>
#include <stdio.h>
void *work(void *step) { for (int i = 0; i < 5; i++) mine_f(step, 0), sched_yield(); return (void *)mine_f(0, 0); }
int main(void) {
	pthread_t other; void *theirs;
	mine_f(1, 0);
	pthread_create(&other, 0, work, (void *)100);
	long ours = (long)work((void *)2);
	pthread_join(other, &theirs);
	printf("%ld %ld", ours, (long)theirs);
}`, linuxGCC)

	record, printed := run(t, d.machine(keys, transfer), program)
	assert.Equal(t, "1011 1500", printed)
	moves := record.Counters["units.mine.state_saves"] + record.Counters["units.mine.state_restores"]
	require.Greater(t, moves, uint64(10))
	slower, _ := run(t, d.machine(keys, transfer, "units.mine.transfer.bytes_per_cycle=1"), program)
	assert.InEpsilon(t, moves*(64-64/8), uint64(slower.CPIStack["context_switch"]-record.CPIStack["context_switch"]), 0.1, "64 bytes move each time")

	record, _ = run(t, d.machine(keys), program)
	assert.Equal(t, results.Fault, record.Status)
	assert.Contains(t, record.Reason, "a second thread uses its state, and nothing says what moving that costs; give the unit a transfer")
}

func TestAModelThatFailsEndsTheRunAndSaysWhere(t *testing.T) {
	d := newDesk(t, "mine.c", `#include <assert.h>
#include <cyclesweep_model.h>
static __attribute__((noinline)) uint64_t deep(volatile uint64_t *n) { volatile uint64_t next[99] = {*n}; return *n ? deep(next) + next[1] : 0; }
uint64_t f(uint64_t how, uint64_t address) {
	uint64_t word = 1;
	if (how == 0) for (;;) __asm__ volatile("nop; nop; nop; nop; nop; nop; nop");
	if (how == 1) return *(volatile uint64_t *)address;
	assert(how != 2);
	if (how == 3) return deep(&word);
	if (how == 4) model_load(&word, address, -1);
	if (how == 5) for (;;) model_load(&word, address, 8);
	if (how == 6) model_work(-1);
	if (how == 7) __asm__ volatile("ecall");
	if (how == 8) model_load(0, address, 8);
	return 0;
}`)
	machine := d.machine("model: mine.c, transfer: {latency: 1, bytes_per_cycle: 8}, instructions: {f: {latency: 1, per_work: 1000000, encoding: " + rType + "}}")
	program := d.guest(machine, `#include <signal.h>
#include <stdlib.h>
int main(int argc, char **argv) { for (int s = 1; s < 32; s++) signal(s, exit); return mine_f(atoi(argv[1]), argv); }`, linuxGCC)
	for how, want := range []string{
		"still running in f() after 200 million",
		"faulted in f(): cannot read from address",
		"trapped in f(): an assert failed",
		"overflowed its stack of 8 MiB",
		"model_load of 18446744073709551615 bytes",
		"has called model_load 1048576 times",
		"more than the limit of 1000000000 cycles",
		"made a system call",
		"faulted in f(): cannot write to address 0x0",
	} {
		record, _ := run(t, machine, program, string(rune('0'+how)))
		assert.Equal(t, results.Fault, record.Status)
		assert.Regexp(t, `at pc 0x\w+ in main\+0x\w+ \(f \w+, .*\): units.mine stopped the run in f: `, record.Reason)
		assert.Contains(t, record.Reason, want)
	}
}
