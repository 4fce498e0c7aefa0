package test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// BenchmarkTiming is also where cmd/cyclesweep/default.pgo comes from, so it has programs that miss as well as
// programs that compute.
func BenchmarkTiming(b *testing.B) {
	for _, preset := range []string{"minor", "cva6"} {
		machine, err := configs.LoadMachine(preset)
		require.NoError(b, err)
		for _, program := range []string{
			"long_hashtable", "long_quicksort", "long_sha3_unrolled", "long_table_cipher", "copy", "chase_128k", "large_code", "call_indirect",
		} {
			elf, err := os.ReadFile(testenv.Program(b, program))
			require.NoError(b, err)
			b.Run(preset+"/"+program, func(b *testing.B) {
				var instructions uint64
				for b.Loop() {
					run, err := cyclesweep.Run(b.Context(), cyclesweep.Job{Machine: *machine, Program: program, ELF: elf, InstructionLimit: 30_000_000})
					require.NoError(b, err)
					instructions += run.Instructions
				}
				b.ReportMetric(float64(instructions)/b.Elapsed().Seconds()/1e6, "MIPS")
			})
		}
	}
}
