package model_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/results"
)

// keccakRound is written for clarity, with loops and tables, as a reference implementation is.
const keccakRound = `
#include <stdint.h>
static uint64_t a[25];
static const uint8_t rho[25] = {0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14};
static uint64_t rotate(uint64_t x, unsigned by) { return x << by | x >> (-by & 63); }
uint64_t mix(uint64_t constant) {
	uint64_t c[5], b[25];
	for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
	for (int x = 0; x < 5; x++)
		for (int y = 0; y < 5; y++)
			b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(a[x + 5 * y] ^ c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1), rho[x + 5 * y]);
	for (int y = 0; y < 25; y += 5)
		for (int x = 0; x < 5; x++) a[x + y] = b[x + y] ^ (~b[(x + 1) % 5 + y] & b[(x + 2) % 5 + y]);
	return a[0] ^= constant;
}`

// BenchmarkCalls times whole runs on minor of a guest that does nothing but call the model.
func BenchmarkCalls(b *testing.B) {
	const calls = 200_000
	keccakCircuit, err := os.ReadFile("../keccak/keccak.v") // its command 0 is a round
	require.NoError(b, err)
	for _, model := range []struct{ name, file, source, instructions string }{
		{"one line of C", "mine.c", mixer, justMix},
		{"Keccak round in C", "mine.c", keccakRound, justMix},
		{"one line of Verilog", "mine.v", "module m(input [63:0] rs1, rs2, output [63:0] rd); assign rd = rs1 * 3 ^ rs2; endmodule", justMix},
		{"Keccak round in Verilog", "mine.v", string(keccakCircuit), `instructions: {mix: {encoding: "0000000 ttttt sssss 000 ddddd"}}`},
	} {
		b.Run(model.name, func(b *testing.B) {
			d := newDesk(b, model.file, model.source)
			machine := d.machine("model: " + model.file + ", " + model.instructions)
			program := d.guest(machine, `void _start(void) {
				unsigned long x = 1;
				for (long i = 0; i < 200000; i++) x = mine_mix(x, i);
				__asm__ volatile("li a0, 0; li a7, 93; ecall");
			}`, bareGCC, "-nostdlib")
			for b.Loop() {
				record, _ := run(b, machine, program)
				require.Equal(b, results.OK, record.Status)
				require.EqualValues(b, calls, record.Counters["units.mine.instructions.mix"])
			}
			b.ReportMetric(float64(b.N)*calls/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
